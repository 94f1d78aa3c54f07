// The numbers that fit the split kernel to a GPU and a board. They change speed only, never a value.
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "kernels/runtime/resources.hpp"
#include "kernels/split/launch.hpp"
#include "kernels/split/work.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

// No real GPU has confirmed these numbers, so a long count tries other block sizes: see tunings_to_try.

/// Use the smallest block that keeps this many warps resident: each warp of a block pays to drain its queues in every
/// pass, and waits at the block's barriers. Large tables gain from all the warps that the registers allow.
constexpr int enough_warps(int n) { return n <= 25 ? 20 : kMostThreads / kWarpSize; }
/// More windows are faster, but need more shared memory. Give up only as many as keeps this many warps resident.
constexpr int kLeastWarps = 12;
/// The warps of a block get equal work, so a scheduler with more warps than the others holds up the block.
constexpr int kSchedulers = 4;
/// Lists grow with the tables and with the block, so that each warp has enough work in a pass to pay for its draining.
constexpr int kShortestList = 256;
constexpr int kListNodesPerWarp = 2560;
/// Room for tasks in a launch. Each chain needs its own task, so small ones can fill this before the work budget.
constexpr int kMostTasksPerBlock = 12;
constexpr int kLeastRoomForTasks = 1024;
/// The most SearchSpecs in a launch. The host writes them in milliseconds, so the GPU never waits long for its first
/// work.
constexpr int kMostSearches = 16384;
/// A chain is cut if a block would take longer than this on one track of it, which happens only on the widest boards.
constexpr double kChainSeconds = 2;
constexpr double kChainSecondsWithDisplay = 0.02;
/// A block size is worth trying only if it reaches this fraction of the best occupancy of any size.
constexpr double kLeastFillToTry = 0.85;
constexpr int kMostBlocksToTry = 4;

/// Opts the kernel in to the GPU's maximum of dynamic shared memory per block, and returns that size.
std::size_t allow_all_shared_memory(const void* kernel, int gpu) {
  int bytes = 0;
  cudaFuncAttributes attributes{};
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu), "ask for the shared memory");
  check(cudaFuncGetAttributes(&attributes, kernel), "load the split kernel");
  bytes -= static_cast<int>(attributes.sharedSizeBytes);
  // Always set the maximum, since other engines on this GPU share the attribute.
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes), "allow shared memory");
  return bytes;
}

int resident_warps(const Tuning& tuning) { return tuning.blocks_per_sm * tuning.geometry.threads / kWarpSize; }

/// A Tuning for every block size that fits the GPU, smallest first.
std::vector<Tuning> list_blocks(Geometry geometry, const Gpu& gpu) {
  const CellLayout layout = lay_out_cells(geometry);
  if (!layout.usable()) return {};
  geometry.table_cells = layout.table_cells;
  const void* kernel = search_kernel();
  const std::size_t most_bytes = allow_all_shared_memory(kernel, gpu.index);

  std::vector<Tuning> blocks;
  for (geometry.threads = kWarpSize; geometry.threads <= kMostThreads && geometry.shared_bytes() <= most_bytes;
       geometry.threads += kWarpSize) {
    Tuning tuning{geometry};
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&tuning.blocks_per_sm, kernel, geometry.threads,
                                                        geometry.shared_bytes()),
          "find how many blocks fit");
    if (tuning.blocks_per_sm != 0) blocks.push_back(tuning);
  }
  return blocks;
}

/// Uses the block size `threads`, or chooses one if that is 0. The result has blocks_per_sm = 0 if none fits.
Tuning choose_block(const Geometry& board, int threads, const Gpu& gpu) {
  Tuning best;
  for (const Tuning& block : list_blocks(board, gpu)) {
    const int warps = std::min(resident_warps(block), enough_warps(board.n));
    const bool better = best.blocks_per_sm == 0 || resident_warps(best) / kSchedulers < warps / kSchedulers;
    if (threads == 0 ? better : block.geometry.threads == threads) best = block;
  }
  return best;
}

/// Tries fewer and fewer windows, and then halves. Returns the first layout that keeps enough warps resident.
Tuning choose_layout(Geometry board, int threads, const Gpu& gpu) {
  for (; !board.halved && board.windows > 0; --board.windows) {
    const Tuning tuning = choose_block(board, threads, gpu);
    if (resident_warps(tuning) < (threads == 0 ? kLeastWarps : 1)) continue;
    if (board.n % 2 == 0 || board.windows == 1) return tuning;
    // On an odd board windows save only 7% of the search, which does not pay for a larger block or for fewer warps.
    const Tuning plain = choose_block({.n = board.n, .windows = 1}, threads, gpu);
    if (plain.geometry.threads == tuning.geometry.threads && plain.blocks_per_sm == tuning.blocks_per_sm) return tuning;
  }
  board.halved = true;
  board.windows = 1;
  return choose_block(board, threads, gpu);
}

/// For each number of blocks per SM, the largest block size, unless its occupancy is poor or it is far below `usual`.
std::vector<Geometry> blocks_to_try(const Geometry& usual, const Gpu& gpu) {
  const std::vector<Tuning> blocks = list_blocks(usual, gpu);
  int most_warps = 0;
  for (const Tuning& block : blocks) most_warps = std::max(most_warps, resident_warps(block));
  std::vector<Geometry> chosen;
  for (auto block = blocks.begin(); block != blocks.end() && chosen.size() < kMostBlocksToTry; ++block) {
    const bool largest = block + 1 == blocks.end() || block[1].blocks_per_sm < block->blocks_per_sm;
    if (largest && resident_warps(*block) >= kLeastFillToTry * most_warps &&
        3 * block->geometry.threads >= usual.threads) {
      chosen.push_back(block->geometry);
    }
  }
  return chosen;
}

std::string spell_out(const Geometry& geometry) {
  return fmt::format("split.block={},split.halves={:d},split.windows={}", geometry.threads, geometry.halved,
                     geometry.windows);
}

}  // namespace

Tuning tune(int n, const Gpu& gpu, bool tracks) {
  start(gpu);
  Geometry board{.n = n, .track_slices = tracks ? std::max(n / 2, 1) : 1, .windows = kMostWindows};
  // A task has at least one track, and on these boards a whole one takes seconds.
  if (gpu.drives_display && board.even_columns() == kPackedColumns) board.track_slices = 1;
  board.most_cells = static_cast<int>(sets_of(board.even_columns(), board.even_columns() / 2));
  int threads = 0;
  int halves = 0;
  int list = 0;
  const bool overridden = apply_overrides("split",
                                          {{"block", &threads, kWarpSize, kMostThreads, kWarpSize},
                                           {"halves", &halves, 0, 1},
                                           {"windows", &board.windows, 1, kMostWindows},
                                           {"list", &list, kShortestList, 1 << 18}},
                                          gpu);
  board.halved = halves == 1;
  board.windows = std::min({board.windows, board.track_slices, 1 + kPackedColumns - board.even_columns()});

  Tuning tuning = choose_layout(board, threads, gpu);
  if (tuning.blocks_per_sm == 0) {
    throw InputError("split.block in NQUEENS_TUNING is too large for this board on this GPU");
  }
  Geometry& geometry = tuning.geometry;
  const int longest = kListNodesPerWarp * geometry.threads / kWarpSize;
  geometry.packed_list_nodes = list != 0 ? list : std::clamp(4 << board.even_columns(), kShortestList, longest);
  // Tables of wide boards have many rows, which would need more than kMaxTriplePasses passes with shorter lists.
  geometry.triple_list_nodes = std::max(geometry.packed_list_nodes / 2, n <= 24 ? kShortestList : 8 * kShortestList);
  geometry.triple_lists = triple_passes(std::ranges::max(lay_out_passes(geometry)));
  tuning.blocks = tuning.blocks_per_sm * gpu.multiprocessors;
  tuning.most_tasks = std::max(kLeastRoomForTasks, kMostTasksPerBlock * tuning.blocks);
  tuning.most_searches = kMostSearches;
  // Based on the default block size, so that every tuning cuts the same chains and can be timed on the same sample.
  tuning.task_sm_seconds =
      (gpu.drives_display ? kChainSecondsWithDisplay : kChainSeconds) / choose_layout(board, 0, gpu).blocks_per_sm;
  tuning.overridden = overridden;
  return tuning;
}

std::vector<std::string> tunings_to_try(int n, const Gpu& gpu, bool tracks) {
  // All have the usual windows and halves, on which the tracks depend, so that they can be timed on one sample.
  const Tuning usual = tune(n, gpu, tracks);
  std::vector<std::string> tunings{spell_out(usual.geometry)};
  if (usual.overridden) return tunings;
  for (const Geometry& block : blocks_to_try(usual.geometry, gpu)) {
    if (spell_out(block) != tunings.front()) tunings.push_back(spell_out(block));
  }
  // The usual lists of a wide board do not fit the L2, and the simulator does not model the bandwidth beyond it.
  const int shorter = std::max(usual.geometry.packed_list_nodes / 4, kShortestList);
  tunings.push_back(fmt::format("{},split.list={}", tunings.front(), shorter));
  return tunings;
}

}  // namespace nqueens::cuda::split_gpu
