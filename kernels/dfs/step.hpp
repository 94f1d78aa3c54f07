// One step of the search, shared by the host and the kernel. Rows are filled from the top down, and are numbered by how
// many are left. The start's own rows are skipped, so consecutive rows of the search need not be adjacent.
#pragma once

#include "core/mask.hpp"

#ifdef __CUDACC__
#define NQUEENS_STEP __host__ __device__ inline
#else
#define NQUEENS_STEP inline
#endif

namespace nqueens::dfs {

/// The most rows that a thread is ever left with, and so the size of its stack.
inline constexpr int kMaxThreadRows = 16;

/// On the empty board, with at most this many rows left, the diagonals of the start's queens fit in a triple's masks.
/// They may lie in the margins, which are the spare bits on either side of the board.
inline constexpr int kRowsWithinMargins = 12;

/// A partial placement, as the next row to be filled sees it.
struct Triple {
  Mask columns;  ///< The free columns, one for each row left.
  Mask left;     ///< Squares attacked along the diagonals that shift left from row to row.
  Mask right;    ///< The same for the diagonals that shift right.
};

/// A row that is being filled: one entry of a stack.
struct alignas(16) Frame {
  Triple below;     ///< The masks shifted to the next row, without this row's queen.
  Mask candidates;  ///< The squares of this row that are still to be tried.
};

/// What a step must know of one row.
struct alignas(16) Row {
  Mask open;
  Mask open_below;  ///< The next row's open squares. The last row repeats its own.
  Mask gap_above;   ///< The distance from the row before.
  Mask gap_below;   ///< The distance to the next row; 0 in the last.
};

// Only a gap's low five bits count, as in a GPU's funnel shift, so that packed gaps need no masking there.
NQUEENS_STEP Mask shift_left(Mask set, Mask gap) {
#ifdef __CUDA_ARCH__
  return __funnelshift_l(0, set, gap);
#else
  return set << (gap & 31);
#endif
}

NQUEENS_STEP Mask shift_right(Mask set, Mask gap) {
#ifdef __CUDA_ARCH__
  return __funnelshift_r(set, 0, gap);
#else
  return set >> (gap & 31);
#endif
}

constexpr int rows_left(const Triple& triple) { return size_of(triple.columns); }

constexpr Mask unattacked(const Triple& triple) { return triple.columns & ~triple.left & ~triple.right; }

/// Puts `queen`, a candidate of `frame`, on the board. `row` is the next row. The sets are disjoint, so + can replace
/// |: a GPU can add on a less busy pipe than the one for logic.
NQUEENS_STEP Triple place(const Frame& frame, Mask queen, const Row& row) {
  return {frame.below.columns - queen, frame.below.left + shift_left(queen, row.gap_above),
          frame.below.right + shift_right(queen, row.gap_above)};
}

/// Makes the frame of `row`, looking one row ahead: there are no candidates if the next row has no safe square, and if
/// it has just one, the candidates that attack it are dropped. That saves a third of all steps; looking further would
/// cost more instructions than it saves. The last row is its own next row, so it gets no candidates: use is_solution().
NQUEENS_STEP Frame enter(const Triple& triple, const Row& row) {
  const Triple below{triple.columns, shift_left(triple.left, row.gap_below), shift_right(triple.right, row.gap_below)};
  const Mask next = unattacked(below) & row.open_below;
  Mask candidates = unattacked(triple) & row.open;
  if (without_lowest(next) == 0)
    candidates &= ~(next + shift_left(next, row.gap_below)) & ~shift_right(next, row.gap_below);
  return {below, next == 0 ? 0 : candidates};
}

/// Whether a triple with at most one row left completes to a solution.
constexpr bool is_solution(const Triple& triple, const Row& row) {
  return (unattacked(triple) & row.open) == triple.columns;
}

}  // namespace nqueens::dfs
