// The products of the white and the black tables.
#pragma once

#include "kernels/split/table.cuh"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_gpu {

/// If this flag is set, the block traps when it ends. A trap inside its loops would keep ptxas from proving that warps
/// are converged, and every vote would pay for a check.
__device__ inline bool& overflowed() {
  __shared__ bool flag;
  return flag;
}

/// Multiplies each table with its partners, in a weighted dot product, and keeps it for later ones. Both are linear, so
/// a table may come in any number of parts.
///
/// The tables that are kept wait in the block's global memory, in vectors of four 32-bit counts. A thread reads only
/// the vectors that it wrote, so no fence is needed.
class TableProduct {
 public:
  std::uint64_t total = 0;

  /// `memory` has Geometry::product_entries. Only the bits of `cell_mask` are read from a count in shared memory.
  __device__ TableProduct(const Geometry& geometry, const CellTable& table, uint4* memory, const BlockTask& task,
                          Mask cell_mask)
      : geometry_(geometry),
        table_(table),
        memory_(reinterpret_cast<Vector*>(memory)),
        task_(task),
        cell_mask_(cell_mask) {}

  /// Notes the columns and the weights of each cell, which serve for all slices and tables of the track.
  __device__ void begin(const Track& track, const Cell* cells) {
    filled_slots_ = 0;
    const unsigned probe = task_.probe;
    for_own_vectors([&, track](int vector) {
      Cell own[4];
      split::Rank ranks[4];
      Vector labels;
      for (int place = 0; place < 4; ++place) {
        own[place] = cells[min(4 * vector + place, task_.cells - 1)];
        ranks[place] = rank_of(track, own[place]);
        labels.words[place] = own[place].columns << 16;
      }
#pragma unroll 1
      for (int index = 0; index < task_.weights_used; ++index) {
        const split::Weights weights = task_.weights[index];
        for (int place = 0; place < 4; ++place) {
          const bool wanted = geometry_.n % 2 == 1 || weights.wants_cell(own[place].key);
          const unsigned weight = (wanted ? track.factor * weights.of_rank(ranks[place]) : 0) + probe;
          if (4 * vector + place >= task_.cells) continue;
          labels.words[place] += weight << kWeightBits * index;
          total += probe * weight;
        }
      }
      memory_[vector] = labels;
    });
  }

  /// Takes what the table in shared memory holds, for each of the sweep's slices.
  __device__ void take(const SearchSpec& spec, const Sweep& sweep) {
    const TableUse uses[] = {spec.tables[0], spec.tables[1]};
    const Mask flip = spec.black ? full_mask(geometry_.even_columns()) : 0;
    const unsigned probe = task_.probe;
    filled_slots_ |= (bit(uses[0].slot) | bit(uses[1].slot)) & ~bit(kNoSlot);
    // This cannot overflow: a thread has under 2^13 products that are not 0, and each is below 2^51.
    std::uint64_t sum = 0;
    unsigned all_bits = 0;
    for (int window = 0; window < sweep.windows; ++window) {
      for_own_vectors([&](int vector) {
        Vector* const slots = memory_ + (1 + kTableSlots * (sweep.first_slice + window)) * vectors() + vector;
        const auto read = [&](int slot) { return contains(filled_slots_, slot) ? slots[slot * vectors()] : Vector{}; };
        const Vector labels = memory_[vector];
        Vector partners[2][2];
        Vector kept[2];
        for (int table = 0; table < 2; ++table) {
          for (int index = 0; index < 2; ++index) partners[table][index] = read(uses[table].partners[index]);
          kept[table] = read(window < sweep.resumed_windows ? uses[table].slot : kNoSlot);
        }
        for (int place = 0; place < 4; ++place) {
          const Mask columns = (labels.words[place] >> 16 ^ flip) << window;
          const unsigned counts = geometry_.holds(sweep.half, columns) ? table_.counts(columns << 16) : 0;
          for (int table = 0; table < 2; ++table) {
            const unsigned count = counts >> kCellBits * table & cell_mask_;
            const unsigned weight = labels.words[place] >> kWeightBits * uses[table].weights & full_mask(kWeightBits);
            sum += std::uint64_t{count * weight} *
                   (partners[table][0].words[place] + partners[table][1].words[place] + probe);
            all_bits |= kept[table].words[place] += count;
          }
        }
        for (int table = 0; table < 2; ++table) {
          if (uses[table].slot != kNoSlot) slots[uses[table].slot * vectors()] = kept[table];
        }
      });
    }
    total += sum;
    // Two partners must add up in 32 bits, so a count must stay below 2^31, or less with the narrow cells of a test.
    // The largest that pnqueens reports, at n=29, is below 2^15.
    if (all_bits >> (task_.cell_bits + 15) != 0 || total < sum) overflowed() = true;
  }

 private:
  static constexpr int kWeightBits = 16 / kMostWeights;  ///< A weight is at most 5.

  struct alignas(uint4) Vector {
    unsigned words[4];
  };

  [[nodiscard]] __device__ int vectors() const { return (task_.cells + 3) / 4; }

  template <typename Visit>
  __device__ void for_own_vectors(Visit visit) const {
#pragma unroll 1
    for (int vector = threadIdx.x; vector < vectors(); vector += blockDim.x) visit(vector);
  }

  /// split::rank_of for the columns of the track's first slice and the cell.
  [[nodiscard]] __device__ split::Rank rank_of(const Track& track, const Cell& cell) const {
    const int n = geometry_.n;
    if (n % 2 == 0) return split::rank_of_keys(track.key, cell.key, n);
    // The odd columns decide whether the set is reversed, unless they are symmetric.
    const Mask odd = split::unpack_odd(track.columns);
    const Mask mirror = reversed(odd, n);
    const Mask even = split::unpack_even(cell.columns);
    return split::Rank{track.key} << n | (odd == mirror ? min(even, cell.key) : odd < mirror ? even : cell.key);
  }

  const Geometry& geometry_;
  const CellTable& table_;
  Vector* memory_;  ///< Starts with a label for each cell: its columns in the high half, over its weights.
  const BlockTask& task_;
  Mask cell_mask_;
  Mask filled_slots_ = 0;  ///< In this track. The others read as 0, so that a sample may leave out searches.
};

}  // namespace nqueens::cuda::split_gpu
