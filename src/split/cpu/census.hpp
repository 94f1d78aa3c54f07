// How many placements to expect, without listing them.
#pragma once

#include <array>

#include "board/mask.hpp"
#include "split/cpu/square_class.hpp"

namespace nqueens::split {

/// How likely two queens in these rows are to share a diagonal, against two in any rows. It lies near 1, yet a tenth
/// more leaves a table a quarter of its placements.
double closeness_of(Mask rows, int n);

class Census {
 public:
  explicit Census(int n, double closeness = 1);

  [[nodiscard]] int n() const { return n_; }
  [[nodiscard]] int odd_columns() const { return n_ / 2; }
  [[nodiscard]] int even_columns() const { return (n_ + 1) / 2; }

  [[nodiscard]] static double sets_of(int columns, int size) {
    return kFactorials[columns] / (kFactorials[size] * kFactorials[columns - size]);
  }

  /// The placements of so many rows of a class, on one set of as many columns and on any of `columns`.
  [[nodiscard]] double group(int queens) const { return kFactorials[queens] * peace_[queens]; }
  [[nodiscard]] double placements(int columns, int queens) const { return sets_of(columns, queens) * group(queens); }

  /// The chance that two placements, of so many queens each, can stand together.
  [[nodiscard]] double together(int one, int other) const {
    return peace_[one + other] / (peace_[one] * peace_[other]);
  }

  /// The lanes in a dense sheet of a second class, for prefixes of `depth` queens.
  [[nodiscard]] double sheet_lanes(int queens, int depth, double cells) const;

 private:
  static constexpr auto kFactorials = [] {
    std::array<double, kMaxClassSize + 1> factorials = {1};
    for (int count = 1; count <= kMaxClassSize; ++count) factorials[count] = factorials[count - 1] * count;
    return factorials;
  }();

  int n_;
  /// The chance that so many queens of one colour, in distinct rows and columns, share no diagonal.
  std::array<double, kMaxSize + 1> peace_ = {1};
};

}  // namespace nqueens::split
