#include "kernels/split/tuning.hpp"

#include <algorithm>

#include "kernels/runtime/check.hpp"
#include "kernels/split/kernel.hpp"
#include "kernels/split/step_maker.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cuda::split_kernel {
namespace {

// No real card has confirmed these numbers. `./dev gpu-check` tries their neighbours.

/// Every warp pays to drain its queues at the end of a table, so a block is the smallest that keeps this many resident.
constexpr int kEnoughWarpsPerSm = 20;
/// Direct indexing saves two loads a leaf, which is worth fewer resident warps, down to this many.
constexpr int kLeastWarpsForDirect = 12;
/// Lists grow with the tables, so that a table takes few passes. At the longest they need 0.8 MB for each block.
constexpr int kShortestList = 256;
constexpr int kLongestList = 16384;
/// Small row sets take a ticket each, however much work a launch may have.
constexpr int kMostTicketsPerBlock = 12;
constexpr int kLeastRoomForTickets = 1024;
/// The host writes this many in some milliseconds, so even on a middling board the card soon has work.
constexpr int kMostSteps = 16384;
/// Only strands of the widest boards take this long, and are cut.
constexpr double kStrandSeconds = 0.15;
/// For a card that drives a display, and for a simulated one, which would otherwise seem hung.
constexpr double kHurriedStrandSeconds = 0.02;

int central_binomial(int n) {
  int ways = 1;
  for (int taken = 1; taken <= n / 2; ++taken) ways = ways * (n - taken + 1) / taken;
  return ways;
}

/// Returns the most dynamic shared memory that a block may now have.
std::size_t allow_all_shared_memory(const void* kernel, int card) {
  int bytes = 0;
  cudaFuncAttributes attributes{};
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, card), "ask for the shared memory");
  check(cudaFuncGetAttributes(&attributes, kernel), "load the split kernel");
  bytes -= static_cast<int>(attributes.sharedSizeBytes);
  // Always the most, as other engines on this card share the setting.
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes), "allow shared memory");
  return bytes;
}

int resident_warps(const Tuning& tuning) { return tuning.blocks_per_sm * tuning.geometry.threads / kWarpSize; }

/// With no block resident if none fits. `threads` is 0 to choose.
Tuning choose_block(Geometry geometry, Indexing indexing, int threads, const Card& card) {
  const int cells = indexing == Indexing::kDirect ? geometry.direct_cells() : geometry.most_cells;
  geometry.indexing = indexing;
  geometry.table_cells = (cells + 3) / 4 * 4;
  const void* kernel = kernel_for(indexing);
  const std::size_t most_bytes = allow_all_shared_memory(kernel, card.index);

  Tuning best{geometry};
  const int most_threads = threads == 0 ? kMaxThreads : threads;
  for (geometry.threads = std::max(threads, kWarpSize); geometry.threads <= most_threads;
       geometry.threads += kWarpSize) {
    if (geometry.shared_bytes() > most_bytes || resident_warps(best) >= kEnoughWarpsPerSm) break;
    Tuning tuning{geometry};
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&tuning.blocks_per_sm, kernel, geometry.threads,
                                                        geometry.shared_bytes()),
          "find how many blocks fit");
    if (resident_warps(tuning) > resident_warps(best)) best = tuning;
  }
  return best;
}

}  // namespace

Tuning tune(int n, const Card& card, std::string_view overrides) {
  start(card);
  Geometry board{.n = n};
  board.most_cells = central_binomial(board.even_columns());
  board.packed_list_nodes = std::clamp(1 << board.even_columns(), kShortestList, kLongestList);
  int threads = 0;
  int ranked = 0;
  apply_overrides("split",
                  {{"block", &threads, kWarpSize, kMaxThreads, kWarpSize},
                   {"ranked", &ranked, 0, 1},
                   {"list", &board.packed_list_nodes, kShortestList, 4 * kLongestList}},
                  overrides);
  // Wide boards have tall tables, which shorter lists would cut into more than kMaxTriplePasses.
  board.triple_list_nodes = std::max(board.packed_list_nodes / 4, n <= 24 ? kShortestList : 8 * kShortestList);
  board.triple_lists = StepMaker(board).most_triple_passes();

  Tuning tuning;
  if (ranked == 0 && board.even_columns() <= kNarrowColumns)
    tuning = choose_block(board, Indexing::kDirect, threads, card);
  if (resident_warps(tuning) < (threads == 0 ? kLeastWarpsForDirect : 1)) {
    tuning = choose_block(board, Indexing::kRanked, threads, card);
  }
  if (tuning.blocks_per_sm == 0) {
    throw InputError("split.block in NQUEENS_TUNING is too large for this board on this card");
  }
  tuning.blocks = tuning.blocks_per_sm * card.multiprocessors;
  tuning.most_tickets = std::max(kLeastRoomForTickets, kMostTicketsPerBlock * tuning.blocks);
  tuning.most_steps = kMostSteps;
  tuning.strand_work = (card.drives_display || card.simulated ? kHurriedStrandSeconds : kStrandSeconds) *
                       kSplitWorkPerSmSecond / tuning.blocks_per_sm;
  return tuning;
}

}  // namespace nqueens::cuda::split_kernel
