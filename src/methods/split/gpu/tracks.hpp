// Lines up a board's slices in tracks, and cuts each track into the sweeps of either colour. docs/how-it-works.md says
// why one sweep can serve several slices.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/split/launch.hpp"
#include "kernels/split/work.hpp"
#include "methods/split/plan.hpp"

namespace nqueens::cuda::split_gpu {

struct ListedTrack {
  std::vector<Mask> slices;  ///< The packed odd columns of each.
  std::vector<Sweep> white;
  std::vector<Sweep> black;
};

/// Each slice is on one track. With `twins`, which needs an empty board, its twin may stand for it instead. On an odd
/// board that is its mirror image. A slice is a track of its own unless `may_join` says otherwise.
std::vector<ListedTrack> list_tracks(const Geometry& geometry, bool twins, const std::function<bool(Mask)>& may_join);

struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// The open squares, tracks and cells of a board, listed once, so that a task names its own by two ranges. Tracks are
/// sorted by size and then by falling key, and cells by size and then by rising mask.
///
/// On an odd board the slices of a track differ in their keys, so a row set may want only some of them. There the
/// slices are listed several times. In each *listing*, only those whose keys lie beyond its bound share tracks.
class Catalogue : public BoardData {
 public:
  Catalogue(const Job& job, bool share_tables, const Geometry& geometry, bool for_sample = false);

  /// The first listing in which these weights are the same all along each track. All later ones will do too.
  [[nodiscard]] int listing_for(const split::Weights& weights) const;
  /// The tracks whose slices have `size` odd columns, except those in which every weight is 0.
  [[nodiscard]] Range tracks_of(int listing, int size, const split::Weights& weights) const;
  /// The cells of such a slice.
  [[nodiscard]] Range cells_of(int size) const { return cells_by_size_[size + surplus_]; }

  /// For probes. Adds a copy of a track that ends after at most `slices`, which are numbered from `first_slice`, and
  /// returns its place.
  std::uint32_t add_start_of_track(std::size_t track, int slices, int first_slice);

 private:
  int surplus_;                                     ///< How many more even columns than odd ones the white queens have.
  std::vector<Mask> bounds_;                        ///< Of all listings but the last.
  std::vector<std::vector<Range>> tracks_by_size_;  ///< For each listing.
  std::vector<Range> cells_by_size_;
};

}  // namespace nqueens::cuda::split_gpu
