// The open squares, tracks and cells of a board, listed once, so that a task names its own by two ranges.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/split/work.hpp"
#include "methods/split/plan.hpp"

namespace nqueens::cuda::split_kernel {

struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

using OpenRows = std::array<OpenRow, kMaxSize>;

class Catalogue {
 public:
  Catalogue(const Job& job, bool share_tables, const Geometry& geometry);

  /// Those whose slices have `size` columns, and any weight.
  [[nodiscard]] Range tracks_of(int size, const split::Weights& weights) const;
  /// The cells of such a slice.
  [[nodiscard]] Range cells_of(int size, Half half) const;

  // For probes. Each returns the place of what it has added.

  std::uint16_t add_board(const OpenRows& board);
  /// A copy of a track that ends after at most `slices`, which are numbered from `first_slice`.
  std::uint32_t add_start_of_track(std::size_t track, int slices, int first_slice);

  [[nodiscard]] const std::vector<OpenRow>& open() const { return open_; }
  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
  [[nodiscard]] const std::vector<Sweep>& sweeps() const { return sweeps_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }

 private:
  int surplus_;  ///< How many more even columns than odd ones the white queens have.
  Mask last_even_column_;
  std::vector<Track> tracks_;  ///< By size, then by falling key.
  std::vector<Cell> cells_;    ///< By size, then by rising mask.
  std::vector<OpenRow> open_;
  std::vector<Sweep> sweeps_;
  std::vector<Range> tracks_by_size_;
  std::vector<Range> cells_by_size_;
};

}  // namespace nqueens::cuda::split_kernel
