// How the host shares tables out for a GPU: chains, tracks, sweeps and the cells of a table. None of it needs a GPU.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "kernels/split/launch.hpp"
#include "methods/split/gpu/chains.hpp"
#include "methods/split/gpu/tracks.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

Geometry widest(int n, Indexing indexing = Indexing::kDirect) {
  Geometry geometry{.n = n, .indexing = indexing, .triple_list_nodes = 4096};
  geometry.windows = geometry.most_windows();
  return geometry;
}

TEST(Chains, SearchOneTableForEachMemberOfARingAndOneMore) {
  const PassRows passes = lay_out_passes(widest(24));
  for (const Mask name : {0x2497b, 0xaeddd, 0x8e5b7}) {
    split::Plan plan = split::make_plan(24, Part::kRing, name, true);
    plan.may_mirror = false;
    ChainCutter cutter(passes, plan);
    Chain chain;
    cutter.cut(split::Plan::kMaxTables, chain);
    EXPECT_EQ(chain.members, 24) << name;
    EXPECT_EQ(chain.specs.size(), 25) << name;
  }
}

TEST(Tracks, HoldEverySliceOrItsTwinOnce) {
  for (int n = 2; n <= kMaxSize; n += 2) {
    std::vector<int> times(bit(n / 2));
    for (const ListedTrack& track : list_tracks(widest(n), true)) {
      ASSERT_LE(std::ssize(track.slices), widest(n).track_slices());
      for (const Mask slice : track.slices) {
        const Mask twin = split::pack_odd(split::twin_of(split::unpack_odd(slice), n));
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
    for (const ListedTrack& track : list_tracks(geometry, true)) sweeps += track.white.size() + track.black.size();
    EXPECT_LT(sweeps, before);
    before = sweeps;
  }
}

TEST(Cells, AreDistinctForAllSetsWithinAWindow) {
  for (const Indexing indexing : {Indexing::kDirect, Indexing::kRanked}) {
    for (int n = 1; n <= kMaxSize; ++n) {
      const Geometry geometry = widest(n, indexing);
      const CellLayout layout = lay_out_cells(geometry);
      std::set<Mask> sets;
      for (int window = 0; window < geometry.windows; ++window) {
        for (Mask set = 0; set < bit(geometry.even_columns()); ++set) sets.insert(set << window);
      }
      std::set<std::pair<int, unsigned>> cells;
      for (const Mask set : sets) {
        const CellIndex& index = layout.indexes.at(index_number(size_of(set), Half::kBoth));
        const unsigned cell =
            index.high[set / 256] / 4 + (indexing == Indexing::kDirect ? set % 256 : index.low[set % 256]);
        ASSERT_LT(cell, layout.table_cells) << n;
        cells.emplace(size_of(set), cell);
      }
      EXPECT_EQ(cells.size(), sets.size()) << n;
    }
  }
}

}  // namespace
}  // namespace nqueens::cuda::split_gpu
