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

/// The cells that the sets with one high byte occupy, counted from that byte's start. A pattern has gaps, into which
/// others can be fitted.
using Pattern = std::vector<int>;
using Patterns = std::array<Pattern, kBytes>;

/// The places at which a pattern may start. Four lie side by side, since the patterns of later windows lack the lowest
/// two columns and so fit between each other. The odd distance to the next four spreads the starts over the banks of
/// shared memory: an atomic then takes 3.6 wavefronts, as with random addresses, where the tightest fit takes 4.2.
constexpr int start_at(int place) { return place / 4 * (kBytes - 3) + place % 4; }

/// Slides each pattern, the fullest first, to the first place at which its cells are free. Returns the last start.
int interleave(const Patterns& patterns, CellIndex& index) {
  std::vector<int> order;
  for (int high = 0; high < kBytes; ++high) {
    if (!patterns[high].empty()) order.push_back(high);
  }
  std::ranges::stable_sort(order, std::greater{}, [&](int high) { return patterns[high].size(); });

  std::vector<char> taken((2 * order.size() + 1) * kBytes);
  std::map<Pattern, int> places;  // an equal pattern cannot fit any sooner
  int last = 0;
  for (const int high : order) {
    const Pattern& pattern = patterns[high];
    int& place = places[pattern];
    while (std::ranges::any_of(pattern, [&](int cell) { return taken[start_at(place) + cell] != 0; })) ++place;
    const int start = start_at(place);
    for (const int cell : pattern) taken[start + cell] = 1;
    index.starts[high] = 4 * start;
    last = std::max(last, start);
  }
  return last;
}

/// Divides the rows above the packed ones into triple passes, from the bottom up, and returns SearchSpec::pass_rows. No
/// pass spans both classes, and each is short enough that one node's descendants fit in a list even with no pruning.
std::uint32_t cut_into_passes(int queens, const Geometry& geometry) {
  const int first_class = queens / 2;
  const auto free_columns = [&](int row) {
    return row < first_class ? first_class - row : geometry.most_columns() - (row - first_class);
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
  std::vector<Patterns> all_patterns(index_number(width + 1, Half::kBoth));
  for (Mask set = 0; set < bit(geometry.most_columns()); ++set) {
    if (set != 0 && set >> lowest_position(set) >= bit(width)) continue;
    const Half half = !geometry.halved ? Half::kBoth : geometry.holds(Half::kWith, set) ? Half::kWith : Half::kWithout;
    all_patterns[index_number(size_of(set), half)][set / kBytes].push_back(static_cast<int>(set % kBytes));
  }

  CellLayout layout;
  for (const Patterns& patterns : all_patterns) {
    // Any low byte must stay within the table, since a lane with no leaf adds 0 to whichever cell it finds.
    const int cells = interleave(patterns, layout.indexes.emplace_back()) + kBytes;
    layout.table_cells = std::max(layout.table_cells, (cells + 3) / 4 * 4);
  }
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
