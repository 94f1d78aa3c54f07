// Fills a table by a plain search, which shares no code with the join.
#include <algorithm>
#include <vector>

#include "methods/split/cpu/table.hpp"

namespace nqueens::split {
namespace {

/// Calls `visit(taken, free)` for each way to fill the rows from `row` to `last` from the `free` columns.
template <typename Visit>
void place_rows(const ClassRow* row, const ClassRow* last, Mask open, Diagonals taken, Mask free, const Visit& visit) {
  const Diagonals first_square = row->first_square();
  for (; open != 0; open = without_lowest(open)) {
    const Mask queen = lowest_bit(open);
    const Diagonals next_taken = taken | first_square * queen;
    const Mask next_free = free ^ queen;
    Mask next_open = next_free & ~row[1].attacked(next_taken);
    if (row + 1 != last) {
      if (next_open != 0) place_rows(row + 1, last, next_open, next_taken, next_free, visit);
      continue;
    }
    for (; next_open != 0; next_open = without_lowest(next_open)) {
      const Mask last_queen = lowest_bit(next_open);
      visit(next_taken | last->first_square() * last_queen, next_free ^ last_queen);
    }
  }
}

template <typename Visit>
void place_class(const SquareClass& squares, Diagonals taken, Mask free, const Visit& visit) {
  const ClassRow* const row = squares.rows.data();
  Mask open = free & ~row->attacked(taken);
  if (squares.queens == 0) {
    visit(taken, free);
  } else if (squares.queens == 1) {
    for (; open != 0; open = without_lowest(open)) {
      visit(taken | row->square(lowest_position(open)), free ^ lowest_bit(open));
    }
  } else {
    place_rows(row, row + squares.queens - 1, open, taken, free, visit);
  }
}

/// Calls `leaf(free)` for each placement of both classes. `free` is the part of `even_columns` that it does not use.
template <typename Leaf>
void search_slice(const ClassPair& classes, Mask odd_columns, Mask even_columns, ProgressPoller& poller,
                  const Leaf& leaf) {
  place_class(classes.first, 0, odd_columns, [&](Diagonals taken, Mask) {
    poller.poll();
    place_class(classes.second, taken, even_columns, [leaf](Diagonals, Mask free) { leaf(free); });
  });
}

}  // namespace

void fill_by_search(const TableRequest& request, ProgressPoller& poller) {
  const Mask all = full_mask(request.classes.second.columns);
  std::vector<Tally> by_unused_columns(std::size_t{all} + 1);
  Tally* const tallies = by_unused_columns.data();
  for (std::size_t slice = 0; slice < request.slices.size(); ++slice) {
    std::ranges::fill(by_unused_columns, 0);
    search_slice(request.classes, request.slices[slice], all, poller,
                 [tallies](Mask free) { tallies[free] += tallies[free] != kFull ? 1 : 0; });
    for (std::size_t cell = 0; cell < request.wanted; ++cell) {
      request.tallies[cell * request.stride + slice] = tallies[all ^ request.cells[cell]];
    }
  }
}

std::uint64_t count_cell(const ClassPair& classes, Mask odd_columns, Mask even_columns, ProgressPoller& poller) {
  std::uint64_t count = 0;
  search_slice(classes, odd_columns, even_columns, poller, [&count](Mask) { ++count; });
  return count;
}

}  // namespace nqueens::split
