// The last rows of a table, where nearly all the time goes.
//
// The *packing pass* turns triples into packed nodes, and searches until kLeafPassRows rows are left. The *leaf
// pass* searches those rows, and counts each placement in its cell. They are separate passes because the queues of all
// their rows would not fit in shared memory at once.
#pragma once

#include "kernels/split/packed_node.cuh"
#include "kernels/split/table.cuh"
#include "kernels/split/warp_queue.cuh"

namespace nqueens::cuda::split_gpu {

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
