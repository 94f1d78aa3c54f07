// A board with given queens and blocked squares.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string_view>

#pragma GCC visibility push(default)
namespace nqueens {

/// The widest board.
inline constexpr int kMaxSize = 32;

/// Rows and columns count from 0, with row 0 on top.
struct Square {
  int row = 0;
  int column = 0;

  friend constexpr bool operator==(const Square&, const Square&) = default;
  // Written out, since nvcc 12.0 crashes on `= default` here.
  friend constexpr std::strong_ordering operator<=>(const Square& left, const Square& right) noexcept {
    return left.row != right.row ? left.row <=> right.row : left.column <=> right.column;
  }
};

/// An n by n board. It is legal at all times: a change that would break that throws InputError and has no effect.
class Board {
 public:
  /// The empty board. Throws InputError unless n is from 0 to kMaxSize.
  explicit Board(int n);

  /// Puts a queen on `square`, which must be on the board, not blocked and not attacked.
  Board& place(Square square);
  /// Puts a queen on each square of a list such as "b4,d5". A square has a chess name (rank 1 is the bottom row, and
  /// the files after z are aa, ab and so on) or is "row:column". An error names the squares as they were written.
  Board& place_queens(std::string_view squares);
  /// Forbids a queen on `square`, which must be on the board and hold none. Queens still attack across it.
  Board& block(Square square);
  /// Blocks each square of a list, which is written as for place_queens().
  Board& block_squares(std::string_view squares);
  /// From now on those lists take only "row:column". read_board() asks for this if a file's labels name the squares
  /// otherwise than chess does, since "d1" could then mean two squares. It plays no part in comparing boards.
  Board& refuse_chess_names() {
    refuses_chess_names_ = true;
    return *this;
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool refuses_chess_names() const { return refuses_chess_names_; }
  /// Whether there is no given queen and no blocked square.
  [[nodiscard]] bool empty() const;
  [[nodiscard]] bool has_queen(Square square) const;
  [[nodiscard]] bool is_blocked(Square square) const;
  /// Bit c is set if the queen of `row` may stand in column c: not blocked, and not ruled out by a given queen.
  [[nodiscard]] std::uint32_t open(int row) const;

  friend bool operator==(const Board& left, const Board& right) {
    return left.size_ == right.size_ && left.queens_ == right.queens_ && left.blocked_ == right.blocked_;
  }

 private:
  int size_;
  std::array<std::uint32_t, kMaxSize> queens_{};
  std::array<std::uint32_t, kMaxSize> blocked_{};
  bool refuses_chess_names_ = false;
};

/// Reads a board of at most 1 MB: a square grid in which `.` is open, `Q` a queen and `x` blocked, as typed, drawn or
/// saved by a spreadsheet, or another notation of docs/formats.md. Throws InputError, with the line and the cause, for
/// one that is illegal, ragged or ambiguous. If `size` is given, the board must have it. A sheet needs it if the
/// spreadsheet may have left out its last rows and columns, which are then open.
Board read_board(std::istream& input, std::optional<int> size = std::nullopt);

}  // namespace nqueens
#pragma GCC visibility pop
