// One block's search of one table: passes over triples, the packing pass, and the tail. The lists between them let all
// warps share the work under even a single placement of the first class.
#pragma once

#include "kernels/split/device/packed_rows.cuh"
#include "kernels/split/device/pass_stack.cuh"
#include "kernels/split/device/triple_pass.cuh"

namespace nqueens::cuda::split_kernel {

/// A cell that reaches this count fails the launch, which bounds the join's products. The mean at n=32 is below 2^12.
inline constexpr unsigned kCellLimit = 1 << 22;

/// If this flag is set, the block traps when it ends. A trap inside its loops would keep ptxas from proving that warps
/// are converged, and every vote would pay for a check.
__device__ inline bool& overflowed() {
  __shared__ bool flag;
  return flag;
}

template <typename Table>
class TableSearch {
  /// Cells are checked against kCellLimit after this many tail nodes. A node adds at most 6! to a cell, so a cell below
  /// the limit cannot wrap before the next check, even if that comes one list late.
  static constexpr int kNodesBetweenChecks = 1 << 22;

 public:
  __device__ TableSearch(const Geometry& geometry, const OpenRow* boards, const Table& table, uint4* lists)
      : geometry_(geometry),
        boards_(boards),
        table_(table),
        lists_(lists),
        warp_(uniform(threadIdx.x / kWarpSize)),
        queues_(table.end() + kQueueBytesPerWarp * warp_) {}

  /// Run by thread 0 before a chain.
  __device__ static void forget() { stack().forget(); }

  /// Run by the whole block before the step's sweeps.
  __device__ void prepare(const Step& step) const {
    __syncthreads();
    table_.prepare(step);
    if (warp_ == 0) row_order().arrange(step, boards_, geometry_);
  }

  /// Fills the table. Run by the whole block; it begins and ends with a barrier.
  __device__ void run(const Step& step, const Sweep& sweep) const {
    const RowOrder& rows = row_order();
    const Mask all_columns = bit(geometry_.columns_in(sweep.windows)) - 1;
    const int first_count = step.first_count;
    const int second_count = step.second_count;

    __syncthreads();
    if (threadIdx.x == 0) {
      lists_[0] = {first_count != 0 ? sweep.columns : all_columns, 0, 0, 0};
      stack().begin(step, geometry_);
    }
    table_.clear();
    __syncthreads();
    if (second_count == 0) {
      // A colour without queens has one placement.
      table_.tally_if(threadIdx.x == 0, table_.cell_of(0));
      __syncthreads();
      return;
    }

    for (int unchecked = 0;;) {
      DuePass& due = stack().due;
      const DuePass::Kind kind = due.kind;
      if (kind == DuePass::kDone) return;
      const int stride = due.stride;
      const int end = due.end;
      const ListReader input{lists_, warp_ < stride ? due.begin + warp_ : end, end, stride};
      if (kind == DuePass::kTail) {
        unchecked += end - due.begin;
        run_tail(min(second_count, kTailRows), input, rows, table_, queues_);
      } else if (input.next < end) {
        const ListWriter output(lists_ + due.output, due.capacity, due.written);
        if (kind == DuePass::kPacking) {
          run_packing_pass(min(second_count, kPackedRows), input, all_columns, rows, output, queues_);
        } else {
          const int first_row = due.first_row;
          const int count = due.rows;
          const Mask new_columns = first_row + count == first_count ? all_columns : 0;
          run_triple_pass(count, input, {rows.turns + first_row, rows.open + first_row, new_columns, output}, queues_);
        }
      }
      __syncthreads();
      if (threadIdx.x == 0) stack().advance(geometry_);
      if (unchecked >= kNodesBetweenChecks) {
        check_cells();
        unchecked = 0;
      }
      __syncthreads();
    }
  }

 private:
  __device__ static PassStack& stack() {
    __shared__ PassStack passes;
    return passes;
  }

  __device__ static RowOrder& row_order() {
    __shared__ RowOrder rows;
    return rows;
  }

  __device__ void check_cells() const {
    unsigned all_bits = 0;
    table_.for_own_quads([&](uint4 cells) { all_bits |= cells.x | cells.y | cells.z | cells.w; });
    if (all_bits >= kCellLimit) overflowed() = true;
  }

  const Geometry& geometry_;
  const OpenRow* boards_;
  const Table& table_;
  uint4* lists_;
  int warp_;
  SharedAddress queues_;
};

}  // namespace nqueens::cuda::split_kernel
