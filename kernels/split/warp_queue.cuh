// Nodes wait in a warp's queue between two rows, and in a block's list between two passes. This file has both.
//
// A stack for each thread leaves the lanes of a warp on different rows, so each step must be ready for any row. Here
// the whole warp works on one row at a time: each lane holds a node of that row and takes one child from it, the
// children that are not dead ends are compacted into the next row's queue, and idle lanes take new nodes from this
// row's queue. Every step thus has 32 useful lanes, and code specialised for its row.
#pragma once

#include <utility>

#include "kernels/split/shared_memory.cuh"

namespace nqueens::cuda::split_gpu {

/// Last in, first out. It feeds a Row, which has
///   - `node`, with `words`, `idle()`, and `wake(loaded)` for when some lanes have new words;
///   - `step<kAllBusy>(refill)`, which takes a child in each lane and serves the rows below. It calls `refill()` once,
///     to give idle lanes new nodes;
///   - `drain()`, which finishes those rows.
///
/// A refill and a push each wait for a vote, a popcount and shared memory. The packed rows refill as soon as they have
/// taken their child, for the next step, so that the two waits overlap.
template <int kWords>
class WarpQueue {
  // A node of 2 or 4 words moves in one vector access. Other sizes are stored as one array (plane) per word.
  static constexpr int kAtOnce = kWords % 2 == 0 ? kWords : 1;
  static constexpr int kStride = 4 * kAtOnce;
  static constexpr int kPlane = 4 * kQueueNodes;

 public:
  static constexpr int kBytes = kWords * kPlane;

  __device__ explicit WarpQueue(SharedAddress floor)
      : full_(held_uniform(floor + kStride * kWarpSize)), top_(full_ - kStride * kWarpSize) {}

  __device__ void push(bool alive, const Mask (&words)[kWords]) {
    const unsigned pushing = __ballot_sync(kAllLanes, alive);
    const SharedAddress slot = top_ + kStride * rank_among(pushing);
    for (int word = 0; word < kWords; word += kAtOnce) store_if<kAtOnce>(alive, slot + word * kPlane, words + word);
    top_ += kStride * __popc(pushing);
    __syncwarp();  // Other lanes will load these.
  }

  /// Steps the row while the queue holds at least 32 nodes, so that every idle lane gets one. Each step serves the
  /// queues below, which makes the search depth first.
  template <typename Row>
  __device__ __forceinline__ void serve(Row& row) {
    while (top_ >= full_) {
      row.template step<true>([&] {
        const bool idle = row.node.idle();
        const unsigned taking = __ballot_sync(kAllLanes, idle);
        top_ -= kStride * __popc(taking);
        load(idle, top_ + kStride * rank_among(taking), row);
      });
    }
  }

  /// Runs the row and those below to their end, once nothing more will be pushed.
  template <typename Row>
  __device__ __forceinline__ void drain(Row& row) {
    const int floor = full_ - kStride * kWarpSize;
    for (bool more = true; more;) {
      row.template step<false>([&] {
        const bool idle = row.node.idle();
        const unsigned taking = __ballot_sync(kAllLanes, idle);
        more = taking != kAllLanes || top_ != floor;
        const int slot = top_ - kStride * (1 + rank_among(taking));
        top_ = max(top_ - kStride * __popc(taking), floor);
        load(idle && slot >= floor, slot, row);
      });
    }
    row.drain();
  }

 private:
  /// The row's step ends with a __syncwarp, so these loads come before the next push to the same slots.
  template <typename Row>
  __device__ void load(bool loading, int slot, Row& row) const {
    for (int word = 0; word < kWords; word += kAtOnce)
      load_if<kAtOnce>(loading, slot + word * kPlane, row.node.words + word);
    row.node.wake(loading);
  }

  int full_;  ///< The value of top_ when the queue holds 32 nodes.
  int top_;
};

// Between two passes, nodes wait in a list in global memory. ListReader reads one, and ListWriter writes one. A node is
// up to four words.

/// One warp's share of a range of a list: every `stride`-th node. Neighbouring nodes have subtrees of similar size, so
/// interleaving them balances the warps.
struct ListReader {
  const uint4* nodes;
  int next;
  int end;
  int stride;

  /// Feeds the nodes to `row`, the pass's first row, as its lanes go idle. Then finishes the rows below it.
  template <typename Row>
  __device__ __forceinline__ void drain(Row& row) {
    if (next >= end) return;
    // Otherwise ptxas computes the address of the list anew in every step.
    nodes += next;
    end -= std::exchange(next, 0);
    for (bool more = true; more;) {
      row.template step<false>([&] {
        const bool idle = row.node.idle();
        const unsigned taking = __ballot_sync(kAllLanes, idle);
        more = taking != kAllLanes || next < end;
        const int index = next + stride * rank_among(taking);
        if (idle && index < end) row.node.assign(nodes[index]);
        next += stride * __popc(taking);
      });
    }
    row.drain();
  }

  /// Calls `visit(present, node)` in all lanes, for 32 nodes at a time. `present` is false in lanes past the end.
  template <typename Visit>
  __device__ __forceinline__ void for_each(Visit visit) {
    // Each load is one turn early, since a long list comes from beyond the L2.
    const auto load = [&](int first) { return nodes[min(first + stride * lane(), end - 1)]; };
    for (uint4 ahead = load(next); next < end; next += stride * kWarpSize) {
      const uint4 node = ahead;
      ahead = load(next + stride * kWarpSize);
      visit(next + stride * lane() < end, node);
    }
  }
};

/// Adds to a list that the block's warps share.
class ListWriter {
 public:
  /// `count` is in shared memory. It keeps counting past the capacity, so that PassStack can size the retry.
  __device__ ListWriter(uint4* nodes, int capacity, const int (&count)[kWarpSize])
      : nodes_(nodes), capacity_(capacity), count_(shared_address(count)) {}

  template <int kWords>
  __device__ void push(bool alive, const Mask (&words)[kWords]) const {
    const unsigned pushing = __ballot_sync(kAllLanes, alive);
    const int index = add_for_warp(count_, __popc(pushing)) + rank_among(pushing);
    const auto word = [&](int place) { return place < kWords ? words[place] : 0; };
    if (alive && index < capacity_) nodes_[index] = {word(0), word(1), word(2), word(3)};
    __syncwarp();  // WarpQueue::load relies on one in every step.
  }

 private:
  uint4* nodes_;
  int capacity_;
  SharedAddress count_;
};

}  // namespace nqueens::cuda::split_gpu
