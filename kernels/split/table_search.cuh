// One block's search of one table: passes over triples, the packing pass, and the leaf pass. Each pass writes a list
// that all warps then share, so they have work even if the first class has only one placement.
#pragma once

#include <climits>

#include "kernels/split/packed_rows.cuh"
#include "kernels/split/table.cuh"
#include "kernels/split/triple_pass.cuh"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_gpu {

/// The pass that the block runs next. `begin`, `end` and `output` are node indices into the block's lists.
struct alignas(16) CurrentPass {
  enum Kind : int { kTriples, kPacking, kLeaf, kDone };  // NOLINT(performance-enum-size): a word, for wide loads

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

/// Schedules a block's passes over one table, depth first.
///
/// Lists have a fixed size, so a pass takes only as much of its input as fills the next list, and the search comes back
/// for the rest. A pass that overflows its list is repeated with less input.
///
/// Lives in shared memory. Only thread 0 calls it, between two barriers.
class PassStack {
  /// Draining a warp's queues has a fixed cost, so a pass uses only one warp per this many input nodes.
  static constexpr int kLeastNodesPerWarp = 16;

 public:
  CurrentPass current;

  /// Forgets the input sizes learnt from earlier tables. Call it before a new chain.
  __device__ void forget() {
    for (auto& of_colour : nodes_at_once_) {
      for (int& nodes : of_colour) nodes = INT_MAX;
    }
  }

  /// Starts a table, whose root is at the start of the lists.
  __device__ void begin(const SearchSpec& spec, const Geometry& geometry) {
    pass_rows_ = spec.pass_rows;
    black_ = spec.black;
    packing_ = triple_passes(pass_rows_);
    pass_ = 0;
    current.first_row = 0;
    runs_[0] = {0, 1};
    issue(geometry);
  }

  __device__ void advance(const Geometry& geometry) {
    if (current.kind == CurrentPass::kLeaf) {
      runs_[pass_].next = current.end;
    } else {
      // Size the next input to fill 7/8 of the output list. The host ensures that one node's descendants always fit.
      const float fill = __fdividef(current.written[0] + 1, current.capacity);
      nodes_at_once_[black_][pass_] = max(1, __float2int_rz(__fdividef(0.875F * (current.end - current.begin), fill)));
      if (current.written[0] <= current.capacity) {
        runs_[pass_].next = current.end;
        current.first_row += current.rows;
        runs_[++pass_] = {current.output, current.output + current.written[0]};
      }
    }
    while (runs_[pass_].next == runs_[pass_].end) {
      if (pass_ == 0) {
        current.kind = CurrentPass::kDone;
        return;
      }
      current.first_row -= rows_of(--pass_);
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
    current.begin = run.next;
    if (pass_ > packing_) {
      current.kind = CurrentPass::kLeaf;
      current.end = cell_guard().careful() ? min(run.end, run.next + CellGuard::kCarefulNodes) : run.end;
      current.stride = warps;
      return;
    }
    const bool packing = pass_ == packing_;
    const int nodes = min(run.end - run.next, nodes_at_once_[black_][pass_]);
    current.kind = packing ? CurrentPass::kPacking : CurrentPass::kTriples;
    current.end = run.next + nodes;
    current.stride = min(warps, 1 + (nodes - 1) / kLeastNodesPerWarp);
    current.rows = rows_of(pass_);
    current.output = 1 + (packing ? 0 : geometry.packed_list_nodes + pass_ * geometry.triple_list_nodes);
    current.capacity = packing ? geometry.packed_list_nodes : geometry.triple_list_nodes;
    current.written[0] = 0;
  }

  std::uint32_t pass_rows_;
  int black_;
  int packing_;  ///< The index of the packing pass, which follows the triple passes.
  int pass_;
  Run runs_[kMaxTriplePasses + 2];
  /// By colour and pass: how many input nodes to take at once, learnt from how full the last output was.
  int nodes_at_once_[2][kMaxTriplePasses + 1];
};

__device__ inline PassStack& pass_stack() {
  __shared__ PassStack passes;
  return passes;
}

class TableSearch {
 public:
  __device__ TableSearch(const Arguments& arguments, const CellTable& table, uint4* lists)
      : geometry_(arguments.geometry),
        boards_(arguments.open),
        next_task_(arguments.next_task),
        table_(table),
        lists_(lists),
        warp_(uniform(threadIdx.x / kWarpSize)),
        queues_(table.end() + kQueueBytesPerWarp * warp_) {}

  /// Searches one sweep, with the whole block. It calls `take()` whenever the table is crowded, and at the end.
  ///
  /// Half::kWith takes one search for each row of the second class, with that row's queen *pinned* to the last column.
  template <typename Take>
  __device__ void run(const SearchSpec& spec, const Sweep& sweep, Mask cell_mask, Take take) const {
    const int searches = sweep.half == Half::kWith ? spec.second_count + spec.paired : 1;
    bool begins = true;
    bool clears = true;
    for (int pinned = 0; pinned < searches; pinned += begins) {
      __syncthreads();
      if (begins && warp_ == 0) row_order().arrange(spec, sweep.half, pinned, boards_, geometry_);
      if (begins && threadIdx.x == 0) {
        lists_[0] = {spec.first_count != 0 ? sweep.columns : geometry_.columns_of(sweep), 0, 0, 0};
        pass_stack().begin(spec, geometry_);
        // A task of a wide board takes many seconds, and nobody will read its total after a stop.
        if (*next_task_ >= kNoMoreTasks) pass_stack().current.kind = CurrentPass::kDone;
      }
      if (clears) table_.reset(spec.second_count, sweep.half);
      __syncthreads();

      const bool crowded = run_passes(spec, geometry_.columns_of(sweep), cell_mask);
      begins = spec.second_count == 0 || pass_stack().current.kind == CurrentPass::kDone;
      clears = crowded || pinned + 1 == searches;
      if (clears) take();
    }
  }

 private:
  __device__ static RowOrder& row_order() {
    __shared__ RowOrder rows;
    return rows;
  }

  /// Runs passes until the search ends or the table is crowded, and returns whether it is. Ends with a barrier.
  __device__ bool run_passes(const SearchSpec& spec, Mask all_columns, Mask cell_mask) const {
    const RowOrder& rows = row_order();
    const int first_count = spec.first_count;
    const int second_count = spec.second_count;
    if (second_count == 0) {
      // A colour without queens has one placement.
      atomic_add(table_.cell_of(0), threadIdx.x == 0 ? 1 : 0);
      __syncthreads();
      return false;
    }
    for (CurrentPass& current = pass_stack().current; current.kind != CurrentPass::kDone;) {
      const CurrentPass::Kind kind = current.kind;
      const int stride = current.stride;
      const int end = current.end;
      const ListReader input{lists_, warp_ < stride ? current.begin + warp_ : end, end, stride};
      if (kind == CurrentPass::kLeaf) {
        cell_guard().report(run_leaf_pass(input, rows, table_, queues_), cell_mask);
      } else if (input.next < end) {
        const ListWriter output(lists_ + current.output, current.capacity, current.written);
        if (kind == CurrentPass::kPacking) {
          run_packing_pass(second_count, input, all_columns, rows, output, queues_);
        } else {
          const int first_row = current.first_row;
          const int count = current.rows;
          const Mask new_columns = first_row + count == first_count ? all_columns : 0;
          run_triple_pass(count, input, {rows.rotations + first_row, rows.open + first_row, new_columns, output},
                          queues_);
        }
      }
      __syncthreads();
      if (threadIdx.x == 0) {
        cell_guard().judge(kind == CurrentPass::kLeaf);
        pass_stack().advance(geometry_);
      }
      __syncthreads();
      if (cell_guard().crowded()) return true;
    }
    return false;
  }

  const Geometry& geometry_;
  const OpenRow* boards_;
  const volatile std::uint32_t* next_task_;
  const CellTable& table_;
  uint4* lists_;
  int warp_;
  SharedAddress queues_;
};

}  // namespace nqueens::cuda::split_gpu
