// A bound that shows some tables to be empty without a search.
//
// The *spread* of some numbers is four times the sum of their squared distances from their mean. Queens of one colour
// differ by at least 2 in r + c, and also in r - c, which bounds both spreads from below. Since spread(r + c) +
// spread(r - c) = 2 * (spread(r) + spread(c)), the rows and the columns cannot both have a small spread.
#pragma once

#include "base/mask.hpp"

namespace nqueens::split {

/// The least possible spread(rows) + spread(columns) for `queens` queens of one colour.
constexpr int least_spread(int queens) { return 4 * queens * (queens * queens - 1) / 3; }

/// An upper bound on the spread of `lines` rows or columns: the spread of the outermost ones about the board's centre.
constexpr int widest_spread(int lines, int n) {
  int spread = 0;
  for (int line = 0; line < lines; ++line) {
    const int twice_distance = n - 1 - line / 2 * 2;
    spread += twice_distance * twice_distance;
  }
  return spread;
}

/// False only if no rows have room for so many queens of one colour.
constexpr bool may_fit_any(int queens, int n) { return 2 * widest_spread(queens, n) >= least_spread(queens); }

/// The spread of a set times its size, which is a whole number.
constexpr int scaled_spread(Mask set) {
  int sum = 0;
  int squares = 0;
  for (Mask rest = set; rest != 0; rest = without_lowest(rest)) {
    sum += lowest_position(rest);
    squares += lowest_position(rest) * lowest_position(rest);
  }
  return 4 * (size_of(set) * squares - sum * sum);
}

/// False only if queens of one colour cannot fill these rows.
constexpr bool may_fit(Mask rows, int n) {
  const int queens = size_of(rows);
  const int lacking = least_spread(queens) - widest_spread(queens, n);
  return lacking <= 0 || scaled_spread(rows) >= queens * lacking;
}

}  // namespace nqueens::split
