// The search of kernels/baseline, made fast. The host expands each start into triples, and each thread draws one from a
// counter, searches it with an explicit stack, and draws the next. Trees differ in size by orders of magnitude, so once
// the triples have run out, idle lanes take frames from the stacks of busy ones. A block's warps share nothing.
//
// The hot loop is the one in Searcher::run, below. Its body is InnerSearch::step in inner_search.cuh.
//
// Lanes communicate only through *_sync intrinsics, which all 32 reach. Totals change only by atomic additions, which
// the host reads after the kernel has ended. Nothing else is shared, and nothing relies on convergence for its result.
#include "kernels/dfs/inner_search.cuh"
#include "kernels/dfs/kernel.hpp"

namespace nqueens::cuda::dfs_gpu {
namespace {

/// A thread's search of the rows before its last kInnerRows. It takes one step for hundreds of inner ones, so its stack
/// can lie in local memory, and shared memory need not grow with the board.
class OuterSearch {
 public:
  static constexpr int kFrames = dfs::kMaxThreadRows - kInnerRows;

  /// `stack` has kFrames frames.
  __device__ explicit OuterSearch(Frame* stack) : stack_(stack) {}

  [[nodiscard]] __device__ bool empty() const { return size_ == 0; }

  __device__ Frame pop() { return stack_[--size_]; }

  /// Searches from `frame`, then from the stack, until it reaches a frame with at most kInnerRows rows left, and
  /// returns it for the inner search. The result has no candidates if the work has run out.
  __device__ Frame descend(Frame frame, const RowPlan* row_plan, std::uint64_t& nodes) {
    for (;;) {
      if (frame.candidates == 0 && !empty()) frame = pop();
      const int rows = dfs::rows_left(frame.below);
      if (frame.candidates == 0 || rows <= kInnerRows) return frame;
      const Mask queen = lowest_bit(frame.candidates);
      frame.candidates -= queen;
      if (frame.candidates != 0) stack_[size_++] = frame;
      const dfs::Row row = row_plan->rows[rows - 1];
      frame = dfs::enter(dfs::place(frame, queen, row), row);
      ++nodes;
    }
  }

 private:
  Frame* stack_;
  int size_ = 0;
};

__device__ void add_atomically(std::uint64_t* total, std::uint64_t value) {
  if (value != 0) atomicAdd(reinterpret_cast<unsigned long long*>(total), value);
}

__device__ Frame exchange(const Frame& frame, int partner) {
  return {
      {__shfl_xor_sync(kAllLanes, frame.below.columns, partner), __shfl_xor_sync(kAllLanes, frame.below.left, partner),
       __shfl_xor_sync(kAllLanes, frame.below.right, partner)},
      __shfl_xor_sync(kAllLanes, frame.candidates, partner)};
}

template <bool Masked, bool CountWork>
class Searcher {
 public:
  __device__ Searcher(const Arguments& arguments, Frame* inner_stack, Frame* outer_stack)
      : arguments_(arguments), inner_(inner_stack, arguments.row_plans), outer_(outer_stack) {}

  __device__ void run() {
    while (refill()) {
#pragma unroll 1
      for (int burst = 0; burst < arguments_.bursts; ++burst) {
#pragma unroll
        for (int step = 0; step < kStepsPerBurst; ++step) inner_.step();
      }
    }
  }

 private:
  /// Finds work for the warp's idle lanes. False when all have finished.
  __device__ bool refill() {
    if (!__any_sync(kAllLanes, inner_.idle())) return true;
    if (out_of_work()) hand_in();
    Frame frame{};
    if (__any_sync(kAllLanes, no_task_left_)) {
      if (__all_sync(kAllLanes, out_of_work())) return false;
      frame = share();
    } else if (out_of_work()) {
      frame = draw();
    }
    if (inner_.idle()) {
      inner_.collect(solutions_, nodes_);
      frame = outer_.descend(frame, row_plan_, nodes_);
      if (frame.candidates != 0) inner_.begin(frame, row_plan_);
    }
    return true;
  }

  [[nodiscard]] __device__ bool out_of_work() const { return inner_.idle() && outer_.empty(); }

  /// Draws the next task and returns its first frame, which has no candidates if no task is left.
  __device__ Frame draw() {
    const std::uint32_t number = atomicAdd(arguments_.next_task, 1);
    no_task_left_ = number >= arguments_.task_count;
    if (no_task_left_) return {};
    const ThreadTask task = arguments_.tasks[number];
    turn_to(number, task.row_plan);
    const int rows = dfs::rows_left(task.triple);
    const dfs::Row row = row_plan_->rows[rows];
    if (rows <= 1 && dfs::is_solution(task.triple, row)) {
      ++solutions_;
      nodes_ += rows;
    }
    return dfs::enter(task.triple, row);
  }

  /// Work stealing: pairs the lanes, differently each time. Returns the partner's spare frame to one without work.
  __device__ Frame share() {
    partner_ = partner_ % (kWarpSize - 1) + 1;
    Frame spare{};
    if (__shfl_xor_sync(kAllLanes, out_of_work() ? 1 : 0, partner_) != 0) {
      if (!outer_.empty()) {
        spare = outer_.pop();
      } else if (inner_.has_spare()) {
        spare = inner_.give_spare();
      }
    }
    const Frame received = exchange(spare, partner_);
    const std::uint32_t number = __shfl_xor_sync(kAllLanes, task_, partner_);
    if (received.candidates != 0) turn_to(number, arguments_.tasks[number].row_plan);
    return received;
  }

  __device__ void turn_to(std::uint32_t task, std::uint32_t row_plan) {
    task_ = task;
    row_plan_ = arguments_.row_plans + row_plan;
  }

  __device__ void hand_in() {
    inner_.collect(solutions_, nodes_);
    add_atomically(arguments_.totals + task_, solutions_);
    if constexpr (CountWork) add_atomically(arguments_.nodes + task_, nodes_);
    solutions_ = nodes_ = 0;
  }

  const Arguments& arguments_;
  InnerSearch<Masked, CountWork> inner_;
  OuterSearch outer_;
  const RowPlan* row_plan_ = nullptr;
  std::uint32_t task_ = 0;
  std::uint64_t solutions_ = 0;  ///< Found for `task_` and not yet added to its total.
  std::uint64_t nodes_ = 0;
  bool no_task_left_ = false;
  int partner_ = 0;
};

template <bool Masked, bool CountWork>
__global__ void __launch_bounds__(kMostThreads) dfs_search(const __grid_constant__ Arguments arguments) {
  extern __shared__ Frame stacks[];  // [warp][row][lane]
  Frame outer_stack[OuterSearch::kFrames];
  Frame* const inner_stack = stacks + threadIdx.x / kWarpSize * kWarpSize * kInnerRows + threadIdx.x % kWarpSize;
  Searcher<Masked, CountWork>(arguments, inner_stack, outer_stack).run();
}

}  // namespace

const void* kernel_for(Variant variant) {
  const auto plain = variant.count_work ? dfs_search<false, true> : dfs_search<false, false>;
  const auto masked = variant.count_work ? dfs_search<true, true> : dfs_search<true, false>;
  return reinterpret_cast<const void*>(variant.masked ? masked : plain);
}

}  // namespace nqueens::cuda::dfs_gpu
