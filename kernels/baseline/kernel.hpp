// What the host hands to the baseline kernel.
#pragma once

#include <cstdint>

#include "core/mask.hpp"

/// What a cudaStream_t points to. A build without CUDA includes this file too.
struct CUstream_st;  // NOLINT(readability-identifier-naming)

namespace nqueens::cuda::baseline_gpu {

/// The most rows that a GPU's thread is left with, and so the size of its stack. A thread cannot be interrupted, and
/// with these it takes up to about a million steps.
inline constexpr int kMostThreadRows = 14;

/// The squares of the next row that the queens above it attack: down their columns, and along either diagonal.
struct Triple {
  Mask columns;
  Mask left;
  Mask right;

  [[nodiscard]] constexpr Mask attacked() const { return columns | left | right; }

  /// Places `queen` in the next row, and returns the triple for the row after it.
  [[nodiscard]] constexpr Triple with(Mask queen) const {
    return {columns | queen, (left | queen) << 1, (right | queen) >> 1};
  }
};

struct Arguments {
  const Triple* triples;
  std::uint32_t triple_count;
  int rows;                    ///< Left under each triple.
  Mask open[kMostThreadRows];  ///< The squares of those rows on which a queen may stand.
  std::uint64_t* totals;       ///< One for each triple. None can overflow: kMostThreadRows! is below 2^37.
  std::uint64_t* nodes;        ///< The same for the queens placed, or null.
};

/// Queues a thread for each triple.
void launch(const Arguments& arguments, CUstream_st* stream);

}  // namespace nqueens::cuda::baseline_gpu
