// The numbers that fit the split kernel to a card and a board. They change speed only, never a value.
#pragma once

#include <cstddef>
#include <string_view>

#include "kernels/cuda.hpp"
#include "kernels/runtime/overrides.hpp"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_kernel {

struct Tuning {
  Geometry geometry{};
  int blocks_per_sm = 0;
  int blocks = 0;  ///< Resident on the whole card.
  // The room in one launch.
  std::size_t most_tickets = 0;
  std::size_t most_steps = 0;
  /// The most work in one slice of one strand. No launch can be shorter than that.
  double strand_work = 0;
};

/// Starts the card, leaves it current, and lets the kernel have its shared memory.
Tuning tune(int n, const Card& card, std::string_view overrides = tuning_overrides());

}  // namespace nqueens::cuda::split_kernel
