#include "kernels/split/host/cell_index.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>

namespace nqueens::cuda::split_kernel {
namespace {

constexpr int kBytes = 256;
constexpr std::uint32_t kNoCells = UINT32_MAX;

/// The cells of the sets that have one high byte, counted from that byte's start.
using Comb = std::vector<int>;
using Combs = std::array<Comb, kBytes>;

/// What each low byte adds. Ranks go by the reversed byte: a set that reaches into a later window lacks the lowest
/// columns, and its comb then has no gaps.
std::array<std::uint8_t, kBytes> low_places(Indexing indexing) {
  std::array<std::uint8_t, kBytes> places{};
  std::array<std::uint8_t, 9> ranked{};
  for (Mask reverse = 0; reverse < kBytes; ++reverse) {
    const Mask byte = reversed(reverse, 8);
    places[byte] = indexing == Indexing::kDirect ? byte : ranked[size_of(byte)]++;
  }
  return places;
}

/// Slides each comb, the fullest first, to the first start at which its cells are free. Returns the cells spanned.
int interleave(const Combs& combs, CellIndex& index) {
  std::vector<int> order;
  for (int high = 0; high < kBytes; ++high) {
    if (!combs[high].empty()) order.push_back(high);
  }
  std::ranges::stable_sort(order, std::greater{}, [&](int high) { return combs[high].size(); });

  std::ranges::fill(index.high, kNoCells);
  std::vector<char> taken((order.size() + 1) * kBytes);
  std::map<Comb, int> starts;  // an equal comb cannot fit any sooner
  int spanned = 0;
  for (const int high : order) {
    const Comb& comb = combs[high];
    int& start = starts[comb];
    while (std::ranges::any_of(comb, [&](int cell) { return taken[start + cell] != 0; })) ++start;
    for (const int cell : comb) taken[start + cell] = 1;
    index.high[high] = 4 * start;
    spanned = std::max(spanned, start + std::ranges::max(comb) + 1);
  }
  return spanned;
}

}  // namespace

CellLayout lay_out_cells(const Geometry& geometry) {
  const int width = geometry.even_columns();
  const std::array<std::uint8_t, kBytes> low = low_places(geometry.indexing);
  // Only the high byte can send a set to the spare cells. A table without one is small, and keeps both halves.
  const Mask last = geometry.last_even_column() & ~full_mask(8);
  std::vector<Combs> all_combs(index_number(width + 1, Half::kBoth));
  for (Mask set = 0; set < bit(std::max(0, geometry.columns_in(geometry.windows))); ++set) {
    if (set != 0 && set >> lowest_position(set) >= bit(width)) continue;
    const auto add = [&](Half half) {
      all_combs[index_number(size_of(set), half)][set / kBytes].push_back(low[set % kBytes]);
    };
    if (geometry.indexing != Indexing::kHalved) {
      add(Half::kBoth);
      continue;
    }
    if ((set & last) == 0) add(Half::kWithout);
    if ((set & last) == last) add(Half::kWith);
  }

  CellLayout layout;
  for (const Combs& combs : all_combs) {
    CellIndex& index = layout.indexes.emplace_back();
    std::ranges::copy(low, index.low);
    layout.table_cells = std::max(layout.table_cells, (interleave(combs, index) + 3) / 4 * 4);
  }
  const auto spare = static_cast<std::uint32_t>(4 * layout.table_cells);
  for (CellIndex& index : layout.indexes) std::ranges::replace(index.high, kNoCells, spare);
  return layout;
}

}  // namespace nqueens::cuda::split_kernel
