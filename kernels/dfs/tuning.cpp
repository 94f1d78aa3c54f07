#include "kernels/dfs/tuning.hpp"

#include "kernels/dfs/work.hpp"

namespace nqueens::cuda::dfs_kernel {

// No real card has confirmed these numbers. `./dev gpu-check` tries their neighbours.
Tuning tune(const Card& card, std::string_view overrides) {
  // Shared memory sets the resident warps, and a block of the right size wastes none of it:
  //   7.0    96 KB   16 warps      8.0        164 KB   26 warps      8.6, 8.9, 12.x   100 KB   16 warps
  //   7.5    64 KB   10 warps      9.0, 10.x  228 KB   36 warps
  const bool pairs_fit_best = card.compute_capability == 75 || card.compute_capability == 80;
  Tuning tuning{.block = pairs_fit_best ? 64 : 128, .bursts = 8, .least_steps = 8192};
  apply_overrides("dfs",
                  {{"block", &tuning.block, kWarpSize, kMostThreads, kWarpSize},
                   {"bursts", &tuning.bursts, 1, 64},
                   {"least_steps", &tuning.least_steps, 1, 1 << 20}},
                  overrides);
  return tuning;
}

}  // namespace nqueens::cuda::dfs_kernel
