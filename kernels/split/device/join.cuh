// Joins each finished table with the other colour's, by a weighted dot product.
#pragma once

#include "kernels/split/device/table_search.cuh"

namespace nqueens::cuda::split_kernel {

/// The latest tables of a track's slices wait in the block's global memory, in quads of four cells. A thread reads only
/// the quads that it wrote, so no fence is needed.
template <typename Table>
class TableProduct {
 public:
  std::uint64_t total = 0;

  /// `memory` has Geometry::product_entries.
  __device__ TableProduct(const Geometry& geometry, const Table& table, uint4* memory, const BlockTask& task)
      : geometry_(geometry),
        table_(table),
        memory_(reinterpret_cast<Quad*>(memory)),
        cells_(task.cells),
        probe_(task.probe) {}

  /// Notes the columns and the weight of each cell, which serve for all slices and steps of the track.
  __device__ void begin(const Track& track, const Cell* cells, const split::Weights& weights) {
    searched_colours_ = 0;
    for_own_quads([&, track](int quad) {
      Quad labels;
      for (int place = 0; place < 4; ++place) {
        const int index = 4 * quad + place;
        const Cell cell = cells[min(index, cells_ - 1)];
        const unsigned weight = index < cells_ ? track.factor * weight_of(cell, track, weights) + probe_ : 0;
        labels.words[place] = cell.columns << 16 | weight;
        total += probe_ * weight;
      }
      memory_[quad] = labels;
    });
  }

  /// Joins the table of each of the sweep's slices with the latest of the other colour, and keeps it.
  __device__ void take(const Sweep& sweep, bool black) {
    const Mask flip = black ? full_mask(geometry_.even_columns()) << 16 : 0;
    const bool joins = contains(searched_colours_, !black);
    searched_colours_ |= bit(black);
    // At most 2^9 cells in each of three windows, with products below 2^47, cannot wrap it.
    std::uint64_t sum = 0;
    unsigned all_bits = 0;
    for (int window = 0; window < sweep.windows; ++window) {
      const Quad* const others = latest(sweep.first_slice + window, !black);
      Quad* const own = latest(sweep.first_slice + window, black);
      const bool resumes = sweep.resumes && window == 0;
      for_own_quads([&](int quad) {
        const Quad labels = memory_[quad];
        const Quad other = joins ? others[quad] : Quad{};
        Quad kept = resumes ? own[quad] : Quad{};
        for (int place = 0; place < 4; ++place) {
          const unsigned placements = table_.placements((labels.words[place] ^ flip) << window);
          all_bits |= placements;
          sum += std::uint64_t{placements} * (low_half(labels.words[place]) * (other.words[place] + probe_));
          kept.words[place] += placements;
        }
        own[quad] = kept;
      });
    }
    total += sum;
    if (all_bits >= kCellLimit || total < sum) overflowed() = true;
  }

 private:
  struct alignas(uint4) Quad {
    unsigned words[4];
  };

  [[nodiscard]] __device__ int quads() const { return (cells_ + 3) / 4; }

  [[nodiscard]] __device__ Quad* latest(int slice, bool black) const {
    return memory_ + (1 + 2 * slice + black) * quads();
  }

  template <typename Visit>
  __device__ void for_own_quads(Visit visit) const {
#pragma unroll 1
    for (int quad = threadIdx.x; quad < quads(); quad += blockDim.x) visit(quad);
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
  Quad* memory_;  ///< Starts with a label for each cell: its columns in the high half, over its weight.
  int cells_;
  unsigned probe_;
  Mask searched_colours_ = 0;
};

}  // namespace nqueens::cuda::split_kernel
