// Shared memory by 32-bit address, and the warp primitives used with it.
//
// For an access under an `if`, nvcc emits a branch and recomputes the shared base address inside it, which triples the
// cost. Each load and store here is a single predicated instruction.
#pragma once

#include <cstdint>

#include "core/mask.hpp"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_gpu {

__device__ inline int lane() { return threadIdx.x % kWarpSize; }

/// How many lanes below this one are in `lanes`.
__device__ inline int rank_among(unsigned lanes) {
  unsigned below = 0;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  return __popc(lanes & below);
}

/// Broadcasts lane 0's value. The compiler then knows that it is warp-uniform, and keeps it instead of recomputing it.
/// Do not use this on a value that is known to be uniform already, such as a load from one address. Before compute
/// capability 9.0 the needless shuffle stops ptxas from proving convergence, and ./dev cycle-check then fails.
template <typename T>
__device__ T uniform(T value) {
  return __shfl_sync(kAllLanes, value, 0);
}

/// Returns `value`, which the compiler must then hold in a register. It would otherwise recompute it in every step.
__device__ inline unsigned held(unsigned value) { return __shfl_sync(kAllLanes, value, lane()); }

/// Like `held`, for a warp-uniform value. It does nothing before compute capability 9.0, for the reason that `uniform`
/// gives.
__device__ inline unsigned held_uniform(unsigned value) {
#if __CUDA_ARCH__ >= 900
  return uniform(lane() == 0 ? value : 0);
#else
  return value;
#endif
}

using SharedAddress = std::uint32_t;

/// The block's dynamic shared memory. kernel.cu has a picture of it.
extern __shared__ uint4 dynamic_shared[];

__device__ inline SharedAddress shared_address(const void* pointer) {
  return uniform(static_cast<SharedAddress>(__cvta_generic_to_shared(pointer)));
}

/// Stores kWords words (1, 2 or 4) with one predicated instruction.
template <int kWords>
__device__ void store_if(bool condition, SharedAddress address, const Mask* words) {
  if constexpr (kWords == 1) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.shared.u32 [%1], %2; }"
                 :
                 : "r"(+condition), "r"(address), "r"(words[0])
                 : "memory");
  } else if constexpr (kWords == 2) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.shared.v2.u32 [%1], {%2, %3}; }"
                 :
                 : "r"(+condition), "r"(address), "r"(words[0]), "r"(words[1])
                 : "memory");
  } else {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.shared.v4.u32 [%1], {%2, %3, %4, %5}; }"
                 :
                 : "r"(+condition), "r"(address), "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
                 : "memory");
  }
}

template <int kWords>
__device__ void load_if(bool condition, SharedAddress address, Mask* words) {
  if constexpr (kWords == 1) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p ld.shared.u32 %0, [%2]; }"
                 : "+r"(words[0])
                 : "r"(+condition), "r"(address)
                 : "memory");
  } else if constexpr (kWords == 2) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.shared.v2.u32 {%0, %1}, [%3]; }"
                 : "+r"(words[0]), "+r"(words[1])
                 : "r"(+condition), "r"(address)
                 : "memory");
  } else {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %4, 0; @p ld.shared.v4.u32 {%0, %1, %2, %3}, [%5]; }"
                 : "+r"(words[0]), "+r"(words[1]), "+r"(words[2]), "+r"(words[3])
                 : "r"(+condition), "r"(address)
                 : "memory");
  }
}

/// Returns the old value.
__device__ inline unsigned atomic_add(SharedAddress address, unsigned amount) {
  unsigned before = 0;
  asm volatile("atom.shared.add.u32 %0, [%1], %2;" : "=r"(before) : "r"(address), "r"(amount) : "memory");
  return before;
}

/// Atomically adds `amount` to the counter words[0], once per warp, and returns its old value to every lane. `words`
/// has a word per lane: the other lanes add to dummy words, because on some GPUs an atomic under a branch stops ptxas
/// from proving convergence.
__device__ inline int add_for_warp(SharedAddress words, int amount) {
  return uniform(atomic_add(words + 4 * lane(), amount));
}

}  // namespace nqueens::cuda::split_gpu
