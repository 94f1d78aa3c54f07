// The node of a table's last rows: the open squares of each row that is left, 16 bits a row.
//
// A node is about the size of a triple. One multiply gives a queen's attacks on a row, and a child that empties any row
// is dropped at once.
#pragma once

#include "kernels/split/device/row_order.cuh"
#include "kernels/split/device/triple.cuh"

namespace nqueens::cuda::split_kernel {

inline constexpr Mask kLowHalf = 0xffff;
inline constexpr Mask kHighHalf = ~kLowHalf;

/// The high half of `high` over the high half of `low`.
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

/// Rows are numbered from the bottom: row 0 is filled last. Word i has row 2i in its high half and row 2i + 1 in its
/// low half. The last word has the used columns in its high half and, if kRows is odd, row kRows - 1 in its low half.
/// So the next row to fill is always the low half of words[kNext].
template <int kRows>
struct PackedNode {
  static constexpr int kPairs = kRows / 2;
  static constexpr int kWords = kPairs + 1;
  static constexpr int kNext = (kRows - 1) / 2;

  Mask words[kWords] = {};

  /// It has one candidate and no living child, so that a lane which starts with it need not count as idle.
  __device__ PackedNode() { words[kNext] = 1; }

  /// Packs a triple.
  __device__ static PackedNode of(const Triple& triple, Mask all_columns, const RowOrder& order) {
    const Mask used = all_columns - triple.columns;
    // With fewer rows left, the second class has no queen yet.
    const Mask reach = kRows == kPackedRows ? order.within_reach(used) : ~0U;
    const auto open = [&](int row) {
      const int distance = order.distances[row];
      return (row == kRows - 1 ? triple : triple.turned({distance, distance})).open() & order.packed_open[row] & reach;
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
  /// square, which saves steps.
  __device__ void put_single_first() {
    if constexpr (kRows == 2) {
      if (high_half_without(words[0], 0x00010000 - words[0]) == 0) words[0] = __byte_perm(words[0], 0, 0x1032);
    }
  }
};

}  // namespace nqueens::cuda::split_kernel
