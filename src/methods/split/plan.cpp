#include "methods/split/plan.hpp"

namespace nqueens::split {
namespace {

ForcedLines forced_rows_of(const RowMasks& open, int n) {
  ForcedLines forced;
  for (int row = 0; row < n; ++row) {
    const Mask white = row % 2 == 0 ? even_part(open[row]) : odd_part(open[row]);
    if (white == open[row]) forced.white |= bit(row);
    if (white == 0) forced.black |= bit(row);
  }
  return forced;
}

}  // namespace

Plan make_plan(int n, Part part, Mask rows, bool share_tables, Coverage coverage) {
  if (coverage == Coverage::kMirroredRest) rows = complement(rows, n);
  const Weighting weighting = weighting_of(n, part);
  Plan plan{.weights = {n, weighting, coverage, rank_of(weighting, rows, n)}, .slice_size = size_of(odd_part(rows))};
  if (!is_balanced(rows, n)) return plan;
  plan.may_mirror = n % 2 == 0 && (coverage == Coverage::kFirst || coverage == Coverage::kTransposed);

  std::array<std::uint64_t, Plan::kMaxTables> keys{};
  const auto place = [&](Table table) -> std::uint8_t {
    const std::uint64_t key = shape_of(table.rows) << 1 | static_cast<std::uint64_t>(table.colour);
    for (int index = share_tables ? plan.table_count : 0; index-- > 0;) {
      if (keys[index] == key) return index;
    }
    keys[plan.table_count] = key;
    plan.table_slots[plan.table_count] = table;
    return plan.table_count++;
  };
  std::array<Mask, Plan::kMaxMembers> members{};
  const auto add_member = [&](Mask member) {
    if (std::count(members.begin(), members.begin() + plan.member_count, member) != 0) return;
    members[plan.member_count] = member;
    plan.member_slots[plan.member_count++] = {.white = place({Colour::kWhite, member}),
                                              .black = place({Colour::kBlack, complement(member, n)})};
  };

  if (weighting != Weighting::kRingRank) {
    add_member(rows);
    plan.multiplier = weighting == Weighting::kNone ? 1 : orbit_size(rows, n);
    return plan;
  }
  // The two reflections in turn reach every r -> 2k + r and r -> 2k - r, and each keeps one colour's table.
  for (int step = 0; step < n; ++step) {
    add_member(rows);
    rows = step % 2 == 0 ? twin_of(rows, n) : negated(rows, n);
  }
  plan.multiplier = ring_size(rows, n) / plan.member_count;
  plan.share_twins = shares_twins(weighting, share_tables);
  return plan;
}

BoardRules::BoardRules(const Board& board)
    : n(board.size()),
      empty(board.empty()),
      open(open_squares(board)),
      forced_rows(forced_rows_of(open, n)),
      forced_columns(forced_rows_of(transformed(open, {.transpose = true}, n), n)) {
  const auto keeps = [&](Transform transform) { return empty || transformed(open, transform, n) == open; };
  flips_columns = keeps({.flip_columns = true});
  flips_rows = keeps({.flip_rows = true});
  turns_half = keeps(kHalfTurn);
  transposes = std::ranges::any_of(kTransforms, [&](Transform any) { return any.transpose && keeps(any); });
}

int BoardRules::rows_factor(Mask rows) const {
  if (!is_balanced(rows, n) || !forced_rows.allow(rows, full_mask(n))) return 0;
  // On an even board a single reflection exchanges the colours.
  const Mask other = n % 2 == 0 ? complement(rows, n) : rows;
  std::array<Mask, 4> orbit = {rows, flips_columns ? other : rows, flips_rows ? reversed(other, n) : rows,
                               turns_half ? reversed(rows, n) : rows};
  std::ranges::sort(orbit);
  return orbit[0] == rows ? static_cast<int>(std::unique(orbit.begin(), orbit.end()) - orbit.begin()) : 0;
}

int BoardRules::slice_factor(Mask odd_columns) const {
  if (!forced_columns.allow(odd_columns, odd_part(full_mask(n)))) return 0;
  if (n % 2 == 0 || !flips_columns) return 1;
  const Mask mirror = reversed(odd_columns, n);
  return (odd_columns < mirror ? 1 : 0) + (odd_columns <= mirror ? 1 : 0);
}

}  // namespace nqueens::split
