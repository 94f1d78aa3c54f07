// The node of a table's last rows, and the masks and multipliers that its search needs.
#pragma once

#include "kernels/split/triple_pass.cuh"
#include "kernels/split/warp_queue.cuh"

namespace nqueens::cuda::split_gpu {

/// The rotations, open squares and attack multipliers that follow from the order of a table's rows.
///
/// All nodes of a table fill its rows in the same order. Choosing each node's most constrained row would give 35 to 45%
/// fewer nodes, but each lane would then need its own multipliers.
///
/// Within a class, bit j of a mask is column 2j - 1 (first class) or 2j (second). Column -1 is for twin slices.
///
/// Lives in shared memory. Packed rows are numbered from the bottom, as in PackedNode.
struct RowOrder {
  /// From each row to the next: how far the rising diagonals rotate left (x), and the falling ones right (y).
  short2 rotations[kMostQueens];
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
  __device__ void arrange(const TableSpec& spec, const OpenRow* boards, const Geometry& geometry) {
    const int width = geometry.even_columns();
    const Mask closed = spec.half == Half::kWithout ? geometry.last_even_column() : 0;
    const Mask near = (bit(width) - 1) << 16 | (bit(width) - 1) << (17 - width);
    const int count = spec.first_count + spec.second_count;
    const int position = lane();
    const int row = position < count ? spec.rows[position] : 0;
    const auto packed_row = [&](int index) { return __shfl_sync(kAllLanes, row, count - 1 - index); };

    // Between the classes the distance is odd, and the columns move by one.
    const int distance = __shfl_down_sync(kAllLanes, row, 1) - row;
    if (position < count)
      rotations[position] = {static_cast<short>(distance >> 1), static_cast<short>((distance + 1) >> 1)};

    const OpenRow own = boards[spec.board == 0 ? row : kMaxSize * spec.board + position];
    const Mask squares = position < spec.first_count ? own.first : own.second & ~closed;
    if (position < count) open[position] = squares;
    const int from_bottom = count - 1 - position;
    if (from_bottom >= 0 && from_bottom < kPackedRows) packed_open[from_bottom] = squares;

    const int to = position % kPackedRows;
    const int to_row = packed_row(to);
    const int first_row = packed_row(min(kPackedRows, spec.second_count) - 1);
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

inline constexpr Mask kLowHalf = 0xffff;
inline constexpr Mask kHighHalf = ~kLowHalf;

/// A word with the top 16 bits of `high` in its high half, and the top 16 bits of `low` in its low half.
__device__ inline Mask high_halves(Mask high, Mask low) { return __byte_perm(low, high, 0x7632); }

// These two are in PTX because nvcc would emit two instructions for each.

__device__ inline Mask low_half(Mask word) {
  asm("and.b32 %0, %0, 0xffff;" : "+r"(word));
  return word;
}

__device__ inline Mask high_half_without(Mask word, Mask removed) {
  asm("lop3.b32 %0, %0, %1, 0xffff0000, 0x20;" : "+r"(word) : "r"(removed));
  return word;
}

/// The node of a table's last rows: the open squares of each row that is left, 16 bits a row.
///
/// A node is about the size of a triple. One multiply gives a queen's attacks on a row, and a child that empties any
/// row is dropped at once.
///
/// Rows are numbered from the bottom: row 0 is filled last. Word i has row 2i in its high half and row 2i + 1 in its
/// low half. The last word has the used columns in its high half and, if kRows is odd, row kRows - 1 in its low half.
/// So the next row to fill is always the low half of words[kNext].
template <int kRows>
struct PackedNode {
  static constexpr int kPairs = kRows / 2;
  static constexpr int kWords = kPairs + 1;
  static constexpr int kNext = (kRows - 1) / 2;

  Mask words[kWords] = {};

  /// Every lane starts with this dummy, whose one candidate leads nowhere. So step<true> may assume that no lane is
  /// idle, even in its first call.
  __device__ PackedNode() { words[kNext] = 1; }

  /// Packs a triple.
  __device__ static PackedNode of(const Triple& triple, Mask all_columns, const RowOrder& order) {
    const Mask used = all_columns - triple.columns;
    // If kRows is below kPackedRows, the whole second class is still to be placed, so no window is ruled out yet.
    const Mask reach = kRows == kPackedRows ? order.within_reach(used) : ~0U;
    const auto open = [&](int row) {
      const int distance = order.distances[row];
      return (row == kRows - 1 ? triple : triple.rotated({distance, distance})).open() & order.packed_open[row] & reach;
    };
    PackedNode node;
    for (int pair = 0; pair < kPairs; ++pair) node.words[pair] = (open(2 * pair) << 16) + open(2 * pair + 1);
    node.words[kPairs] = (used << 16) + (kRows % 2 == 1 ? open(kRows - 1) : 0);
    return node;
  }

  [[nodiscard]] __device__ bool idle() const { return low_half(words[kNext]) == 0; }
  __device__ void wake(bool /*loaded*/) {}

  __device__ void assign(uint4 listed) {
    const Mask all[] = {listed.x, listed.y, listed.z, listed.w};
    for (int word = 0; word < kWords; ++word) words[word] = all[word];
  }

  /// Whether every row has an open square. Subtracting 1 from an empty half sets its top bit. That bit is also a
  /// square, so the halves in which it was set before are ignored.
  [[nodiscard]] __device__ bool alive() const {
    Mask borrows = 0;
    for (int word = 0; word <= kNext; ++word) {
      borrows |= (words[word] - (word < kPairs ? 0x00010001 : 1)) & ~words[word];
    }
    return (borrows & 0x80008000) == 0;
  }

  /// The next row's lowest candidate, or 0 if the lane is idle. kBusy promises that it is not.
  template <bool kBusy>
  [[nodiscard]] __device__ Mask next() const {
    return lowest_bit(words[kNext]) & (kBusy ? ~0U : kLowHalf);
  }

  template <bool kBusy>
  __device__ Mask take() {
    const Mask queen = next<kBusy>();
    words[kNext] -= queen;
    return queen;
  }

  /// The node after placing `queen` in the next row. `attacks` is that row's entry of RowOrder::attacks.
  [[nodiscard]] __device__ PackedNode<kRows - 1> child(Mask queen, const Mask* attacks) const {
    constexpr int kChildPairs = (kRows - 1) / 2;
    PackedNode<kRows - 1> next;
    for (int pair = 0; pair < kChildPairs; ++pair) {
      next.words[pair] = words[pair] & ~high_halves(queen * attacks[2 * pair], queen * attacks[2 * pair + 1]);
    }
    const Mask used = words[kPairs] + (queen << 16);
    next.words[kChildPairs] = kRows % 2 == 1 ? used : high_halves(used, words[kNext] & ~(queen * attacks[kRows - 2]));
    return next;
  }

  /// Attacks between the last two rows are symmetric, so either may go first. Swaps them if the last has only one open
  /// square, which saves iterations.
  __device__ void put_single_first() {
    if constexpr (kRows == 2) {
      if (high_half_without(words[0], 0x00010000 - words[0]) == 0) words[0] = __byte_perm(words[0], 0, 0x1032);
    }
  }
};

}  // namespace nqueens::cuda::split_gpu
