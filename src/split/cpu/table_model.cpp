#include "split/cpu/table_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "split/cpu/groups.hpp"
#include "split/cpu/vector_loops.hpp"

namespace nqueens::split {
namespace {

// Nanoseconds for each step, fitted to 200 timings from n=16 to 32 on a Zen 3 core with AVX2. They miss by about 20%.
/// Divided by n, as the search of a wider board has longer loops and mispredicts fewer of them.
constexpr double kSearchNode = 70;
constexpr double kJoinStart = 3000;
constexpr double kListingStep = 4.6;
constexpr double kFilteredCode = 0.2;
constexpr double kSheetLane = 12;
constexpr double kPairTableEntry = 1.5;
constexpr double kBlockSlice = 16;
constexpr double kBlockTest = 1.3;
constexpr double kBlockLookup = 0.25;
constexpr double kSparseRun = 20;
constexpr double kBlockedRow = 30;
constexpr double kSparseTable = 40;
constexpr double kStreamedCode = 0.1;
constexpr double kStreamedLookup = 0.4;
/// Against a whole block.
constexpr double kHalfBlock = 0.6;
constexpr double kSparseLeaf = 8.7;

/// What reading a list from a cache costs, against making it.
constexpr double kKeptShare = 0.15;

/// The codes that a filter takes at once, and that the end of a run costs it.
constexpr double kGroupStep = 16;
constexpr double kRunEnd = 64;

}  // namespace

TableModel::TableModel(int n, std::size_t cache_bytes)
    : n_(n), cache_bytes_(static_cast<double>(cache_bytes)), odd_columns_(n / 2), even_columns_((n + 1) / 2) {
  factorials_[0] = 1;
  for (std::size_t count = 1; count < factorials_.size(); ++count) {
    factorials_[count] = factorials_[count - 1] * static_cast<double>(count);
  }
  peace_[0] = 1;
  for (int queens = 1; queens <= n; ++queens) {
    // Two queens clash with a chance of about 3 / n, which grows as the diagonals fill.
    const double crowding = static_cast<double>(queens) / n;
    peace_[queens] = std::exp(-(1.43 + 1.5 * crowding * crowding) * queens * (queens - 1) / n);
  }
}

FillChoice TableModel::choose(const TableSize& size, Filling filling, std::size_t bytes) const {
  FillChoice best = {.seconds = 1e-9 * search_time(size)};
  if (filling == Filling::kSearch) return best;
  for (const Layout layout : {Layout::kDense, Layout::kSparse}) {
    for (int first_depth = 0; first_depth < size.first_queens; ++first_depth) {
      for (int second_depth = 0; second_depth < size.second_queens; ++second_depth) {
        const JoinShape shape = {layout, first_depth, second_depth};
        if (!shape.suits(size.first_queens, size.second_queens)) continue;
        const Demand demand = join_demand(size, shape);
        const double seconds = 1e-9 * demand.nanoseconds;
        const bool better = seconds < best.seconds || (filling == Filling::kJoin && !best.join);
        if (better && demand.bytes <= static_cast<double>(bytes)) best = {shape, seconds};
      }
    }
  }
  return best;
}

std::size_t TableModel::slice_bytes(int first_queens) const {
  // The list, the groups that it comes from and what the prefixes leave of it.
  return static_cast<std::size_t>(6 * sizeof(Code) * group(first_queens));
}

std::size_t TableModel::sheet_bytes(int queens, const JoinShape& shape) const {
  const double sheets = placements(even_columns_, shape.second_depth);
  if (shape.layout == Layout::kSparse) {
    return static_cast<std::size_t>(placements(even_columns_, queens) + kOverrun * sheets) * sizeof(Code);
  }
  const double blocks = sheet_lanes(queens, shape.second_depth, sets_of(even_columns_, queens)) / kBlockLanes + 0.5;
  return static_cast<std::size_t>(sheets * blocks) * block_lines(n_) * sizeof(Line);
}

std::size_t TableModel::group_bytes(int columns, int rows) const {
  return Groups::bytes_for(columns, static_cast<std::size_t>(sets_of(columns, rows)),
                           static_cast<std::size_t>(placements(columns, rows)));
}

double TableModel::share_of_groups(const SquareClass& squares, int depth, std::size_t sets) const {
  const double subsets = static_cast<double>(sets) * sets_of(squares.queens, depth);
  return std::min(1.0, subsets / sets_of(squares.columns, squares.queens - depth));
}

double TableModel::stream_time(double blocks, double halves, int blocked_rows, double codes, int rows) const {
  const double making = kBlockedRow * (blocked_rows + 3) * n_ / 20 + kSparseTable * (rows / 2) * n_ * n_ / 400;
  return kStreamedCode * codes + (blocks + kHalfBlock * halves) * (making + kStreamedLookup * codes * pairs_of(rows));
}

double TableModel::search_time(const TableSize& size) const {
  const int first = size.first_queens;
  double nodes = 0;
  for (int row = 1; row <= first; ++row) nodes += placements(first, row);
  for (int row = 1; row <= size.second_queens; ++row) {
    nodes += group(first) * placements(even_columns_, row) * together(first, row);
  }
  return kSearchNode / std::max(n_, 1) * static_cast<double>(size.slices) * nodes;
}

TableModel::Demand TableModel::join_demand(const TableSize& size, const JoinShape& shape) const {
  const auto slices = static_cast<double>(size.slices);
  const auto cells = static_cast<double>(size.cells);
  const bool kept = keeps_sheets(size.second_queens, shape);
  const Demand first = listing(odd_columns_, size.first_queens, shape.first_depth, slices, kept);
  Demand second = listing(even_columns_, size.second_queens, shape.second_depth, cells, kept);
  if (shape.layout == Layout::kDense) {
    second.nanoseconds += kSheetLane * placements(even_columns_, shape.second_depth) *
                          (sheet_lanes(size.second_queens, shape.second_depth, cells) + kBlockLanes / 2.0);
  }
  if (kept) second.nanoseconds *= kKeptShare;
  const double listed = slices * group(size.first_queens);
  const double runs = placements(odd_columns_, shape.first_depth);
  double filtered = 0;
  for (int level = 1; level <= shape.second_depth; ++level) {
    const double codes = listed * together(size.first_queens, level - 1) * together(shape.first_depth, 1);
    filtered += placements(even_columns_, level) * (codes + kRunEnd * runs * together(shape.first_depth, level));
  }
  const double joining =
      shape.layout == Layout::kDense ? dense_time(size, shape.second_depth) : sparse_time(size, shape);
  const double run_bytes = sizeof(Prefix) + sizeof(std::size_t) * (shape.second_depth + 1.0);
  return {kJoinStart + first.nanoseconds + second.nanoseconds + kFilteredCode * filtered + joining,
          first.bytes + second.bytes + 2 * sizeof(Code) * listed + runs * run_bytes};
}

TableModel::Demand TableModel::listing(int columns, int queens, int depth, double sets, bool groups_kept) const {
  double steps = sets * placements(queens, depth) * (group(queens - depth) / kGroupStep + 1) * (depth > 0 ? 2 : 1);
  double codes = 0;
  for (int rows = 1; rows <= queens - depth; ++rows) {
    const double subsets = std::min(sets_of(columns, rows), sets * sets_of(queens, rows));
    steps += (groups_kept ? kKeptShare : 1) * 2 * subsets * rows * (group(rows - 1) / kGroupStep + 1);
    codes += subsets * group(rows);
  }
  return {kListingStep * steps, sizeof(Code) * codes};
}

bool TableModel::keeps_sheets(int queens, const JoinShape& shape) const {
  // Mirror images share, and the classes of two or three sizes fill the cache between them.
  return sets_of(even_columns_, queens) * static_cast<double>(sheet_bytes(queens, shape)) < cache_bytes_;
}

double TableModel::dense_time(const TableSize& size, int depth) const {
  const auto slices = static_cast<double>(size.slices);
  const double lanes = sheet_lanes(size.second_queens, depth, static_cast<double>(size.cells));
  const double blocks = std::max(0.6, lanes / kBlockLanes + 0.25);
  const int lookups = (size.first_queens + 1) / 2;
  const double tests = slices * group(size.first_queens) * together(size.first_queens, depth);
  const double block = kPairTableEntry * size.first_queens * odd_columns_ * odd_columns_ / 2 +
                       kBlockSlice * (slices + kSegment / 2.0) + (kBlockTest + kBlockLookup * lookups) * tests;
  return placements(even_columns_, depth) * blocks * block;
}

double TableModel::sparse_time(const TableSize& size, const JoinShape& shape) const {
  const int depth = shape.second_depth;
  const double first = static_cast<double>(size.slices) * group(size.first_queens);
  const double second = static_cast<double>(size.cells) * group(size.second_queens);
  const double sheets = placements(even_columns_, depth);
  // For each sheet: the runs whose prefixes of so many queens stand with its own, and what each leaves of it.
  const auto runs = [&](int queens) { return placements(odd_columns_, queens) * together(queens, depth); };
  const auto left = [&](int queens) {
    return second / sheets * together(size.second_queens, queens) / together(depth, queens);
  };
  double filtered = 0;
  for (int level = 1; level <= shape.first_depth; ++level) filtered += runs(level) * (left(level - 1) + kRunEnd);
  // The length and the coded rows of either list.
  const std::pair one = {first * together(size.first_queens, depth) / runs(shape.first_depth),
                         size.first_queens - shape.first_depth};
  const std::pair other = {left(shape.first_depth), size.second_queens - depth};
  const auto time = [&](std::pair<double, int> blocked, std::pair<double, int> streamed) {
    // Lengths scatter, so the last block is a half one as often as not.
    const double blocks = std::max(0.0, blocked.first / kBlockPlacements - 0.1);
    return stream_time(blocks, std::max(0.5, 1 - blocks), blocked.second, streamed.first, streamed.second);
  };
  const double run = kSparseRun + std::min(time(one, other), time(other, one));
  return sheets * (kFilteredCode * filtered + runs(shape.first_depth) * run) +
         kSparseLeaf * first * second * together(size.first_queens, size.second_queens);
}

double TableModel::sheet_lanes(int queens, int depth, double cells) const {
  const double open_cells = cells * sets_of(queens, depth) / sets_of(even_columns_, depth);
  const double each = group(queens) / placements(queens, depth);
  // A cell's last lane is half empty, unless the cell has nothing at all.
  return open_cells * (each / kLaneBits + 0.45 * std::min(1.0, 1.5 * each));
}

}  // namespace nqueens::split
