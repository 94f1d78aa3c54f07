#pragma once

namespace nqueens::cuda {

/// CUDA's own warpSize is no constant, and the strides of stacks and queues must be.
inline constexpr int kWarpSize = 32;

}  // namespace nqueens::cuda
