// One class of squares: the rows that it must fill and the diagonals of its squares.
// In this folder a class's columns are packed, with 2i or 2i + 1 at bit i.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "core/mask.hpp"
#include "methods/split/plan.hpp"

namespace nqueens::split {

inline constexpr int kMaxClassSize = kMaxSize / 2;

/// A set of the diagonals of one colour: n bits for one direction, then n for the other.
using Diagonals = std::uint64_t;

/// The squares of one class in one row. A step to the right moves both of a square's diagonals up by one bit.
struct ClassRow {
  std::uint8_t rising = 0;
  std::uint8_t falling = 0;
  /// The columns in which the board allows no queen.
  std::uint16_t closed = 0;

  [[nodiscard]] constexpr Diagonals first_square() const { return Diagonals{1} << rising | Diagonals{1} << falling; }
  [[nodiscard]] constexpr Diagonals square(int column) const { return first_square() << column; }
  /// The columns of this row that are closed, or lie on the diagonals `taken`. Bits past the last column are garbage.
  [[nodiscard]] constexpr Mask attacked(Diagonals taken) const {
    return static_cast<Mask>(taken >> rising | taken >> falling) | closed;
  }
};

struct SquareClass {
  int n = 0;
  Mask row_set = 0;
  int columns = 0;
  int queens = 0;
  /// Ordered from the centre outwards, since central queens attack the most squares.
  std::array<ClassRow, kMaxClassSize> rows{};

  constexpr SquareClass() = default;

  /// `set` is the rows to fill. `parity` is 1 for the odd columns and 0 for the even ones.
  SquareClass(const BoardRules& rules, Mask set, int parity) : n(rules.n), row_set(set), columns((n + 1 - parity) / 2) {
    for (int step = 0; step < n; ++step) {
      const int row = n / 2 + (step % 2 == 0 ? step / 2 : -(step + 1) / 2);
      if (!contains(set, row)) continue;
      rows[queens++] = {
          .rising = static_cast<std::uint8_t>((row + parity) / 2),
          .falling = static_cast<std::uint8_t>(n + (n + parity - row) / 2),
          .closed = static_cast<std::uint16_t>(complement(pack_even(rules.open[row] >> parity), columns))};
    }
  }

  [[nodiscard]] constexpr std::span<const ClassRow> rows_from(int first) const {
    return std::span(rows).first(queens).subspan(first);
  }
};

/// The two classes of a table.
struct ClassPair {
  SquareClass first;
  SquareClass second;

  /// Flipping the empty board vertically does not change a table. Use the orientation whose second class has the
  /// smaller row mask, so that mirror images share cached suffix lists.
  static ClassPair of(const Table& table, const BoardRules& rules) {
    const int n = rules.n;
    const bool turn = rules.empty && reversed(table.second_rows(), n) < table.second_rows();
    const auto turned = [&](Mask rows) { return turn ? reversed(rows, n) : rows; };
    return {SquareClass(rules, turned(table.first_rows()), 1), SquareClass(rules, turned(table.second_rows()), 0)};
  }
};

// A *code* packs a placement of up to eight rows, the *coded rows*, into 32 bits. The filters are store-bound, so they
// run twice as fast on codes as on 64-bit values.

/// The column of each row, in four bits.
using Code = std::uint32_t;
inline constexpr int kCodedRows = 8;

constexpr Code code_of(int row, int column) { return static_cast<Code>(column) << 4 * row; }
constexpr int column_of(Code code, int row) { return static_cast<int>(code >> 4 * row & 0xf); }
constexpr Mask columns_of(Code code, int rows) {
  Mask columns = 0;
  for (int row = 0; row < rows; ++row) columns |= bit(column_of(code, row));
  return columns;
}

constexpr std::size_t divide_up(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit; }

constexpr std::size_t pairs_of(std::size_t rows) { return divide_up(rows, 2); }

/// How many bytes of a Diagonals a board of size n uses.
constexpr std::size_t diagonal_bytes_of(int n) { return divide_up(2 * static_cast<std::size_t>(n), 8); }

/// A lookup table with one byte per column of a class. It fits the 16 bytes of a vector byte shuffle.
struct alignas(kMaxClassSize) ByteTable : std::array<std::uint8_t, kMaxClassSize> {};

/// The attacked squares of the coded rows, as a byte per column: row 2i is bit i, and row 2i + 1 is bit 4 + i.
struct Attack {
  ByteTable rows{};

  /// The closed squares of these rows.
  static constexpr Attack of_closed(std::span<const ClassRow> coded) {
    Attack attack;
    for (std::size_t row = 0; row < coded.size(); ++row) {
      for (Mask rest = coded[row].closed; rest != 0; rest = without_lowest(rest))
        attack.rows[lowest_position(rest)] |= flag_of(row);
    }
    return attack;
  }

  static constexpr std::uint8_t flag_of(std::size_t row) { return bit(row / 2 + row % 2 * 4); }

  constexpr Attack operator|(Attack other) const {
    for (std::size_t column = 0; column < rows.size(); ++column) other.rows[column] |= rows[column];
    return other;
  }
};

/// Gives the Attack on `rows` of a queen in row `own`, for any column that she stands in.
class Attacker {
 public:
  constexpr Attacker() = default;

  constexpr Attacker(ClassRow own, std::span<const ClassRow> rows) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::uint8_t flag = Attack::flag_of(row);
      by_distance_[kMaxClassSize + own.rising - rows[row].rising] |= flag;
      by_distance_[kMaxClassSize + own.falling - rows[row].falling] |= flag;
    }
  }

  [[nodiscard]] constexpr Attack from(int column) const {
    Attack attack;
    std::copy_n(&by_distance_[kMaxClassSize - column], attack.rows.size(), attack.rows.begin());
    return attack;
  }

 private:
  /// Attack bytes, indexed by kMaxClassSize + column - the queen's column.
  std::array<std::uint8_t, 2 * kMaxClassSize + 1> by_distance_{};
};

/// The vector loops read, and write, up to this many codes past the end of a list.
inline constexpr std::size_t kOverrun = 64;

/// A growing list that keeps its memory when emptied.
class CodeList {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const Code> codes() const { return {codes_.data(), size_}; }
  void clear() { size_ = 0; }

  /// Returns the end of the list, with room to write `more` codes there. May reallocate.
  Code* make_room(std::size_t more) {
    if (size_ + more + kOverrun > codes_.size()) codes_.resize(size_ + more + kOverrun);
    return &codes_[size_];
  }
  /// Extends the list by `count` codes that were written at make_room().
  void advance(std::size_t count) { size_ += count; }

  /// `codes` must lie in another CodeList, since this reads past their end: fixed-size copies avoid the branch
  /// mispredictions of short ones.
  void append(std::span<const Code> codes) {
    constexpr std::size_t kAtOnce = 32;
    Code* const end = make_room(codes.size());
    for (std::size_t start = 0; start < codes.size(); start += kAtOnce) {
      std::memcpy(end + start, &codes[start], kAtOnce * sizeof(Code));
    }
    advance(codes.size());
  }

 private:
  std::vector<Code> codes_;
  std::size_t size_ = 0;
};

inline constexpr int kMaxDepth = kCodedRows;

/// A class's first few rows are placed by search, as a *prefix*.
struct Prefix {
  int queens = 0;
  Mask columns = 0;
  Diagonals diagonals = 0;
  Code code = 0;

  [[nodiscard]] int last_column() const { return column_of(code, queens - 1); }
};

/// Visits `prefix` and then, depth first, all its extensions of up to `depth` queens.
template <typename Visit>
void for_each_prefix(const SquareClass& squares, int depth, const Visit& visit, const Prefix& prefix = {}) {
  visit(prefix);
  if (prefix.queens == depth) return;
  const ClassRow row = squares.rows[prefix.queens];
  Mask open = complement(prefix.columns | row.attacked(prefix.diagonals), squares.columns);
  for (; open != 0; open = without_lowest(open)) {
    const int column = lowest_position(open);
    for_each_prefix(squares, depth, visit,
                    {prefix.queens + 1, prefix.columns | bit(column), prefix.diagonals | row.square(column),
                     prefix.code | code_of(prefix.queens, column)});
  }
}

}  // namespace nqueens::split
