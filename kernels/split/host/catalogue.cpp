#include "kernels/split/host/catalogue.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "kernels/split/host/tracks.hpp"
#include "methods/split/board_rules.hpp"

namespace nqueens::cuda::split_kernel {
namespace {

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

Catalogue::Catalogue(const Job& job, bool share_tables, const Geometry& geometry)
    : surplus_(geometry.n % 2), last_even_column_(geometry.last_even_column()) {
  const int n = geometry.n;
  const split::BoardRules board(job.board);
  const split::Weighting weighting = split::weighting_of(n, split::part_of(job));
  for (const Mask row : board.open) {
    // Twins and later windows reach past the edges of the empty board.
    open_.push_back(board.empty ? OpenRow{~0U, ~0U} : OpenRow{split::pack_odd(row) << 1, split::pack_even(row)});
  }

  std::vector<std::vector<Track>> tracks(n / 2 + 1);
  for (const ListedTrack& listed : list_tracks(geometry, split::shares_twins(weighting, share_tables))) {
    const Mask packed = listed.slices.front();
    const Mask columns = split::unpack_odd(packed);
    const int factor = board.slice_factor(columns);
    if (factor == 0) continue;
    tracks[size_of(columns)].push_back({.key = split::odd_key(weighting, columns, n),
                                        .columns = static_cast<std::uint16_t>(packed),
                                        .factor = static_cast<std::uint8_t>(factor),
                                        .sweep_edges = {static_cast<std::uint32_t>(sweeps_.size()),
                                                        append(listed.white, sweeps_), append(listed.black, sweeps_)}});
  }
  for (std::vector<Track>& of_size : tracks) std::ranges::stable_sort(of_size, std::greater{}, &Track::key);
  tracks_by_size_ = concatenate(tracks, tracks_);

  const int even_columns = (n + 1) / 2;
  std::vector<std::vector<Cell>> by_size(even_columns + 1);
  for (Mask packed = 0; packed < bit(even_columns); ++packed) {
    const Mask columns = split::unpack_even(packed);
    const Mask key = n % 2 == 0 ? split::even_key(weighting, columns, n) : reversed(columns, n);
    by_size[size_of(packed)].push_back({.key = key, .columns = packed});
  }
  cells_by_size_ = concatenate(by_size, cells_);
}

std::uint16_t Catalogue::add_board(const OpenRows& board) {
  open_.insert(open_.end(), board.begin(), board.end());
  return static_cast<std::uint16_t>(open_.size() / kMaxSize - 1);
}

std::uint32_t Catalogue::add_start_of_track(std::size_t track, int slices, int first_slice) {
  const Track whole = tracks_[track];
  Track& start = tracks_.emplace_back(whole);
  start.sweep_edges[0] = sweeps_.size();
  for (const int colour : {0, 1}) {
    for (std::uint32_t index = whole.sweep_edges[colour]; index < whole.sweep_edges[colour + 1]; ++index) {
      Sweep sweep = sweeps_[index];
      if (sweep.first_slice >= slices) break;
      sweep.windows = std::min<int>(sweep.windows, slices - sweep.first_slice);
      sweep.first_slice += first_slice;
      sweeps_.push_back(sweep);
    }
    start.sweep_edges[colour + 1] = sweeps_.size();
  }
  return static_cast<std::uint32_t>(tracks_.size() - 1);
}

Range Catalogue::cells_of(int size, Half half) const {
  const Range all = cells_by_size_[size + surplus_];
  if (half == Half::kBoth) return all;
  const auto cells = std::span(cells_).subspan(all.first, all.count);
  const auto lacks_last = [&](const Cell& cell) { return (cell.columns & last_even_column_) == 0; };
  const auto edge = static_cast<std::uint32_t>(std::ranges::partition_point(cells, lacks_last) - cells.begin());
  return half == Half::kWithout ? Range{all.first, edge} : Range{all.first + edge, all.count - edge};
}

Range Catalogue::tracks_of(int size, const split::Weights& weights) const {
  const Range all = tracks_by_size_[size];
  const auto tracks = std::span(tracks_).subspan(all.first, all.count);
  if (weights.coverage == split::Coverage::kTransposed) return all;
  // Keys fall, so the first count wants tracks at the front, and the others at the back.
  const bool front = weights.coverage == split::Coverage::kFirst;
  const auto edge = static_cast<std::uint32_t>(
      std::ranges::partition_point(tracks,
                                   [&](const Track& track) { return weights.wants_slice(track.key) == front; }) -
      tracks.begin());
  return front ? Range{all.first, edge} : Range{all.first + edge, all.count - edge};
}

}  // namespace nqueens::cuda::split_kernel
