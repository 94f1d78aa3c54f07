// A table in shared memory, and its product with the other colour's.
#pragma once

#include "kernels/split/shared_memory.cuh"
#include "kernels/split/table_search.cuh"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_gpu {

/// A sweep's table in shared memory: for each set of even columns, the number of placements that use it.
///
/// A column set is passed in the high half of a word, as a PackedNode has it. The low half is ignored.
///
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

  /// Copies the lookups for this table into shared memory, and turns their offsets into addresses. Like clear, it is
  /// run by the whole block between two barriers.
  __device__ void prepare(const TableSpec& spec) const {
    const CellIndex& index = indexes_[index_number(spec.second_count, spec.half)];
    auto* const words = reinterpret_cast<std::uint32_t*>(dynamic_shared());
#pragma unroll 1
    for (int word = threadIdx.x; word < geometry_.table_offset() / 4; word += blockDim.x) {
      const int high = word - kHighOffset / 4;
      words[word] = high < 0 ? reinterpret_cast<const std::uint32_t*>(index.low)[word]
                             : base_ + geometry_.table_offset() + index.high[high];
    }
  }

  __device__ void clear() const {
    for_own_vectors([](uint4& cells) { cells = {}; });
  }

  /// Calls `visit` on this thread's share of the cells, four at a time.
  template <typename Visit>
  __device__ void for_own_vectors(Visit visit) const {
#pragma unroll 1
    for (int vector = threadIdx.x; vector < geometry_.table_cells / 4; vector += blockDim.x) {
      visit(dynamic_shared()[geometry_.table_offset() / sizeof(uint4) + vector]);
    }
  }

  /// Adds 1 to a cell if `condition` holds. Other lanes add to a spare cell, since an atomic cannot be predicated and a
  /// branch around it costs more.
  __device__ void increment_if(bool condition, SharedAddress cell) const {
    atomic_increment(condition ? cell : spare_);
  }

  [[nodiscard]] __device__ unsigned placements(Mask columns) const { return at<unsigned>(cell_of(columns)); }

  /// It is harmless to ask for a set that has no cell. __dp4a picks, scales and adds a byte in one instruction, which
  /// does not run on the busy logic pipe.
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
  SharedAddress end_;    ///< Not computed from base_, since ptxas must be able to prove it warp-uniform.
  SharedAddress spare_;  ///< This lane's spare cell.
};

/// Multiplies each finished table with the other colour's, in a weighted dot product.
/// The latest tables of a track's slices wait in the block's global memory, in vectors of four cells. A thread reads
/// only the vectors that it wrote, so no fence is needed.
template <typename Table>
class TableProduct {
 public:
  std::uint64_t total = 0;

  /// `memory` has Geometry::product_entries.
  __device__ TableProduct(const Geometry& geometry, const Table& table, uint4* memory, const BlockTask& task)
      : geometry_(geometry),
        table_(table),
        memory_(reinterpret_cast<Vector*>(memory)),
        cells_(task.cells),
        probe_(task.probe) {}

  /// Notes the columns and the weight of each cell, which serve for all slices and tables of the track.
  __device__ void begin(const Track& track, const Cell* cells, const split::Weights& weights) {
    searched_colours_ = 0;
    for_own_vectors([&, track](int vector) {
      Vector labels;
      for (int place = 0; place < 4; ++place) {
        const int index = 4 * vector + place;
        const Cell cell = cells[min(index, cells_ - 1)];
        const unsigned weight = index < cells_ ? track.factor * weight_of(cell, track, weights) + probe_ : 0;
        labels.words[place] = cell.columns << 16 | weight;
        total += probe_ * weight;
      }
      memory_[vector] = labels;
    });
  }

  /// Multiplies the table of each of the sweep's slices with the latest of the other colour, and keeps it.
  __device__ void take(const Sweep& sweep, bool black) {
    const Mask flip = black ? full_mask(geometry_.even_columns()) << 16 : 0;
    const bool multiplies = contains(searched_colours_, !black);
    searched_colours_ |= bit(black);
    // This cannot overflow: a thread has at most 2^9 cells in each of three windows, and each product is below 2^47.
    std::uint64_t sum = 0;
    unsigned all_bits = 0;
    for (int window = 0; window < sweep.windows; ++window) {
      const Vector* const others = latest(sweep.first_slice + window, !black);
      Vector* const own = latest(sweep.first_slice + window, black);
      const bool resumes = sweep.resumes && window == 0;
      for_own_vectors([&](int vector) {
        const Vector labels = memory_[vector];
        const Vector other = multiplies ? others[vector] : Vector{};
        Vector kept = resumes ? own[vector] : Vector{};
        for (int place = 0; place < 4; ++place) {
          const unsigned placements = table_.placements((labels.words[place] ^ flip) << window);
          all_bits |= placements;
          sum += std::uint64_t{placements} * (low_half(labels.words[place]) * (other.words[place] + probe_));
          kept.words[place] += placements;
        }
        own[vector] = kept;
      });
    }
    total += sum;
    if (all_bits >= kCellLimit || total < sum) overflowed() = true;
  }

 private:
  struct alignas(uint4) Vector {
    unsigned words[4];
  };

  [[nodiscard]] __device__ int vectors() const { return (cells_ + 3) / 4; }

  [[nodiscard]] __device__ Vector* latest(int slice, bool black) const {
    return memory_ + (1 + 2 * slice + black) * vectors();
  }

  template <typename Visit>
  __device__ void for_own_vectors(Visit visit) const {
#pragma unroll 1
    for (int vector = threadIdx.x; vector < vectors(); vector += blockDim.x) visit(vector);
  }

  /// At most 2.
  [[nodiscard]] __device__ static unsigned weight_of(const Cell& cell, const Track& track,
                                                     const split::Weights& weights) {
    if (weights.n % 2 == 0) return weights.of_keys(track.key, cell.key);
    // split::rank_of: on an odd board the odd columns decide whether the set is reversed, unless they are symmetric.
    const Mask odd = split::unpack_odd(track.columns);
    const Mask mirror = reversed(odd, weights.n);
    const Mask even = split::unpack_even(cell.columns);
    const Mask lower = odd == mirror ? min(even, cell.key) : odd < mirror ? even : cell.key;
    return weights.of_rank(split::Rank{track.key} << weights.n | lower);
  }

  const Geometry& geometry_;
  const Table& table_;
  Vector* memory_;  ///< Starts with a label for each cell: its columns in the high half, over its weight.
  int cells_;
  unsigned probe_;
  Mask searched_colours_ = 0;
};

}  // namespace nqueens::cuda::split_gpu
