#include "methods/split/cpu/slice_batch.hpp"

#include <algorithm>
#include <functional>
#include <optional>

namespace nqueens::split {

ColumnSets::ColumnSets(const Board& board, Weighting weighting)
    : rules(board), slices(rules.n / 2 + 1), cells((rules.n + 1) / 2 + 1), positions(bit((rules.n + 1) / 2)) {
  const int n = rules.n;
  for (Mask slice = 0; slice < bit(n / 2); ++slice) {
    slice_factors.push_back(static_cast<std::uint8_t>(rules.slice_factor(unpack_odd(slice))));
    if (slice_factors.back() != 0) slices[size_of(slice)].push_back(slice);
    slice_keys.push_back(odd_key(weighting, unpack_odd(slice), n));
  }
  for (Mask columns = 0; columns < positions.size(); ++columns) {
    cells[size_of(columns)].push_back(columns);
    cell_keys.push_back(n % 2 == 0 ? even_key(weighting, unpack_even(columns), n) : ~Mask{0});
  }
  for (std::vector<Mask>& of_size : cells) {
    std::ranges::stable_sort(of_size, std::greater{}, [&](Mask columns) { return cell_keys[columns]; });
    for (std::size_t cell = 0; cell < of_size.size(); ++cell) positions[of_size[cell]] = static_cast<Cell>(cell);
  }
}

std::vector<Mask> ColumnSets::slices_of(const Plan& plan) const {
  const Weights& weights = plan.weights;
  std::vector<Mask> wanted;
  if (wanted_cells(plan.slice_size + weights.n % 2, weights) == 0) return wanted;
  for (const Mask slice : slices[plan.slice_size]) {
    if (!weights.wants_slice(slice_keys[slice])) continue;
    if (!plan.share_twins || slice <= twin_slice(slice, weights.n)) wanted.push_back(slice);
  }
  return wanted;
}

std::size_t ColumnSets::wanted_cells(int size, const Weights& weights) const {
  const auto has_weight = [&](Mask columns) { return weights.wants_cell(cell_keys[columns]); };
  return std::ranges::partition_point(cells[size], has_weight) - cells[size].begin();
}

void SliceBatch::start(const Plan& plan, std::span<const Mask> slices) {
  n_ = plan.weights.n;
  auto& [white, black] = sides_;
  const int white_size = plan.slice_size + n_ % 2;
  white.cells = sets_.cells[white_size];
  black.cells = sets_.cells[(n_ + 1) / 2 - white_size];
  // A set and its complement have one key, so the same number of black's cells are wanted.
  wanted_ = sets_.wanted_cells(white_size, plan.weights);
  lay_out(plan, slices);
  // An odd multiple of kSlicesPerVector, so that a column of tallies spreads over the cache's sets.
  stride_ = (divide_up(white.slices.size(), kSlicesPerVector) | 1) * kSlicesPerVector;
  weigh(plan.weights);
}

void SliceBatch::lay_out(const Plan& plan, std::span<const Mask> slices) {
  auto& [white, black] = sides_;
  const int columns = n_ / 2;
  const auto lacking_last = [&](Mask slice) -> std::optional<Colour> {
    if (!plan.share_twins || twin_slice(slice, n_) == slice) return std::nullopt;
    return contains(slice, columns - 1) ? Colour::kBlack : Colour::kWhite;
  };
  white.slices.clear();
  const auto add_run = [&](std::optional<Colour> lacking, bool twins) {
    for (const Mask slice : slices) {
      if (lacking_last(slice) == lacking) white.slices.push_back(twins ? twin_slice(slice, n_) : slice);
    }
    return white.slices.size();
  };
  white.searched_begin = add_run(Colour::kWhite, true);
  add_run(Colour::kWhite, false);
  add_run(std::nullopt, false);
  black.searched_end = add_run(Colour::kBlack, false);
  white.searched_end = add_run(Colour::kBlack, true);
  black.slices.clear();
  for (const Mask slice : white.slices) black.slices.push_back(complement(slice, columns));
}

void SliceBatch::weigh(const Weights& weights) {
  const Side& white = side(Colour::kWhite);
  const auto weight = [&](std::size_t cell, std::size_t position) {
    const Mask slice = white.slices[position];
    if (n_ % 2 == 0) return weights.of_keys(sets_.slice_keys[slice], sets_.cell_keys[white.cells[cell]]);
    const Mask columns = unpack_odd(slice) | unpack_even(white.cells[cell]);
    return sets_.slice_factors[slice] * weights.of_rank(rank_of(weights.weighting, columns, n_));
  };
  // Weights depend only on which side of the lesser key a key lies, unless it ties. So most rows repeat the one before.
  const auto ties = [&](Mask key) { return weights.weighting != Weighting::kNone && key == weights.lesser_key(); };
  const auto side_of = [&](std::size_t cell) { return sets_.cell_keys[white.cells[cell]] <=> weights.lesser_key(); };
  weights_.resize(wanted_ * stride_);
  for (std::size_t cell = 0; cell < wanted_; ++cell) {
    std::uint8_t* const row = &weights_[cell * stride_];
    if (cell > 0 && side_of(cell) == side_of(cell - 1) && !ties(sets_.cell_keys[white.cells[cell]])) {
      std::copy_n(row - stride_, stride_, row);
      continue;
    }
    for (std::size_t slice = 0; slice < stride_; ++slice)
      row[slice] = slice < white.slices.size() ? weight(cell, slice) : 0;
  }
  for (std::size_t slice = 0; slice < white.slices.size(); ++slice) {
    if (!ties(sets_.slice_keys[white.slices[slice]])) continue;
    for (std::size_t cell = 0; cell < wanted_; ++cell) weights_[cell * stride_ + slice] = weight(cell, slice);
  }
}

TableRequest SliceBatch::request(const Table& rows, BatchTable& table) const {
  const Side& own = side(rows.colour);
  table.colour = rows.colour;
  table.classes = ClassPair::of(rows, sets_.rules);
  table.tallies.assign((wanted_ + 1) * stride_ + kSlicesPerVector, 0);
  return {.classes = table.classes,
          .slices = std::span(own.slices).first(own.searched_end).subspan(own.searched_begin),
          .cells = own.cells,
          .wanted = wanted_,
          .tallies = &table.tallies[own.searched_begin],
          .stride = stride_};
}

void SliceBatch::copy_to_twins(BatchTable& table) const {
  const Side& own = side(table.colour);
  const bool white = table.colour == Colour::kWhite;
  const std::size_t count = own.slices.size() - (own.searched_end - own.searched_begin);
  const std::size_t from = white ? count : own.searched_end - count;
  const std::size_t to = white ? 0 : own.searched_end;
  for (std::size_t cell = 0; count > 0 && cell < wanted_; ++cell) {
    const Cell reverse = sets_.positions[reversed(own.cells[cell], n_ / 2)];
    std::copy_n(&table.tallies[reverse * stride_ + from], count, &table.tallies[cell * stride_ + to]);
  }
}

Count SliceBatch::product(const BatchTable& white, const BatchTable& black, ProgressPoller& poller) const {
  const Side& own = side(Colour::kWhite);
  Count sum;
  for (std::size_t cell = 0; cell < wanted_; ++cell) {
    const std::size_t opposite = sets_.positions[complement(own.cells[cell], (n_ + 1) / 2)];
    const std::uint8_t* const weights = &weights_[cell * stride_];
    const WeightedSum row =
        loops_.weighted_sum(weights, &white.tallies[cell * stride_], &black.tallies[opposite * stride_], stride_);
    if (!row.full) {
      sum += row.sum;
      continue;
    }
    for (std::size_t slice = 0; slice < own.slices.size(); ++slice) {
      sum += Count(exact(white, cell, slice, poller)) * exact(black, opposite, slice, poller) * weights[slice];
    }
  }
  return sum;
}

std::uint64_t SliceBatch::leaves(const BatchTable& table, ProgressPoller& poller) const {
  const Side& own = side(table.colour);
  std::uint64_t leaves = 0;
  for (std::size_t cell = 0; cell < wanted_; ++cell) {
    for (std::size_t slice = own.searched_begin; slice < own.searched_end; ++slice) {
      leaves += exact(table, cell, slice, poller);
    }
  }
  return leaves;
}

std::uint64_t SliceBatch::exact(const BatchTable& table, std::size_t cell, std::size_t slice,
                                ProgressPoller& poller) const {
  const Tally tally = table.tallies[cell * stride_ + slice];
  const Side& own = side(table.colour);
  return tally != kFull ? tally : count_cell(table.classes, own.slices[slice], own.cells[cell], poller);
}

}  // namespace nqueens::split
