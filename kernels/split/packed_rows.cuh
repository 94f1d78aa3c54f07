// The last rows of a table, where nearly all the time goes. First come their node and the masks that its search needs,
// and then the two passes.
//
// The *packing pass* turns triples into packed nodes, and searches until kLeafPassRows rows are left. The *leaf
// pass* searches those rows, and counts each placement in its cell. They are separate passes because the queues of all
// their rows would not fit in shared memory at once.
#pragma once

#include "kernels/split/table.cuh"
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

/// A row together with its input queue. The row in turn owns the rows below it.
template <typename Row>
class QueuedRow {
  static constexpr int kWords = decltype(Row::node)::kWords;

 public:
  static constexpr int kQueueBytes = WarpQueue<kWords>::kBytes + Row::kQueueBytes;
  static_assert(kQueueBytes <= kQueueBytesPerWarp);

  template <typename End>
  __device__ QueuedRow(const RowOrder& order, const End& end, SharedAddress queues)
      : queue_(queues), row_(order, end, queues + WarpQueue<kWords>::kBytes) {}

  __device__ __forceinline__ void push(bool alive, const Mask (&words)[kWords]) {
    queue_.push(alive, words);
    queue_.serve(row_);
  }

  __device__ __forceinline__ void drain() { queue_.drain(row_); }

 private:
  WarpQueue<kWords> queue_;
  Row row_;
};

/// Places a queen in nodes that have kRows rows left, and pushes the children to `Below`.
template <int kRows, typename Below>
class PackedRow {
 public:
  static constexpr int kQueueBytes = Below::kQueueBytes;

  PackedNode<kRows> node;

  template <typename End>
  __device__ PackedRow(const RowOrder& order, const End& end, SharedAddress queues) : below_(order, end, queues) {
    for (int mask = 0; mask < kRows; ++mask) attacks_[mask] = order.attacks[kRows][mask];
  }

  template <bool kAllBusy, typename Refill>
  __device__ __forceinline__ void step(Refill refill) {
    const Mask queen = node.template take<kAllBusy>();
    const PackedNode<kRows - 1> child = node.child(queen, attacks_);
    refill();
    below_.push((kAllBusy || queen != 0) & child.alive(), child.words);
  }

  __device__ __forceinline__ void drain() { below_.drain(); }

 private:
  Mask attacks_[kRows];
  Below below_;
};

/// The packing pass's last stage: writes nodes to the leaf pass's list in global memory.
struct ToList : ListWriter {
  static constexpr int kQueueBytes = 0;

  __device__ ToList(const RowOrder& /*order*/, const ListWriter& list, SharedAddress /*queues*/) : ListWriter(list) {}
  __device__ void drain() {}
};

/// Where the leaf pass ends.
struct ToTable {
  const CellTable& table;
  unsigned& seen;  ///< See CellGuard::report.
};

/// The last two rows. A queue between them would cost more than the leaves do, so a lane keeps both.
///
/// A leaf is a column that is open in the last row of either table. It adds 1 to the low half of its cell if it is open
/// in the first table, and 1 to the high half if it is open in the second, so one atomic serves both.
class LeafRow {
  static constexpr int kLeavesPerStep = 2;

 public:
  static constexpr int kQueueBytes = 0;

  PackedNode<2> node;

  __device__ LeafRow(const RowOrder& order, const ToTable& end, SharedAddress /*queues*/)
      : attacks_{order.attacks[2][0], order.attacks[2][1]}, end_(end) {}

  template <bool kAllBusy, typename Refill>
  __device__ __forceinline__ void step(Refill refill) {
    const Mask queen = node.next<kAllBusy>();
    const PackedNode<1> last = node.child(queen, attacks_);
    const Mask open = kAllBusy || queen != 0 ? last.words[0] : 0;
    // Both halves have all the leaves.
    Mask leaves = (open | __byte_perm(open, 0, 0x1032)) & untried_;
    SharedAddress cells[kLeavesPerStep];
    unsigned amounts[kLeavesPerStep];
    for (int leaf = 0; leaf < kLeavesPerStep; ++leaf) {
      // A lane with no leaf adds 0, since an atomic cannot be predicated and a branch around it costs more.
      const Mask below = leaves - kOnes;
      cells[leaf] = end_.table.cell_of(logic<kA | (kB & ~kC)>(last.words[1], leaves, below));
      amounts[leaf] = ones_where_set(logic<kA & kB & ~kC>(open, leaves, below));
      leaves &= below;
    }
    // With no leaf left, remove the queen and reset untried_. In PTX because nvcc would emit two more instructions.
    asm("{ .reg .pred p; setp.eq.u32 p, %2, 0; selp.b32 %0, -1, %2, p; @p sub.u32 %1, %1, %3; }"
        : "=r"(untried_), "+r"(node.words[1])
        : "r"(leaves), "r"(queen));
    refill();
    // Use the results of the previous step's atomics only now, so that the warp does not wait for them.
    drain();
    for (int leaf = 0; leaf < kLeavesPerStep; ++leaf) returned_[leaf] = atomic_add(cells[leaf], amounts[leaf]);
    __syncwarp();  // WarpQueue::load relies on one in every step.
  }

  __device__ void drain() {
    for (const unsigned cell : returned_) end_.seen |= cell;
  }

 private:
  Mask attacks_[2];
  ToTable end_;
  Mask untried_ = ~0U;  ///< The last row's squares that are still to be tried with the next queen.
  unsigned returned_[kLeavesPerStep] = {};
};

/// These build a pass as nested types, with a PackedRow for each row and a queue before the next. The leaf pass ends in
/// LeafRow, and the packing pass in ToList.
template <int kRows>
struct LeafPassFrom {
  using Row = PackedRow<kRows, QueuedRow<typename LeafPassFrom<kRows - 1>::Row>>;
};

template <>
struct LeafPassFrom<2> {
  using Row = LeafRow;
};

template <int kRows>
struct PackingFrom {
  using Below = QueuedRow<PackedRow<kRows, typename PackingFrom<kRows - 1>::Below>>;
};

template <>
struct PackingFrom<kLeafPassRows> {
  using Below = ToList;
};

/// Packs the triples of `input`, which have min(rows, kPackedRows) rows left, and writes their descendants with
/// kLeafPassRows rows left to `output`.
template <int kRows = kPackedRows>
__device__ __forceinline__ void run_packing_pass(int rows, ListReader input, Mask all_columns, const RowOrder& order,
                                                 const ListWriter& output, SharedAddress queues) {
  if (kRows == kLeafPassRows || rows >= kRows) {
    typename PackingFrom<kRows>::Below below(order, output, queues);
    input.for_each([&](bool present, uint4 listed) {
      const auto node = PackedNode<kRows>::of({listed.x, listed.y, listed.z}, rows, all_columns, order);
      below.push(present & node.alive(), node.words);
    });
    below.drain();
  } else if constexpr (kRows > kLeafPassRows) {
    run_packing_pass<kRows - 1>(rows, input, all_columns, order, output, queues);
  }
}

/// Counts every way to fill the last rows under each node of `input`. Returns the OR of the cells that it added to.
__device__ __forceinline__ unsigned run_leaf_pass(ListReader input, const RowOrder& order, const CellTable& table,
                                                  SharedAddress queues) {
  unsigned seen = 0;
  LeafPassFrom<kLeafPassRows>::Row top(order, ToTable{table, seen}, queues);
  input.drain(top);
  return seen;
}

}  // namespace nqueens::cuda::split_gpu
