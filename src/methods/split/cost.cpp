#include "methods/split/cost.hpp"

#include <algorithm>
#include <cmath>

#include "core/row_sets.hpp"

namespace nqueens::split {
namespace {

/// Roughly how much of a search survives each queen of this colour: the open share of its squares, in the rows and
/// columns that it may fill.
double openness(const BoardRules& rules, Colour colour) {
  const bool white = colour == Colour::kWhite;
  const Mask columns = complement(white ? rules.forced_columns.black : rules.forced_columns.white, rules.n);
  double squares = 0;
  double open = 0;
  for (int row = 0; row < rules.n; ++row) {
    const Mask own = (row % 2 == 0) == white ? even_part(columns) : odd_part(columns);
    if ((rules.open[row] & own) == 0) continue;
    squares += size_of(own);
    open += size_of(rules.open[row] & own);
  }
  return open < squares ? open / squares : 1;
}

/// One colour's tables, where these shares of the slices and of the cells are wanted.
double colour_cost(const CostModel::TablePrice& price, const BoardRules& rules, Weighting weighting, TableSize all,
                   double share, double cell_share, double open_share) {
  const int n = rules.n;
  const int queens = all.first_queens + all.second_queens;
  const bool is_ring = weighting == Weighting::kRingRank;
  // A ring has a table for each gap between a colour's rows. It searches half of the slices that lack the last column.
  const double tables = is_ring ? queens : 1;
  const double searched = n % 2 == 1 && rules.flips_columns ? 0.5
                          : is_ring                         ? 0.5 + static_cast<double>(all.first_queens) / n
                                                            : 1;
  const auto part = [](std::size_t count, double fraction) {
    return static_cast<std::size_t>(std::ceil(static_cast<double>(count) * fraction));
  };
  all.slices = part(all.slices, share * searched);
  all.cells = part(all.cells, cell_share);
  // However few squares are open, each cell is cleared and multiplied.
  const double whole = price(all);
  return tables * std::clamp(static_cast<double>(all.slices * all.cells), whole * std::pow(open_share, queens), whole);
}

}  // namespace

double closeness_of(Mask rows, int n) {
  const int queens = size_of(rows);
  if (queens < 2) return 1;
  // Two rows at a distance d share n - d diagonals in either direction.
  return (n - 2.0 * sum_of_distances(rows) / (queens * (queens - 1))) / (n - (n + 1) / 3.0);
}

PlacementModel::PlacementModel(int n, double closeness) : n_(n) {
  for (int queens = 1; queens <= n; ++queens) {
    // Two queens clash with a chance of about 3 / n, which grows as the diagonals fill. This is fitted to the leaves of
    // 1,600 tables from n=14 to 32, and is off by a factor of 1.5.
    const double crowding = std::min(1.0, closeness * queens / n);
    const double clashes = 1.43 * closeness + 1.57 * std::pow(crowding, 2) + 4.35 * std::pow(crowding, 8);
    no_clash_[queens] = std::exp(-clashes * queens * (queens - 1) / n);
  }
}

double PlacementModel::search_nodes(int first_queens, int second_queens) const {
  double nodes = 0;
  for (int row = 1; row <= first_queens; ++row) nodes += placements(first_queens, row);
  for (int row = 1; row <= second_queens; ++row) {
    nodes += group(first_queens) * placements(even_columns(), row) * together(first_queens, row);
  }
  return nodes;
}

CostModel::CostModel(const Job& job)
    : CostModel(job, [model = PlacementModel(job.board.size())](const TableSize& size) {
        // Multiplying a cell counts as one more node.
        const double slice =
            model.search_nodes(size.first_queens, size.second_queens) + static_cast<double>(size.cells);
        return static_cast<double>(size.slices) * slice;
      }) {}

CostModel::CostModel(const Job& job, const TablePrice& price)
    : rules_(job.board),
      whole_(is_whole(job)),
      part_(part_of(job)),
      transposed_(is_transposed(job)),
      weighting_(weighting_of(rules_.n, part_)),
      sizes_(rules_.n / 2 + 1) {
  const int n = rules_.n;
  const std::array<double, 2> open_shares = {openness(rules_, Colour::kWhite), openness(rules_, Colour::kBlack)};
  for (Mask slice = 0; slice < bit(n / 2); ++slice) {
    if (!rules_.forced_columns.allow(unpack_odd(slice), odd_part(full_mask(n)))) continue;
    sizes_[size_of(slice)].keys.push_back(odd_key(weighting_, unpack_odd(slice), n));
  }
  for (int odd = 0; odd <= n / 2; ++odd) {
    Size& size = sizes_[odd];
    std::ranges::sort(size.keys);
    const int fuller = std::max(2 * odd + n % 2, n - 2 * odd - n % 2);
    if (size.keys.empty() || !may_fit_any(fuller, n)) continue;
    const std::size_t slices = size.keys.size();
    const std::size_t cells = static_cast<std::size_t>(PlacementModel::sets_of((n + 1) / 2, odd + n % 2));
    const std::array<TableSize, 2> colours = {TableSize{odd, odd + n % 2, slices, cells},
                                              TableSize{n / 2 - odd, n / 2 - odd, slices, cells}};
    for (std::size_t colour = 0; colour < colours.size(); ++colour) {
      for (int step = 1; step <= kSteps; ++step) {
        const double share = std::pow(static_cast<double>(step) / kSteps, 2);
        size.costs[step] += colour_cost(price, rules_, weighting_, colours[colour], share,
                                        n % 2 == 0 && !transposed_ ? share : 1, open_shares[colour]);
      }
    }
  }
}

double CostModel::share_of(Mask rows) const {
  const std::vector<Mask>& keys = sizes_[size_of(odd_part(rows))].keys;
  if (keys.empty()) return 0;
  const Rank lesser_key = rank_of(weighting_, rows, rules_.n) >> rules_.n;
  const auto wanted = transposed_ ? std::ranges::upper_bound(keys, lesser_key) - keys.begin()
                                  : keys.end() - std::ranges::lower_bound(keys, lesser_key);
  return static_cast<double>(wanted) / static_cast<double>(keys.size());
}

double CostModel::cost_at(Mask rows, double share) const {
  const auto& costs = sizes_[size_of(odd_part(rows))].costs;
  const double position = kSteps * std::sqrt(share);
  const int step = std::min(static_cast<int>(position), kSteps - 1);
  return kPlanNodes + std::lerp(costs[step], costs[step + 1], position - step);
}

double CostModel::cost(Mask rows) const {
  if (!is_balanced(rows, rules_.n)) return kPlanNodes;
  const double one_plan = cost_at(rows, share_of(rows));
  return transposed_ && rules_.n % 2 == 0 ? std::min(2 * one_plan, cost_at(rows, 1)) : one_plan;
}

std::vector<Plan> CostModel::plans(Mask rows, bool share_tables) const {
  const auto plan = [&](Coverage coverage) { return make_plan(rules_.n, part_, rows, share_tables, coverage); };
  if (!rules_.empty) {
    Plan own = plan(Coverage::kFirst);
    own.multiplier = whole_ ? rules_.rows_factor(rows) : 1;
    own.may_mirror = false;
    return {own};
  }
  if (!transposed_) return {plan(Coverage::kFirst)};
  if (rules_.n % 2 == 1) return {plan(Coverage::kLowSlices)};
  if (cost(rows) == cost_at(rows, 1)) return {plan(Coverage::kTransposed)};
  return {plan(Coverage::kLowSlices), plan(Coverage::kMirroredRest)};
}

}  // namespace nqueens::split
