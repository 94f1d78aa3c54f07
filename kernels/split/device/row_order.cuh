// The rotations, open squares and attack multipliers that follow from the order of a table's rows.
//
// All nodes of a table fill its rows in the same order. Choosing each node's most constrained row would give 35 to 45%
// fewer nodes, but each lane would then need its own multipliers.
//
// Within a class, bit j of a mask is column 2j - 1 (first class) or 2j (second). Column -1 is for twin slices.
#pragma once

#include "kernels/split/device/warp_queue.cuh"

namespace nqueens::cuda::split_kernel {

/// Lives in shared memory. Packed rows are numbered from the bottom, as in PackedNode.
struct RowOrder {
  /// From each row to the next: how far the rising diagonals rotate left (x), and the falling ones right (y).
  short2 turns[kMostQueens];
  /// Each row's open squares.
  Mask open[kMostQueens];
  /// For packed rows i > j: the high half of queen * attacks[i][j] is what a queen in row i attacks in row j,
  /// and the columns too far from it to share a window.
  alignas(16) Mask attacks[kPackedRows][kPackedRows];
  /// How far the diagonals rotate from the first packed row that is filled to each packed row.
  int distances[kPackedRows];
  /// The open squares of each packed row.
  Mask packed_open[kPackedRows];
  /// The even columns of the first window.
  Mask window;

  /// Run by one whole warp.
  __device__ void arrange(const Step& step, const OpenRow* boards, const Geometry& geometry) {
    const int width = geometry.even_columns();
    const Mask closed = step.half == Half::kWithout ? geometry.last_even_column() : 0;
    const Mask near = (bit(width) - 1) << 16 | (bit(width) - 1) << (17 - width);
    const int count = step.first_count + step.second_count;
    const int position = lane();
    const int row = position < count ? step.rows[position] : 0;
    const auto packed_row = [&](int index) { return __shfl_sync(kAllLanes, row, count - 1 - index); };

    // Between the classes the distance is odd, and the columns move by one.
    const int distance = __shfl_down_sync(kAllLanes, row, 1) - row;
    if (position < count)
      turns[position] = {static_cast<short>(distance >> 1), static_cast<short>((distance + 1) >> 1)};

    const OpenRow own = boards[step.board == 0 ? row : kMaxSize * step.board + position];
    const Mask squares = position < step.first_count ? own.first : own.second & ~closed;
    if (position < count) open[position] = squares;
    const int from_bottom = count - 1 - position;
    if (from_bottom >= 0 && from_bottom < kPackedRows) packed_open[from_bottom] = squares;

    const int to = position % kPackedRows;
    const int to_row = packed_row(to);
    const int first_row = packed_row(min(kPackedRows, step.second_count) - 1);
    if (position == to) distances[to] = (to_row - first_row) >> 1;
    if (position == 0) window = bit(width) - 1;
#pragma unroll
    for (int half = 0; half < kPackedRows; half += kWarpSize / kPackedRows) {
      const int from = half + position / kPackedRows;
      const int apart = abs(packed_row(from) - to_row) >> 1;
      attacks[from][to] = bit(16 + apart) | bit(16) | bit(16 - apart) | ~near;
    }
  }

  /// The columns of all windows that hold `used`.
  [[nodiscard]] __device__ Mask within_reach(Mask used) const {
    Mask reach = 0;
    for (int shift = 0; shift < kMostWindows; ++shift) reach |= (used & ~(window << shift)) == 0 ? window << shift : 0;
    return reach;
  }
};

}  // namespace nqueens::cuda::split_kernel
