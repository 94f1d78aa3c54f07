// Measures on the first GPU, in cycles of one SM, what src/timed/cards.h must know of it. It runs under --card too.
// README.md says which figure sets which constant.
#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr u32 kLanes = 32;
constexpr u32 kFullBlock = 32;  // warps
constexpr u32 kSharedWords = 2048;
// A figure is the median of the rounds, so neither cold caches nor a turn of another process can spoil it.
constexpr u32 kRounds = 9;
constexpr u32 kRepeats = 1024;  // of the operation, in a round
constexpr u32 kUnrolled = 256;  // so many that the loop's own branch adds under a tenth of a cycle to each

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "microbenchmarks: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

// A thread's registers. `shared` and `global` are addresses, and each cell that they reach holds the next address.
struct State {
  u32 shared;
  u32 value;
  u64 global;
};

struct Results {
  u32 cycles[kRounds];
  State states[kFullBlock * kLanes];  // stored so that the compiler must keep every operation
};

// Lane i has the word i * stride of shared memory, so the stride sets the bank conflicts. The global
// address depends on the lane only so that the compiler does not treat it as uniform.
template <void Operation(State&)>
__global__ void __launch_bounds__(kFullBlock* kLanes) repeat(u32 stride, u64 global, Results* results) {
  __shared__ __align__(16) volatile u32 words[kSharedWords];
  const u32 first = __cvta_generic_to_shared(const_cast<u32*>(words));
#pragma unroll 1
  for (u32 word = threadIdx.x; word < kSharedWords; word += blockDim.x) words[word] = first + 4 * word;
  State state{first + 4 * (threadIdx.x % kLanes * stride), threadIdx.x, global + u64{threadIdx.x} * stride};
#pragma unroll 1
  for (u32& cycles : results->cycles) {
    __syncthreads();
    u32 began, ended;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(began)::"memory");
#pragma unroll kUnrolled
    for (u32 done = 0; done < kRepeats; ++done) Operation(state);
    __syncthreads();
    asm volatile("mov.u32 %0, %%clock;" : "=r"(ended)::"memory");
    if (threadIdx.x == 0) cycles = ended - began;
  }
  results->states[threadIdx.x] = state;
}

// Each of these waits for the one before it.

__device__ void barrier(State&) { __syncthreads(); }
__device__ void chainLoad(State& s) { asm volatile("ld.volatile.shared.u32 %0, [%0];" : "+r"(s.shared)); }
// With one thread the value is 0, which the compiler cannot know.
__device__ void chainAtomic(State& s) {
  asm volatile("atom.shared.add.u32 %0, [%0], %1;" : "+r"(s.shared) : "r"(s.value));
}
__device__ void chainShuffle(State& s) { s.value = __shfl_xor_sync(~0u, s.value, 1); }
__device__ void chainPopcount(State& s) { asm volatile("popc.b32 %0, %0;" : "+r"(s.value)); }
__device__ void chainCached(State& s) { asm volatile("ld.global.u64 %0, [%0];" : "+l"(s.global)); }
__device__ void chainPastL1(State& s) { asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(s.global)); }
__device__ void chainGlobalAtomic(State& s) {
  asm volatile("atom.global.add.u64 %0, [%0], %1;" : "+l"(s.global) : "l"(u64{s.value}));
}

// These wait for nothing but their turn.

__device__ void load(State& s) {
  u32 word;
  asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(word) : "r"(s.shared));
  s.value ^= word;
}
__device__ void loadWide(State& s) {
  u32 a, b, c, d;
  asm volatile("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
               : "r"(s.shared));
  s.value ^= a ^ b ^ c ^ d;
}
__device__ void store(State& s) { asm volatile("st.volatile.shared.u32 [%0], %1;" ::"r"(s.shared), "r"(s.value)); }
__device__ void add(State& s) { asm volatile("red.shared.add.u32 [%0], %1;" ::"r"(s.shared), "r"(s.value)); }
__device__ void increment(State& s) { asm volatile("red.shared.add.u32 [%0], 1;" ::"r"(s.shared)); }

template <class T>
T* allocate(size_t count) {
  T* pointer = nullptr;
  check(cudaMalloc(&pointer, count * sizeof(T)));
  return pointer;
}

// The cycles of the SM for each operation of a thread.
template <void Operation(State&)>
double cyclesOf(u32 threads, u32 stride = 0, u64 global = 0) {
  static auto* const results = allocate<Results>(1);
  repeat<Operation><<<1, threads>>>(stride, global, results);
  check(cudaGetLastError());
  std::array<u32, kRounds> cycles{};
  check(cudaMemcpy(cycles.data(), results, sizeof cycles, cudaMemcpyDeviceToHost));
  std::ranges::sort(cycles);
  return double(cycles[kRounds / 2]) / kRepeats;
}

// The address of a ring of cells in global memory, each in a line of its own, none of which is in a cache.
u64 coldRing(size_t cells) {
  constexpr size_t kSpacing = 256 / sizeof(u64);
  std::vector<u64> ring(cells * kSpacing);
  u64* const first = allocate<u64>(ring.size());
  for (size_t cell = 0; cell < cells; ++cell)
    ring[cell * kSpacing] = reinterpret_cast<u64>(first + (cell + 1) % cells * kSpacing);
  check(cudaMemcpy(first, ring.data(), ring.size() * sizeof(u64), cudaMemcpyHostToDevice));

  // The copy went through the L2, so fill that with something else.
  int l2Bytes = 0;
  check(cudaDeviceGetAttribute(&l2Bytes, cudaDevAttrL2CacheSize, 0));
  static char* const filler = allocate<char>(size_t{4} * l2Bytes);
  check(cudaMemset(filler, 1, size_t{4} * l2Bytes));
  return reinterpret_cast<u64>(first);
}

template <void Operation(State&)>
void printChain(const char* name, u32 threads = 1, u64 global = 0) {
  std::printf("%-28s %8.1f\n", name, cyclesOf<Operation>(threads, 0, global));
}

template <void Operation(State&)>
void printRates(const char* name, std::initializer_list<u32> strides = {1, 2, 4, 32, 0}) {
  std::printf("%-28s", name);
  for (const u32 stride : strides) std::printf(" %8.2f", cyclesOf<Operation>(kFullBlock * kLanes, stride) / kFullBlock);
  std::puts("");
}

}  // namespace

int main() {
  std::puts("Cycles for each link of a chain");
  printChain<barrier>("barrier, 1 warp", kLanes);
  printChain<barrier>("barrier, 4 warps", 4 * kLanes);
  printChain<barrier>("barrier, 16 warps", 16 * kLanes);
  printChain<barrier>("barrier, 32 warps", 32 * kLanes);
  printChain<chainLoad>("shared load");
  printChain<chainAtomic>("shared atomic");
  printChain<chainShuffle>("shuffle", kLanes);
  printChain<chainPopcount>("popcount");
  printChain<chainCached>("load from the L1", 1, coldRing(1));
  printChain<chainPastL1>("load from the L2", 1, coldRing(3 * kRepeats));
  printChain<chainPastL1>("load from DRAM", 1, coldRing(kRounds * kRepeats));
  printChain<chainGlobalAtomic>("global atomic", 1, coldRing(3 * kRepeats));

  std::puts("Cycles for each instruction of 32 warps in shared memory, by the lanes to a bank");
  std::printf("%-28s %8d %8d %8d %8d %8s\n", "", 1, 2, 4, 32, "one word");
  printRates<load>("loads");
  printRates<store>("stores");
  printRates<add>("atomic additions");
  printRates<increment>("atomic increments");
  printRates<loadWide>("loads of 16 bytes", {4});
}
