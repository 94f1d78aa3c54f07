#include "core/squares.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens {
namespace {

constexpr int kLetters = 26;
/// Long names saturate here, far off any board.
constexpr int kFarAway = 1'000'000;

bool is_number(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

int column_of(std::string_view letters) {
  int value = 0;
  for (const char letter : letters) value = std::min(value * kLetters + (lower_case(letter) - 'a' + 1), kFarAway);
  return value - 1;
}

// Each row in turn takes a column, and moves that column's row on to another if need be.
bool rows_match_columns(const RowMasks& open, int n) {
  std::array<int, kMaxSize> row_in{};
  Mask taken = 0;
  Mask tried = 0;
  const auto find_column = [&](const auto& self, int row) -> bool {
    while ((open[row] & ~tried) != 0) {
      const int column = lowest_position(open[row] & ~tried);
      tried |= bit(column);
      if (contains(taken, column) && !self(self, row_in[column])) continue;
      taken |= bit(column);
      row_in[column] = row;
      return true;
    }
    return false;
  };
  for (int row = 0; row < n; ++row) {
    tried = 0;
    if (!find_column(find_column, row)) return false;
  }
  return true;
}

/// One more queen's diagonals leave a share exp(-kDiagonalReach / n) of the squares open. Fitted to sampled trees.
constexpr double kDiagonalReach = 1.99;

}  // namespace

int number_of(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = std::min(value * 10 + (digit - '0'), kFarAway);
  return value;
}

std::string file_name(int column) {
  const char last = static_cast<char>('a' + column % kLetters);
  return column < kLetters ? std::string(1, last) : file_name(column / kLetters - 1) + last;
}

std::string chess_name(Square square, int n) { return fmt::format("{}{}", file_name(square.column), n - square.row); }

std::string coordinate_name(Square square) { return fmt::format("{}:{}", square.row, square.column); }

std::string square_name(Square square, const Board& board) {
  return board.refuses_chess_names() ? coordinate_name(square) : chess_name(square, board.size());
}

Square parse_square(std::string_view name, int n) {
  if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
    const std::string_view row = name.substr(0, colon);
    const std::string_view column = name.substr(colon + 1);
    if (is_number(row) && is_number(column)) return {.row = number_of(row), .column = number_of(column)};
  }
  const std::string_view file = name.substr(0, std::ranges::find_if_not(name, is_letter) - name.begin());
  const std::string_view rank = name.substr(file.size());
  if (!file.empty() && is_number(rank)) return {.row = n - number_of(rank), .column = column_of(file)};
  throw InputError(fmt::format("{:?} is not a square: write it as in chess (b4), or row:column from 0 (4:1)", name));
}

RowMasks squares_to_search(const Board& board) {
  const RowMasks open = open_squares(board);
  return rows_match_columns(open, board.size()) ? open : RowMasks{};
}

int Remainder::tightest_row() const {
  int tightest = lowest_position(rows);
  for (Mask rest = rows; rest != 0; rest = without_lowest(rest)) {
    if (size_of(open[lowest_position(rest)]) < size_of(open[tightest])) tightest = lowest_position(rest);
  }
  return tightest;
}

double Remainder::estimate_nodes(int filled) const {
  if (rows == 0) return 1;
  const double spared = std::exp(-kDiagonalReach / size);
  double total = 1;
  double placements = 1;
  double share_per_free_column = 1.0 / size_of(rows);
  int free_columns = size_of(rows);
  for (Mask rest = rows; rest != 0; rest = without_lowest(rest), --free_columns, share_per_free_column *= spared) {
    if (filled-- > 0) continue;
    // A given queen's square is never attacked: the other rows' masks leave out all that would.
    const int squares = size_of(open[lowest_position(rest)]);
    if (squares != 1) placements *= squares * free_columns * share_per_free_column;
    total += placements;
  }
  return total;
}

}  // namespace nqueens
