// A device-wide thrust::reduce gives one sum, allocates, and makes the host wait for it. A launch needs a sum for each
// of its units and no wait, so each thread here runs a sequential thrust::reduce over one range.
//
// thrust::tabulate could start those threads, but it compiles to several copies of the summing loop, and a sum with a
// known value would test only one of them.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include "kernels/runtime/reduction.hpp"
#include "kernels/runtime/resources.hpp"

namespace nqueens::cuda {
namespace {

using Wide = unsigned __int128;

constexpr unsigned kBlockThreads = 128;

__device__ std::uint32_t nanoseconds() {
  std::uint32_t now = 0;
  asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(now) : : "memory");
  return now;
}

__global__ void sum_ranges(const std::uint64_t* totals, const std::uint32_t* bounds, std::uint32_t count,
                           std::uint64_t first_serial, CheckedSum* sums) {
  const std::uint32_t range = blockIdx.x * blockDim.x + threadIdx.x;
  if (range >= count) return;
  const std::uint32_t began = nanoseconds();
  const Wide sum = thrust::reduce(thrust::seq, totals + bounds[range], totals + bounds[range + 1], Wide{0});
  CheckedSum checked{static_cast<std::uint64_t>(sum), static_cast<std::uint64_t>(sum >> 64), began, nanoseconds(), 0};
  checked.checksum = checksum_of(checked, first_serial + range);
  sums[range] = checked;
}

}  // namespace

void reduce_async(const std::uint64_t* totals, const std::uint32_t* bounds, std::uint32_t count,
                  std::uint64_t first_serial, CheckedSum* sums, cudaStream_t stream) {
  const unsigned blocks = (count + kBlockThreads - 1) / kBlockThreads;
  sum_ranges<<<blocks, kBlockThreads, 0, stream>>>(totals, bounds, count, first_serial, sums);
  check(cudaGetLastError(), "launch the reduction");
}

cudaError_t load_reduction() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, sum_ranges);
}

}  // namespace nqueens::cuda
