// Sizes the grid of the dfs kernel, and launches it.
#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/dfs/kernel.hpp"
#include "kernels/runtime/resources.hpp"

namespace nqueens::cuda::dfs_gpu {
namespace {

constexpr std::size_t shared_bytes(std::size_t threads) { return threads * kStackBytesPerThread; }

static_assert(shared_bytes(kMostThreads) <= 48 * 1024, "no GPU needs to be asked for more shared memory");

}  // namespace

Launcher::Launcher(const Gpu& gpu, Variant variant)
    : tuning_(tune(gpu)), kernel_(kernel_for(variant)), multiprocessors_(gpu.multiprocessors) {
  check(cudaFuncSetAttribute(kernel_, cudaFuncAttributePreferredSharedMemoryCarveout, cudaSharedmemCarveoutMaxShared),
        "prefer shared memory to cache");
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm_, kernel_, tuning_.block,
                                                      shared_bytes(tuning_.block)),
        "find how many blocks fit");
}

double Launcher::steps_to_fill(double steps_per_triple) const {
  const double steps = std::max<double>(tuning_.least_steps, steps_per_triple);
  return steps * multiprocessors_ * blocks_per_sm_ * tuning_.block;
}

void Launcher::launch(Arguments arguments, double steps, cudaStream_t stream) const {
  for (std::uint64_t* totals : {arguments.totals, arguments.nodes}) {
    if (totals == nullptr) continue;
    check(cudaMemsetAsync(totals, 0, arguments.task_count * sizeof(*totals), stream), "clear the totals");
  }
  const double threads = std::min<double>(arguments.task_count, steps / tuning_.least_steps);
  const auto block = static_cast<unsigned>(tuning_.block);
  const auto grid =
      static_cast<unsigned>(std::min<double>(std::ceil(threads / block), blocks_per_sm_ * multiprocessors_));
  arguments.bursts = tuning_.bursts;
  std::array<void*, 1> parameters{&arguments};
  check(cudaLaunchKernel(kernel_, grid, block, parameters.data(), shared_bytes(block), stream), "launch the search");
}

}  // namespace nqueens::cuda::dfs_gpu
