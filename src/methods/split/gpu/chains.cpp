#include "methods/split/gpu/chains.hpp"

#include <algorithm>
#include <cmath>

#include "core/row_sets.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

/// Orders the rows of a table, which must pass split::may_fit.
TableSpec make_spec(const split::Table& table, const PassRows& passes) {
  const int queens = size_of(table.rows);
  const Mask first_rows = table.first_rows();
  TableSpec spec{.pass_rows = passes.at(queens),
                 .first_count = static_cast<std::uint8_t>(size_of(first_rows)),
                 .second_count = static_cast<std::uint8_t>(queens - size_of(first_rows)),
                 .black = table.colour == split::Colour::kBlack};

  // Within each class, sort the rows by total distance to the table's other rows. The nearest are attacked most, so
  // placing them first prunes soonest.
  std::array<int, kMostQueens> keys{};
  int remoteness = 0;  // The total distance from row `last` to the table's rows, less the same for row 0.
  int last = 0;
  Mask rest = table.rows;
  for (int index = 0; index < queens; ++index, rest = without_lowest(rest)) {
    const int row = lowest_position(rest);
    remoteness += (row - last) * (2 * index - queens);
    last = row;
    keys.at(index) = (contains(first_rows, row) ? 1 << 20 : 2 << 20) + remoteness * kMaxSize + row;
  }
  std::sort(keys.begin(), keys.begin() + queens);
  for (int index = 0; index < queens; ++index) spec.rows[index] = static_cast<std::uint8_t>(keys[index] % kMaxSize);
  return spec;
}

bool has(split::Member member, int table) { return member.white == table || member.black == table; }

bool share_a_table(split::Member one, split::Member other) { return has(one, other.white) || has(one, other.black); }

/// The cost of a table as it stands, and on the mirrored board.
using Costs = std::array<float, 2>;

/// The cost of a table, relative to one of the colour with more queens. The search is shorter when the first class is
/// the less scattered, and more so the more queens there are. The constants are fitted to node counts of random tables
/// at n=24.
Costs costs_of(const split::Table& table, int n) {
  const float surplus = static_cast<float>(2 * size_of(table.rows) - n) / 4;
  const float lightness = std::exp(1.1F * std::min(surplus, 0.0F));
  const float slope = 1.1F * lightness + 0.85F * std::max(surplus, 0.0F);
  const int first = sum_of_distances(table.first_rows());
  const int second = sum_of_distances(table.second_rows());
  const float bias =
      std::clamp(slope * static_cast<float>(first - second) / static_cast<float>(first + second + 1), -0.7F, 0.7F);
  return {lightness * (1 + bias), lightness * (1 - bias)};
}

}  // namespace

ChainCutter::ChainCutter(const PassRows& passes, const split::Plan& plan) : passes_(passes), plan_(plan) {
  if (plan.may_mirror && !done()) choose_mirrors();
}

/// Finds the cheapest path through the members, where a change of mirror searches their common table again.
void ChainCutter::choose_mirrors() {
  const auto members = std::span(plan_.member_slots).first(plan_.member_count);
  std::array<Costs, split::Plan::kMaxTables> costs{};
  for (int table = 0; table < plan_.table_count; ++table)
    costs[table] = costs_of(plan_.tables()[table], plan_.weights.n);

  // The table that the two ends have in common is searched twice, so let it be of the lighter colour.
  const auto light = 4 * plan_.slice_size < plan_.weights.n ? &split::Member::white : &split::Member::black;
  const auto keeps_light = std::ranges::adjacent_find(members, {}, light);
  if (keeps_light != members.end() && share_a_table(members.back(), members.front())) {
    std::ranges::rotate(members, keeps_light + 1);
  }

  struct Path {
    float cost = 0;
    Mask mirrored = 0;
  };
  std::array<Path, 2> best{};
  for (int index = 0; index < plan_.member_count; ++index) {
    const split::Member member = members[index];
    const Path cheaper = std::ranges::min(best, {}, &Path::cost);
    for (const int mirror : {0, 1}) {
      const auto unless_kept = [&](int table) {
        return index > 0 && has(members[index - 1], table) ? 0 : costs[table][mirror];
      };
      const Path stay{best[mirror].cost + unless_kept(member.white) + unless_kept(member.black), best[mirror].mirrored};
      const Path restart{cheaper.cost + costs[member.white][mirror] + costs[member.black][mirror], cheaper.mirrored};
      best[mirror] = std::ranges::min(stay, restart, {}, &Path::cost);
      best[mirror].mirrored |= mirror == 1 ? bit(index) : 0;
    }
  }
  mirrored_ = std::ranges::min(best, {}, &Path::cost).mirrored;
}

void ChainCutter::cut(int most_tables, Chain& chain) {
  const auto members = plan_.members();
  const int first = next_++;
  const bool mirrored = contains(mirrored_, first);
  const auto fits = [&](split::Member member) {
    return split::may_fit(plan_.tables()[member.white].rows, plan_.weights.n) &&
           split::may_fit(plan_.tables()[member.black].rows, plan_.weights.n);
  };
  const auto search = [&](int number) {
    split::Table table = plan_.tables()[number];
    if (mirrored) table.colour = table.colour == split::Colour::kWhite ? split::Colour::kBlack : split::Colour::kWhite;
    chain.specs.push_back(make_spec(table, passes_));
  };

  chain.specs.clear();
  if (fits(members[first])) {
    search(members[first].white);
    search(members[first].black);
    for (; !done() && std::ssize(chain.specs) < most_tables; ++next_) {
      const split::Member before = members[next_ - 1];
      const split::Member member = members[next_];
      if (!share_a_table(before, member) || contains(mirrored_, next_) != mirrored || !fits(member)) break;
      search(member.white == before.white ? member.black : member.white);
    }
  }
  chain.members = next_ - first;
  chain.slice_size = mirrored ? plan_.weights.n / 2 - plan_.slice_size : plan_.slice_size;
}

}  // namespace nqueens::cuda::split_gpu
