// The textbook search on a GPU, and the kernel to read first.
//
// The host fills the top rows in every way, and each way is a triple of masks. The threads of a block share nothing:
// each takes one triple, counts its completions and writes one total. Thrust then adds the totals up. The hot loop is
// the `while` in count_completions, which is the textbook recursion with an explicit stack.
//
// It has three weaknesses, which kernels/dfs removes. The stacks lie in local memory, the lanes of a warp wait for each
// other's branches, and a thread whose tree is small idles until the largest tree of its warp is done.
#include "kernels/baseline/kernel.hpp"

namespace nqueens::cuda::baseline_gpu {
namespace {

constexpr unsigned kBlockThreads = 128;

/// A row that is being filled.
struct Frame {
  Triple triple;
  Mask untried;  ///< Its squares that are free and have not had the queen yet.
};

/// The ways to fill `rows` more rows under `root`. Adds the queens that it places to `nodes`.
__device__ std::uint64_t count_completions(Triple root, const Mask* open, int rows, std::uint64_t& nodes) {
  if (rows == 0) return 1;
  std::uint64_t total = 0;
  Frame stack[kMostThreadRows];
  int row = 0;
  stack[0] = {root, open[0] & ~root.attacked()};
  while (row >= 0) {
    Frame& frame = stack[row];
    if (frame.untried == 0) {
      --row;
      continue;
    }
    const Mask queen = lowest_bit(frame.untried);
    frame.untried -= queen;
    ++nodes;
    if (row + 1 == rows) {
      ++total;
    } else {
      const Triple below = frame.triple.with(queen);
      ++row;
      stack[row] = {below, open[row] & ~below.attacked()};
    }
  }
  return total;
}

__global__ void baseline_search(const __grid_constant__ Arguments arguments) {
  const std::uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= arguments.triple_count) return;
  std::uint64_t nodes = 0;
  arguments.totals[index] = count_completions(arguments.triples[index], arguments.open, arguments.rows, nodes);
  if (arguments.nodes != nullptr) arguments.nodes[index] = nodes;
}

}  // namespace

void launch(const Arguments& arguments, cudaStream_t stream) {
  const unsigned blocks = (arguments.triple_count + kBlockThreads - 1) / kBlockThreads;
  baseline_search<<<blocks, kBlockThreads, 0, stream>>>(arguments);
}

}  // namespace nqueens::cuda::baseline_gpu
