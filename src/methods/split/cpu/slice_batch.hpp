// Some slices of a plan, laid side by side so that the product of two tables is one weighted dot product.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/mask.hpp"
#include "methods/split/cpu/table.hpp"
#include "methods/split/cpu/vector_loops.hpp"
#include "methods/split/plan.hpp"

namespace nqueens::split {

/// Every set of odd and of even columns of a board, by size. One engine's threads share it.
struct ColumnSets {
  ColumnSets(const Board& board, Weighting weighting);

  /// The slices of a plan that have weight, one of each two twins, by their packed odd columns.
  [[nodiscard]] std::vector<Mask> slices_of(const Plan& plan) const;

  /// How many of the cells of one size have any weight.
  [[nodiscard]] std::size_t wanted_cells(int size, const Weights& weights) const;

  BoardRules rules;
  std::vector<std::vector<Mask>> slices;
  /// By falling key, so that those with any weight come first under every rank.
  std::vector<std::vector<Mask>> cells;

  // These are indexed by a set of packed columns.
  std::vector<Mask> slice_keys;
  std::vector<std::uint8_t> slice_factors;  ///< See BoardRules::slice_factor.
  std::vector<Mask> cell_keys;              ///< On an even board.
  std::vector<Cell> positions;              ///< Among the cells of its size.
};

/// twin_of for packed odd columns.
constexpr Mask twin_slice(Mask slice, int n) { return pack_odd(twin_of(unpack_odd(slice), n)); }

/// One table's counts for a batch: a row for each wanted cell, and in it a tally for each slice.
struct BatchTable {
  Colour colour = Colour::kWhite;
  ClassPair classes;
  std::vector<Tally> tallies;
};

/// The slices stand in five runs, so that each colour searches neighbours only:
///
///     twins of A | A: white lacks column n - 1 | no twin | B: black lacks it | twins of B
///
/// White copies the first run from the second, and black the last from the one before.
class SliceBatch {
 public:
  SliceBatch(const ColumnSets& sets, const VectorLoops& loops) : sets_(sets), loops_(loops) {}

  /// `slices` are some of ColumnSets::slices_of(plan), and bring their twins.
  void start(const Plan& plan, std::span<const Mask> slices);

  /// Empties `table`, and says what to search for it.
  TableRequest request(const Table& rows, BatchTable& table) const;

  /// Completes a table whose request has been filled.
  void copy_to_twins(BatchTable& table) const;

  /// The sum of weight * W * B.
  Count product(const BatchTable& white, const BatchTable& black, ProgressPoller& poller) const;

  /// The placements that a filled table holds, without those of its twins.
  std::uint64_t leaves(const BatchTable& table, ProgressPoller& poller) const;

 private:
  /// The batch as one colour sees it.
  struct Side {
    std::vector<Mask> slices;
    std::span<const Mask> cells;
    std::size_t searched_begin = 0;
    std::size_t searched_end = 0;
  };

  void lay_out(const Plan& plan, std::span<const Mask> slices);
  void weigh(const Weights& weights);
  [[nodiscard]] const Side& side(Colour colour) const { return sides_[static_cast<std::size_t>(colour)]; }
  std::uint64_t exact(const BatchTable& table, std::size_t cell, std::size_t slice, ProgressPoller& poller) const;

  const ColumnSets& sets_;
  const VectorLoops& loops_;
  int n_ = 0;
  std::array<Side, 2> sides_;
  std::size_t wanted_ = 0;
  std::size_t stride_ = 0;
  /// Laid out as white's tallies. From 0 to 4, since a slice may stand for its mirror image too.
  std::vector<std::uint8_t> weights_;
};

}  // namespace nqueens::split
