#include "methods/split/gpu/tracks.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

namespace nqueens::cuda::split_gpu {
namespace {

class TrackLister {
 public:
  TrackLister(const Geometry& geometry, bool shared)
      : geometry_(geometry),
        shared_(shared),
        most_slices_(shared ? geometry.track_slices() : 1),
        width_(geometry.n / 2),
        listed_(bit(width_)) {}

  std::vector<ListedTrack> list() {
    std::vector<ListedTrack> tracks;
    for (Mask slice = 0; slice < bit(width_); ++slice) {
      while (!listed_[slice]) {
        for (const Mask member : tracks.emplace_back(best_track_near(slice)).slices) {
          listed_[member] = listed_[twin_of(member)] = true;
        }
      }
    }
    return tracks;
  }

 private:
  [[nodiscard]] Mask next_after(Mask slice) const { return width_ == 0 ? slice : rotated(slice, width_ - 1, width_); }

  [[nodiscard]] Mask twin_of(Mask slice) const {
    return shared_ ? split::pack_odd(split::twin_of(split::unpack_odd(slice), geometry_.n)) : slice;
  }

  /// Of the tracks that start at a rotation of `slice`, the longest, and then the one with the fewest sweeps.
  [[nodiscard]] ListedTrack best_track_near(Mask slice) const {
    std::vector<ListedTrack> tracks;
    for (; std::ssize(tracks) < most_slices_; slice = next_after(slice)) tracks.push_back(track_from(slice));
    return std::move(*std::ranges::min_element(tracks, {}, [](const ListedTrack& track) {
      return std::pair(-std::ssize(track.slices), track.white.size() + track.black.size());
    }));
  }

  [[nodiscard]] ListedTrack track_from(Mask slice) const {
    ListedTrack track;
    for (std::uint8_t place = 0; place < most_slices_; ++place, slice = next_after(slice)) {
      const Mask twin = twin_of(slice);
      const auto stands_for_it = [&](Mask other) { return other == slice || other == twin; };
      if (listed_[slice] || std::ranges::any_of(track.slices, stands_for_it)) break;
      track.slices.push_back(slice);
      add_slice(track.white, place, slice, twin != slice);
      add_slice(track.black, place, complement(slice, width_), twin != slice);
    }
    return track;
  }

  /// Reflecting a twin's queens by c -> n - 2 - c gives this slice's columns, except that n - 1 becomes -1. So the
  /// colour that lacks column n - 1 has the same table in both slices. The other adds the twin's table to its own.
  void add_slice(std::vector<Sweep>& sweeps, std::uint8_t place, Mask odd_columns, bool with_twin) const {
    const Mask columns = odd_columns << 1;
    if (with_twin && contains(columns, width_)) {
      add_window(sweeps, place, columns - bit(width_) + 1);
      sweeps.push_back({.columns = columns, .first_slice = place, .windows = 1, .resumes = true});
    } else {
      add_window(sweeps, place, columns);
    }
  }

  /// Adds the slice to the last sweep as one more window, if there is room and its columns, shifted to that window,
  /// equal the sweep's. Otherwise it starts a new sweep.
  void add_window(std::vector<Sweep>& sweeps, std::uint8_t place, Mask columns) const {
    if (!sweeps.empty() && sweeps.back().windows < geometry_.windows &&
        sweeps.back().columns == columns << sweeps.back().windows) {
      ++sweeps.back().windows;
    } else {
      sweeps.push_back({.columns = columns, .first_slice = place, .windows = 1});
    }
  }

  const Geometry& geometry_;
  bool shared_;
  int most_slices_;
  int width_;
  std::vector<bool> listed_;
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

}  // namespace

std::vector<ListedTrack> list_tracks(const Geometry& geometry, bool shared) {
  return TrackLister(geometry, shared).list();
}

Catalogue::Catalogue(const Job& job, bool share_tables, const Geometry& geometry)
    : surplus_(geometry.n % 2), last_even_column_(geometry.last_even_column()) {
  const int n = geometry.n;
  const split::BoardRules board(job.board);
  const split::Weighting weighting = split::weighting_of(n, split::part_of(job));
  for (const Mask row : board.open) {
    // Twins and later windows reach past the edges of the empty board.
    open.push_back(board.empty ? OpenRow{~0U, ~0U} : OpenRow{split::pack_odd(row) << 1, split::pack_even(row)});
  }

  std::vector<std::vector<Track>> unsorted(n / 2 + 1);
  for (const ListedTrack& listed : list_tracks(geometry, split::shares_twins(weighting, share_tables))) {
    const Mask packed = listed.slices.front();
    const Mask columns = split::unpack_odd(packed);
    const int factor = board.slice_factor(columns);
    if (factor == 0) continue;
    unsorted[size_of(columns)].push_back({.key = split::odd_key(weighting, columns, n),
                                          .columns = static_cast<std::uint16_t>(packed),
                                          .factor = static_cast<std::uint8_t>(factor),
                                          .sweep_edges = {static_cast<std::uint32_t>(sweeps.size()),
                                                          append(listed.white, sweeps), append(listed.black, sweeps)}});
  }
  for (std::vector<Track>& of_size : unsorted) std::ranges::stable_sort(of_size, std::greater{}, &Track::key);
  tracks_by_size_ = concatenate(unsorted, tracks);

  const int even_columns = (n + 1) / 2;
  std::vector<std::vector<Cell>> by_size(even_columns + 1);
  for (Mask packed = 0; packed < bit(even_columns); ++packed) {
    const Mask columns = split::unpack_even(packed);
    const Mask key = n % 2 == 0 ? split::even_key(weighting, columns, n) : reversed(columns, n);
    by_size[size_of(packed)].push_back({.key = key, .columns = packed});
  }
  cells_by_size_ = concatenate(by_size, cells);
}

std::uint16_t Catalogue::add_board(const OpenRows& board) {
  open.insert(open.end(), board.begin(), board.end());
  return static_cast<std::uint16_t>(open.size() / kMaxSize - 1);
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

Range Catalogue::cells_of(int size, Half half) const {
  const Range all = cells_by_size_[size + surplus_];
  if (half == Half::kBoth) return all;
  const auto sized = std::span(cells).subspan(all.first, all.count);
  const auto lacks_last = [&](const Cell& cell) { return (cell.columns & last_even_column_) == 0; };
  const auto edge = static_cast<std::uint32_t>(std::ranges::partition_point(sized, lacks_last) - sized.begin());
  return half == Half::kWithout ? Range{all.first, edge} : Range{all.first + edge, all.count - edge};
}

Range Catalogue::tracks_of(int size, const split::Weights& weights) const {
  const Range all = tracks_by_size_[size];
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
