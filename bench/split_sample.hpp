// One launch of the split kernel that stands for a whole board, for a simulator or a profiler.
#pragma once

#include <cstdint>

#include "core/engine.hpp"
#include "kernels/runtime/gpus.hpp"

namespace nqueens::model {

/// Searches about `share` of the job on the GPU, and returns the part of the job's nodes that this really was.
double launch_split_sample(const Job& job, const cuda::Gpu& gpu, double share, std::uint64_t seed);

}  // namespace nqueens::model
