#include "split/cpu/table_model.hpp"

#include <algorithm>

#include "split/cpu/groups.hpp"
#include "split/cpu/vector_loops.hpp"

namespace nqueens::split {

FillChoice TableModel::choose(const TableSize& size, Filling filling, std::size_t bytes) const {
  const FillTimes times(census_.n(), size);
  FillChoice best = {.seconds = 1e-9 * times.search()};
  if (filling == Filling::kSearch) return best;
  for (const Layout layout : {Layout::kDense, Layout::kSparse}) {
    for (int first_depth = 0; first_depth < size.first_queens; ++first_depth) {
      for (int second_depth = 0; second_depth < size.second_queens; ++second_depth) {
        const JoinShape shape = {layout, first_depth, second_depth};
        if (!shape.suits(size.first_queens, size.second_queens)) continue;
        const FillTimes::Demand demand = times.join(shape, keeps_sheets(size.second_queens, shape));
        const double seconds = 1e-9 * demand.nanoseconds;
        const bool better = seconds < best.seconds || (filling == Filling::kJoin && !best.join);
        if (better && demand.bytes <= static_cast<double>(bytes)) best = {shape, seconds};
      }
    }
  }
  return best;
}

std::size_t TableModel::slice_bytes(int first_queens) const {
  // The list, the groups that it comes from, what the prefixes leave of it and the probes of that.
  return static_cast<std::size_t>(6 * sizeof(Code) * census_.group(first_queens));
}

std::size_t TableModel::sheet_bytes(int queens, const JoinShape& shape) const {
  const int columns = census_.even_columns();
  const double sheets = census_.placements(columns, shape.second_depth);
  if (shape.layout == Layout::kSparse) {
    return static_cast<std::size_t>(census_.placements(columns, queens) + kOverrun * sheets) * sizeof(Code);
  }
  const double lanes = census_.sheet_lanes(queens, shape.second_depth, Census::sets_of(columns, queens));
  return static_cast<std::size_t>(sheets * (lanes / kBlockLanes + 0.5)) * block_lines(census_.n()) * sizeof(Line);
}

std::size_t TableModel::group_bytes(int columns, int rows) const {
  return Groups::bytes_for(columns, static_cast<std::size_t>(Census::sets_of(columns, rows)),
                           static_cast<std::size_t>(census_.placements(columns, rows)));
}

double TableModel::share_of_groups(const SquareClass& squares, int depth, std::size_t sets) {
  const double subsets = static_cast<double>(sets) * Census::sets_of(squares.queens, depth);
  return std::min(1.0, subsets / Census::sets_of(squares.columns, squares.queens - depth));
}

bool TableModel::keeps_sheets(int queens, const JoinShape& shape) const {
  // Mirror images share, and the classes of two or three sizes fill the cache between them.
  const double classes = Census::sets_of(census_.even_columns(), queens);
  return classes * static_cast<double>(sheet_bytes(queens, shape)) < cache_bytes_;
}

}  // namespace nqueens::split
