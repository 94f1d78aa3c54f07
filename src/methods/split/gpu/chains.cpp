// Turns rings and row sets into chains: sequences of searches in which each table is multiplied with tables that were
// filled shortly before. A block then keeps only four tables of a slice. Wherever it can, a search fills a pair of
// tables. docs/how-it-works.md says which tables pair.
#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <optional>

#include "core/row_sets.hpp"
#include "methods/split/gpu/tasks.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

using split::Colour;
using split::Table;

/// A chain that is cut searches one table twice, so it is never cut into fewer members than this.
constexpr int kShortestChain = 4;
/// The second table of a pair adds this part of the first one's time.
constexpr float kPairSurcharge = 0.3F;

/// How a pair's second table differs from its first.
struct Exchange {
  int dropped;
  int added;
};

/// Orders the rows of a table, which must pass split::may_fit.
SearchSpec make_spec(const Table& table, const std::optional<Exchange>& exchange, const PassRows& passes) {
  const int queens = size_of(table.rows);
  const Mask first_rows = table.first_rows();
  SearchSpec spec{.pass_rows = passes.at(queens),
                  .first_count = static_cast<std::uint8_t>(size_of(first_rows)),
                  .second_count = static_cast<std::uint8_t>(queens - size_of(first_rows)),
                  .paired = exchange.has_value(),
                  .black = table.colour == Colour::kBlack};

  // Within each class, sort the rows by total distance to the table's other rows. The nearest are attacked most, so
  // placing them first prunes soonest. In a pair, each of the two last rows counts half.
  std::array<int, kMostQueens> keys{};
  int remoteness = 0;  // The total distance from row `last` to the table's rows, less the same for row 0.
  int last = 0;
  Mask rest = table.rows;
  for (int index = 0; index < queens; ++index, rest = without_lowest(rest)) {
    const int row = lowest_position(rest);
    remoteness += (row - last) * (2 * index - queens);
    last = row;
    const int stage = contains(first_rows, row) ? 1 : exchange && row == exchange->dropped ? 3 : 2;
    const int correction = exchange ? std::abs(row - exchange->added) - std::abs(row - exchange->dropped) : 0;
    keys.at(index) = (stage << 20) + (2 * remoteness + correction) * kMaxSize + row;
  }
  std::sort(keys.begin(), keys.begin() + queens);
  for (int index = 0; index < queens; ++index) spec.rows[index] = static_cast<std::int8_t>(keys[index] % kMaxSize);
  spec.rows[queens] = static_cast<std::int8_t>(exchange ? exchange->added : 0);
  return spec;
}

/// Whether the kernel can search the two tables together.
bool can_pair(const Table& table, const std::optional<Exchange>& exchange) {
  return exchange && contains(table.second_rows(), exchange->dropped) && size_of(table.second_rows()) >= 2;
}

// Rings. Each member has a table in common with the one before, and its other table usually differs from that member's
// only in an outermost row, which has wrapped round to the other side.

std::optional<Exchange> wrapped_row(Mask rows, Mask next, int n) {
  if (size_of(rows) < 2) return std::nullopt;
  const int top = lowest_position(rows);
  const int bottom = std::bit_width(rows) - 1;
  const std::uint64_t shape = split::shape_of(next);
  if (split::shape_of((rows - bit(top)) | std::uint64_t{bit(top)} << n) == shape) return Exchange{top, top + n};
  if (split::shape_of(std::uint64_t{rows - bit(bottom)} << n | bit(bottom)) == shape) {
    return Exchange{bottom, bottom - n};
  }
  return std::nullopt;
}

/// The cost of a table as it stands and on the mirrored board, relative to one of the colour with more queens. The
/// search is shorter when the first class is the less scattered, and more so the more queens there are. The constants
/// are fitted to node counts of random tables at n=24.
std::array<float, 2> costs_of(const Table& table, int n) {
  const float surplus = static_cast<float>(2 * size_of(table.rows) - n) / 4;
  const float lightness = std::exp(1.1F * std::min(surplus, 0.0F));
  const float slope = 1.1F * lightness + 0.85F * std::max(surplus, 0.0F);
  const int first = sum_of_distances(table.first_rows());
  const int second = sum_of_distances(table.second_rows());
  const float bias =
      std::clamp(slope * static_cast<float>(first - second) / static_cast<float>(first + second + 1), -0.7F, 0.7F);
  return {lightness * (1 + bias), lightness * (1 - bias)};
}

/// Cuts a plan's members into chains.
///
/// On an even board a member has the same value when the board is mirrored, which swaps the colours and the classes of
/// its tables. That changes which tables pair, and a table's search is often a third shorter in one of the two, so each
/// chain takes the better.
class RingCutter {
 public:
  RingCutter(const PassRows& passes, const split::Plan& plan) : passes_(passes), plan_(plan), n_(plan.weights.n) {
    // The table that the two ends have in common is searched twice, so let it be of the lighter colour.
    const auto members = std::span(plan_.member_slots).first(plan_.member_count);
    const auto light = 4 * plan_.slice_size < n_ ? &split::Member::white : &split::Member::black;
    const auto keeps_light = std::ranges::adjacent_find(members, {}, light);
    if (keeps_light != members.end() && new_side(members.back(), members.front())) {
      std::ranges::rotate(members, keeps_light + 1);
    }
    for (int index = 1; index < plan_.member_count; ++index) {
      const std::optional<int> side = new_side(members[index - 1], members[index]);
      if (!side) continue;
      steps_[index] = Step{*side, wrapped_row(table(index - 1, *side).rows, table(index, *side).rows, n_)};
    }
    if (plan.may_mirror && !done()) choose_mirrors();
  }

  [[nodiscard]] bool done() const { return next_ == plan_.member_count; }

  /// Gives `chain` the searches of the next members, at most `most_members`, and returns how many it took.
  int cut(int most_members, Chain& chain) {
    const int first = next_++;
    const bool mirrored = contains(mirrored_, first);
    chain.slice_size = mirrored ? n_ / 2 - plan_.slice_size : plan_.slice_size;
    if (!fits(first)) return 1;
    while (!done() && next_ - first < most_members && steps_[next_] && fits(next_) &&
           contains(mirrored_, next_) == mirrored) {
      ++next_;
    }

    // Each side has two slots, for its latest search. A pair is searched when its first table is due.
    struct Latest {
      std::size_t spec;
      int table;
    };
    std::array<Latest, 2> latest{};
    const auto search = [&](int index, int side) {
      const Table own = table(index, side, mirrored);
      int following = index + 1;
      while (following < next_ && steps_[following]->side != side) ++following;
      const bool pairs = following < next_ && can_pair(own, steps_[following]->exchange);
      latest[side] = {chain.specs.size(), 0};
      SearchSpec& spec =
          chain.specs.emplace_back(make_spec(own, pairs ? steps_[following]->exchange : std::nullopt, passes_));
      spec.tables[0].slot = 2 * side;
      if (pairs) spec.tables[1].slot = 2 * side + 1;
    };
    search(first, 0);
    search(first, 1);
    for (int index = first; index < next_; ++index) {
      if (index > first) {
        const int side = steps_[index]->side;
        if (!chain.specs[latest[side].spec].paired || latest[side].table++ == 1) search(index, side);
      }
      // The side that was searched later does the multiplying.
      const int later = latest[1].spec > latest[0].spec ? 1 : 0;
      TableUse& use = chain.specs.back().tables[latest[later].table];
      use.partners[latest[1 - later].table] = 2 * (1 - later) + latest[1 - later].table;
    }
    return next_ - first;
  }

 private:
  /// From the member before. A *side* is a colour before any mirroring: 0 for white and 1 for black.
  struct Step {
    int side;  ///< Whose table is new.
    std::optional<Exchange> exchange;
  };

  /// Empty if the members have no table in common.
  static std::optional<int> new_side(split::Member before, split::Member member) {
    if (member.white != before.white && member.black != before.black) return std::nullopt;
    return member.white == before.white ? 1 : 0;
  }

  [[nodiscard]] Table table(int index, int side, bool mirrored = false) const {
    const split::Member member = plan_.members()[index];
    return {(side == 1) != mirrored ? Colour::kBlack : Colour::kWhite,
            plan_.tables()[side == 1 ? member.black : member.white].rows};
  }

  [[nodiscard]] bool fits(int index) const {
    return split::may_fit(table(index, 0).rows, n_) && split::may_fit(table(index, 1).rows, n_);
  }

  /// Finds the cheapest path through the members, where a change of mirror searches their common table again.
  void choose_mirrors() {
    struct Path {
      float cost = INFINITY;
      Mask mirrored = 0;
    };
    // By the last member's mirror, and by the set of sides whose latest table could still begin a pair.
    using Paths = std::array<std::array<Path, 4>, 2>;
    const auto cheapest = [](const Paths& paths) {
      return std::ranges::min(std::ranges::min(paths[0], {}, &Path::cost), std::ranges::min(paths[1], {}, &Path::cost),
                              {}, &Path::cost);
    };
    Paths best{};
    best[0][0].cost = 0;
    std::array<std::array<float, 2>, 2> costs{};  // by side and mirror
    for (int index = 0; index < plan_.member_count; ++index) {
      const std::optional<Step>& step = steps_[index];
      for (const int side : {0, 1}) {
        if (!step || step->side == side) costs[side] = costs_of(table(index, side), n_);
      }
      const Path restart = cheapest(best);
      Paths next{};
      for (const int mirror : {0, 1}) {
        const auto extend = [&](const Path& path, float cost, Mask alone) {
          Path& known = next[mirror][alone];
          if (path.cost + cost < known.cost) known = {path.cost + cost, path.mirrored | mirror * bit(index)};
        };
        extend(restart, costs[0][mirror] + costs[1][mirror], 3);
        if (!step) continue;
        const float cost = costs[step->side][mirror];
        const bool pairs = can_pair(table(index - 1, step->side, mirror == 1), step->exchange);
        for (Mask alone = 0; alone < 4; ++alone) {
          if (pairs && contains(alone, step->side)) {
            extend(best[mirror][alone], kPairSurcharge * cost, alone - bit(step->side));
          } else {
            extend(best[mirror][alone], cost, alone | bit(step->side));
          }
        }
      }
      best = next;
    }
    mirrored_ = cheapest(best).mirrored;
  }

  const PassRows& passes_;
  split::Plan plan_;  ///< With its members in the order in which they are cut.
  int n_;
  std::array<std::optional<Step>, split::Plan::kMaxMembers> steps_{};
  Mask mirrored_ = 0;  ///< By member.
  int next_ = 0;
};

// Row sets. Member 2a + e of a group has its odd swap if a is 1, and its even swap if e is 1.

constexpr int kMembers = 4;
static_assert(kMembers <= kMostWeights && kMembers <= kTableSlots);

Mask member_of(const Group& group, int member) {
  return group.rows ^ (member % 2 == 1 ? group.even_swap : 0) ^ (member / 2 == 1 ? group.odd_swap : 0);
}

/// The searches of some `members` of a group. Each white table is kept in its member's slot, until the black tables are
/// multiplied with them.
std::vector<SearchSpec> search_members(const Group& group, Mask members, int n, const PassRows& passes) {
  std::vector<SearchSpec> specs;
  for (const Colour colour : {Colour::kWhite, Colour::kBlack}) {
    const bool white = colour == Colour::kWhite;
    const Mask swap = white ? group.even_swap : group.odd_swap;
    for (Mask rest = members; rest != 0;) {
      const int first = lowest_position(rest);
      const int second = first | (white ? 1 : 2);
      const Table table{colour, white ? member_of(group, first) : complement(member_of(group, first), n)};
      std::optional<Exchange> exchange;
      if (second != first && contains(rest, second)) {
        exchange = {lowest_position(swap & table.rows), lowest_position(swap & ~table.rows)};
      }
      if (!can_pair(table, exchange)) exchange.reset();
      SearchSpec& spec = specs.emplace_back(make_spec(table, exchange, passes));
      for (int index = 0; index < (exchange ? 2 : 1); ++index) {
        const auto member = static_cast<std::uint8_t>(index == 0 ? first : second);
        spec.tables[index].weights = member;
        (white ? spec.tables[index].slot : spec.tables[index].partners[0]) = member;
        rest -= bit(member);
      }
    }
  }
  return specs;
}

/// A swap or a group, and how badly it pairs, in rows from the top edge. A pair ends with the rows of its swap, and a
/// search is shortest if its last row is the least attacked.
template <typename T>
using Rated = std::pair<float, T>;

/// All swaps of two of these rows, and no swap.
std::vector<Rated<Mask>> list_swaps(Mask rows) {
  std::vector<Rated<Mask>> swaps{{kMaxSize, 0}};
  for (Mask upper = rows; upper != 0; upper = without_lowest(upper)) {
    for (Mask lower = without_lowest(upper); lower != 0; lower = without_lowest(lower)) {
      swaps.emplace_back(lowest_position(upper) + lowest_position(lower), lowest_bit(upper) | lowest_bit(lower));
    }
  }
  return swaps;
}

/// Groups row sets that differ only in their top rows. Those of a group have the same BoardRules::rows_factor.
std::vector<Group> group_row_sets(std::vector<Mask> row_sets, const split::BoardRules& rules,
                                  const split::CostModel& costs) {
  struct Waiting {
    int factor = 0;  ///< 0 for a set that is not waiting for a group.
    float cost = 0;
  };
  Mask varying = 0;
  for (const Mask rows : row_sets) varying |= rows ^ row_sets.front();
  std::vector<Waiting> waiting(varying + 1);
  for (const Mask rows : row_sets)
    waiting[rows & varying] = {rules.rows_factor(rows), static_cast<float>(costs.cost(rows))};
  const auto at = [&](const Group& group, int member) -> Waiting& {
    return waiting[member_of(group, member) & varying];
  };

  std::vector<Rated<Group>> shapes;
  for (const auto& [even_rating, even] : list_swaps(split::even_part(varying))) {
    for (const auto& [odd_rating, odd] : list_swaps(split::odd_part(varying))) {
      shapes.emplace_back(even_rating + odd_rating, Group{0, even, odd});
    }
  }
  std::ranges::stable_sort(shapes, {}, &Rated<Group>::first);

  // Each set takes the best shape whose other members still wait. In this order few are left alone.
  std::ranges::sort(row_sets, std::greater{}, [](Mask rows) { return reversed(rows, kMaxSize); });
  std::vector<Group> groups;
  for (const Mask rows : row_sets) {
    const Waiting own = waiting[rows & varying];
    if (own.factor == 0) continue;
    Rated<Group> best{INFINITY, {rows}};
    for (auto [rating, group] : shapes) {
      if (rating >= best.first) break;
      group.rows = rows;
      // A swap of two rows of one colour leads to a set that is not balanced, and so to none that waits.
      const auto waits = [&](int member) { return at(group, member).factor == own.factor; };
      if (!waits(1) || !waits(2) || !waits(3)) continue;
      // Members that differ in cost want different slices, and pair only in those that both want.
      rating += 2 * kMaxSize * std::abs(at(group, 3).cost - own.cost) / (at(group, 3).cost + own.cost);
      if (rating < best.first) best = {rating, group};
    }
    for (int member = 0; member < kMembers; ++member) at(best.second, member).factor = 0;
    groups.push_back(best.second);
  }
  return groups;
}

}  // namespace

JobContext::JobContext(const Job& whole_job, bool share_tables, const Tuning& gpu_tuning,
                       const std::optional<Sample>& wanted)
    : job{whole_job.board, whole_job.scheme},
      tuning(gpu_tuning),
      sample(wanted),
      catalogue(job, share_tables, tuning.geometry, sample.has_value()),
      share_tables_(share_tables),
      rules_(job.board),
      costs_(job),
      passes_(lay_out_passes(tuning.geometry)) {}

std::vector<Group> JobContext::groups_of(UnitId unit) const {
  const std::vector<Mask> items = split::items_of_unit(job, unit);
  if (share_tables_ && items.size() > 1 && !split::has_rings(job.board)) return group_row_sets(items, rules_, costs_);
  return {items.begin(), items.end()};
}

std::vector<Chain> JobContext::chains_of(const Group& group) const {
  std::vector<Chain> chains;
  if (group.even_swap != 0 || group.odd_swap != 0) {
    add_row_sets(group, chains);
    return chains;
  }
  const std::vector<split::Plan> plans = costs_.plans(group.rows, share_tables_);
  for (const split::Plan& plan : plans)
    add_ring(plan, costs_.cost(group.rows) / static_cast<double>(plans.size()), chains);
  return chains;
}

BlockTask JobContext::task_for(const Chain& chain) const {
  const Range cells = catalogue.cells_of(chain.slice_size);
  BlockTask task{.first_cell = cells.first,
                 .cells = static_cast<std::uint16_t>(cells.count),
                 .weights_used = static_cast<std::uint8_t>(chain.weights.size()),
                 .cell_bits = static_cast<std::uint8_t>(tuning.cell_bits),
                 .probe = static_cast<std::uint8_t>(chain.incomplete ? 1 : 0)};
  std::ranges::copy(chain.weights, task.weights);
  return task;
}

void JobContext::add_ring(const split::Plan& plan, double cost, std::vector<Chain>& chains) const {
  const double member_cost = cost / std::max(1, plan.member_count);
  const int listing = catalogue.listing_for(plan.weights);
  const double track_cost =
      member_cost / std::max(1U, catalogue.tracks_of(listing, plan.slice_size, plan.weights).count);
  const double most_members =
      std::clamp<double>(tuning.task_sm_seconds * split::kNodesPerSmSecond / track_cost, kShortestChain, kMaxSize);
  for (RingCutter cutter(passes_, plan); !cutter.done();) {
    Chain& chain = chains.emplace_back(Chain{.weights = {plan.weights}, .multiplier = plan.multiplier});
    chain.cost = member_cost * cutter.cut(static_cast<int>(most_members), chain);
    chain.tracks = catalogue.tracks_of(listing, chain.slice_size, plan.weights);
  }
}

/// The members differ in rank, and so in the tracks that they want. Each run of tracks gets a chain for those that want
/// it.
void JobContext::add_row_sets(const Group& group, std::vector<Chain>& chains) const {
  const int n = rules_.n;
  Chain common;
  int listing = 0;
  for (int member = 0; member < kMembers; ++member) {
    const split::Plan plan = costs_.plans(member_of(group, member), true).front();
    common.weights.push_back(plan.weights);
    common.multiplier = plan.multiplier;
    common.slice_size = plan.slice_size;
    listing = std::max(listing, catalogue.listing_for(plan.weights));
  }

  std::array<Range, kMembers> wanted{};
  std::array<double, kMembers> track_costs{};
  std::vector<std::uint32_t> edges;
  for (int member = 0; member < kMembers; ++member) {
    if ((member % 2 == 1 && group.even_swap == 0) || (member / 2 == 1 && group.odd_swap == 0)) continue;
    const Mask rows = member_of(group, member);
    const Range tracks = catalogue.tracks_of(listing, common.slice_size, common.weights[member]);
    if (tracks.count == 0 || !split::may_fit(rows, n) || !split::may_fit(complement(rows, n), n)) {
      chains.push_back({.cost = costs_.cost(rows)});
      continue;
    }
    wanted[member] = tracks;
    track_costs[member] = costs_.cost(rows) / tracks.count;
    edges.insert(edges.end(), {tracks.first, tracks.first + tracks.count});
  }
  std::ranges::sort(edges);
  for (std::size_t index = 1; index < edges.size(); ++index) {
    if (edges[index] == edges[index - 1]) continue;
    Chain& chain = chains.emplace_back(common);
    chain.tracks = {edges[index - 1], edges[index] - edges[index - 1]};
    Mask members = 0;
    for (int member = 0; member < kMembers; ++member) {
      if (chain.tracks.first - wanted[member].first >= wanted[member].count) continue;
      members |= bit(member);
      chain.cost += track_costs[member] * chain.tracks.count;
    }
    chain.specs = search_members(group, members, n, passes_);
  }
}

}  // namespace nqueens::cuda::split_gpu
