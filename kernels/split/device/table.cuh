// A sweep's table in shared memory: for each set of even columns, the number of placements that use it.
//
// A column set is passed in the high half of a word, as a PackedNode has it. The low half is ignored.
#pragma once

#include "kernels/split/device/shared_memory.cuh"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_kernel {

/// kRanked says whether the low byte is looked up too: see Indexing.
template <bool kRanked>
class CellTable {
 public:
  __device__ explicit CellTable(const Arguments& arguments)
      : geometry_(arguments.geometry),
        indexes_(arguments.indexes),
        base_(held(__cvta_generic_to_shared(dynamic_shared()))),
        end_(shared_address(dynamic_shared()) + geometry_.queues_offset()),
        spare_(held(end_ - 4 * (kWarpSize - lane()))) {}

  /// Where the warps' queues begin.
  [[nodiscard]] __device__ SharedAddress end() const { return end_; }

  /// Loads the step's lookups, with addresses for offsets. Like clear, it is run by the whole block between two
  /// barriers.
  __device__ void prepare(const Step& step) const {
    const CellIndex& index = indexes_[index_number(step.second_count, step.half)];
    auto* const words = reinterpret_cast<std::uint32_t*>(dynamic_shared());
#pragma unroll 1
    for (int word = threadIdx.x; word < geometry_.table_offset() / 4; word += blockDim.x) {
      const int high = word - kHighOffset / 4;
      words[word] = high < 0 ? reinterpret_cast<const std::uint32_t*>(index.low)[word]
                             : base_ + geometry_.table_offset() + index.high[high];
    }
  }

  __device__ void clear() const {
    for_own_quads([](uint4& cells) { cells = {}; });
  }

  /// Calls `visit` on this thread's share of the cells, four at a time.
  template <typename Visit>
  __device__ void for_own_quads(Visit visit) const {
#pragma unroll 1
    for (int quad = threadIdx.x; quad < geometry_.table_cells / 4; quad += blockDim.x) {
      visit(dynamic_shared()[geometry_.table_offset() / sizeof(uint4) + quad]);
    }
  }

  /// Adds 1 to a cell if `condition` holds. Other lanes add to a spare cell, since an atomic cannot be predicated and a
  /// branch around it costs more.
  __device__ void tally_if(bool condition, SharedAddress cell) const { atomic_increment(condition ? cell : spare_); }

  [[nodiscard]] __device__ unsigned placements(Mask columns) const { return at<unsigned>(cell_of(columns)); }

  /// It is harmless to ask for a set that has no cell. A dot product picks, scales and adds a byte in one instruction,
  /// and not on the busy pipe.
  [[nodiscard]] __device__ SharedAddress cell_of(Mask columns) const {
    const SharedAddress start = at<SharedAddress>(kHighOffset + __dp4a(columns, 4U << 24, base_));
    if constexpr (kRanked) return start + 4 * at<std::uint8_t>(__dp4a(columns, 1U << 16, base_));
    return __dp4a(columns, 4U << 16, start);
  }

 private:
  static constexpr int kHighOffset = kRanked ? sizeof(CellIndex::low) : 0;

  template <typename T>
  __device__ static T at(SharedAddress address) {
    return *static_cast<const T*>(__cvta_shared_to_generic(address));
  }

  const Geometry& geometry_;
  const CellIndex* indexes_;
  SharedAddress base_;
  SharedAddress end_;    ///< ptxas must know that this is uniform, which it does not know of base_.
  SharedAddress spare_;  ///< This lane's spare cell.
};

}  // namespace nqueens::cuda::split_kernel
