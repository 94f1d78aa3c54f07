// What the host hands to the dfs kernel.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "dfs/depth.hpp"
#include "dfs/plan.hpp"
#include "dfs/step.hpp"
#include "kernels/runtime/warp.hpp"

namespace nqueens::cuda::dfs_kernel {

/// A thread searches this many last rows with its stack in shared memory. Sixteen warps' stacks then fit in 100 KB.
inline constexpr int kInnerRows = dfs::kRowsWithinMargins;
/// One frame for each of those rows but the last, and one that marks the bottom.
inline constexpr int kStackBytesPerThread = kInnerRows * sizeof(dfs::Frame);
inline constexpr int kBitsPerGap = 5;
inline constexpr int kMostThreads = 256;

/// The part of a dfs::Plan that threads need.
struct Course {
  std::array<dfs::Row, dfs::kMaxThreadRows + 1> rows;
  /// Field k is gap_below with k + 1 rows left.
  std::uint64_t gaps;
  Mask start_left;  ///< Plan::diagonals.
  Mask start_right;
  int entry_rows;  ///< The rows left in a frame that they belong to.
};

inline Course course_of(const dfs::Plan& plan) {
  Course course{};
  course.start_left = plan.diagonals.left;
  course.start_right = plan.diagonals.right;
  course.entry_rows = std::min(plan.thread_rows, kInnerRows);
  std::copy_n(plan.rows.begin(), course.rows.size(), course.rows.begin());
  for (int rows = kInnerRows; rows >= 1; --rows) course.gaps = course.gaps << kBitsPerGap | plan.rows[rows].gap_below;
  return course;
}

/// One thread's task.
struct alignas(16) Ticket {
  dfs::Triple triple;
  std::uint32_t course;
};

struct Arguments {
  std::uint32_t* next_ticket;  ///< 0 at the launch.
  const Ticket* tickets;
  const Course* courses;
  /// One for each ticket, 0 at the launch. None can overflow: kMaxThreadRows! is below 2^45.
  std::uint64_t* totals;
  std::uint64_t* nodes;  ///< The same, for a kernel that counts work.
  std::uint32_t ticket_count;
  int bursts;  ///< Of kStepsPerBurst steps, between two refills of a warp's idle lanes.
};

inline constexpr int kStepsPerBurst = 4;

/// Which kernel runs.
struct Variant {
  bool masked = false;  ///< The board has given queens or blocked squares, so every step reads its row's masks.
  bool count_work = false;
};

}  // namespace nqueens::cuda::dfs_kernel
