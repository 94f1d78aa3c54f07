// Estimates numbers of placements without listing them, and from those the cost of a ring, a term or a plain count.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <vector>

#include "core/mask.hpp"
#include "methods/split/plan.hpp"
#include "nqueens/board.hpp"

namespace nqueens::split {

/// The chance that two queens in these rows share a diagonal, relative to two queens in random rows. It is near 1, but
/// a 10% rise cuts a table's placements to a quarter.
double closeness_of(Mask rows, int n);

struct TableSize {
  int first_queens = 0;
  int second_queens = 0;
  std::size_t slices = 0;
  std::size_t cells = 0;
  /// See closeness_of.
  double closeness = 1;

  friend auto operator<=>(const TableSize&, const TableSize&) = default;
};

class PlacementModel {
 public:
  explicit PlacementModel(int n, double closeness = 1);

  [[nodiscard]] int n() const { return n_; }
  [[nodiscard]] int odd_columns() const { return n_ / 2; }
  [[nodiscard]] int even_columns() const { return (n_ + 1) / 2; }

  [[nodiscard]] static double sets_of(int columns, int size) {
    return kFactorials[columns] / (kFactorials[size] * kFactorials[columns - size]);
  }

  /// The expected placements of `queens` rows of a class: on one given set of columns (group), and on any subset of
  /// `columns` columns (placements).
  [[nodiscard]] double group(int queens) const { return kFactorials[queens] * no_clash_[queens]; }
  [[nodiscard]] double placements(int columns, int queens) const { return sets_of(columns, queens) * group(queens); }

  /// The chance that a placement of `one` queens and a placement of `other` queens share no diagonal.
  [[nodiscard]] double together(int one, int other) const {
    return no_clash_[one + other] / (no_clash_[one] * no_clash_[other]);
  }

  /// The expected nodes (queens placed) in a plain search of one slice of a table.
  [[nodiscard]] double search_nodes(int first_queens, int second_queens) const;

 private:
  static constexpr auto kFactorials = [] {
    std::array<double, kMaxSize / 2 + 1> factorials = {1};
    for (int count = 1; count <= kMaxSize / 2; ++count) factorials[count] = factorials[count - 1] * count;
    return factorials;
  }();

  int n_;
  /// [k]: the chance that k queens of one colour, in distinct rows and columns, share no diagonal.
  std::array<double, kMaxSize + 1> no_clash_ = {1};
};

/// Making a plan and finding its slices takes about as long as searching this many nodes.
inline constexpr double kPlanNodes = 4000;

class CostModel {
 public:
  /// The cost of filling one table and multiplying it with another.
  using TablePrice = std::function<double(const TableSize&)>;

  /// In the nodes of a plain search, which depend on no machine. The job's units are not read.
  explicit CostModel(const Job& job);
  CostModel(const Job& job, const TablePrice& price);

  /// Above 0.
  [[nodiscard]] double cost(Mask rows) const;

  /// The plans whose values add up to that of `rows`, in the cheapest way.
  [[nodiscard]] std::vector<Plan> plans(Mask rows, bool share_tables) const;

 private:
  /// Costs are modelled where (i / kSteps)^2 of the slices have weight, and interpolated.
  static constexpr int kSteps = 4;

  /// The model for the row sets that have one number of odd rows.
  struct Size {
    /// Of every slice that the board allows, sorted.
    std::vector<Mask> keys;
    /// For all the tables of both colours.
    std::array<double, kSteps + 1> costs{};
  };

  /// For both colours, where this share of the slices is searched.
  [[nodiscard]] double cost_at(Mask rows, double share) const;
  /// The share of the slices on this model's side of the rows' lesser key.
  [[nodiscard]] double share_of(Mask rows) const;

  BoardRules rules_;
  bool whole_;
  Part part_;
  bool transposed_;
  Weighting weighting_;
  std::vector<Size> sizes_;
};

}  // namespace nqueens::split
