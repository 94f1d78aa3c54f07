// What it takes to fill one table on the CPU, by the plain search of search.cpp or by the join of join.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "core/machine.hpp"
#include "core/mask.hpp"
#include "methods/split/cpu/classes.hpp"

namespace nqueens::split {

/// A *tally* counts the placements of one slice and cell. It saturates at kFull, which means "recount this one in 64
/// bits". The largest reach about that at n=32.
using Tally = std::uint16_t;
inline constexpr Tally kFull = std::numeric_limits<Tally>::max();

/// The index of a set of even columns among the sets of its size. There are at most C(16, 8) = 12,870.
using Cell = std::uint16_t;

/// The dense join updates the tallies of this many consecutive slices together.
inline constexpr std::size_t kSlicesPerVector = 16;

/// Asks for the count of every slice and cell.
struct TableRequest {
  ClassPair classes;
  /// Each slice's odd columns, which the first class must fill.
  std::span<const Mask> slices;
  /// Every set of columns for the second class. Only the first `wanted` have any weight.
  std::span<const Mask> cells;
  std::size_t wanted = 0;
  /// The output, zeroed by the caller: [cell * stride + slice], with a row for each wanted cell and one spare row that
  /// collects the unwanted cells. Rows have room for a multiple of kSlicesPerVector.
  Tally* tallies = nullptr;
  std::size_t stride = 0;
};

/// Fills a table by a scalar search of each slice. It beats the join when too few slices share the cost of listing.
void fill_by_search(const TableRequest& request, ProgressPoller& poller);

/// The exact count of one slice and cell. It counts by ones, so 64 bits cannot overflow in any feasible time.
std::uint64_t count_cell(const ClassPair& classes, Mask odd_columns, Mask even_columns, ProgressPoller& poller);

}  // namespace nqueens::split
