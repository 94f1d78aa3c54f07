#include "kernels/split/host/step_maker.hpp"

#include <algorithm>
#include <stdexcept>

#include "methods/split/spread.hpp"

namespace nqueens::cuda::split_kernel {
namespace {

/// Divides the rows above the packed ones into triple passes, from the bottom up, and returns Step::pass_rows. No pass
/// spans both classes, and each is short enough that one node's descendants fit in a list even with no pruning.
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

StepMaker::StepMaker(const Geometry& geometry) {
  for (int queens = 1; queens <= std::min(geometry.n, kMostQueens); ++queens) {
    if (split::may_fit_any(queens, geometry.n)) pass_rows_[queens] = cut_into_passes(queens, geometry);
  }
}

int StepMaker::most_triple_passes() const { return triple_passes(std::ranges::max(pass_rows_)); }

Step StepMaker::make(const split::Table& table) const {
  const int queens = size_of(table.rows);
  const Mask first_rows = table.first_rows();
  Step step{.pass_rows = pass_rows_.at(queens),
            .first_count = static_cast<std::uint8_t>(size_of(first_rows)),
            .second_count = static_cast<std::uint8_t>(queens - size_of(first_rows)),
            .black = table.colour == split::Colour::kBlack};

  // Within each class, sort the rows by total distance to the table's other rows. The nearest are attacked most, so
  // placing them first prunes soonest.
  std::array<int, kMostQueens> keys{};
  int remoteness = 0;  // The total distance from row `last` to the table's rows, less the same for row 0.
  int last = 0;
  Mask rest = table.rows;
  for (int index = 0; index < queens; ++index, rest = without_lowest(rest)) {
    const int row = lowest_position(rest);
    remoteness += (row - last) * (2 * index - queens);
    last = row;
    keys.at(index) = (contains(first_rows, row) ? 1 << 20 : 2 << 20) + remoteness * kMaxSize + row;
  }
  std::sort(keys.begin(), keys.begin() + queens);
  for (int index = 0; index < queens; ++index) step.rows[index] = static_cast<std::uint8_t>(keys[index] % kMaxSize);
  return step;
}

}  // namespace nqueens::cuda::split_kernel
