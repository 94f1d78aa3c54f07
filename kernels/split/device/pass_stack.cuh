// Schedules a block's passes over one table, depth first.
//
// Lists have a fixed size, so a pass takes only as much of its input as fills the next list, and the search comes back
// for the rest. A pass that overflows its list is repeated with less input.
#pragma once

#include <climits>

#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_kernel {

/// The pass that the block runs next. `begin`, `end` and `output` are node indices into the block's lists.
struct alignas(16) DuePass {
  enum Kind : int { kTriples, kPacking, kTail, kDone };  // NOLINT(performance-enum-size): a word, for wide loads

  Kind kind;
  int begin;
  int end;
  int stride;  ///< The number of warps that take part.
  int first_row;
  int rows;
  int output;
  int capacity;
  int written[kWarpSize];  ///< [0] counts the nodes output. See add_for_warp for the rest.
};

/// Lives in shared memory. Only thread 0 calls it, between two barriers.
class PassStack {
  /// Draining a warp's queues has a fixed cost, so a pass uses only one warp per this many input nodes.
  static constexpr int kLeastNodesPerWarp = 16;

 public:
  DuePass due;

  /// Forgets the input sizes learnt from earlier tables. Call it before a new chain.
  __device__ void forget() {
    for (auto& of_colour : nodes_at_once_) {
      for (int& nodes : of_colour) nodes = INT_MAX;
    }
  }

  /// Starts a table, whose root is at the start of the lists.
  __device__ void begin(const Step& step, const Geometry& geometry) {
    pass_rows_ = step.pass_rows;
    black_ = step.black;
    packing_ = triple_passes(pass_rows_);
    pass_ = 0;
    due.first_row = 0;
    runs_[0] = {0, 1};
    issue(geometry);
  }

  __device__ void advance(const Geometry& geometry) {
    if (due.kind == DuePass::kTail) {
      runs_[pass_].next = due.end;
    } else {
      // Size the next input to fill 7/8 of the output list. The host ensures that one node's descendants always fit.
      const float fill = __fdividef(due.written[0] + 1, due.capacity);
      nodes_at_once_[black_][pass_] = max(1, __float2int_rz(__fdividef(0.875F * (due.end - due.begin), fill)));
      if (due.written[0] <= due.capacity) {
        runs_[pass_].next = due.end;
        due.first_row += due.rows;
        runs_[++pass_] = {due.output, due.output + due.written[0]};
      }
    }
    while (runs_[pass_].next == runs_[pass_].end) {
      if (pass_ == 0) {
        due.kind = DuePass::kDone;
        return;
      }
      due.first_row -= rows_of(--pass_);
    }
    issue(geometry);
  }

 private:
  struct alignas(8) Run {
    int next;
    int end;
  };

  [[nodiscard]] __device__ int rows_of(int pass) const { return std::uint64_t{pass_rows_} >> 4 * pass & 15; }

  __device__ void issue(const Geometry& geometry) {
    const Run run = runs_[pass_];
    const int warps = geometry.threads / kWarpSize;
    due.begin = run.next;
    if (pass_ > packing_) {
      due.kind = DuePass::kTail;
      due.end = run.end;
      due.stride = warps;
      return;
    }
    const bool packing = pass_ == packing_;
    const int nodes = min(run.end - run.next, nodes_at_once_[black_][pass_]);
    due.kind = packing ? DuePass::kPacking : DuePass::kTriples;
    due.end = run.next + nodes;
    due.stride = min(warps, 1 + (nodes - 1) / kLeastNodesPerWarp);
    due.rows = rows_of(pass_);
    due.output = 1 + (packing ? 0 : geometry.packed_list_nodes + pass_ * geometry.triple_list_nodes);
    due.capacity = packing ? geometry.packed_list_nodes : geometry.triple_list_nodes;
    due.written[0] = 0;
  }

  std::uint32_t pass_rows_;
  int black_;
  int packing_;  ///< The index of the packing pass, which follows the triple passes.
  int pass_;
  Run runs_[kMaxTriplePasses + 2];
  /// By colour and pass: how many input nodes to take at once, learnt from how full the last output was.
  int nodes_at_once_[2][kMaxTriplePasses + 1];
};

}  // namespace nqueens::cuda::split_kernel
