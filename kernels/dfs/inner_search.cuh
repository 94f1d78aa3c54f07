// A thread's search of its last kInnerRows rows, where nearly all time goes. The hot loop's body is InnerSearch::step,
// at the end of this file. Before it come the instructions and the stack that it uses.
#pragma once

#include <cstdint>

#include "core/mask.hpp"
#include "kernels/dfs/kernel.hpp"

// Instructions that a GPU has, but that nvcc seldom chooses: three-input logic with a test for zero, and additions on
// the multiply-add pipe.

// Sets %0 to set & ~first & ~second, and the predicate p to (%0 != 0) JOIN q.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1202
#define NQUEENS_OUTSIDE(GUARD, JOIN) GUARD "lop3." JOIN ".b32 %0|p, %0, %2, %3, 0x10, q;\n"
#else
#define NQUEENS_OUTSIDE(GUARD, JOIN) GUARD "lop3.b32 %0, %0, %2, %3, 0x10;" GUARD "setp.ne." JOIN ".u32 p, %0, 0, q;\n"
#endif

namespace nqueens::cuda::dfs_gpu {

using dfs::Frame;

struct Tested {
  Mask set;
  bool holds;
};

/// Returns set & ~first & ~second, with holds = (that set is not empty, or `or_else`).
__device__ inline Tested outside(Mask set, Mask first, Mask second, bool or_else = false) {
  std::uint32_t holds = or_else;
  asm("{ .reg .pred p, q; setp.ne.u32 q, %1, 0;\n" NQUEENS_OUTSIDE("", "or") "selp.u32 %1, 1, 0, p; }"
      : "+r"(set), "+r"(holds)
      : "r"(first), "r"(second));
  return {set, holds != 0};
}

/// Returns `tested` unchanged if `unless`. Otherwise returns tested.set & ~first & ~second, with holds = (that set is
/// not empty, and `and_also`).
__device__ inline Tested narrow(Tested tested, bool unless, Mask first, Mask second, bool and_also) {
  std::uint32_t holds = tested.holds;
  asm("{ .reg .pred p, q, skip; setp.ne.u32 p, %1, 0; setp.ne.u32 q, %4, 0; setp.ne.u32 skip, %5, 0;\n"  //
      NQUEENS_OUTSIDE("@!skip ", "and") "selp.u32 %1, 1, 0, p; }"
      : "+r"(tested.set), "+r"(holds)
      : "r"(first), "r"(second), "r"(static_cast<std::uint32_t>(and_also)), "r"(static_cast<std::uint32_t>(unless)));
  return {tested.set, holds != 0};
}

/// Logic and shifts fill the 16-lane integer pipe, and for compute capability 12.0 ptxas puts every addition there too.
/// This returns 1 in a way that ptxas cannot see, so `a * hidden_one() + b` must run on the multiply-add pipe. That
/// makes a simulated H100 7% slower, so it gets a plain 1.
__device__ inline Mask hidden_one() {
#if __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1200
  return 1;
#else
  return gridDim.y;
#endif
}

__device__ inline Mask plus(Mask value, Mask amount) { return value * hidden_one() + amount; }

__device__ inline Mask minus(Mask value, Mask amount) {
  asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(value) : "r"(amount), "r"(hidden_one() ^ ~Mask{1}));
  return value;
}

/// One predicated addition, where nvcc would add and select.
__device__ inline void count_if(bool condition, std::uint32_t& count) {
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p add.u32 %0, %0, 1; }"
      : "+r"(count)
      : "r"(static_cast<std::uint32_t>(condition)));
}

#undef NQUEENS_OUTSIDE

/// One thread's stack of frames in shared memory. The stacks of a warp's lanes are interleaved, so that no access has a
/// bank conflict. A thread touches only its own stack, so no fence or barrier is needed.
///
/// The accesses are in PTX because from C++, nvcc keeps both a generic and a shared copy of the pointer, and copies a
/// frame's registers around a branch. That costs a fifth of the search's instructions.
class SharedStack {
 public:
  /// `frames` has kInnerRows frames, kWarpSize apart. `floor` is the sentinel that a pop of the empty stack returns.
  __device__ SharedStack(Frame* frames, const Frame& floor)
      : base_(static_cast<std::uint32_t>(__cvta_generic_to_shared(frames))), floor_(base_), top_(base_ - kStride) {
    push_if(true, floor);
  }

  /// Leaves only the floor.
  __device__ void reset() { floor_ = top_ = base_; }

  __device__ void push_if(bool condition, const Frame& frame) {
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %5, 0;\n"
        "@p mad.lo.u32 %0, %0, %7, %6;\n"
        "@p st.shared.v4.u32 [%0], {%1, %2, %3, %4}; }"
        : "+r"(top_)
        : "r"(frame.below.columns), "r"(frame.below.left), "r"(frame.below.right), "r"(frame.candidates),
          "r"(static_cast<std::uint32_t>(condition)), "n"(kStride), "r"(hidden_one()));
  }

  __device__ void pop_if(bool condition, Frame& frame) {
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %5, 0;\n"
        "@p ld.shared.v4.u32 {%1, %2, %3, %4}, [%0];\n"
        "@p mad.lo.u32 %0, %0, %7, -%6; }"
        : "+r"(top_), "+r"(frame.below.columns), "+r"(frame.below.left), "+r"(frame.below.right), "+r"(frame.candidates)
        : "r"(static_cast<std::uint32_t>(condition)), "n"(kStride), "r"(hidden_one()));
  }

  /// Whether there is a frame above the floor.
  [[nodiscard]] __device__ bool has_frames() const { return static_cast<std::int32_t>(top_ - floor_) > 0; }

  /// Removes the oldest frame and writes the sentinel `floor` in its place, which becomes the bottom of the stack.
  __device__ Frame take_oldest(const Frame& floor) {
    const std::uint32_t top = top_;
    top_ = floor_ += kStride;
    Frame oldest{};
    pop_if(true, oldest);
    push_if(true, floor);
    top_ = top;
    return oldest;
  }

 private:
  static constexpr std::uint32_t kStride = kWarpSize * sizeof(Frame);

  // Shared addresses.
  std::uint32_t base_;
  std::uint32_t floor_;
  std::uint32_t top_;
};

/// Searches a thread's last kInnerRows rows. Every step is the same: take a candidate, push the frame if it has more,
/// enter the next row, and pop if that row has no candidates. So a warp does not diverge, whatever row each lane has
/// reached. Shared memory is the bottleneck: a push and a pop take eight cycles. In that time an SM can issue 32
/// instructions, 16 of them logic or shifts. The step spends them on looking a row ahead, and on unpacking the empty
/// board's gaps from registers to avoid a third access.
template <bool Masked, bool CountWork>
class InnerSearch {
 public:
  __device__ InnerSearch(Frame* stack, const RowPlan* row_plan) : stack_(stack, idle_frame()), row_plan_(row_plan) {}

  [[nodiscard]] __device__ bool idle() const { return frame_.candidates == 0; }

  /// `frame` has candidates, and from 2 to kInnerRows rows left.
  __device__ void begin(const Frame& frame, const RowPlan* row_plan) {
    frame_ = frame;
    stack_.reset();
    row_plan_ = row_plan;
    if constexpr (!Masked) {
      gaps_ = row_plan->gaps;
      if (dfs::rows_left(frame.below) == row_plan->entry_rows) {
        frame_.below.left |= row_plan->start_left;
        frame_.below.right |= row_plan->start_right;
      }
    }
  }

  /// dfs::place() and dfs::enter(), with each test fused into the logic before it, and additions on the multiply-add
  /// pipe. Does nothing while idle.
  __device__ void step() {
    const int rows = dfs::rows_left(frame_.below);
    const auto [queen, busy] = outside(frame_.candidates, plus(frame_.candidates, ~Mask{0}), 0);
    frame_.candidates = minus(frame_.candidates, queen);
    stack_.push_if(frame_.candidates != 0, frame_);

    const dfs::Row row = row_below(rows);
    const dfs::Triple child = {minus(frame_.below.columns, queen),
                               plus(dfs::shift_left(queen, row.gap_above), frame_.below.left),
                               plus(dfs::shift_right(queen, row.gap_above), frame_.below.right)};
    const Mask scale = dfs::shift_left(1, row.gap_below);  // to do left shifts on the multiply pipe
    const dfs::Triple below{child.columns, child.left * scale, dfs::shift_right(child.right, row.gap_below)};
    const Tested squares = outside(child.columns & row.open, child.left, child.right, !busy);
    const auto [next, some] = outside(below.columns & row.open_below, below.left, below.right);
    const bool several = outside(next, minus(0, next), 0, !busy).holds;
    const auto [candidates, alive] =
        narrow(squares, several, next * scale + next, dfs::shift_right(next, row.gap_below), some);

    count_if(rows == 2 && some, solutions_);  // the last row's gap is 0, so `next` is its own square
    if constexpr (CountWork) count_if(busy, steps_);
    frame_ = {below, candidates};
    stack_.pop_if(!alive, frame_);
  }

  [[nodiscard]] __device__ bool has_spare() const { return stack_.has_frames(); }

  /// Removes the oldest frame, which has the most rows left, for an idle lane to take over.
  __device__ Frame give_spare() { return stack_.take_oldest(idle_frame()); }

  /// Flushes the 32-bit counters into 64-bit ones. They cannot overflow within one begin(): 3 * 12! < 2^32.
  __device__ void collect(std::uint64_t& solutions, std::uint64_t& nodes) {
    solutions += solutions_;
    if constexpr (CountWork) nodes += steps_ + solutions_;
    solutions_ = steps_ = 0;
  }

 private:
  /// The stack's sentinel, and the frame of an idle lane. It has two rows left, every square attacked and a last gap of
  /// 0, so step() leaves it unchanged.
  __device__ static Frame idle_frame() { return {{0b11, ~Mask{0}, ~Mask{0}}, 0}; }

  [[nodiscard]] __device__ dfs::Row row_below(int rows) const {
    if constexpr (Masked) {
      return row_plan_->rows[rows - 1];
    } else {
      const auto gaps = static_cast<Mask>(gaps_ >> (kBitsPerGap * (rows - 2)));
      return {~Mask{0}, ~Mask{0}, gaps >> kBitsPerGap, gaps};
    }
  }

  Frame frame_ = idle_frame();
  SharedStack stack_;
  const RowPlan* row_plan_;
  std::uint64_t gaps_ = 0;
  std::uint32_t solutions_ = 0;
  std::uint32_t steps_ = 0;
};

}  // namespace nqueens::cuda::dfs_gpu
