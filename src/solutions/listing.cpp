// Lists a board's solutions in the order that nqueens::list() promises.
#include <algorithm>
#include <array>
#include <cstdint>
#include <stop_token>
#include <vector>

#include "core/squares.hpp"
#include "nqueens/solutions.hpp"
#include "solutions/symmetric.hpp"

namespace nqueens::solutions {
namespace {

/// The squares in which some rows cross some columns.
struct Crossing {
  Mask rows;
  Mask columns;
};

/// The row that has the fewest open squares, or a column that has still fewer and at most two.
Crossing tightest_line(const Remainder& remainder) {
  int tightest_row = 0;
  int row_size = kMaxSize + 1;
  std::array<Mask, 3> columns_over{};  // entry k holds the columns with more than k open squares
  for (Mask rest = remainder.rows; rest != 0; rest = without_lowest(rest)) {
    const Mask open = remainder.open[lowest_position(rest)];
    columns_over[2] |= columns_over[1] & open;
    columns_over[1] |= columns_over[0] & open;
    columns_over[0] |= open;
    if (size_of(open) < row_size) {
      tightest_row = lowest_position(rest);
      row_size = size_of(open);
    }
  }
  for (int size = 0; size < row_size && size < std::ssize(columns_over); ++size) {
    const Mask scarce = remainder.columns & ~columns_over[size];
    if (scarce != 0) return {remainder.rows, lowest_bit(scarce)};
  }
  return {bit(tightest_row), remainder.columns};
}

/// Whether queens fit on the open squares, one in each row that is left. False once `stop` has fired.
///
/// It always branches on the most constrained row or column. A step costs far more than one of the row-by-row search,
/// but a dead end shows many rows sooner.
bool can_complete(const Remainder& remainder, const std::stop_token& stop) {
  if (remainder.rows == 0) return true;
  if (stop.stop_requested()) return false;
  const Crossing line = tightest_line(remainder);
  for (Mask rows = line.rows; rows != 0; rows = without_lowest(rows)) {
    const int row = lowest_position(rows);
    for (Mask columns = remainder.open[row] & line.columns; columns != 0; columns = without_lowest(columns)) {
      Remainder next = remainder;
      next.place({.row = row, .column = lowest_position(columns)});
      if (can_complete(next, stop)) return true;
    }
  }
  return false;
}

// The plain recursion is too slow in two ways. On a blocked board it wanders for long
// under a first few queens that lead nowhere, and near the leaves it mispredicts a branch at every other step.
//
// So the upper rows take a queen only if can_complete() finds a solution below it, and the lower rows are expanded a
// batch at a time by a loop without branches. Neither changes the order.

/// Returns false to end the listing.
using Visitor = std::function<bool(Solution)>;

/// At worst, on the empty board of this size, the lower rows take 27 million steps.
constexpr int kLowerRows = 14;
constexpr int kWidestLexicographic = 24;
/// A batch and its children fit in a first-level cache together.
constexpr std::size_t kBatchSize = 512;

/// Solutions are ordered by their queens from the top row down, and each row's columns cyclically from this one.
///
/// Always starting at column 0 crowds the first queens into a corner, which at n=32 costs 87 million steps before the
/// first solution, and given queens can make that far worse. So wide boards spread out the starts of their upper rows.
int first_column(int row, int n) { return n <= kWidestLexicographic || row >= n - kLowerRows ? 0 : row * 11 % n; }

/// Consecutive nodes of one row, each with a square left to try. The diagonals are shifted to that row.
struct Batch {
  std::array<Mask, kBatchSize> columns{};
  std::array<Mask, kBatchSize> left{};
  std::array<Mask, kBatchSize> right{};
  std::array<Mask, kBatchSize + 1> candidates{};  // one spare, which expand() reads ahead
  std::array<std::uint32_t, kBatchSize> parents{};
  std::size_t size = 0;
};

/// How far a batch has been expanded.
struct Cursor {
  std::size_t index = 0;
  Mask candidates = 0;
};

/// Fills `children` with the next children of `batch` that have a candidate among `open`.
Cursor expand(const Batch& batch, Cursor cursor, Mask open, Batch& children) {
  const std::size_t size = batch.size;
  auto [index, candidates] = cursor;
  std::size_t filled = 0;
  while (index < size && filled < kBatchSize) {
    const Mask rest = without_lowest(candidates);
    const Mask queen = candidates ^ rest;
    // A dead child is written too, and then overwritten.
    Mask attacked = children.columns[filled] = batch.columns[index] | queen;
    attacked |= children.left[filled] = (batch.left[index] | queen) << 1;
    attacked |= children.right[filled] = (batch.right[index] | queen) >> 1;
    children.candidates[filled] = open & ~attacked;
    children.parents[filled] = index;
    filled += static_cast<std::size_t>((open & ~attacked) != 0);

    const std::size_t exhausted = (std::uint64_t{rest} - 1) >> 63;
    candidates = rest | (batch.candidates[index + 1] & (0 - exhausted));
    index += exhausted;
  }
  children.size = filled;
  return {.index = index, .candidates = candidates};
}

/// Each function returns false once the listing has been ended.
class Lister {
 public:
  Lister(int n, const Visitor& visit, const std::stop_token& stop)
      : n_(n), first_lower_row_(std::max(0, n - kLowerRows)), visit_(visit), stop_(stop), batches_(n) {}

  /// The rows above `row` have their queens.
  bool list_from(int row, const Remainder& remainder) {
    if (n_ == 0) return visit_({});
    if (row > 0 && !can_complete(remainder, stop_)) return !stop_.stop_requested();
    if (row == first_lower_row_) return list_lower_rows(remainder.open);
    for (int offset = 0; offset < n_; ++offset) {
      const Square queen{.row = row, .column = (first_column(row, n_) + offset) % n_};
      if (!contains(remainder.open[row], queen.column)) continue;
      columns_[row] = queen.column;
      Remainder next = remainder;
      next.place(queen);
      if (!list_from(row + 1, next)) return false;
    }
    return true;
  }

 private:
  bool list_lower_rows(const RowMasks& open) {
    Batch& root = batches_[first_lower_row_];
    root.candidates[0] = open[first_lower_row_];
    root.size = 1;
    return open[first_lower_row_] == 0 || list_batch(first_lower_row_, open);
  }

  bool list_batch(int row, const RowMasks& open) {
    const Batch& batch = batches_[row];
    if (row == n_ - 1) return visit_last_row(batch);
    for (Cursor cursor{.candidates = batch.candidates[0]}; cursor.index < batch.size;) {
      cursor = expand(batch, cursor, open[row + 1], batches_[row + 1]);
      if (stop_.stop_requested() || !list_batch(row + 1, open)) return false;
    }
    return true;
  }

  /// One column is left, so each node of the last row is one solution. Its queens are read off its ancestors.
  bool visit_last_row(const Batch& last) {
    for (std::size_t leaf = 0; leaf < last.size; ++leaf) {
      columns_[n_ - 1] = lowest_position(last.candidates[leaf]);
      std::size_t index = leaf;
      for (int row = n_ - 1; row > first_lower_row_; --row) {
        const Mask taken = batches_[row].columns[index];
        index = batches_[row].parents[index];
        columns_[row - 1] = lowest_position(taken ^ batches_[row - 1].columns[index]);
      }
      if (!visit_(Solution(columns_.data(), n_))) return false;
    }
    return true;
  }

  int n_;
  int first_lower_row_;
  const Visitor& visit_;
  const std::stop_token& stop_;
  std::vector<Batch> batches_;
  std::array<int, kMaxSize> columns_{};
};

bool is_first_of_orbit(Solution solution) {
  const int n = static_cast<int>(solution.size());
  return std::ranges::none_of(kTransforms, [&](Transform transform) {
    std::array<int, kMaxSize> image{};
    for (int row = 0; row < n; ++row) {
      const Square square = transformed(Square{.row = row, .column = solution[row]}, transform, n);
      image[square.row] = square.column;
    }
    const int row = static_cast<int>(std::ranges::mismatch(solution, image).in1 - solution.begin());
    const auto turn_of = [&](int column) { return (column + n - first_column(row, n)) % n; };
    return row < n && turn_of(image[row]) < turn_of(solution[row]);
  });
}

}  // namespace

}  // namespace nqueens::solutions

bool nqueens::list(const Board& board, const std::function<bool(Solution)>& visit, const ListOptions& options) {
  const int n = board.size();
  RowMasks open = squares_to_search(board);
  if (!options.unique) return solutions::Lister(n, visit, options.stop).list_from(0, {open, n});
  solutions::require_symmetric(board);
  open[0] &= full_mask((n + 1) / 2);  // in the right half, the mirror image comes first
  const solutions::Visitor filter = [&](Solution solution) {
    return !solutions::is_first_of_orbit(solution) || visit(solution);
  };
  return solutions::Lister(n, filter, options.stop).list_from(0, {open, n});
}
