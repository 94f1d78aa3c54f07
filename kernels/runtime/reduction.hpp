// The Thrust reduction of per-thread totals, for every method.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace nqueens::cuda {

/// A 128-bit sum with a checksum made on the GPU. It has no padding, so every bit of a copy is checked.
struct CheckedSum {
  std::uint64_t low;
  std::uint64_t high;
  // The low 32 bits of %globaltimer, in nanoseconds. Events cannot time the reduction, as they would include its wait
  // for the next launch's blocks to free an SM.
  std::uint32_t began;
  std::uint32_t ended;
  std::uint64_t checksum;
};

/// The checksum. A change to any one field changes it, as the factors are odd. `serial` numbers the sums of a slot, so
/// that a sum which is stale or out of place fails too.
constexpr std::uint64_t checksum_of(const CheckedSum& sum, std::uint64_t serial) {
  const std::uint64_t times = std::uint64_t{sum.ended} << 32 | sum.began;
  return sum.low * 0x9e3779b97f4a7c15 + sum.high * 0xc2b2ae3d27d4eb4f + times * 0x27d4eb2f165667c5 +
         ~serial * 0x165667b19e3779f9;
}

/// Queues sums[i] = totals[bounds[i]] + ... + totals[bounds[i + 1] - 1] for i below `count`, checksummed with
/// first_serial + i. It neither waits nor allocates. 2^32 totals of 64 bits cannot overflow a sum.
void reduce_async(const std::uint64_t* totals, const std::uint32_t* bounds, std::uint32_t count,
                  std::uint64_t first_serial, CheckedSum* sums, cudaStream_t stream);

/// Loads its kernel on the current GPU. That shows whether this build has code for the GPU.
cudaError_t load_reduction();

}  // namespace nqueens::cuda
