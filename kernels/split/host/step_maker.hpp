// Decides how one table is searched: the order of its rows, and the passes that place them.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/split/work.hpp"
#include "methods/split/plan.hpp"

namespace nqueens::cuda::split_kernel {

class StepMaker {
 public:
  /// Uses only geometry.n, windows and triple_list_nodes, so the other fields may be unset.
  explicit StepMaker(const Geometry& geometry);

  /// The most triple passes that any table needs. Each pass has a list of its own.
  [[nodiscard]] int most_triple_passes() const;

  /// `table` must pass split::may_fit.
  [[nodiscard]] Step make(const split::Table& table) const;

 private:
  /// Step::pass_rows, indexed by the table's number of queens.
  std::array<std::uint32_t, kMostQueens + 1> pass_rows_{};
};

}  // namespace nqueens::cuda::split_kernel
