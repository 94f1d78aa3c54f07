// The colour split on a GPU. docs/how-it-works.md explains the method, and docs/glossary.md defines its words.
//
// A block draws one task after another. A task is a chain of tables, to be searched for each of some tracks:
//
//   for each track of the task                         TableProduct::begin   table.cuh
//     for each table of the chain                      TableSearch::prepare  table_search.cuh
//       for each sweep of its colour                   TableSearch::run
//
//         the root: no queen yet
//           |  triple passes, up to 5 rows each        run_triple_pass       triple_pass.cuh
//           v
//         lists of triples, in global memory
//           |  the packing pass, 0 to 2 rows           run_packing_pass      packed_rows.cuh
//           v
//         a list of packed nodes, in global memory
//           |  the leaf pass, up to 6 rows             run_leaf_pass         packed_rows.cuh
//           v
//         the table, in shared memory: each placement has added 1 to the cell of its even columns
//           |  a weighted dot product with the         TableProduct::take    table.cuh
//           |  latest table of the other colour,
//           v  which waits in global memory
//         each thread's total for the task
//
// The warps of a block share the nodes of each pass, and meet at a barrier between passes. Within a pass, a warp fills
// one row at a time, with a queue in shared memory between each row and the next (warp_queue.cuh).
//
// Nearly all the time goes to the leaf pass. Its hot loop is WarpQueue::serve, and the loop's body is PackedRow::step
// or, for the last two rows, LeafRow::step. The calls that lead there are run_leaf_pass, ListReader::drain,
// PackedRow::step and QueuedRow::push. serve calls the next row's step, so these calls nest once for each row.
//
// A block's dynamic shared memory, with the functions of Geometry that give each offset:
//
//   0            high_offset()  table_offset()                     queues_offset()             shared_bytes()
//   +------------+--------------+--------------------+-------------+-----------+-----+-----------+
//   | lookup by  | lookup by    | the table: a       | spare cells | queues of | ... | queues of |
//   | low byte   | high byte    | counter for each E |             | warp 0    |     | last warp |
//   +------------+--------------+--------------------+-------------+-----------+-----+-----------+
//     0 or 256 B   up to 1 KB     4 B a cell           128 or 288 B  2,560 B each
//
// A set E of even columns has 16 bits. To find its cell, the high byte is looked up, and the low byte is either added
// directly or looked up too: see Indexing. A lane with no leaf adds to a spare cell. RowOrder and PassStack are in
// static shared memory.
//
// In a count, each block ends with a probe when no task is left: a small task whose value the host knows. A right value
// is evidence that the SM which ran the block calculates correctly.
#include "kernels/split/table.cuh"
#include "kernels/split/table_search.cuh"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

/// Persistent blocks: each draws tasks until none is left, so only resident blocks need global memory for their lists.
template <typename Table>
__global__ void __launch_bounds__(kMostThreads, 1) split_search(const __grid_constant__ Arguments arguments) {
  const Geometry& geometry = arguments.geometry;
  uint4* const scratch = arguments.scratch + blockIdx.x * geometry.scratch_entries();
  const Table table(arguments);
  const TableSearch search(geometry, arguments.open, table, scratch + geometry.product_entries());
  if (threadIdx.x == 0) overflowed() = false;

  for (;;) {
    // No barrier is needed before this write: the previous task ran at least one table, whose barriers follow its
    // reads.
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
      for (int spec_index = 0; spec_index < task.specs; ++spec_index) {
        const TableSpec& spec = arguments.specs[task.first_spec + spec_index];
        search.prepare(spec);
        const bool black = spec.black;
        for (std::uint32_t index = track.sweep_edges[black]; index < track.sweep_edges[black + 1]; ++index) {
          const Sweep sweep = arguments.sweeps[index];
          search.run(spec, sweep);
          product.take(sweep, black);
          if (arguments.leaves == nullptr) continue;
          table.for_own_vectors([&](uint4 cells) { leaves += cells.x + cells.y + cells.z + cells.w; });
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

}  // namespace nqueens::cuda::split_gpu
