// The mathematics that all engines share: rings, what a board's closed squares leave of the search, and the plan of
// tables for one ring, term or plain count. docs/how-it-works.md defines them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/engine.hpp"
#include "core/mask.hpp"
#include "core/row_sets.hpp"
#include "core/squares.hpp"
#include "methods/split/split.hpp"
#include "nqueens/board.hpp"

namespace nqueens::split {

enum class Colour : std::uint8_t { kWhite, kBlack };

/// The placements of one colour's queens on exactly these rows, counted by their columns.
struct Table {
  Colour colour = Colour::kWhite;
  Mask rows = 0;

  /// The rows of the first class, whose queens stand in odd columns.
  [[nodiscard]] constexpr Mask first_rows() const {
    return colour == Colour::kWhite ? odd_part(rows) : even_part(rows);
  }
  /// The rows of the second class, whose queens stand in even columns.
  [[nodiscard]] constexpr Mask second_rows() const { return rows ^ first_rows(); }
};

/// Equal for two sets of rows, below row 63, that a shift by an even distance or a reflection about a row turns into
/// each other. Such a move keeps one colour's queens apart, on their colour and in their columns, so it keeps their
/// table.
constexpr std::uint64_t shape_of(std::uint64_t rows) {
  if (rows == 0) return 0;
  const auto lowered = [](std::uint64_t set) { return set >> (std::countr_zero(set) & ~1); };
  const std::uint64_t reverse = std::uint64_t{reversed(rows, kMaxSize)} << 32 | reversed(rows >> 32, kMaxSize);
  return std::min(lowered(rows), lowered(reverse >> 1));
}

/// A row set R, as the positions in Plan::tables() of the tables W(R, C) and B(~R, ~C).
struct Member {
  std::uint8_t white = 0;
  std::uint8_t black = 0;
};

/// The value is `multiplier` times the sum, over the members and over C, of C's weight * W(R, C) * B(~R, ~C).
struct Plan {
  static constexpr int kMaxMembers = kMaxSize;
  static constexpr int kMaxTables = 2 * kMaxMembers;

  Weights weights;
  /// 1, 2 or 4.
  int multiplier = 1;
  /// The number of odd columns in a slice, which is that of the odd rows in any member.
  int slice_size = 0;
  /// Whether slices O and twin_of(O) share. They then have equal weights, and the colour that lacks column n - 1 has
  /// the same table in both, with the even columns under twin_of too (which reverses them).
  bool share_twins = false;
  /// Whether a member has the same value on the mirrored board, so that an engine may search either.
  bool may_mirror = false;

  int table_count = 0;
  int member_count = 0;
  std::array<Table, kMaxTables> table_slots{};
  std::array<Member, kMaxMembers> member_slots{};

  /// In the order in which the members first need them.
  [[nodiscard]] constexpr std::span<const Table> tables() const { return std::span(table_slots).first(table_count); }
  /// Distinct row sets. With shared tables, each has a table in common with the one before. None if unbalanced.
  [[nodiscard]] constexpr std::span<const Member> members() const {
    return std::span(member_slots).first(member_count);
  }
};

constexpr Weighting weighting_of(int n, Part part) {
  if (part == Part::kPlain) return Weighting::kNone;
  return part == Part::kRing && n % 2 == 0 && n > 0 ? Weighting::kRingRank : Weighting::kRank;
}

/// Whether a job's plans have Plan::share_twins.
constexpr bool shares_twins(Weighting weighting, bool share_tables) {
  return share_tables && weighting == Weighting::kRingRank;
}

/// `rows` is a ring's name, a canonical row set or any row set, as `part` says. That is not checked.
Plan make_plan(int n, Part part, Mask rows, bool share_tables, Coverage coverage = Coverage::kFirst);

/// What the row sets of a job from make_job or make_part_job stand for.
Part part_of(const Job& job);

bool is_transposed(const Job& job);

/// Whether it is from make_job.
bool is_whole(const Job& job);

/// The row sets whose values add up to a unit of such a job. There may be none.
std::vector<Mask> items_of_unit(const Job& job, UnitId unit);

/// Whether `rows`, which has no bit past n, is balanced and the smallest of its ring.
bool is_ring_name(Mask rows, int n);

/// The number of distinct row sets in the ring of `rows`.
int ring_size(Mask rows, int n);

/// A ring belongs to unit name >> unit_shift(n).
constexpr int unit_shift(int n) { return n % 2 == 0 ? std::max(0, n / 2 - 8) : std::clamp(n - 12, 0, 12); }

/// Calls `visit(unit, rings, sample)` for every unit in order of id, with the number of its rings and an evenly spaced
/// sample of their names. Q(31) has 150 million rings, too many to list before a count starts.
void survey_units(int n, const std::function<void(UnitId, int, std::span<const Mask>)>& visit);

/// The rows, or the columns, that have no open square of one colour. The other colour must fill them.
struct ForcedLines {
  Mask white = 0;
  Mask black = 0;

  /// Whether, of the lines `among`, the white queens may have exactly those in `lines`.
  [[nodiscard]] constexpr bool allow(Mask lines, Mask among) const {
    return (((white & ~lines) | (black & lines)) & among) == 0;
  }
};

/// What a board's closed squares and symmetries leave of the row sets and slices.
struct BoardRules {
  explicit BoardRules(const Board& board);

  /// The size of the rows' orbit under the board's symmetries. It is 0 unless they are balanced, allowed, and the least
  /// of that orbit.
  [[nodiscard]] int rows_factor(Mask rows) const;

  /// How often a slice counts. It is 0 if the slice is not allowed, or is left to its mirror image, which counts twice.
  [[nodiscard]] int slice_factor(Mask odd_columns) const;

  int n;
  bool empty;
  RowMasks open;
  ForcedLines forced_rows;
  ForcedLines forced_columns;
  // The symmetries that leave the open squares unchanged.
  bool flips_columns = false;
  bool flips_rows = false;
  bool turns_half = false;
  /// Whether any of them exchanges rows with columns, so that weights by rank apply.
  bool transposes = false;
};

}  // namespace nqueens::split
