// The colour split on a card. docs/how-it-works.md defines slices, cells, tables, tracks and sweeps.
//
// A block draws a task, which is some tracks of a chain of tables. For each track, table and sweep, it
//   1. searches every placement of one colour's queens, and tallies them by cell in shared memory (table_search.cuh);
//   2. adds the weighted dot product of each slice's table with the other colour's (join.cuh).
// Each thread leaves one total for the task. When none is left to draw, the block ends with a probe: a small task whose
// value the host knows, and which so vouches for all that the block has done on its SM.
//
// Nearly all the time goes to the last rows of step 1. The hot loop is WarpQueue::serve in warp_queue.cuh, and its
// body is PackedRow::step or, for the last two rows, LeafRow::step, both in packed_rows.cuh. The calls that lead there
// are TableSearch::run, run_tail and ListReader::drain.
#include "kernels/split/device/join.cuh"
#include "kernels/split/device/table.cuh"
#include "kernels/split/device/table_search.cuh"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_kernel {
namespace {

/// Persistent blocks: each draws tasks until none is left, so only resident blocks need global memory for their lists.
template <typename Table>
__global__ void __launch_bounds__(kMaxThreads, 1) split_search(const __grid_constant__ Arguments arguments) {
  const Geometry& geometry = arguments.geometry;
  uint4* const scratch = arguments.scratch + blockIdx.x * geometry.scratch_entries();
  const Table table(arguments);
  const TableSearch search(geometry, arguments.open, table, scratch + geometry.product_entries());
  if (threadIdx.x == 0) overflowed() = false;

  for (;;) {
    // No barrier is needed before this write: the previous task ran at least one step, whose barriers follow its reads.
    __shared__ std::uint32_t drawn;
    if (threadIdx.x == 0) drawn = atomicAdd(arguments.next_task, 1);
    __syncthreads();
    const std::uint32_t number = drawn < arguments.task_count ? drawn : arguments.task_count + blockIdx.x;
    if (number >= arguments.task_count && !arguments.checked) break;
    if (threadIdx.x == 0) search.forget();

    const BlockTask task = arguments.tasks[number];
    TableProduct product(geometry, table, scratch, task);
    std::uint64_t leaves = 0;
    for (int track_index = 0; track_index < task.tracks; ++track_index) {
      const Track& track = arguments.tracks[task.first_track + track_index];
      product.begin(track, arguments.cells + task.first_cell, task.weights);
      for (int step_index = 0; step_index < task.steps; ++step_index) {
        const Step& step = arguments.steps[task.first_step + step_index];
        search.prepare(step);
        const bool black = step.black;
        for (std::uint32_t index = track.sweep_edges[black]; index < track.sweep_edges[black + 1]; ++index) {
          const Sweep sweep = arguments.sweeps[index];
          search.run(step, sweep);
          product.take(sweep, black);
          if (arguments.leaves == nullptr) continue;
          table.for_own_quads([&](uint4 cells) { leaves += cells.x + cells.y + cells.z + cells.w; });
        }
      }
    }
    const std::uint32_t place = number * blockDim.x + threadIdx.x;
    arguments.totals[place] = product.total;
    if (arguments.leaves != nullptr) arguments.leaves[place] = leaves;
    if (number >= arguments.task_count) break;
  }
  if (overflowed()) __trap();
}

}  // namespace

const void* kernel_for(Indexing indexing) {
  return reinterpret_cast<const void*>(indexing == Indexing::kDirect ? split_search<CellTable<false>>
                                                                     : split_search<CellTable<true>>);
}

}  // namespace nqueens::cuda::split_kernel
