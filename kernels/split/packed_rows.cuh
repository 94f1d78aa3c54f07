// The last rows of a table, where nearly all the time goes.
//
// The *packing pass* turns triples into packed nodes, and searches until at most kLeafPassRows rows are left. The *leaf
// pass* searches those rows, and counts each placement in its cell. They are separate passes because the queues of all
// their rows would not fit in shared memory at once.
#pragma once

#include "kernels/split/packed_node.cuh"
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
    for (int row = 0; row < kRows - 1; ++row) attacks_[row] = order.attacks[kRows - 1][row];
  }

  template <bool kAllBusy, typename Refill>
  __device__ __forceinline__ void step(Refill refill) {
    const Mask queen = node.template take<kAllBusy>();
    PackedNode<kRows - 1> child = node.child(queen, attacks_);
    refill();
    const bool alive = (kAllBusy || queen != 0) & child.alive();
    child.put_single_first();
    below_.push(alive, child.words);
  }

  __device__ __forceinline__ void drain() { below_.drain(); }

 private:
  Mask attacks_[kRows - 1];
  Below below_;
};

/// The packing pass's last stage: writes nodes to the leaf pass's list in global memory.
struct ToList : ListWriter {
  static constexpr int kQueueBytes = 0;

  __device__ ToList(const RowOrder& /*order*/, const ListWriter& list, SharedAddress /*queues*/) : ListWriter(list) {}
  __device__ void drain() {}
};

/// The last two rows. A queue between them would cost more than the leaves do, so a lane keeps both.
template <typename Table>
class LeafRow {
 public:
  static constexpr int kQueueBytes = 0;

  PackedNode<2> node;

  __device__ LeafRow(const RowOrder& order, const Table& table, SharedAddress /*queues*/)
      : attack_(order.attacks[1][0]), table_(table) {}

  template <bool kAllBusy, typename Refill>
  __device__ __forceinline__ void step(Refill refill) {
    // Two leaves a step: a queen here averages 1.3 leaves for the colour with more queens, and 2.5 for the other.
    const Mask queen = node.template next<kAllBusy>();
    const Mask columns = node.words[1] + (queen << 16);
    const Mask leaves = kAllBusy || queen != 0 ? node.words[0] & untried_ & ~(queen * attack_) : 0;
    const Mask after_one = without_lowest(leaves);
    const Mask after_two = without_lowest(after_one);
    const SharedAddress first = table_.cell_of(columns + leaves - after_one);
    const SharedAddress second = table_.cell_of(columns + after_one - after_two);
    untried_ = after_two != 0 ? after_two : kHighHalf;
    if (after_two == 0) node.words[0] -= queen;
    refill();
    table_.increment_if(leaves != 0, first);
    table_.increment_if(after_one != 0, second);
    __syncwarp();  // WarpQueue::load relies on one in every step.
  }

  __device__ void drain() {}

 private:
  Mask attack_;
  Table table_;
  Mask untried_ = kHighHalf;  ///< The last row's squares that are still to be tried with the next queen.
};

/// These build a pass as nested types, with a PackedRow for each row and a queue before the next. The leaf pass ends in
/// LeafRow, and the packing pass in ToList.
template <int kRows, typename Table>
struct LeafPassFrom {
  using Row = PackedRow<kRows, QueuedRow<typename LeafPassFrom<kRows - 1, Table>::Row>>;
};

template <typename Table>
struct LeafPassFrom<2, Table> {
  using Row = LeafRow<Table>;
};

template <int kRows, bool kAboveLeafPass = (kRows > kLeafPassRows)>
struct PackingFrom {
  using Below = QueuedRow<PackedRow<kRows, typename PackingFrom<kRows - 1>::Below>>;
};

template <int kRows>
struct PackingFrom<kRows, false> {
  using Below = ToList;
};

/// Packs the triples of `input`, which have `rows` <= kRows rows left, and writes their descendants with min(rows,
/// kLeafPassRows) rows left to `output`.
template <int kRows = kPackedRows>
__device__ __forceinline__ void run_packing_pass(int rows, ListReader input, Mask all_columns, const RowOrder& order,
                                                 const ListWriter& output, SharedAddress queues) {
  if (kRows == 1 || rows == kRows) {
    typename PackingFrom<kRows>::Below below(order, output, queues);
    input.for_each([&](bool present, uint4 listed) {
      const auto node = PackedNode<kRows>::of({listed.x, listed.y, listed.z}, all_columns, order);
      below.push(present & node.alive(), node.words);
    });
    below.drain();
  } else if constexpr (kRows > 1) {
    run_packing_pass<kRows - 1>(rows, input, all_columns, order, output, queues);
  }
}

/// Counts every way to fill the last `rows` rows, at most kRows, under each node of `input`.
template <int kRows = kLeafPassRows, typename Table>
__device__ __forceinline__ void run_leaf_pass(int rows, ListReader input, const RowOrder& order, const Table& table,
                                              SharedAddress queues) {
  if constexpr (kRows == 1) {
    input.for_each([&](bool present, uint4 listed) {
      for (Mask open = present ? listed.x & kLowHalf : 0; __any_sync(kAllLanes, open != 0);
           open = without_lowest(open)) {
        table.increment_if(open != 0, table.cell_of(lowest_bit(open) << 16));
      }
    });
  } else if (rows == kRows) {
    typename LeafPassFrom<kRows, Table>::Row top(order, table, queues);
    input.drain(top);
  } else {
    run_leaf_pass<kRows - 1>(rows, input, order, table, queues);
  }
}

}  // namespace nqueens::cuda::split_gpu
