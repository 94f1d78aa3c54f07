// The numbers that fit the dfs kernel to a GPU. They change speed only, never a value.
#include <fmt/core.h>

#include "kernels/dfs/kernel.hpp"

namespace nqueens::cuda::dfs_gpu {
namespace {

struct Architecture {
  int from_capability;
  int block;
};

// Shared memory sets the resident warps, and a block of the right size wastes none of it. The comments give both for
// one SM. No real GPU has confirmed these numbers, so a long count tries others: see tunings_to_try.
constexpr std::array<Architecture, 6> kArchitectures{{
    {70, 128},   //  96 KB, 16 warps
    {75, 64},    //  64 KB, 10 warps
    {80, 64},    // 164 KB, 26 warps
    {86, 128},   // 100 KB, 16 warps
    {90, 128},   // 228 KB, 36 warps
    {120, 128},  // 100 KB, 16 warps
}};

}  // namespace

Tuning tune(const Gpu& gpu) {
  Tuning tuning{.block = kArchitectures.front().block, .bursts = 8, .least_steps = 8192};
  // Each row serves the GPUs up to the next row, so a new GPU gets the newest settings.
  for (const Architecture& row : kArchitectures) {
    if (row.from_capability <= gpu.compute_capability) tuning.block = row.block;
  }
  tuning.overridden = apply_overrides("dfs",
                                      {{"block", &tuning.block, kWarpSize, kMostThreads, kWarpSize},
                                       {"bursts", &tuning.bursts, 1, 64},
                                       {"least_steps", &tuning.least_steps, 1, 1 << 20}},
                                      gpu);
  return tuning;
}

std::vector<std::string> tunings_to_try(const Gpu& gpu) {
  const Tuning usual = tune(gpu);
  std::vector<std::string> tunings;
  const auto add = [&](int block, int bursts) {
    tunings.push_back(fmt::format("dfs.block={},dfs.bursts={}", block, bursts));
  };
  add(usual.block, usual.bursts);
  if (usual.overridden) return tunings;
  for (const int block : {usual.block / 2, usual.block * 2}) add(block, usual.bursts);
  for (const int bursts : {usual.bursts / 2, usual.bursts * 2, usual.bursts * 4}) add(usual.block, bursts);
  return tunings;
}

}  // namespace nqueens::cuda::dfs_gpu
