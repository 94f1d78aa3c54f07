#include "board/square.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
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
  throw InputError(fmt::format("{:?} is not a square: write a file and a rank (b4) or row:column from 0 (4:1)", name));
}

}  // namespace nqueens
