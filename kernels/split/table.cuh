// A table in shared memory, and the guard against an overflow of its cells.
#pragma once

#include "kernels/split/shared_memory.cuh"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_gpu {

/// A sweep's pair of tables: for each set of even columns, the number of placements that use it. The first table has
/// the low half of each cell, and the second the high half.
///
/// A column set is passed in the high half of a word, as a PackedNode has it. The low half is ignored.
class CellTable {
 public:
  __device__ explicit CellTable(const Arguments& arguments)
      : geometry_(arguments.geometry),
        indexes_(arguments.indexes),
        index_(held(__cvta_generic_to_shared(dynamic_shared))),
        base_(held_uniform(__cvta_generic_to_shared(dynamic_shared))) {}

  /// Where the warps' queues begin.
  [[nodiscard]] __device__ SharedAddress end() const { return base_ + geometry_.queues_offset(); }

  /// Clears the cells, and copies their index into shared memory. Run by the whole block between two barriers.
  __device__ void reset(int queens, Half half) const {
    const auto* const index = reinterpret_cast<const uint4*>(indexes_ + index_number(queens, half));
    if (threadIdx.x < kIndexVectors) dynamic_shared[threadIdx.x] = index[threadIdx.x];
    for_own_vectors([](uint4& cells) { cells = {}; });
  }

  /// A set with the wrong number of columns still gives an address within the table. __dp4a picks, scales and adds a
  /// byte in one instruction, which does not run on the busy logic pipe.
  [[nodiscard]] __device__ SharedAddress cell_of(Mask columns) const {
    const unsigned start = at<std::uint16_t>(__dp4a(columns, high_factor_, index_));
    return base_ + sizeof(CellIndex) + __dp4a(columns, low_factor_, start);
  }

  [[nodiscard]] __device__ unsigned counts(Mask columns) const { return at<unsigned>(cell_of(columns)); }

  /// The sum of both counts over this thread's share of the cells.
  [[nodiscard]] __device__ unsigned own_placements() const {
    unsigned sum = 0;
    for_own_vectors([&](uint4 cells) {
      for (const unsigned cell : {cells.x, cells.y, cells.z, cells.w}) sum += (cell & 0xffff) + (cell >> 16);
    });
    return sum;
  }

 private:
  static constexpr int kIndexVectors = sizeof(CellIndex) / sizeof(uint4);

  template <typename T>
  __device__ static T at(SharedAddress address) {
    return *static_cast<const T*>(__cvta_shared_to_generic(address));
  }

  template <typename Visit>
  __device__ void for_own_vectors(Visit visit) const {
#pragma unroll 1
    for (int vector = threadIdx.x; vector < geometry_.table_cells / 4; vector += blockDim.x) {
      visit(dynamic_shared[kIndexVectors + vector]);
    }
  }

  const Geometry& geometry_;
  const CellIndex* indexes_;
  // For __dp4a: the sizes of an entry of the index and of a cell, each in the byte that it multiplies.
  unsigned high_factor_ = held_uniform(2 << 24);
  unsigned low_factor_ = held_uniform(4 << 16);
  SharedAddress index_;
  SharedAddress base_;  ///< The same address, in a uniform register, which an atomic can add for free.
};

/// Keeps the 16-bit counts of the cells from overflowing, as those of a wide board would.
///
/// Every addition to a cell returns what the cell held, and a count cannot overflow without being seen in the upper
/// half of its range. After each leaf pass:
///   - If a count was seen above an eighth of its range, the table is *crowded*. TableProduct moves it into 32-bit
///     counts in global memory, and the search goes on with empty cells.
///   - If one was seen in the upper half, it may have overflowed. The block then repeats its task *carefully*: a leaf
///     pass takes so few nodes that no count can overflow, and the table is moved after every pass.
///
/// Lives in shared memory.
class CellGuard {
 public:
  /// A node of the leaf pass adds at most 5! to one count.
  static constexpr int kCarefulNodes = full_mask(kCellBits) / 120;
  static_assert(kLeafPassRows == 5);

  [[nodiscard]] __device__ bool careful() const { return careful_; }
  [[nodiscard]] __device__ bool crowded() const { return crowded_; }

  /// Run by every warp after a leaf pass. `seen` is the OR of all cells that the lane has added to.
  __device__ void report(unsigned seen, Mask cell_mask) {
    const unsigned bits = (seen | seen >> 16) & 0xffff;
    add_for_warp(shared_address(reports_), (__any_sync(kAllLanes, bits > cell_mask / 8) ? 1 : 0) +
                                               (__any_sync(kAllLanes, bits > cell_mask / 2) ? kInDoubt : 0));
  }

  // Only thread 0 calls the rest.

  __device__ void reset() {
    reports_[0] = 0;
    careful_ = in_doubt_ = false;
  }

  /// After any pass, between two barriers.
  __device__ void judge(bool leaf_pass) {
    crowded_ = leaf_pass && (careful_ || reports_[0] != 0);
    in_doubt_ |= reports_[0] >= kInDoubt;
    reports_[0] = 0;
  }

  /// After a task.
  __device__ bool repeats_task() {
    careful_ = in_doubt_ && !careful_;
    in_doubt_ = false;
    return careful_;
  }

 private:
  static constexpr int kInDoubt = 1 << 8;  ///< More than all warps' reports of a crowded table add up to.

  int reports_[kWarpSize];  ///< See add_for_warp.
  bool careful_;
  bool crowded_;
  bool in_doubt_;
};

__device__ inline CellGuard& cell_guard() {
  __shared__ CellGuard guard;
  return guard;
}

}  // namespace nqueens::cuda::split_gpu
