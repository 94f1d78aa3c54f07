// The numbers that fit the split kernel to a card and a board. They change speed only, never a value.
#pragma once

#include <cstddef>

#include "kernels/cuda.hpp"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_kernel {

struct Tuning {
  Geometry geometry{};
  int blocks_per_sm = 0;
  int blocks = 0;  ///< Resident on the whole card.
  // The capacity of one launch.
  std::size_t most_tasks = 0;
  std::size_t most_steps = 0;
  /// The most search nodes in one track of one chain, which is the smallest task and so the shortest launch.
  double chain_work = 0;
  bool overridden = false;
};

/// Starts the card, leaves it current, and raises the kernel's limit on dynamic shared memory. Without `tracks`
/// no table needs room for more than one window.
Tuning tune(int n, const Card& card, bool tracks = true);

/// See Kernels::tunings.
std::vector<std::string> tunings_to_try(int n, const Card& card, bool tracks);

}  // namespace nqueens::cuda::split_kernel
