// The host's part of the search: it plans how a start is searched, and fills the first rows in every way.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "core/squares.hpp"
#include "kernels/dfs/step.hpp"
#include "methods/dfs/dfs.hpp"
#include "methods/sampling.hpp"

namespace nqueens::dfs {

/// Steps per node of a plain search: below 1 because enter() looks a row ahead. Fitted to sampled trees.
inline constexpr double kStepsPerNode = 0.5;

/// How one start is searched: the board's orientation, and the rows that are left. Both affect only speed.
/// Masks hold the board in the middle of the word, with margins of (32 - n) / 2 bits.
struct Plan {
  Triple root{};
  std::array<Row, kMaxSize + 1> rows{};  ///< By the number of rows left.
  int thread_rows = 0;                   ///< The rows left when a thread takes over.
  double steps_per_triple = 0;           ///< A rough estimate.

  /// The diagonals of the start's queens, to be ORed into `below` of a frame with min(thread_rows, kRowsWithinMargins)
  /// rows left. From there on, the empty board needs no Row::open masks. That frame's next row is within 15 rows of the
  /// bottom, so a diagonal from a central line that has yet to enter the board lies within the margin.
  Triple diagonals{};
};

/// Makes the plans of one board.
class Planner {
 public:
  Planner(const Board& board, int depth);

  [[nodiscard]] Plan plan(const Start& start) const;

 private:
  /// Mirror images have trees of one size, so four of the eight orientations are enough. Taking the
  /// best of them saves 30% of the steps.
  static constexpr std::array<Transform, 4> kOrientations{kTransforms[0], kTransforms[2], kTransforms[4],
                                                          kTransforms[6]};

  int n_;
  int depth_;
  bool empty_;
  std::array<RowMasks, kOrientations.size()> open_{};
};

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
