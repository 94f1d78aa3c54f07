#include "split/cpu/sheets.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace nqueens::split {
namespace {

constexpr Cell kNoCell = std::numeric_limits<Cell>::max();

}  // namespace

void SheetMaker::start(const SquareClass& squares, const JoinShape& shape, std::span<const Mask> cells) {
  squares_ = squares;
  layout_ = shape.layout;
  lister_.start(squares, shape.second_depth, cells);
}

std::span<const Line> SheetMaker::make(const Prefix& prefix) {
  list_.clear();
  return layout_ == Layout::kDense ? make_dense(prefix) : make_sparse(prefix);
}

std::span<const Line> SheetMaker::make_dense(const Prefix& prefix) {
  // Padding and labelling a fixed amount, which is mostly too much, saves loops that would be mispredicted.
  constexpr std::size_t kLanesAtOnce = 8;
  std::size_t lanes = 0;
  lister_.complete(prefix, list_, [&](Cell cell) {
    const std::size_t end = divide_up(list_.size(), kLaneBits);
    std::fill_n(list_.make_room(0), kLaneBits, kNoPlacement);
    list_.advance(end * kLaneBits - list_.size());
    if (end + kBlockLanes > lane_cells_.size()) lane_cells_.resize(end + kBlockLanes);
    do {
      std::fill_n(&lane_cells_[lanes], kLanesAtOnce, cell);
    } while ((lanes += kLanesAtOnce) < end);
    lanes = end;
  });
  if (lanes == 0) return {};
  const std::size_t blocks = divide_up(lanes, kBlockLanes);
  std::fill_n(&lane_cells_[lanes], kBlockLanes, kNoCell);
  pad_to(blocks * kBlockPlacements);
  const std::size_t lines = block_lines(squares_.n);
  const std::span<Line> sheet = blank_sheet(blocks * lines);
  for (std::size_t index = 0; index < blocks; ++index) {
    Line* const block = &sheet[index * lines];
    std::memcpy(block, &lane_cells_[index * kBlockLanes], kCellLines * sizeof(Line));
    loops_.slice_bits(&list_.codes()[index * kBlockPlacements], squares_.rows_from(prefix.queens), squares_.n,
                      block + kCellLines);
  }
  return sheet;
}

std::span<const Line> SheetMaker::make_sparse(const Prefix& prefix) {
  lister_.complete(prefix, list_, [](Cell) {});
  if (list_.size() == 0) return {};
  const std::span<Line> sheet = blank_sheet(divide_up((list_.size() + kOverrun) * sizeof(Code), sizeof(Line)));
  pad_to(sheet.size_bytes() / sizeof(Code));
  std::memcpy(sheet.data(), list_.codes().data(), sheet.size_bytes());
  return sheet;
}

void SheetMaker::pad_to(std::size_t size) {
  const std::size_t padding = size - list_.size();
  std::fill_n(list_.make_room(padding), padding, kNoPlacement);
  list_.advance(padding);
}

std::span<Line> SheetMaker::blank_sheet(std::size_t lines) {
  if (sheet_.size() < lines) sheet_.resize(lines);
  return std::span(sheet_).first(lines);
}

}  // namespace nqueens::split
