#include "methods/dfs/plan.hpp"

#include <algorithm>

namespace nqueens::dfs {
namespace {

int margin_of(int n) { return (kMaxSize - std::max(n, 1)) / 2; }

/// Fills every row that has only one open square, such as a given queen's row, so that the search skips it.
void place_forced_queens(Remainder& remainder) {
  for (Mask rest = remainder.rows; rest != 0;) {
    const int row = lowest_position(rest);
    rest = without_lowest(rest);
    if (remainder.open[row] == 0) {
      remainder.open = {};  // so that the search ends at its first row
      return;
    }
    if (size_of(remainder.open[row]) == 1) {
      remainder.place({row, lowest_position(remainder.open[row])});
      rest = remainder.rows;
    }
  }
}

void describe_rows(const Remainder& remainder, Plan& plan) {
  const int margin = margin_of(remainder.size);
  int above = 0;
  for (Mask rest = remainder.rows; rest != 0; rest = without_lowest(rest)) {
    const int row = lowest_position(rest);
    const int below = size_of(rest) == 1 ? row : lowest_position(without_lowest(rest));
    plan.rows[size_of(rest)] = {remainder.open[row] << margin, remainder.open[below] << margin,
                                static_cast<Mask>(row - above), static_cast<Mask>(below - row)};
    above = row;
  }
}

Triple diagonals_at(int row, const Start& start, Transform orientation, int n) {
  const auto in_word = [](int position) { return position >= 0 && position < kMaxSize ? bit(position) : 0; };
  Triple diagonals{};
  for (const Square original : start.queens) {
    const Square queen = transformed(original, orientation, n);
    diagonals.left |= in_word(margin_of(n) + queen.column + (row - queen.row));
    diagonals.right |= in_word(margin_of(n) + queen.column - (row - queen.row));
  }
  return diagonals;
}

constexpr int kMostStepsPerFill = 1 << 18;
/// The host's last rows take their candidates lowest first: they finish too quickly for the order to skew progress.
constexpr int kOrderedRows = 3;

/// Picks a candidate by a hash. Lowest first would begin with queens along one edge, whose trees are far smaller than
/// most, so the first seconds of a large unit would not predict the time of the rest.
Mask any_candidate(const Frame& frame) {
  const Mask hash = (frame.below.left ^ frame.below.right * 0x85ebca6b) * 0x9e3779b1;
  return nth_lowest_bit(frame.candidates, static_cast<int>(std::uint64_t{hash} * size_of(frame.candidates) >> 32));
}

}  // namespace

Planner::Planner(const Board& board, int depth) : n_(board.size()), depth_(depth), empty_(board.empty()) {
  const RowMasks open = squares_to_search(board);
  for (std::size_t index = 0; index < open_.size(); ++index) open_[index] = transformed(open, kOrientations[index], n_);
}

Plan Planner::plan(const Start& start) const {
  Remainder best({}, n_);
  Transform orientation;
  double least = 0;
  for (std::size_t index = 0; index < open_.size() && start.weight != 0; ++index) {
    Remainder remainder(open_[index], n_);
    for (const Square queen : start.queens) remainder.place(transformed(queen, kOrientations[index], n_));
    if (!empty_) place_forced_queens(remainder);
    const double nodes = remainder.estimate_nodes();
    // The margin keeps rounding, which differs between machines, from deciding a tie.
    if (index != 0 && nodes >= least * (1 - 1e-9)) continue;
    best = remainder;
    orientation = kOrientations[index];
    least = nodes;
  }

  const int rows = size_of(best.rows);
  Plan plan{.root = {best.columns << margin_of(n_), 0, 0}};
  describe_rows(best, plan);
  // The last queen has no choice, and is always left to the thread.
  plan.thread_rows = std::min(rows, std::clamp(n_ - depth_, 1, kMaxThreadRows));
  plan.steps_per_triple = kStepsPerNode * best.estimate_nodes(rows - plan.thread_rows);
  if (plan.thread_rows > 1) {
    const int filled = rows - std::min(plan.thread_rows, kRowsWithinMargins) + 1;
    const int next_row = lowest_position(nth_lowest_bit(best.rows, filled));
    plan.diagonals = diagonals_at(next_row, start, orientation, n_);
  }
  return plan;
}

Expansion::Expansion(const Plan& plan, const Triple& root, Thinning* thinning)
    : plan_(&plan), thinning_(thinning), root_(root), root_rows_(rows_left(root)), rows_(root_rows_ + 1) {
  if (thinning == nullptr || thinning->enters_tree(root_rows_ - plan.thread_rows)) descend(root);
}

void Expansion::descend(const Triple& triple) {
  --rows_;
  stack_[rows_] = enter(triple, plan_->rows[rows_]);
  if (thinning_ != nullptr) stack_[rows_].candidates = thinning_->keep(stack_[rows_].candidates, rows_);
  all_candidates_[rows_] = stack_[rows_].candidates;
}

std::size_t Expansion::fill(std::span<Triple> triples) {
  if (done() || triples.empty()) return 0;
  if (root_rows_ == plan_->thread_rows) {
    triples[0] = root_;
    ++rows_;
    return 1;
  }
  std::size_t count = 0;
  for (int step = 0; step < kMostStepsPerFill && !done(); ++step) {
    const Frame frame = stack_[rows_];
    const Row row = plan_->rows[rows_ - 1];
    Mask rest = frame.candidates;
    if (rows_ - 1 == plan_->thread_rows) {
      for (; rest != 0 && count < triples.size(); rest = without_lowest(rest)) {
        triples[count++] = place(frame, lowest_bit(rest), row);
      }
      stack_[rows_].candidates = rest;
      if (rest != 0) break;
    }
    if (rest == 0) {
      ++rows_;
    } else {
      const Mask queen = rows_ > plan_->thread_rows + kOrderedRows ? any_candidate(frame) : lowest_bit(rest);
      stack_[rows_].candidates -= queen;
      descend(place(frame, queen, row));
      ++nodes_;
    }
  }
  nodes_ += count;
  return count;
}

double Expansion::take_progress() {
  double finished = done() ? 1 : 0;
  double share = 1;
  for (int rows = root_rows_; rows >= rows_ && all_candidates_[rows] != 0; --rows) {
    const int in_hand = rows > rows_ ? 1 : 0;
    share /= size_of(all_candidates_[rows]);
    finished += share * (size_of(all_candidates_[rows] ^ stack_[rows].candidates) - in_hand);
  }
  const double before = std::exchange(progress_taken_, std::max(progress_taken_, finished));
  return progress_taken_ - before;
}

}  // namespace nqueens::dfs
