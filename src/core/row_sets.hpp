// The symmetries of a set of rows or columns, and the ranks and weights built on them. docs/how-it-works.md says why
// they hold. Other programs publish partial sums under these definitions, so they never change.
// CUDA code includes this file, so it must stay constexpr and use no library.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/mask.hpp"

namespace nqueens::split {

constexpr Mask even_part(Mask set) { return set & 0x55555555; }

constexpr Mask odd_part(Mask set) { return set & 0xaaaaaaaa; }

/// The even positions of a set, with 2i moved to i.
constexpr Mask pack_even(Mask set) {
  set = even_part(set);
  set = (set | set >> 1) & 0x33333333;
  set = (set | set >> 2) & 0x0f0f0f0f;
  set = (set | set >> 4) & 0x00ff00ff;
  return (set | set >> 8) & 0x0000ffff;
}

/// The odd positions of a set, with 2i + 1 moved to i.
constexpr Mask pack_odd(Mask set) { return pack_even(set >> 1); }

constexpr Mask unpack_even(Mask packed) {
  packed = (packed | packed << 8) & 0x00ff00ff;
  packed = (packed | packed << 4) & 0x0f0f0f0f;
  packed = (packed | packed << 2) & 0x33333333;
  return even_part(packed | packed << 1);
}

constexpr Mask unpack_odd(Mask packed) { return unpack_even(packed) << 1; }

/// How many more even positions a set has than odd ones.
constexpr int imbalance(Mask set) { return size_of(even_part(set)) - size_of(odd_part(set)); }

/// Whether the white queens of a solution can stand on these rows, going by their number alone.
constexpr bool is_balanced(Mask rows, int n) { return imbalance(rows) == n % 2; }

/// The smallest member of the orbit: the set, its reverse, and on an even board their complements.
constexpr Mask least_of_orbit(Mask set, int n) {
  const Mask reverse = reversed(set, n);
  const Mask least = std::min(set, reverse);
  return n % 2 == 1 ? least : std::min(least, complement(std::max(set, reverse), n));
}

constexpr bool is_canonical(Mask rows, int n) { return is_balanced(rows, n) && rows == least_of_orbit(rows, n); }

constexpr int orbit_size(Mask set, int n) {
  const Mask reverse = reversed(set, n);
  if (n % 2 == 1 || n == 0) return reverse == set ? 1 : 2;
  return reverse == set || reverse == complement(set, n) ? 2 : 4;
}

/// The set under i -> -i modulo n.
constexpr Mask negated(Mask set, int n) { return n == 0 ? set : rotated(reversed(set, n), 1, n); }

/// The set under i -> n - 2 - i modulo n. On the odd columns of a slice, this gives its twin.
constexpr Mask twin_of(Mask set, int n) { return n == 0 ? set : rotated(reversed(set, n), n - 1, n); }

/// The least of a word's rotations, its reflections and the complements of all these.
constexpr Mask least_of_ring(Mask word, int bits) {
  const Mask reverse = reversed(word, bits);
  Mask least = word;
  Mask most = word;
  for (int steps = 0; steps < bits; ++steps) {
    const Mask forward = rotated(word, steps, bits);
    const Mask backward = rotated(reverse, steps, bits);
    least = std::min(least, std::min(forward, backward));
    most = std::max(most, std::max(forward, backward));
  }
  return std::min(least, complement(most, bits));
}

/// Which rank decides between a solution and its transpose.
enum class Weighting : std::uint8_t {
  kNone,      ///< A plain count: every column set has weight 1.
  kRank,      ///< A term, which on an odd board is also a ring.
  kRingRank,  ///< A ring of an even board.
};

using Rank = std::uint64_t;

/// What the odd positions of a set bring to its rank. The upper half of the rank, rank >> n, is never above this, and
/// on an odd board equals it.
constexpr Mask odd_key(Weighting weighting, Mask set, int n) {
  if (weighting == Weighting::kNone) return 0;
  if (weighting == Weighting::kRingRank) return least_of_ring(pack_odd(set), n / 2);
  return std::min(odd_part(set), odd_part(n % 2 == 1 ? reversed(set, n) : complement(set, n)));
}

/// What the even positions bring, on an even board.
constexpr Mask even_key(Weighting weighting, Mask set, int n) { return odd_key(weighting, reversed(set, n), n); }

/// The rank of a set with these two keys, on an even board.
constexpr Rank rank_of_keys(Mask odd, Mask even, int n) { return Rank{std::min(odd, even)} << n | std::max(odd, even); }

constexpr Rank rank_of(Weighting weighting, Mask set, int n) {
  if (weighting == Weighting::kNone) return 0;
  if (n % 2 == 0) return rank_of_keys(odd_key(weighting, set, n), even_key(weighting, set, n), n);
  const Mask reverse = reversed(set, n);
  return std::min(Rank{odd_part(set)} << n | even_part(set), Rank{odd_part(reverse)} << n | even_part(reverse));
}

/// The weight lambda of docs/how-it-works.md. A solution and its transpose swap rows for columns, so the one whose
/// columns rank higher counts for both.
constexpr int weight_of(Rank rows, Rank columns) { return (columns > rows ? 1 : 0) + (columns >= rows ? 1 : 0); }

/// The column sets C that one plan counts for its row sets R. docs/how-it-works.md proves the transposed ones.
enum class Coverage : std::uint8_t {
  kFirst,       ///< The first count: all that rank at least as high as R.
  kTransposed,  ///< The transposed count: all that rank at most as high.
  /// Those of kTransposed whose odd key is at most R's lesser key. On an odd board that is all of them.
  kLowSlices,
  /// The rest of kTransposed on an even board, mirrored: R is complemented, and the two keys change places.
  kMirroredRest,
};

/// The weight of each column set C of the white queens, and the slices and cells that have any.
struct Weights {
  int n = 0;
  Weighting weighting = Weighting::kNone;
  Coverage coverage = Coverage::kFirst;
  /// Of the rows, and the same for every member.
  Rank rank = 0;

  /// The upper half of the rank. Only at this key does a weight depend on the lower half.
  [[nodiscard]] constexpr Mask lesser_key() const { return static_cast<Mask>(rank >> n); }

  /// By a slice's odd_key.
  [[nodiscard]] constexpr bool wants_slice(Mask key) const {
    return coverage == Coverage::kFirst ? key >= lesser_key()
                                        : coverage == Coverage::kTransposed || key <= lesser_key();
  }

  /// By a cell's even_key, on an even board. Cells with higher keys are wanted too.
  [[nodiscard]] constexpr bool wants_cell(Mask key) const {
    return coverage == Coverage::kFirst ? key >= lesser_key()
                                        : coverage != Coverage::kMirroredRest || key > lesser_key();
  }

  [[nodiscard]] constexpr int of_rank(Rank columns) const {
    if (weighting == Weighting::kNone) return 1;
    return coverage == Coverage::kFirst ? weight_of(rank, columns) : weight_of(columns, rank);
  }

  /// In a wanted slice of an even board.
  [[nodiscard]] constexpr int of_keys(Mask odd, Mask even) const {
    return wants_cell(even) ? of_rank(rank_of_keys(odd, even, n)) : 0;
  }
};

// A bound that shows some tables to be empty without a search.
//
// The *spread* of some numbers is four times the sum of their squared distances from their mean. Queens of one colour
// differ by at least 2 in r + c, and also in r - c, which bounds both spreads from below. Since spread(r + c) +
// spread(r - c) = 2 * (spread(r) + spread(c)), the rows and the columns cannot both have a small spread.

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
