// The host's part of the search: filling the first rows of a plan in every way.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "methods/dfs/plan.hpp"
#include "methods/dfs/step.hpp"
#include "methods/thinning.hpp"

namespace nqueens::dfs {

/// Yields triples a batch at a time, in constant memory however many there are.
class Expansion {
 public:
  /// Expands `root` into its descendants with plan.thread_rows rows left, or with `thinning` into a sample of them.
  /// `plan` and `thinning` must outlive the expansion.
  Expansion(const Plan& plan, const Triple& root, Thinning* thinning = nullptr);

  /// Writes the next triples and returns how many. It returns within milliseconds, so on a board with few
  /// placements it may write none and not be done.
  std::size_t fill(std::span<Triple> triples);

  [[nodiscard]] bool done() const { return rows_ > root_rows_; }
  /// The fraction of all triples yielded since the last call, estimated as if sibling subtrees were equally large.
  double take_progress();
  /// The queens placed since the last call.
  std::uint64_t take_nodes() { return std::exchange(nodes_, 0); }

 private:
  void descend(const Triple& triple);
  [[nodiscard]] double progress() const;

  const Plan* plan_;
  Thinning* thinning_;
  Triple root_;
  int root_rows_;
  int rows_;  ///< The rows left in the stack's top frame.
  std::uint64_t nodes_ = 0;
  double progress_taken_ = 0;
  // By the number of rows left.
  std::array<Frame, kMaxSize + 1> stack_;
  std::array<Mask, kMaxSize + 1> all_candidates_;
};

}  // namespace nqueens::dfs
