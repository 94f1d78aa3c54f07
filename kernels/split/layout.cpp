// Lays out a table's cells in shared memory, and its rows in passes.
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <stdexcept>

#include "kernels/split/launch.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

constexpr int kBytes = 256;
constexpr std::uint32_t kNoCells = UINT32_MAX;

/// The cells that the sets with one high byte occupy, counted from that byte's start. A pattern has gaps, into which
/// others can be fitted.
using Pattern = std::vector<int>;
using Patterns = std::array<Pattern, kBytes>;

/// What each low byte adds. Ranks go by the reversed byte: a set that reaches into a later window lacks the lowest
/// columns, and its pattern then has no gaps.
std::array<std::uint8_t, kBytes> low_places(Indexing indexing) {
  std::array<std::uint8_t, kBytes> places{};
  std::array<std::uint8_t, 9> ranked{};
  for (Mask reverse = 0; reverse < kBytes; ++reverse) {
    const Mask byte = reversed(reverse, 8);
    places[byte] = indexing == Indexing::kDirect ? byte : ranked[size_of(byte)]++;
  }
  return places;
}

/// Slides each pattern, the fullest first, to the first start at which its cells are free. Returns the cells spanned.
int interleave(const Patterns& patterns, CellIndex& index) {
  std::vector<int> order;
  for (int high = 0; high < kBytes; ++high) {
    if (!patterns[high].empty()) order.push_back(high);
  }
  std::ranges::stable_sort(order, std::greater{}, [&](int high) { return patterns[high].size(); });

  std::ranges::fill(index.high, kNoCells);
  std::vector<char> taken((order.size() + 1) * kBytes);
  std::map<Pattern, int> starts;  // an equal pattern cannot fit any sooner
  int spanned = 0;
  for (const int high : order) {
    const Pattern& pattern = patterns[high];
    int& start = starts[pattern];
    while (std::ranges::any_of(pattern, [&](int cell) { return taken[start + cell] != 0; })) ++start;
    for (const int cell : pattern) taken[start + cell] = 1;
    index.high[high] = 4 * start;
    spanned = std::max(spanned, start + std::ranges::max(pattern) + 1);
  }
  return spanned;
}

/// Divides the rows above the packed ones into triple passes, from the bottom up, and returns TableSpec::pass_rows. No
/// pass spans both classes, and each is short enough that one node's descendants fit in a list even with no pruning.
std::uint32_t cut_into_passes(int queens, const Geometry& geometry) {
  const int first_class = queens / 2;
  const auto free_columns = [&](int row) {
    return row < first_class ? first_class - row : geometry.columns_in(geometry.windows) - (row - first_class);
  };
  std::uint32_t pass_rows = 0;
  for (int end = std::max(first_class, queens - kPackedRows); end > 0;) {
    const int most_rows = kTriplePassRows + (end == first_class ? 1 : 0);
    const int earliest = std::max(end - most_rows, end > first_class ? first_class : 0);
    int begin = end - 1;
    for (int offspring = free_columns(begin); begin > earliest; --begin) {
      offspring *= free_columns(begin - 1);
      if (offspring > geometry.triple_list_nodes) break;
    }
    if (triple_passes(pass_rows) == kMaxTriplePasses) throw std::logic_error("the split kernel's lists are too short");
    pass_rows = pass_rows << 4 | (end - begin);
    end = begin;
  }
  return pass_rows;
}

}  // namespace

CellLayout lay_out_cells(const Geometry& geometry) {
  const int width = geometry.even_columns();
  const std::array<std::uint8_t, kBytes> low = low_places(geometry.indexing);
  // A table is halved by the lookup of the high byte. If the last even column is in the low byte, the table is small,
  // and both halves keep every cell.
  const Mask last = geometry.last_even_column() & ~full_mask(8);
  std::vector<Patterns> all_patterns(index_number(width + 1, Half::kBoth));
  for (Mask set = 0; set < bit(std::max(0, geometry.columns_in(geometry.windows))); ++set) {
    if (set != 0 && set >> lowest_position(set) >= bit(width)) continue;
    const auto add = [&](Half half) {
      all_patterns[index_number(size_of(set), half)][set / kBytes].push_back(low[set % kBytes]);
    };
    if (geometry.indexing != Indexing::kHalved) {
      add(Half::kBoth);
      continue;
    }
    if ((set & last) == 0) add(Half::kWithout);
    if ((set & last) == last) add(Half::kWith);
  }

  CellLayout layout;
  for (const Patterns& patterns : all_patterns) {
    CellIndex& index = layout.indexes.emplace_back();
    std::ranges::copy(low, index.low);
    layout.table_cells = std::max(layout.table_cells, (interleave(patterns, index) + 3) / 4 * 4);
  }
  const auto spare = static_cast<std::uint32_t>(4 * layout.table_cells);
  for (CellIndex& index : layout.indexes) std::ranges::replace(index.high, kNoCells, spare);
  return layout;
}

PassRows lay_out_passes(const Geometry& geometry) {
  PassRows pass_rows{};
  for (int queens = 1; queens <= std::min(geometry.n, kMostQueens); ++queens) {
    if (split::may_fit_any(queens, geometry.n)) pass_rows[queens] = cut_into_passes(queens, geometry);
  }
  return pass_rows;
}

}  // namespace nqueens::cuda::split_gpu
