// Chooses how to fill a table, and says what its lists will take. A poor estimate costs time, never the answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "methods/split/cost.hpp"
#include "methods/split/cpu/classes.hpp"
#include "methods/split/split.hpp"

namespace nqueens::split {

enum class Layout : std::uint8_t {
  /// Gives each cell whole bytes of a block, so that a per-byte popcount counts its compatible pairs.
  kDense,
  /// Tallies each compatible pair separately, but needs no padding between cells and can filter both classes. Faster
  /// for the colour with more queens, where compatible pairs are rarest.
  kSparse,
};

/// One of the ways in which the join can fill a table.
struct JoinShape {
  Layout layout = Layout::kDense;
  /// The number of queens in a prefix of the first class, and of the second.
  int first_depth = 0;
  int second_depth = 0;

  [[nodiscard]] constexpr bool suits(int first_queens, int second_queens) const {
    const int first_rows = first_queens - first_depth;
    const int second_rows = second_queens - second_depth;
    // The second class gets at most seven coded rows, so that no real code equals the padding value kNoPlacement.
    if (first_rows < 1 || first_rows > kCodedRows || second_rows < 1 || second_rows >= kCodedRows) return false;
    return first_depth <= (layout == Layout::kDense ? 0 : kMaxDepth) && second_depth <= kMaxDepth;
  }
};

struct FillChoice {
  /// Empty for the scalar search.
  std::optional<JoinShape> join;
  double seconds = 0;
};

/// For clearing, weighing and multiplying one tally.
inline constexpr double kTallySeconds = 0.3e-9;

/// The length of a list in a sparse join, and its number of coded rows.
struct ListSize {
  double codes = 0;
  int rows = 0;
};

/// The nanoseconds for a sparse join to build `blocks` blocks and `halves` half blocks, and to stream a list past each.
double stream_time(int n, double blocks, double halves, int blocked_rows, ListSize streamed);

class TableModel {
 public:
  /// A whole count meets each class many times, and keeps its suffix lists in `cache_bytes`. For other jobs, give 0.
  TableModel(int n, std::size_t cache_bytes) : placements_(n), cache_bytes_(static_cast<double>(cache_bytes)) {}

  /// The fastest way that `filling` allows and whose lists take about `bytes` or less.
  [[nodiscard]] FillChoice choose(const TableSize& size, Filling filling, std::size_t bytes) const;

  /// What the join holds for each slice.
  [[nodiscard]] std::size_t slice_bytes(int first_queens) const;

  /// The suffix lists of a whole second class.
  [[nodiscard]] std::size_t suffix_bytes(int queens, const JoinShape& shape) const;
  /// The memory for all groups of a class with this many coded rows.
  [[nodiscard]] std::size_t group_bytes(int columns, int rows) const;

 private:
  PlacementModel placements_;
  double cache_bytes_;
};

/// The CPU engine's time for each item, as so many nodes at kNodesPerCoreSecond.
CostModel cpu_costs(const Job& job);

}  // namespace nqueens::split
