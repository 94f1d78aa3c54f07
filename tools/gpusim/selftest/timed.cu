// For --card: kernels whose machine code has a known flaw, or a time that follows from the table of constants.
#include "check.cuh"

__global__ void sine(float* values) { values[threadIdx.x] = __sinf(values[threadIdx.x]); }

CASE(unknown_instruction) {
  sine<<<1, 32>>>(zeros<float>(32));
  OK(cudaDeviceSynchronize());
}

// More live values than 32 registers hold.
__global__ void __launch_bounds__(1024, 2) crowded(volatile u32* cells) {
  u32 kept[40];
  for (u32 i = 0; i < 40; ++i) kept[i] = cells[i];
  for (u32 i = 0; i < 40; ++i) cells[i] = kept[39 - i] + 1;
}

CASE(spill) {
  u32* cells = zeros(40);
  crowded<<<1, 1>>>(cells);
  CHECK(fetch(cells, 40) == std::vector<u32>(40, 1));
}

// ptxas cannot tell that the lanes leave the first loop together.
__global__ void doubtful(volatile u32* cells) {
  u32 x = threadIdx.x;
  if (x >= 32) return;
#pragma unroll 1
  for (u32 round = cells[x]; round < 3; ++round) {
    while (cells[threadIdx.x]) {}
    x = __shfl_xor_sync(kAllLanes, x, 1) + __shfl_xor_sync(kAllLanes, x, 2);
  }
  cells[threadIdx.x] = x;
}

CASE(divergence_check) {
  doubtful<<<1, 32>>>(zeros(32));
  OK(cudaDeviceSynchronize());
}

// A chain of 1,024 shuffles.
__global__ void chained(u32* results) {
  u32 x = threadIdx.x;
#pragma unroll 64
  for (u32 round = 0; round < 1024; ++round) x = __shfl_xor_sync(kAllLanes, x, 1);
  results[threadIdx.x] = x;
}

CASE(latency) {
  for (u32 warps : {1, 4}) chained<<<1, 32 * warps>>>(zeros(128));
  OK(cudaDeviceSynchronize());
}
