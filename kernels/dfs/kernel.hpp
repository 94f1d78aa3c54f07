// What the host hands to the dfs kernel, and how it launches it.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstdint>

#include "kernels/dfs/step.hpp"
#include "kernels/runtime/gpus.hpp"
#include "kernels/runtime/resources.hpp"

namespace nqueens::cuda::dfs_gpu {

/// A thread keeps its stack in shared memory for the last kInnerRows rows. Sixteen warps' stacks then fit in 100 KB.
inline constexpr int kInnerRows = dfs::kRowsWithinMargins;
/// One frame for each inner row but the last, and one sentinel frame at the bottom.
inline constexpr int kStackBytesPerThread = kInnerRows * sizeof(dfs::Frame);
inline constexpr int kBitsPerGap = 5;
inline constexpr int kMostThreads = 256;

/// The rows that remain to be filled under one start. They are indexed by the number of rows left.
struct RowPlan {
  std::array<dfs::Row, dfs::kMaxThreadRows + 1> rows;
  /// Packed fields of kBitsPerGap bits. Field k is gap_below of the row with k + 1 rows left.
  std::uint64_t gaps;
  Mask start_left;  ///< The diagonals of the start's queens.
  Mask start_right;
  int entry_rows;  ///< start_left and start_right are ORed into frames with this many rows left.
};

/// One thread's task.
struct alignas(16) ThreadTask {
  dfs::Triple triple;
  std::uint32_t row_plan;
};

struct Arguments {
  std::uint32_t* next_task;  ///< 0 at the launch.
  const ThreadTask* tasks;
  const RowPlan* row_plans;
  /// One for each task, 0 at the launch. None can overflow: kMaxThreadRows! is below 2^45.
  std::uint64_t* totals;
  std::uint64_t* nodes;  ///< Laid out like `totals`. Only for Variant::count_work.
  std::uint32_t task_count;
  int bursts;  ///< A warp runs this many bursts of kStepsPerBurst steps between refills of its idle lanes.
};

inline constexpr int kStepsPerBurst = 4;

/// Which kernel runs.
struct Variant {
  bool masked = false;  ///< The board has given queens or blocked squares, so every step reads its row's masks.
  bool count_work = false;
};

/// For cudaLaunchKernel and the occupancy calls. Its one parameter is an Arguments. A block is whole warps, with
/// kStackBytesPerThread of dynamic shared memory for each thread.
const void* kernel_for(Variant variant);

struct Tuning {
  int block = 0;   ///< Threads per block.
  int bursts = 0;  ///< See Arguments::bursts.
  /// The fewest steps per thread. A small launch starts fewer threads, as more would find too little work to steal.
  int least_steps = 0;
  bool overridden = false;
};

Tuning tune(const Gpu& gpu);

/// Values for Gpu::tuning, the usual one first.
std::vector<std::string> tunings_to_try(const Gpu& gpu);

class Launcher {
 public:
  /// `gpu` must be current.
  Launcher(const Gpu& gpu, Variant variant);

  /// Queues a search that takes about `steps`. It sets `bursts`, and clears the totals first.
  void launch(Arguments arguments, double steps, cudaStream_t stream) const;

  /// The fewest steps that keep every resident thread busy. A smaller launch takes just as long, so LaunchSizer would
  /// take the GPU for slow and shrink the launches further.
  [[nodiscard]] double steps_to_fill(double steps_per_triple) const;

  [[nodiscard]] int resident_warps_per_sm() const { return blocks_per_sm_ * tuning_.block / kWarpSize; }

 private:
  Tuning tuning_;
  const void* kernel_;
  int multiprocessors_;
  int blocks_per_sm_ = 0;
};

}  // namespace nqueens::cuda::dfs_gpu
