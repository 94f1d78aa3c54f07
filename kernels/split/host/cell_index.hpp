// Lays out a sweep's table in shared memory, so that a column set finds its cell by one or two lookups.
#pragma once

#include <vector>

#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_kernel {

struct CellLayout {
  std::vector<CellIndex> indexes;  ///< By index_number.
  int table_cells = 0;             ///< Enough for any of them.
};

/// Gives a cell of its own to each set that lies within one window. Uses only geometry.n, indexing and windows.
CellLayout lay_out_cells(const Geometry& geometry);

}  // namespace nqueens::cuda::split_kernel
