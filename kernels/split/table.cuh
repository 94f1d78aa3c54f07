// A table in shared memory, the guard against an overflow of its cells, and its products with the other colour's.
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
