// The numbers that fit the split kernel to a GPU and a board. They change speed only, never a value.
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "kernels/runtime/resources.hpp"
#include "kernels/runtime/settings.hpp"
#include "kernels/split/launch.hpp"
#include "kernels/split/work.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

// No real GPU has confirmed these numbers, so a long count tries other block sizes: see tunings_to_try.

/// Use the smallest block that keeps enough warps resident: each warp of a block pays to drain its queues per table,
/// and waits at the block's barriers. Large tables gain from more warps, up to the limit that the registers set.
struct Architecture {
  int from_capability;
  int first_large_board;
  int warps_for_small_boards;
  int warps_for_large_boards;
};

constexpr std::array<Architecture, 4> kArchitectures{{
    {70, 25, 20, 24},   // simulated on an A100
    {86, 28, 20, 24},   // simulated on an RTX 4090, which is like the 5090
    {90, 25, 20, 24},   // simulated on an H100
    {120, 28, 20, 24},  // simulated on an RTX 5090, where 24 warps at n=26 would be one block and 16% slower
}};

int enough_warps_per_sm(int n, const Gpu& gpu) {
  const Architecture row = settings_for(gpu, kArchitectures);
  return n < row.first_large_board ? row.warps_for_small_boards : row.warps_for_large_boards;
}

/// More windows and an earlier Indexing are faster, but need more shared memory. Give up only as much of them as keeps
/// this many warps resident.
constexpr int kLeastWarps = 12;
/// Lists grow with the tables, so that a table takes few passes. At the longest they need 0.8 MB for each block.
constexpr int kShortestList = 256;
constexpr int kLongestList = 16384;
/// Room for tasks in a launch. Each row set needs its own task, so small ones can fill this before the work budget.
constexpr int kMostTasksPerBlock = 12;
constexpr int kLeastRoomForTasks = 1024;
/// The most TableSpecs in a launch. The host writes them in milliseconds, so the GPU never waits long for its first
/// work.
constexpr int kMostTables = 16384;
/// A chain is cut if a block would take longer than this on one track of it, which happens only on the widest boards.
constexpr double kChainSeconds = 0.4;
constexpr double kChainSecondsWithDisplay = 0.02;
/// A block size is worth trying only if it reaches this fraction of the best occupancy of any size.
constexpr double kLeastFillToTry = 0.85;
constexpr int kMostBlocksToTry = 4;  ///< Block sizes to try for each Indexing.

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
std::vector<Tuning> list_blocks(Geometry geometry, Indexing indexing, const Gpu& gpu) {
  geometry.indexing = indexing;
  geometry.table_cells = lay_out_cells(geometry).table_cells;
  const void* kernel = kernel_for(indexing);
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
Tuning choose_block(const Geometry& board, Indexing indexing, int threads, const Gpu& gpu) {
  Tuning best;
  for (const Tuning& block : list_blocks(board, indexing, gpu)) {
    const bool better = resident_warps(best) < std::min(resident_warps(block), enough_warps_per_sm(board.n, gpu));
    if (threads == 0 ? better : block.geometry.threads == threads) best = block;
  }
  return best;
}

/// Tries layouts from the fastest down, starting at board.windows and the Indexing `first`. Returns the first that
/// keeps enough warps resident.
Tuning choose_layout(Geometry board, int threads, Indexing first, const Gpu& gpu) {
  for (; board.windows > 0; --board.windows) {
    for (const Indexing indexing : {Indexing::kDirect, Indexing::kRanked}) {
      const Tuning tuning = indexing < first ? Tuning{} : choose_block(board, indexing, threads, gpu);
      if (resident_warps(tuning) >= (threads == 0 ? kLeastWarps : 1)) return tuning;
    }
  }
  board.windows = 1;
  return choose_block(board, Indexing::kHalved, threads, gpu);
}

/// For each number of blocks per SM, the largest block size, unless its occupancy is poor or it is far below `usual`.
std::vector<Geometry> blocks_to_try(const Geometry& usual, Indexing indexing, const Gpu& gpu) {
  const std::vector<Tuning> blocks = list_blocks(usual, indexing, gpu);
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
  return fmt::format("split.block={},split.ranked={},split.windows={}", geometry.threads,
                     static_cast<int>(geometry.indexing), geometry.windows);
}

}  // namespace

Tuning tune(int n, const Gpu& gpu, bool tracks) {
  start(gpu);
  Geometry board{.n = n};
  board.most_cells = static_cast<int>(sets_of(board.even_columns(), board.even_columns() / 2));
  board.packed_list_nodes = std::clamp(1 << board.even_columns(), kShortestList, kLongestList);
  board.windows = kMostWindows;
  int threads = 0;
  int ranked = 0;
  const bool overridden = apply_overrides("split",
                                          {{"block", &threads, kWarpSize, kMostThreads, kWarpSize},
                                           {"ranked", &ranked, 0, 2},
                                           {"windows", &board.windows, 1, kMostWindows},
                                           {"list", &board.packed_list_nodes, kShortestList, 4 * kLongestList}},
                                          gpu);
  board.windows = tracks ? std::min(board.windows, board.most_windows()) : 1;
  // Tables of wide boards have many rows, which would need more than kMaxTriplePasses passes with shorter lists.
  board.triple_list_nodes = std::max(board.packed_list_nodes / 4, n <= 24 ? kShortestList : 8 * kShortestList);
  board.triple_lists = triple_passes(std::ranges::max(lay_out_passes(board)));

  Tuning tuning = choose_layout(board, threads, static_cast<Indexing>(ranked), gpu);
  if (tuning.blocks_per_sm == 0) {
    throw InputError("split.block in NQUEENS_TUNING is too large for this board on this GPU");
  }
  tuning.blocks = tuning.blocks_per_sm * gpu.multiprocessors;
  tuning.most_tasks = std::max(kLeastRoomForTasks, kMostTasksPerBlock * tuning.blocks);
  tuning.most_tables = kMostTables;
  // Based on the default block size, so that every tuning cuts the same chains and can be timed on the same sample.
  tuning.task_sm_seconds = (gpu.drives_display ? kChainSecondsWithDisplay : kChainSeconds) /
                           choose_layout(board, 0, Indexing::kDirect, gpu).blocks_per_sm;
  tuning.overridden = overridden;
  return tuning;
}

std::vector<std::string> tunings_to_try(int n, const Gpu& gpu, bool tracks) {
  const Tuning usual = tune(n, gpu, tracks);
  std::vector<std::string> tunings{spell_out(usual.geometry)};
  if (usual.overridden) return tunings;
  const Indexing other = usual.geometry.indexing == Indexing::kHalved ? Indexing::kHalved : Indexing::kDirect;
  for (const Indexing indexing : {other, Indexing::kRanked}) {
    for (const Geometry& block : blocks_to_try(usual.geometry, indexing, gpu)) {
      if (spell_out(block) != tunings.front()) tunings.push_back(spell_out(block));
    }
  }
  return tunings;
}

}  // namespace nqueens::cuda::split_gpu
