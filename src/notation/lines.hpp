// The notations of board files. Each function throws InputError, naming a line, for a file that is in its notation but
// gives no legal board, or could give two.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nqueens/board.hpp"
#include "nqueens/errors.hpp"

namespace nqueens {

struct SourceLine {
  int number = 0;  ///< In the file, from 1.
  std::string text;
};

using SourceLines = std::vector<SourceLine>;

InputError error_at(int line, std::string_view cause);

inline bool is_in(std::string_view set, char character) { return set.find(character) != std::string_view::npos; }

inline bool consists_of(std::string_view text, std::string_view set) {
  return text.find_first_not_of(set) == std::string_view::npos;
}

/// Those that hold more than space, a comment or a code fence.
SourceLines significant(SourceLines lines);

/// A solver's instance: a size, and lists of squares. It gives nothing for a file in another notation.
std::optional<Board> read_instance(const SourceLines& lines);

/// The same grid in `.`, `Q`, `x`, bars and ASCII rules.
SourceLines with_plain_symbols(SourceLines lines);

/// A grid in any symbols. One that `may_be_sheet` may lack its last rows and columns, and is filled up to `size`.
Board read_grid(const SourceLines& drawn, bool may_be_sheet, std::optional<int> size);

inline constexpr char kOpenCell = '.';
inline constexpr char kQueenCell = 'Q';
inline constexpr char kBlockedCell = 'x';
/// Nothing between two delimiters. Only the whole grid tells whether it is an open square or a margin.
inline constexpr char kEmptyCell = ' ';
inline constexpr std::string_view kSeparators = " \t,;|\"'";

struct GridLine {
  enum class Kind : std::uint8_t {
    kNothing,     ///< Blank, a comment, the rule of a frame, or a code fence.
    kRow,         ///< Cells, and perhaps a rank label.
    kFileLabels,  ///< Such as "a b c d" or "1 2 3 4".
    kText,        ///< Allowed only as a title.
    kMistyped,    ///< Mostly cells, so not to be taken for a title.
  };

  Kind kind = Kind::kNothing;
  std::string cells;
  /// The cells, empty ones and labels that stand before a row's first cell, or before the first file label.
  std::size_t indent = 0;
  std::optional<int> rank;
  std::size_t fields = 0;  ///< Between delimiters.
  bool has_bars = false;
  bool is_padded = false;          ///< With spaces.
  bool has_crowded_field = false;  ///< One with several cells.
  int files = 0;
  bool runs_backwards = false;  ///< As file labels do from Black's side.
  bool from_zero = false;       ///< The file labels are 0, 1, 2 and so on.
  /// In text and in a mistyped row, the first thing that is no cell.
  std::string stray;
};

std::string_view without_comment(std::string_view line);

GridLine parse_grid_line(std::string_view line);

}  // namespace nqueens
