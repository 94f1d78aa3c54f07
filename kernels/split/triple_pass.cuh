// A triple pass fills a few rows, reading one list of triples and writing the next. Such passes cover the first class,
// and any rows of the second class above the last kPackedRows.
#pragma once

#include "core/mask.hpp"
#include "kernels/split/warp_queue.cuh"

namespace nqueens::cuda::split_gpu {

/// The free columns and the attacked diagonals, as seen from the next row. The diagonals rotate instead of shifting:
/// one colour has at most 32 in each direction, so none is lost and the rows may come in any order.
struct Triple {
  Mask columns;
  Mask rising;
  Mask falling;

  [[nodiscard]] __device__ Mask open() const { return columns & ~(rising | falling); }

  [[nodiscard]] __device__ Triple rotated(int2 by) const {
    return {columns, __funnelshift_l(rising, rising, by.x), __funnelshift_r(falling, falling, by.y)};
  }

  /// `queen` must be open. Then + equals |, and runs on the less busy multiply-add pipe.
  [[nodiscard]] __device__ Triple with(Mask queen) const { return {columns - queen, rising + queen, falling + queen}; }
};

/// A triple and the squares of its next row that are still to be tried. Queues and lists hold only the triple.
struct TripleNode {
  static constexpr int kWords = 3;

  Mask squares;  ///< Those of its row that the board leaves open.
  Mask words[kWords] = {};
  Mask candidates = 0;

  [[nodiscard]] __device__ Triple triple() const { return {words[0], words[1], words[2]}; }
  [[nodiscard]] __device__ bool idle() const { return candidates == 0; }
  __device__ void wake(bool loaded) { candidates = loaded ? triple().open() & squares : candidates; }

  __device__ void assign(uint4 listed) {
    *this = {squares, {listed.x, listed.y, listed.z}};
    wake(true);
  }

  /// The next candidate, or 0.
  __device__ Mask take() {
    const Mask queen = lowest_bit(candidates);
    candidates -= queen;
    return queen;
  }
};

struct TriplePass {
  const short2* rotations;
  const Mask* open;
  Mask new_columns;  ///< The even columns if the pass ends the first class, or else 0.
  ListWriter output;
};

/// The first of the kRows rows left in a pass. With kForced, the pass then also places the first class's last queen,
/// which has only one column left and so needs no TripleRow or queue.
template <int kRows, bool kForced>
class TripleRow {
  using Queue = WarpQueue<TripleNode::kWords>;
  static_assert((kRows - 1) * Queue::kBytes <= kQueueBytesPerWarp);

 public:
  TripleNode node;

  __device__ TripleRow(const TriplePass& pass, SharedAddress queues)
      : node{pass.open[0]},
        rotation_(pass.rotations->x),
        next_open_(pass.open[1]),
        children_(queues),
        below_({pass.rotations + 1, pass.open + 1, pass.new_columns, pass.output}, queues + Queue::kBytes) {}

  template <bool kAllBusy, typename Refill>
  __device__ __forceinline__ void step(Refill refill) {
    refill();
    const Mask queen = node.take();
    const Triple child = node.triple().with(queen).rotated({rotation_, rotation_});
    children_.push((kAllBusy || queen != 0) & ((child.open() & next_open_) != 0),
                   {child.columns, child.rising, child.falling});
    children_.serve(below_);
  }

  __device__ __forceinline__ void drain() { children_.drain(below_); }

 private:
  int rotation_;
  Mask next_open_;
  Queue children_;
  TripleRow<kRows - 1, kForced> below_;
};

template <bool kForced>
class TripleRow<1, kForced> {
 public:
  TripleNode node;

  __device__ TripleRow(const TriplePass& pass, SharedAddress /*queues*/)
      : node{pass.open[0]},
        rotation_{pass.rotations[0].x, pass.rotations[0].y},
        last_rotation_{pass.rotations[kForced ? 1 : 0].x, pass.rotations[kForced ? 1 : 0].y},
        last_open_(kForced ? pass.open[1] : ~0U),
        pass_(pass) {}

  template <bool kAllBusy, typename Refill>
  __device__ __forceinline__ void step(Refill refill) {
    refill();
    const Mask queen = node.take();
    Triple child = node.triple().with(queen).rotated(rotation_);
    if constexpr (!kForced) child.columns += pass_.new_columns;
    const bool alive = (kAllBusy || queen != 0) & ((child.open() & last_open_) != 0);
    if constexpr (kForced) {
      child = child.with(child.columns).rotated(last_rotation_);
      child.columns = pass_.new_columns;
    }
    pass_.output.push(alive, {child.columns, child.rising, child.falling});
  }

  __device__ void drain() {}

 private:
  int2 rotation_;
  int2 last_rotation_;
  /// The open squares of the forced queen's row, or else all ones. The next pass applies its first row's mask anyway,
  /// and a probe would seldom detect a fault in an extra mask here.
  Mask last_open_;
  TriplePass pass_;
};

template <bool kForced, int kRows = kTriplePassRows>
__device__ __forceinline__ void run_triple_rows(int rows, ListReader input, const TriplePass& pass,
                                                SharedAddress queues) {
  if (kRows == 1 || rows == kRows) {
    TripleRow<kRows, kForced> top(pass, queues);
    input.drain(top);
  } else if constexpr (kRows > 1) {
    run_triple_rows<kForced, kRows - 1>(rows, input, pass, queues);
  }
}

/// Places `rows` rows under each node of `input`: at most kTriplePassRows, and one more if they end the first class.
__device__ __forceinline__ void run_triple_pass(int rows, ListReader input, const TriplePass& pass,
                                                SharedAddress queues) {
  if (pass.new_columns != 0 && rows > 1) {
    run_triple_rows<true>(rows - 1, input, pass, queues);
  } else {
    run_triple_rows<false>(rows, input, pass, queues);
  }
}

}  // namespace nqueens::cuda::split_gpu
