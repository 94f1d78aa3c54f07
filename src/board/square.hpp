// Squares: how they attack each other, and what people call them.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/mask.hpp"
#include "nqueens/board.hpp"

namespace nqueens {

/// The squares of another row that a queen attacks. Bits past the board's edge may be set.
constexpr Mask attacked_by(Square queen, int row) {
  const int distance = row > queen.row ? row - queen.row : queen.row - row;
  const Mask column = bit(queen.column);
  return column | column << distance | column >> distance;
}

/// The number that these digits write, but at most a million, which is far off any board.
int number_of(std::string_view digits);

/// "a" to "z", then "aa" and so on.
std::string file_name(int column);

/// Such as "b4". Rank 1 is the bottom row.
std::string chess_name(Square square, int n);

/// Such as "4:1".
std::string coordinate_name(Square square);

/// The chess name, unless the board refuses those.
std::string square_name(Square square, const Board& board);

/// Reads either kind of name. Throws InputError for anything else, but the square may be off the board.
Square parse_square(std::string_view name, int n);

/// Throws InputError unless a queen may be put on `square`. The message calls each square what `name` says.
void require_placeable(const Board& board, Square square, const std::function<std::string(Square)>& name);

}  // namespace nqueens
