// Squares and sets of them: their names, attacks and symmetries, and what is left open to search.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "core/mask.hpp"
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

/// A set of squares, as one mask of columns for each row. Rows past the board's last are 0.
using RowMasks = std::array<Mask, kMaxSize>;

/// Board::open() of every row.
inline RowMasks open_squares(const Board& board) {
  RowMasks open{};
  for (int row = 0; row < board.size(); ++row) open[row] = board.open(row);
  return open;
}

/// One of the eight symmetries of a square. The transposition comes first, then the flips.
struct Transform {
  bool transpose = false;
  bool flip_rows = false;
  bool flip_columns = false;

  friend constexpr bool operator==(const Transform&, const Transform&) = default;
};

inline constexpr Transform kIdentity{};
inline constexpr Transform kHalfTurn{.flip_rows = true, .flip_columns = true};
/// Clockwise.
inline constexpr Transform kQuarterTurn{.transpose = true, .flip_columns = true};

/// All eight. The first one, two and four of them are groups too, and the first four keep rows as rows.
inline constexpr std::array<Transform, 8> kTransforms{{
    kIdentity,
    {.flip_columns = true},  // the mirror image
    {.flip_rows = true},
    kHalfTurn,
    {.transpose = true},
    kQuarterTurn,
    {.transpose = true, .flip_rows = true},
    {.transpose = true, .flip_rows = true, .flip_columns = true},
}};

constexpr Square transformed(Square square, Transform transform, int n) {
  if (transform.transpose) std::swap(square.row, square.column);
  if (transform.flip_rows) square.row = n - 1 - square.row;
  if (transform.flip_columns) square.column = n - 1 - square.column;
  return square;
}

constexpr RowMasks transformed(const RowMasks& squares, Transform transform, int n) {
  RowMasks image{};
  for (int row = 0; row < n; ++row) {
    for (Mask rest = squares[row]; rest != 0; rest = without_lowest(rest)) {
      const Square square = transformed(Square{row, lowest_position(rest)}, transform, n);
      image[square.row] |= bit(square.column);
    }
  }
  return image;
}

/// open_squares(board), or none at all unless each row can have one in a column of its own, as even rooks would need. A
/// search takes exponential time to find that, say, 17 rows share 16 columns.
RowMasks squares_to_search(const Board& board);

/// The squares that stay open once some queens are placed, and roughly how large a search of them is.
struct Remainder {
  Remainder(const RowMasks& squares, int n) : size(n), rows(full_mask(n)), columns(full_mask(n)), open(squares) {}

  /// `queen` must stand on an open square.
  void place(Square queen) {
    rows &= ~bit(queen.row);
    columns &= ~bit(queen.column);
    open[queen.row] = 0;
    for (Mask rest = rows; rest != 0; rest = without_lowest(rest)) {
      open[lowest_position(rest)] &= ~attacked_by(queen, lowest_position(rest));
    }
  }

  /// Of the rows without a queen, the first that has the fewest open squares. There must be such a row.
  [[nodiscard]] int tightest_row() const;

  /// The queens that a plain search from the top down places, once the first `filled` rows have theirs. At least 1.
  /// It goes by the number of open squares in each row, and is good to a factor of a few.
  [[nodiscard]] double estimate_nodes(int filled = 0) const;

  int size;
  Mask rows;     ///< The rows without a queen.
  Mask columns;  ///< The columns without one.
  RowMasks open;
};

}  // namespace nqueens
