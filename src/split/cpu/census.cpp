#include "split/cpu/census.hpp"

#include <algorithm>
#include <cmath>

#include "split/cpu/vector_loops.hpp"

namespace nqueens::split {

double closeness_of(Mask rows, int n) {
  const int queens = size_of(rows);
  if (queens < 2) return 1;
  int distances = 0;
  for (int below = 0; rows != 0; rows = without_lowest(rows), ++below) {
    distances += lowest_position(rows) * (below - (queens - 1 - below));
  }
  // Two rows at a distance d share n - d diagonals in either direction.
  return (n - 2.0 * distances / (queens * (queens - 1))) / (n - (n + 1) / 3.0);
}

Census::Census(int n, double closeness) : n_(n) {
  for (int queens = 1; queens <= n; ++queens) {
    // Two queens clash with a chance of about 3 / n, which grows as the diagonals fill. This is fitted to the leaves of
    // 1,600 tables from n=14 to 32, and misses by a factor of 1.5.
    const double crowding = std::min(1.0, closeness * queens / n);
    const double clashes = 1.43 * closeness + 1.57 * std::pow(crowding, 2) + 4.35 * std::pow(crowding, 8);
    peace_[queens] = std::exp(-clashes * queens * (queens - 1) / n);
  }
}

double Census::sheet_lanes(int queens, int depth, double cells) const {
  const double open_cells = cells * sets_of(queens, depth) / sets_of(even_columns(), depth);
  const double each = group(queens) / placements(queens, depth);
  // A cell's last lane is half empty, unless the cell has nothing at all.
  return open_cells * (each / kLaneBits + 0.45 * std::min(1.0, 1.5 * each));
}

}  // namespace nqueens::split
