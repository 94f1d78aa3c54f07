// Lines up a board's slices in tracks, and cuts each track into the sweeps of either colour. docs/how-it-works.md says
// why one sweep can serve several slices.
#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "methods/split/gpu/tasks.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

/// The listings of an odd board: see Catalogue. Twice as many would save under 1% of the search.
constexpr int kListings = 12;

/// Sorts the placements of each sweep by their highest column. Half::kWithout finds those that stay below the first
/// window's last column, and Half::kWith of each window finds those that end in its last column. So no placement is
/// found twice, however many windows there are, and no search has more columns than one window.
std::vector<Sweep> in_halves(const std::vector<Sweep>& sweeps) {
  std::vector<Sweep> halves;
  for (Sweep sweep : sweeps) {
    halves.emplace_back(sweep).half = Half::kWithout;
    for (; sweep.windows > 0; sweep.columns >>= 1, ++sweep.first_slice, --sweep.windows) {
      halves.push_back({sweep.columns, sweep.first_slice, sweep.windows, sweep.windows, Half::kWith});
    }
  }
  return halves;
}

class TrackLister {
 public:
  TrackLister(const Geometry& geometry, bool twins, const std::function<bool(Mask)>& may_join)
      : geometry_(geometry), twins_(twins), width_(geometry.n / 2), listed_(bit(width_)), may_join_(bit(width_)) {
    for (Mask slice = 0; slice < bit(width_); ++slice) may_join_[slice] = may_join(split::unpack_odd(slice));
  }

  std::vector<ListedTrack> list() {
    std::vector<ListedTrack> tracks;
    for (Mask slice = 0; slice < bit(width_); ++slice) {
      while (!listed_[slice]) {
        ListedTrack& track = tracks.emplace_back(best_track_near(slice));
        for (const Mask member : track.slices) listed_[member] = listed_[twin_of(member)] = true;
        if (geometry_.halved) track = {track.slices, in_halves(track.white), in_halves(track.black)};
      }
    }
    return tracks;
  }

 private:
  [[nodiscard]] Mask next_after(Mask slice) const { return width_ == 0 ? slice : rotated(slice, width_ - 1, width_); }

  [[nodiscard]] Mask twin_of(Mask slice) const {
    if (!twins_) return slice;
    return geometry_.n % 2 == 1 ? reversed(slice, width_)
                                : split::pack_odd(split::twin_of(split::unpack_odd(slice), geometry_.n));
  }

  /// Of the tracks that start at a rotation of `slice`, the longest, and then the one with the fewest sweeps.
  [[nodiscard]] ListedTrack best_track_near(Mask slice) const {
    if (!may_join_[slice]) return track_from(slice);
    std::vector<ListedTrack> tracks;
    for (; std::ssize(tracks) < geometry_.track_slices; slice = next_after(slice)) tracks.push_back(track_from(slice));
    return std::move(*std::ranges::min_element(tracks, {}, [](const ListedTrack& track) {
      return std::pair(-std::ssize(track.slices), track.white.size() + track.black.size());
    }));
  }

  [[nodiscard]] ListedTrack track_from(Mask slice) const {
    ListedTrack track;
    for (std::uint8_t place = 0; place < geometry_.track_slices; ++place, slice = next_after(slice)) {
      const Mask twin = twin_of(slice);
      const auto stands_for_it = [&](Mask other) { return other == slice || other == twin; };
      if (listed_[slice] || std::ranges::any_of(track.slices, stands_for_it)) break;
      if (place > 0 && !(may_join_[slice] && may_join_[track.slices.front()])) break;
      track.slices.push_back(slice);
      // A mirror image needs no search, since its sum is the same.
      const bool with_twin = twin != slice && geometry_.n % 2 == 0;
      add_slice(track.white, place, slice, with_twin);
      add_slice(track.black, place, complement(slice, width_), with_twin);
    }
    return track;
  }

  /// Reflecting a twin's queens by c -> n - 2 - c gives this slice's columns, except that n - 1 becomes -1. So the
  /// colour that lacks column n - 1 has the same table in both slices. The other adds the twin's table to its own.
  void add_slice(std::vector<Sweep>& sweeps, std::uint8_t place, Mask odd_columns, bool with_twin) const {
    const Mask columns = odd_columns << 1;
    if (with_twin && contains(columns, width_)) {
      add_window(sweeps, place, columns - bit(width_) + 1);
      sweeps.push_back({.columns = columns, .first_slice = place, .windows = 1, .resumed_windows = 1});
    } else {
      add_window(sweeps, place, columns);
    }
  }

  /// Adds the slice to the last sweep as one more window, if there is room and its columns, shifted to that window,
  /// equal the sweep's. Otherwise it starts a new sweep.
  void add_window(std::vector<Sweep>& sweeps, std::uint8_t place, Mask columns) const {
    if (!sweeps.empty() && (geometry_.halved || sweeps.back().windows < geometry_.windows) &&
        sweeps.back().columns == columns << sweeps.back().windows) {
      ++sweeps.back().windows;
    } else {
      sweeps.push_back({.columns = columns, .first_slice = place, .windows = 1});
    }
  }

  const Geometry& geometry_;
  bool twins_;
  int width_;
  std::vector<bool> listed_;
  std::vector<bool> may_join_;
};

/// Appends the groups to `all`, and returns where each lies.
template <typename T>
std::vector<Range> concatenate(const std::vector<std::vector<T>>& groups, std::vector<T>& all) {
  std::vector<Range> ranges;
  for (const std::vector<T>& group : groups) {
    ranges.push_back({static_cast<std::uint32_t>(all.size()), static_cast<std::uint32_t>(group.size())});
    all.insert(all.end(), group.begin(), group.end());
  }
  return ranges;
}

std::uint32_t append(const std::vector<Sweep>& some, std::vector<Sweep>& all) {
  all.insert(all.end(), some.begin(), some.end());
  return static_cast<std::uint32_t>(all.size());
}

/// For a sample, which wants short tasks: a track for each slice, with the halves that are searched in its window. They
/// take as long as the whole tracks, but fill other tables.
std::vector<ListedTrack> cut_into_slices(const std::vector<ListedTrack>& tracks) {
  std::vector<ListedTrack> slices;
  for (const ListedTrack& track : tracks) {
    const std::size_t first = slices.size();
    slices.insert(slices.end(), track.slices.size(), {.slices = {track.slices.front()}});
    for (const auto colour : {&ListedTrack::white, &ListedTrack::black}) {
      for (const Sweep& sweep : track.*colour) {
        std::vector<Sweep>& own = slices[first + sweep.first_slice].*colour;
        own.push_back({sweep.columns, 0, 1, static_cast<std::uint8_t>(own.empty() ? 0 : 1), sweep.half});
      }
    }
  }
  return slices;
}

}  // namespace

std::vector<ListedTrack> list_tracks(const Geometry& geometry, bool twins, const std::function<bool(Mask)>& may_join) {
  return TrackLister(geometry, twins, may_join).list();
}

Catalogue::Catalogue(const Job& job, bool share_tables, const Geometry& geometry, bool for_sample)
    : surplus_(geometry.n % 2) {
  const int n = geometry.n;
  const split::BoardRules board(job.board);
  const split::Weighting weighting = split::weighting_of(n, split::part_of(job));
  for (const Mask row : board.open) {
    // Twins and later windows reach past the edges of the empty board.
    open.push_back(board.empty ? OpenRow{~0U, ~0U} : OpenRow{split::pack_odd(row) << 1, split::pack_even(row)});
  }

  const bool rings = split::shares_twins(weighting, share_tables);
  const bool mirrors = n % 2 == 1 && board.empty;
  const bool transposed = split::is_transposed(job);
  for (int index = 1; mirrors && share_tables && weighting == split::Weighting::kRank && index < kListings; ++index) {
    // A key is the lesser of two evenly spread numbers, so these bounds have as many slices between any two.
    const double above = static_cast<double>(transposed ? index : kListings - index) / kListings;
    bounds_.push_back(split::unpack_odd(static_cast<Mask>(bit(n / 2) * (1 - std::sqrt(above)))));
  }
  for (std::size_t listing = 0; listing <= bounds_.size(); ++listing) {
    const auto may_join = [&](Mask columns) {
      if (n % 2 == 0) return rings;
      // A slice that is its own mirror image counts once, where the others count twice.
      if (listing == bounds_.size() || columns == reversed(columns, n)) return false;
      const Mask key = split::odd_key(weighting, columns, n);
      return transposed ? key <= bounds_[listing] : key >= bounds_[listing];
    };
    std::vector<std::vector<Track>> unsorted(n / 2 + 1);
    const std::vector<ListedTrack> whole = list_tracks(geometry, rings || mirrors, may_join);
    for (const ListedTrack& listed : for_sample&& geometry.halved ? cut_into_slices(whole) : whole) {
      const Mask columns = split::unpack_odd(listed.slices.front());
      const int factor = board.slice_factor(mirrors ? std::min(columns, reversed(columns, n)) : columns);
      if (factor == 0) continue;
      unsorted[size_of(columns)].push_back(
          {.key = split::odd_key(weighting, columns, n),
           .columns = static_cast<std::uint16_t>(listed.slices.front()),
           .factor = static_cast<std::uint8_t>(factor),
           .sweep_edges = {static_cast<std::uint32_t>(sweeps.size()), append(listed.white, sweeps),
                           append(listed.black, sweeps)}});
    }
    for (std::vector<Track>& of_size : unsorted) std::ranges::stable_sort(of_size, std::greater{}, &Track::key);
    tracks_by_size_.push_back(concatenate(unsorted, tracks));
  }

  const int even_columns = (n + 1) / 2;
  std::vector<std::vector<Cell>> by_size(even_columns + 1);
  for (Mask packed = 0; packed < bit(even_columns); ++packed) {
    const Mask columns = split::unpack_even(packed);
    const Mask key = n % 2 == 0 ? split::even_key(weighting, columns, n) : reversed(columns, n);
    by_size[size_of(packed)].push_back({.key = key, .columns = packed});
  }
  cells_by_size_ = concatenate(by_size, cells);
}

std::uint32_t Catalogue::add_start_of_track(std::size_t track, int slices, int first_slice) {
  const Track whole = tracks[track];
  Track& start = tracks.emplace_back(whole);
  start.sweep_edges[0] = sweeps.size();
  for (const int colour : {0, 1}) {
    for (std::uint32_t index = whole.sweep_edges[colour]; index < whole.sweep_edges[colour + 1]; ++index) {
      Sweep sweep = sweeps[index];
      if (sweep.first_slice >= slices) break;
      sweep.windows = std::min<int>(sweep.windows, slices - sweep.first_slice);
      sweep.first_slice += first_slice;
      sweeps.push_back(sweep);
    }
    start.sweep_edges[colour + 1] = sweeps.size();
  }
  return static_cast<std::uint32_t>(tracks.size() - 1);
}

int Catalogue::listing_for(const split::Weights& weights) const {
  // Only at the rows' own key does a slice have some cells with weight and some without.
  const auto all_wanted = [&](Mask bound) { return weights.wants_slice(bound) && bound != weights.lesser_key(); };
  return static_cast<int>(std::ranges::find_if(bounds_, all_wanted) - bounds_.begin());
}

Range Catalogue::tracks_of(int listing, int size, const split::Weights& weights) const {
  const Range all = tracks_by_size_[listing][size];
  const auto sized = std::span(tracks).subspan(all.first, all.count);
  if (weights.coverage == split::Coverage::kTransposed) return all;
  // Tracks are sorted by falling key. Coverage::kFirst wants the high keys, and the other coverages the low ones.
  const bool front = weights.coverage == split::Coverage::kFirst;
  const auto edge = static_cast<std::uint32_t>(
      std::ranges::partition_point(sized, [&](const Track& track) { return weights.wants_slice(track.key) == front; }) -
      sized.begin());
  return front ? Range{all.first, edge} : Range{all.first + edge, all.count - edge};
}

}  // namespace nqueens::cuda::split_gpu
