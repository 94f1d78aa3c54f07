// The colour split on a GPU. docs/kernels.md explains it, and docs/glossary.md and CONTRIBUTING.md define its words.
//
// A block draws one task after another. A task is a chain of searches, to be run for each of some tracks. Most searches
// fill a pair of tables, which differ only in their last row:
//
//   for each track of the task                         TableProduct::begin   table.cuh
//     for each search of the chain
//       for each sweep of its colour                   TableSearch::run      table_search.cuh
//
//         the root: no queen yet
//           |  triple passes, up to 5 rows each        run_triple_pass       triple_pass.cuh
//           v
//         lists of triples, in global memory
//           |  the packing pass, 0 to 2 rows           run_packing_pass      packed_rows.cuh
//           v
//         a list of packed nodes, in global memory
//           |  the leaf pass, 5 rows                   run_leaf_pass         packed_rows.cuh
//           v
//         the pair of tables, in shared memory: each   CellTable, CellGuard  table.cuh
//         placement has added 1 to its table's half
//         of the cell of its even columns
//           |  weighted dot products with tables of    TableProduct::take    table.cuh
//           |  the other colour, which wait in
//           v  global memory
//         each thread's total for the task
//
// The warps of a block share the nodes of each pass, and meet at a barrier between passes. Within a pass, a warp fills
// one row at a time, with a queue in shared memory between each row and the next (warp_queue.cuh).
//
// Nearly all the time goes to the leaf pass. Its hot loop is WarpQueue::serve, and the loop's body is PackedRow::step
// or, for the last two rows, LeafRow::step. The calls that lead there are run_leaf_pass, ListReader::drain,
// PackedRow::step and QueuedRow::push. serve calls the next row's step, so these calls nest once for each row.
//
// A block's dynamic shared memory, with the functions of Geometry that give the offsets:
//
//   0            512                                 queues_offset()             shared_bytes()
//   +------------+-----------------------------------+-----------+-----+-----------+
//   | CellIndex  | a cell for each set E of even     | queues of | ... | queues of |
//   |            | columns, with two 16-bit counts   | warp 0    |     | last warp |
//   +------------+-----------------------------------+-----------+-----+-----------+
//                  4 B a cell, up to 54 KB             2,304 B each
//
// E has 16 bits. To find its cell, the high byte is looked up and the low byte is added. The cells of n=31 and 32 would
// take 71 KB, which the 16-bit offsets of CellIndex cannot reach, so there a sweep searches one Half of them at a time.
// RowOrder, PassStack and CellGuard are in static shared memory.
//
// In a count, each block ends with a probe when no task is left: a small task whose value the host knows. A right value
// is evidence that the SM which ran the block calculates correctly.
#include "kernels/split/table.cuh"
#include "kernels/split/table_search.cuh"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

constexpr std::uint32_t kNoTask = UINT32_MAX;

/// The number of the block's next task: one from the counter while there are any, and then its own probe.
__device__ std::uint32_t task_after(std::uint32_t latest, const Arguments& arguments) {
  const std::uint32_t probe = arguments.task_count + blockIdx.x;
  if (latest == probe) return kNoTask;
  const std::uint32_t drawn = atomicAdd(arguments.next_task, 1);
  return drawn < arguments.task_count ? drawn : arguments.checked ? probe : kNoTask;
}

/// Persistent blocks: each draws tasks until none is left, so only resident blocks need global memory for their lists.
__global__ void __launch_bounds__(kMostThreads, 1) split_search(const __grid_constant__ Arguments arguments) {
  const Geometry& geometry = arguments.geometry;
  uint4* const scratch = arguments.scratch + blockIdx.x * geometry.scratch_entries();
  const CellTable table(arguments);
  const TableSearch search(arguments, table, scratch + geometry.product_entries());
  __shared__ std::uint32_t next_number;
  if (threadIdx.x == 0) {
    overflowed() = false;
    cell_guard().reset();
  }

  for (std::uint32_t number = kNoTask;;) {
    // No barrier is needed before these writes: the previous task ran at least one search, whose barriers follow its
    // reads.
    if (threadIdx.x == 0) {
      next_number = cell_guard().repeats_task() ? number : task_after(number, arguments);
      pass_stack().forget();
    }
    __syncthreads();
    number = next_number;
    if (number == kNoTask) break;

    const BlockTask& task = arguments.tasks[number];
    const Mask cell_mask = full_mask(cell_guard().careful() ? kCellBits : task.cell_bits);
    TableProduct product(geometry, table, scratch, task, cell_mask);
    std::uint64_t leaves = 0;
    for (int track_index = 0; track_index < task.tracks; ++track_index) {
      const Track& track = arguments.tracks[task.first_track + track_index];
      product.begin(track, arguments.cells + task.first_cell);
      for (int spec_index = 0; spec_index < task.specs; ++spec_index) {
        const SearchSpec& spec = arguments.specs[task.first_spec + spec_index];
        const bool black = spec.black;
        for (std::uint32_t index = track.sweep_edges[black]; index < track.sweep_edges[black + 1]; ++index) {
          Sweep sweep = arguments.sweeps[index];
          search.run(spec, sweep, cell_mask, [&] {
            product.take(spec, sweep);
            sweep.resumed_windows = sweep.windows;
            if (arguments.leaves != nullptr) leaves += table.own_placements();
          });
        }
      }
    }
    const std::uint32_t place = number * blockDim.x + threadIdx.x;
    arguments.totals[place] = product.total;
    if (arguments.leaves != nullptr) arguments.leaves[place] = leaves;
  }
  if (overflowed()) __trap();
}

}  // namespace

const void* search_kernel() { return reinterpret_cast<const void*>(split_search); }

}  // namespace nqueens::cuda::split_gpu
