#include "nqueens/board.hpp"

#include <fmt/core.h>

#include <map>
#include <string>
#include <vector>

#include "core/mask.hpp"
#include "core/squares.hpp"
#include "core/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens {
namespace {

void require_on_board(Square square, int n, const std::function<std::string(Square)>& name = coordinate_name) {
  if (square.row >= 0 && square.row < n && square.column >= 0 && square.column < n) return;
  const Square last{.row = n - 1, .column = n - 1};
  const std::string allowed = n == 0 ? "which has no squares"
                                     : fmt::format("whose squares are a1 to {}, or 0:0 to {}",
                                                   chess_name({.row = 0, .column = n - 1}, n), coordinate_name(last));
  throw InputError(fmt::format("{} is off the {} by {} board, {}", name(square), n, n, allowed));
}

/// The kind of line that joins two squares, or nothing.
std::string_view shared_line(Square one, Square other) {
  if (one.row == other.row) return "row";
  if (one.column == other.column) return "column";
  return contains(attacked_by(one, other.row), other.column) ? "diagonal" : "";
}

std::vector<std::string_view> names_in(std::string_view list, std::string_view what) {
  std::vector<std::string_view> words = words_of(list, ",; \t");
  if (words.empty()) throw InputError(fmt::format("the list of {} is empty: name their squares, such as b4,d5", what));
  return words;
}

Square square_of(std::string_view word, const Board& board) {
  const Square square = parse_square(word, board.size());
  if (!board.refuses_chess_names() || word.find(':') != std::string_view::npos) return square;
  throw InputError(
      fmt::format("{} is ambiguous: chess has a1 at the bottom left, and this board's own labels do not; write "
                  "row:column instead, where 0:0 is the top left square",
                  word));
}

}  // namespace

void require_placeable(const Board& board, Square square, const std::function<std::string(Square)>& name) {
  require_on_board(square, board.size(), name);
  if (board.is_blocked(square)) throw InputError(fmt::format("no queen can stand on {}: it is blocked", name(square)));
  for (Square other; other.row < board.size(); ++other.row) {
    for (other.column = 0; other.column < board.size(); ++other.column) {
      if (other == square || !board.has_queen(other) || shared_line(other, square).empty()) continue;
      throw InputError(fmt::format("the queens on {} and {} attack each other along a {}", name(other), name(square),
                                   shared_line(other, square)));
    }
  }
}

Board::Board(int n) : size_(n) {
  if (n < 0 || n > kMaxSize) throw InputError(fmt::format("no board of size {}: n is from 0 to {}", n, kMaxSize));
}

Board& Board::place(Square square) {
  require_placeable(*this, square, coordinate_name);
  queens_[square.row] = bit(square.column);
  return *this;
}

Board& Board::place_queens(std::string_view squares) {
  std::map<Square, std::string> written;
  const auto name = [&](Square square) {
    return written.contains(square) ? written.at(square) : square_name(square, *this);
  };
  Board changed = *this;
  for (const std::string_view word : names_in(squares, "queens")) {
    const Square square = square_of(word, *this);
    if (const auto [earlier, is_new] = written.emplace(square, word); !is_new) {
      throw InputError(fmt::format("{} and {} are the same square: give each queen once", earlier->second, word));
    }
    require_placeable(changed, square, name);
    changed.place(square);
  }
  return *this = changed;
}

Board& Board::block_squares(std::string_view squares) {
  Board changed = *this;
  for (const std::string_view word : names_in(squares, "blocks")) {
    const Square square = square_of(word, *this);
    require_on_board(square, size_, [&](Square) { return std::string(word); });
    if (has_queen(square)) throw InputError(fmt::format("{} cannot be blocked: it holds a queen", word));
    changed.block(square);
  }
  return *this = changed;
}

Board& Board::block(Square square) {
  if (has_queen(square)) {
    throw InputError(fmt::format("{} cannot be blocked: it holds a queen", coordinate_name(square)));
  }
  blocked_[square.row] |= bit(square.column);
  return *this;
}

bool Board::empty() const { return *this == Board(size_); }

bool Board::has_queen(Square square) const {
  require_on_board(square, size_);
  return contains(queens_[square.row], square.column);
}

bool Board::is_blocked(Square square) const {
  require_on_board(square, size_);
  return contains(blocked_[square.row], square.column);
}

std::uint32_t Board::open(int row) const {
  require_on_board({.row = row, .column = 0}, size_);
  if (queens_[row] != 0) return queens_[row];
  Mask closed = blocked_[row];
  for (int other = 0; other < size_; ++other) {
    if (queens_[other] != 0) closed |= attacked_by({.row = other, .column = lowest_position(queens_[other])}, row);
  }
  return complement(closed, size_);
}

}  // namespace nqueens
