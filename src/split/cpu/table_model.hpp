// A model of the time and memory that one table takes, by each way of filling it. It goes by the numbers of rows and
// columns alone. A poor estimate costs time, never the answer.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "split/cpu/join_shape.hpp"
#include "split/split.hpp"

namespace nqueens::split {

struct TableSize {
  int first_queens = 0;
  int second_queens = 0;
  std::size_t slices = 0;
  std::size_t cells = 0;

  friend auto operator<=>(const TableSize&, const TableSize&) = default;
};

struct FillChoice {
  /// Empty for the scalar search.
  std::optional<JoinShape> join;
  double seconds = 0;
};

class TableModel {
 public:
  /// A whole count meets each class many times, and keeps its sheets in `cache_bytes`. For other jobs, give 0.
  TableModel(int n, std::size_t cache_bytes);

  /// The fastest way that `filling` allows and whose lists take about `bytes` or less.
  [[nodiscard]] FillChoice choose(const TableSize& size, Filling filling, std::size_t bytes) const;

  /// The nanoseconds that a sparse join needs to make so many blocks and half blocks, and stream codes past them.
  [[nodiscard]] double stream_time(double blocks, double halves, int blocked_rows, double codes, int rows) const;

  /// What the join holds for each slice.
  [[nodiscard]] std::size_t slice_bytes(int first_queens) const;

  /// The sheets of a whole second class.
  [[nodiscard]] std::size_t sheet_bytes(int queens, const JoinShape& shape) const;
  /// All the groups of so many rows.
  [[nodiscard]] std::size_t group_bytes(int columns, int rows) const;
  /// How much of those a class needs, for so many of its sets of columns and prefixes of this depth.
  [[nodiscard]] double share_of_groups(const SquareClass& squares, int depth, std::size_t sets) const;

 private:
  struct Demand {
    double nanoseconds = 0;
    double bytes = 0;
  };

  [[nodiscard]] double search_time(const TableSize& size) const;
  [[nodiscard]] Demand join_demand(const TableSize& size, const JoinShape& shape) const;
  [[nodiscard]] Demand listing(int columns, int queens, int depth, double sets, bool groups_kept) const;
  [[nodiscard]] bool keeps_sheets(int queens, const JoinShape& shape) const;
  [[nodiscard]] double dense_time(const TableSize& size, int depth) const;
  [[nodiscard]] double sparse_time(const TableSize& size, const JoinShape& shape) const;
  [[nodiscard]] double sheet_lanes(int queens, int depth, double cells) const;

  /// The placements of so many rows of a class, on one set of as many columns and on any of `columns`.
  [[nodiscard]] double group(int queens) const { return factorials_[queens] * peace_[queens]; }
  [[nodiscard]] double placements(int columns, int queens) const { return sets_of(columns, queens) * group(queens); }
  [[nodiscard]] double sets_of(int columns, int size) const {
    return factorials_[columns] / (factorials_[size] * factorials_[columns - size]);
  }
  /// The chance that two placements, of so many queens each, can stand together.
  [[nodiscard]] double together(int one, int other) const {
    return peace_[one + other] / (peace_[one] * peace_[other]);
  }

  int n_;
  double cache_bytes_;
  int odd_columns_;
  int even_columns_;
  std::array<double, kMaxClassSize + 1> factorials_{};
  /// The chance that so many queens of one colour, in distinct rows and columns, share no diagonal.
  std::array<double, kMaxSize + 1> peace_{};
};

}  // namespace nqueens::split
