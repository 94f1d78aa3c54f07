// How the host shares tables out for a GPU: chains, tracks, sweeps and the cells of a table. None of it needs a GPU.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "kernels/split/launch.hpp"
#include "methods/split/gpu/tasks.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

Geometry widest(int n, bool halved = false) {
  Geometry geometry{.n = n, .track_slices = std::max(n / 2, 1), .halved = halved, .triple_list_nodes = 4096};
  geometry.windows = halved ? 1 : std::min({kMostWindows, geometry.track_slices, 17 - geometry.even_columns()});
  return geometry;
}

std::vector<ListedTrack> joined_tracks(const Geometry& geometry) {
  return list_tracks(geometry, true, [](Mask /*columns*/) { return true; });
}

/// Over some units of a job, with each chain counted once for each of its tracks.
struct Searches {
  double all = 0;
  double tables = 0;
  double products = 0;
  double longest_track = 0;  ///< In slices.

  Searches(const Job& job, bool share_tables) {
    const Tuning tuning{.geometry = widest(job.board.size()), .task_sm_seconds = 1e9};
    const JobContext context(job, share_tables, tuning);
    for (std::size_t unit = 0; unit < job.units.size(); unit += job.units.size() / 20) {
      for (const Group& group : context.groups_of(job.units[unit].id)) {
        for (const Chain& chain : context.chains_of(group)) add(chain, context.catalogue);
      }
    }
  }

  void add(const Chain& chain, const Catalogue& catalogue) {
    for (const SearchSpec& spec : chain.specs) {
      all += chain.tracks.count;
      tables += chain.tracks.count * (spec.paired ? 2 : 1);
      for (const TableUse& use : spec.tables) {
        for (const int partner : use.partners) products += partner == kNoSlot ? 0 : chain.tracks.count;
      }
    }
    for (const Track& track : std::span(catalogue.tracks).subspan(chain.tracks.first, chain.tracks.count)) {
      const Sweep& last = catalogue.sweeps[track.sweep_edges[1] - 1];
      longest_track = std::max<double>(longest_track, last.first_slice + last.windows);
    }
  }
};

TEST(Chains, FillMostTablesOfARingInPairsAndUseThemTwice) {
  for (const bool transposed : {false, true}) {
    const Searches searches(split::make_job(24, transposed), true);
    EXPECT_GT(searches.tables / searches.all, 1.5) << transposed;
    EXPECT_LT(searches.tables / searches.products, 1.2) << transposed;
  }
}

TEST(Chains, FillMostTablesOfOtherBoardsInPairs) {
  for (const Job& job : {split::make_job(25), split::make_job(25, true), split::make_job(Board(22).block({0, 1})),
                         split::make_job(Board(22).place({15, 15}))}) {
    const Searches searches(job, true);
    EXPECT_GT(searches.tables / searches.all, 1.6) << job.scheme;
    EXPECT_EQ(searches.longest_track > 1, job.board.empty()) << job.scheme;
  }
}

TEST(Chains, ShareNothingForAnAudit) {
  for (const Job& job : {split::make_job(20), split::make_job(21), split::make_job(Board(20).block({0, 1}))}) {
    const Searches searches(job, false);
    EXPECT_GT(searches.all, 0);
    EXPECT_EQ(searches.tables, searches.all);
    EXPECT_EQ(searches.tables, 2 * searches.products);
    EXPECT_EQ(searches.longest_track, 1);
  }
}

TEST(Tracks, HoldEverySliceOrItsTwinOnce) {
  for (int n = 2; n <= kMaxSize; ++n) {
    std::vector<int> times(bit(n / 2));
    for (const ListedTrack& track : joined_tracks(widest(n))) {
      ASSERT_LE(std::ssize(track.slices), widest(n).track_slices);
      for (const Mask slice : track.slices) {
        const Mask columns = split::unpack_odd(slice);
        const Mask twin = split::pack_odd(n % 2 == 0 ? split::twin_of(columns, n) : reversed(columns, n));
        ++times[slice];
        if (twin != slice) ++times[twin];
      }
    }
    EXPECT_EQ(std::ranges::count(times, 1), times.size()) << n;
  }
}

TEST(Tracks, NeedFewerSweepsWithEachWindow) {
  Geometry geometry = widest(24);
  std::size_t before = SIZE_MAX;
  for (geometry.windows = 1; geometry.windows <= kMostWindows; ++geometry.windows) {
    std::size_t sweeps = 0;
    for (const ListedTrack& track : joined_tracks(geometry)) sweeps += track.white.size() + track.black.size();
    EXPECT_LT(sweeps, before);
    before = sweeps;
  }
}

TEST(Cells, AreDistinctForAllSetsWithinAWindow) {
  for (const bool halved : {false, true}) {
    for (int n = 1; n <= kMaxSize; ++n) {
      const Geometry geometry = widest(n, halved);
      const CellLayout layout = lay_out_cells(geometry);
      ASSERT_EQ(layout.usable(), halved || n <= 30) << n;
      if (!layout.usable()) continue;
      std::set<Mask> sets;
      for (int window = 0; window < geometry.windows; ++window) {
        for (Mask set = 0; set < bit(geometry.even_columns()); ++set) sets.insert(set << window);
      }
      std::set<std::pair<int, unsigned>> cells;
      for (const Mask set : sets) {
        const Half half = (set & geometry.last_even_column()) != 0 ? Half::kWith : Half::kWithout;
        const int index = index_number(size_of(set), halved ? half : Half::kBoth);
        const unsigned start = layout.indexes.at(index).starts[set / 256] / 4;
        ASSERT_LE(start + 256, layout.table_cells) << n;
        cells.emplace(index, start + set % 256);
      }
      EXPECT_EQ(cells.size(), sets.size()) << n;
    }
  }
}

}  // namespace
}  // namespace nqueens::cuda::split_gpu
