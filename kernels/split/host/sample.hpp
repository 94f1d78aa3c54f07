// Takes an even sample of a batch's work: every step on every track of every chain has the same chance.
//
// A wide board has too many rings to walk. So some are drawn, by the cost of their units, and each gives as many of its
// tracks as make up for the rings that it stands for.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/cuda.hpp"
#include "kernels/split/host/catalogue.hpp"

namespace nqueens::cuda::split_kernel {

class TrackSampler {
 public:
  TrackSampler(const Job& job, std::span<const Unit> units, const Sample& sample);

  /// The rings or row sets that were drawn, by the rising size of their tables. Like then lies by like, which steadies
  /// the mix.
  [[nodiscard]] std::vector<Mask> items() const;

  /// The sampled part of the tracks of a chain of items()[item]. It is often empty. A long chain is
  /// also cut down to a few of its `steps`, and the `work` of one track with it.
  Range thin(std::size_t item, Range tracks, std::vector<Step>& steps, double& work);

 private:
  struct Drawn {
    Mask rows;
    double share;  ///< Of its tracks, at most 1.
  };

  double next_fraction();

  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  std::vector<Drawn> drawn_;
  double tracks_due_;
};

}  // namespace nqueens::cuda::split_kernel
