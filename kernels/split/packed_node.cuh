// The node of a table's last rows, and the masks and multipliers that its search needs.
#pragma once

#include "kernels/split/triple_pass.cuh"
#include "kernels/split/warp_queue.cuh"

namespace nqueens::cuda::split_gpu {

/// The rotations, open squares and attack multipliers that follow from the order of a table's rows.
///
/// All nodes of a table fill its rows in the same order. Choosing each node's most constrained row would give the
/// fullest tables 35 to 45% fewer nodes, but each lane would then need its own multipliers.
///
/// Within a class, bit j of a mask is column 2j - 1 (first class) or 2j (second). Column -1 is for twin slices.
///
/// Lives in shared memory. The masks of the packed rows are numbered from the bottom, as in PackedNode.
struct RowOrder {
  static constexpr int kMasks = kPackedRows + 1;

  /// From each row to the next: how far the rising diagonals rotate left (x), and the falling ones right (y).
  short2 rotations[kMostQueens];
  /// Each row's open squares.
  Mask open[kMostQueens];
  /// For masks i > j: the high half of queen * attacks[i][j] is what a queen in the row of i attacks in the row of j,
  /// and the columns too far from it to share a window.
  alignas(16) Mask attacks[kMasks][kMasks];
  /// How far the diagonals rotate from the first packed row that is filled to the row of each mask.
  int distances[kMasks];
  /// The open squares of the row of each mask.
  Mask packed_open[kMasks];
  /// The even columns of the first window.
  Mask window;

  /// Run by one whole warp, with a lane for each row.
  ///
  /// With Half::kWith, row `pinned` of the second class moves to the front of that class, and has the last column to
  /// itself. If the two tables share the rows a, b and c, and end with x and with y, the four kinds of search are:
  ///
  ///   no pin   a b c (x y)        pin x   x a b (c -)      A dash is a row without open squares, and so
  ///   pin b    b a c (x y)        pin y   y a b (- c)      leaves that table out.
  __device__ void arrange(const SearchSpec& spec, Half half, int pinned, const OpenRow* boards,
                          const Geometry& geometry) {
    const int position = lane();
    const int last = spec.first_count + spec.second_count;  // the position of y
    int source = min(position, last);                       // the index in spec.rows
    Mask allowed = half == Half::kBoth ? ~0U : ~geometry.last_even_column();
    bool left_out = position == last && !spec.paired;
    if (half == Half::kWith && position >= spec.first_count) {
      const int pin = spec.first_count + pinned;
      if (pin >= last - 1 && position >= last - 1) {
        left_out = position != pin;
        source = last - 1;
      }
      if (source == spec.first_count) {
        source = pin;
        allowed = geometry.last_even_column();
      } else if (source <= pin) {
        --source;
      }
    }
    const int row = spec.rows[source];  // NOLINT(bugprone-signed-char-misuse): a row may be negative
    // Only an empty board has rows outside it, and there all rows are alike.
    const OpenRow own = boards[spec.board == 0 ? row & (kMaxSize - 1) : kMaxSize * spec.board + source];
    const Mask squares = position < spec.first_count ? own.first : left_out ? 0 : own.second & allowed;

    // Between the classes the distance is odd, and the columns move by one.
    const int distance = __shfl_down_sync(kAllLanes, row, 1) - row;
    if (position < last) {
      rotations[position] = {static_cast<short>(distance >> 1), static_cast<short>((distance + 1) >> 1)};
      open[position] = squares;
    }

    const int width = geometry.even_columns();
    const Mask near = (bit(width) - 1) << 16 | (bit(width) - 1) << (17 - width);
    const auto of_mask = [&](auto value, int mask) { return __shfl_sync(kAllLanes, value, last - mask); };
    const int to = position % kMasks;
    const int to_row = of_mask(row, to);
    const Mask to_squares = of_mask(squares, to);
    const int first_row = of_mask(row, min(kPackedRows, spec.second_count));
    if (position == to) {
      distances[to] = (to_row - first_row) >> 1;
      packed_open[to] = to_squares;
    }
    if (position == 0) window = bit(width) - 1;
#pragma unroll
    for (int round = 0; round < kMasks; round += kWarpSize / kMasks) {
      const int from = round + position / kMasks;
      // The remainder changes only entries that are never read.
      const int apart = abs(of_mask(row, from) - to_row) / 2 % kPackedColumns;
      attacks[from][to] = from > spec.second_count ? 0 : bit(16 + apart) | bit(16) | bit(16 - apart) | ~near;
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
inline constexpr Mask kOnes = 0x00010001;  ///< 1 in each half.

/// A word with the top 16 bits of `high` in its high half, and the top 16 bits of `low` in its low half.
__device__ inline Mask high_halves(Mask high, Mask low) { return __byte_perm(low, high, 0x7632); }

/// 1 in each half that is not 0. A half has at most one bit.
__device__ inline Mask ones_where_set(Mask word) {
#if __CUDA_ARCH__ >= 900
  return __vminu2(word, kOnes);
#else
  return (word + 0x7fff * kOnes) >> 15 & kOnes;
#endif
}

/// In PTX because nvcc would emit two instructions.
__device__ inline Mask low_half(Mask word) {
  asm("and.b32 %0, %0, 0xffff;" : "+r"(word));
  return word;
}

/// `logic` is one LOP3 instruction, whose truth table is written as an expression in kA, kB and kC. From plain
/// operators nvcc would compute a common subexpression once, which here takes more instructions.
inline constexpr int kA = 0xf0;
inline constexpr int kB = 0xcc;
inline constexpr int kC = 0xaa;

template <int kFunction>
__device__ Mask logic(Mask a, Mask b, Mask c) {
  asm("lop3.b32 %0, %0, %1, %2, %3;" : "+r"(a) : "r"(b), "r"(c), "n"(kFunction));
  return a;
}

/// The node of a table's last rows: the open squares of each row that is left, 16 bits a row.
///
/// A node is about the size of a triple. One multiply gives a queen's attacks on a row, and a child that empties any
/// row is dropped at once.
///
/// The last row has two masks, one for each table of a pair, so kRows rows have kRows + 1 masks. They are numbered from
/// the bottom. Word i has mask 2i in its high half and mask 2i + 1 in its low half. The last word has the used columns
/// in its high half and, if kRows is even, mask kRows in its low half. So words[0] is the last row, and the next row to
/// fill is always the low half of words[kNext].
template <int kRows>
struct PackedNode {
  static constexpr int kUsed = (kRows + 1) / 2;
  static constexpr int kWords = kUsed + 1;
  static constexpr int kNext = kRows / 2;

  Mask words[kWords] = {};

  /// Every lane starts with this dummy, whose one candidate leads nowhere. So step<true> may assume that no lane is
  /// idle, even in its first call.
  __device__ PackedNode() { words[kNext] = 1; }

  /// Packs a triple that has `rows` rows left. If those are too few for the leaf pass, blank rows go before them. The
  /// one queen of such a row attacks nothing, and its column is taken off the used ones in advance.
  __device__ static PackedNode of(const Triple& triple, int rows, Mask all_columns, const RowOrder& order) {
    const int blank_rows = kRows == kLeafPassRows ? kRows - rows : 0;
    const Mask used = all_columns - triple.columns;
    // If kRows is below kPackedRows, the whole second class is still to be placed, so no window is ruled out yet.
    const Mask reach = kRows == kPackedRows ? order.within_reach(used) : ~0U;
    const auto open = [&](int mask) {
      const int distance = order.distances[mask];
      const Mask safe = (mask == kRows ? triple : triple.rotated({distance, distance})).open();
      return mask > kRows - blank_rows ? 1 : safe & order.packed_open[mask] & reach;
    };
    PackedNode node;
    for (int word = 0; word < kUsed; ++word) node.words[word] = (open(2 * word) << 16) + open(2 * word + 1);
    node.words[kUsed] = ((used - blank_rows) << 16) + (kRows % 2 == 0 ? open(kRows) : 0);
    return node;
  }

  [[nodiscard]] __device__ bool idle() const { return low_half(words[kNext]) == 0; }
  __device__ void wake(bool /*loaded*/) {}

  __device__ void assign(uint4 listed) {
    const Mask all[] = {listed.x, listed.y, listed.z, listed.w};
    for (int word = 0; word < kWords; ++word) words[word] = all[word];
  }

  /// Whether every row has an open square, and the last one for either table. Subtracting 1 from an empty half sets its
  /// top bit. That bit is also a square, so the halves in which it was set before are ignored.
  [[nodiscard]] __device__ bool alive() const {
    Mask borrows = 0;
    for (int word = 1; word < kUsed; ++word) borrows |= (words[word] - kOnes) & ~words[word];
    return (words[0] != 0) & ((borrows & 0x80008000) == 0) & (kRows % 2 == 1 || low_half(words[kUsed]) != 0);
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
    PackedNode<kRows - 1> next;
    for (int word = 0; word < kNext; ++word) {
      next.words[word] = words[word] & ~high_halves(queen * attacks[2 * word], queen * attacks[2 * word + 1]);
    }
    const Mask used = words[kUsed] + (queen << 16);
    next.words[kNext] = kRows % 2 == 0 ? used : high_halves(used, words[kNext] & ~(queen * attacks[kRows - 1]));
    return next;
  }
};

}  // namespace nqueens::cuda::split_gpu
