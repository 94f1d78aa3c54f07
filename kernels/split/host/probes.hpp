// Makes the probes that check a GPU: small tasks cut from the job's own work, with their values from the CPU.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernels/split/host/task_writer.hpp"

namespace nqueens::cuda::split_kernel {

inline constexpr std::size_t kMostProbes = 256;
/// Two steps make a product, and the third replaces a table that was kept.
inline constexpr int kProbeSteps = 3;

struct Probe {
  BlockTask task;  ///< Its `first_step` is not set.
  std::vector<Step> steps;
  Count value;
};

/// Takes the CPU about `seconds`, or less on a small board. There are probes for every size of table that a sample of
/// `units` has. Their tracks and open squares are added to the context's catalogue.
std::vector<Probe> make_probes(JobContext& context, std::span<const Unit> units, double seconds);

}  // namespace nqueens::cuda::split_kernel
