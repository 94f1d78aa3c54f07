// Lines up a board's slices in tracks, and cuts each track into the sweeps of either colour. docs/how-it-works.md says
// why one sweep can serve several slices.
#pragma once

#include <array>
#include <cstdint>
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

/// Each slice is on one track, or its twin stands for it. Without `shared`, which needs the rings of an empty board,
/// every slice is a track of its own.
std::vector<ListedTrack> list_tracks(const Geometry& geometry, bool shared);

struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

using OpenRows = std::array<OpenRow, kMaxSize>;

/// The open squares, tracks and cells of a board, listed once, so that a task names its own by two ranges. Tracks are
/// sorted by size and then by falling key, and cells by size and then by rising mask.
class Catalogue : public BoardData {
 public:
  Catalogue(const Job& job, bool share_tables, const Geometry& geometry);

  /// The tracks whose slices have `size` odd columns, except those in which every weight is 0.
  [[nodiscard]] Range tracks_of(int size, const split::Weights& weights) const;
  /// The cells of such a slice.
  [[nodiscard]] Range cells_of(int size, Half half) const;

  // For probes. Each returns the place of what it has added.

  std::uint16_t add_board(const OpenRows& board);
  /// A copy of a track that ends after at most `slices`, which are numbered from `first_slice`.
  std::uint32_t add_start_of_track(std::size_t track, int slices, int first_slice);

 private:
  int surplus_;  ///< How many more even columns than odd ones the white queens have.
  Mask last_even_column_;
  std::vector<Range> tracks_by_size_;
  std::vector<Range> cells_by_size_;
};

}  // namespace nqueens::cuda::split_gpu
