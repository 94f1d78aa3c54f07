#include "kernels/split/host/chains.hpp"

#include <algorithm>
#include <cmath>

#include "methods/split/spread.hpp"

namespace nqueens::cuda::split_kernel {
namespace {

bool has(split::Member member, int table) { return member.white == table || member.black == table; }

bool share_a_table(split::Member one, split::Member other) { return has(one, other.white) || has(one, other.black); }

/// The sum of the distances between all pairs.
int scatter(Mask rows) {
  int sum = 0;
  for (int weight = 1 - size_of(rows); rows != 0; rows = without_lowest(rows), weight += 2)
    sum += weight * lowest_position(rows);
  return sum;
}

/// As it stands and mirrored.
using Costs = std::array<float, 2>;

/// Relative to the heavier colour's. The search is shorter when the first class is the less scattered, and more so the
/// more queens there are. The constants are fitted to node counts of random tables at n=24.
Costs costs_of(const split::Table& table, int n) {
  const float surplus = static_cast<float>(2 * size_of(table.rows) - n) / 4;
  const float lightness = std::exp(1.1F * std::min(surplus, 0.0F));
  const float slope = 1.1F * lightness + 0.85F * std::max(surplus, 0.0F);
  const int first = scatter(table.first_rows());
  const int second = scatter(table.second_rows());
  const float tilt =
      std::clamp(slope * static_cast<float>(first - second) / static_cast<float>(first + second + 1), -0.7F, 0.7F);
  return {lightness * (1 + tilt), lightness * (1 - tilt)};
}

}  // namespace

ChainCutter::ChainCutter(const StepMaker& maker, const split::Plan& plan) : maker_(maker), plan_(plan) {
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

void ChainCutter::cut(int most_steps, Chain& chain) {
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
    chain.steps.push_back(maker_.make(table));
  };

  chain.steps.clear();
  if (fits(members[first])) {
    search(members[first].white);
    search(members[first].black);
    for (; !done() && std::ssize(chain.steps) < most_steps; ++next_) {
      const split::Member before = members[next_ - 1];
      const split::Member member = members[next_];
      if (!share_a_table(before, member) || contains(mirrored_, next_) != mirrored || !fits(member)) break;
      search(member.white == before.white ? member.black : member.white);
    }
  }
  chain.members = next_ - first;
  chain.slice_size = mirrored ? plan_.weights.n / 2 - plan_.slice_size : plan_.slice_size;
}

}  // namespace nqueens::cuda::split_kernel
