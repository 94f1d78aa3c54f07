// The notations of board files. Each function throws InputError, naming a line, for a file that is in its notation but
// gives no legal board, or could give two.
#pragma once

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

/// Those that hold more than space, a comment or a code fence.
SourceLines significant(const SourceLines& lines);

// These give nothing for a file in another notation.

/// A solver's instance: a size, and lists of squares.
std::optional<Board> read_instance(const SourceLines& lines);
/// The grid that a chess position in FEN or PGN stands for.
std::optional<SourceLines> rows_of_fen(const SourceLines& lines);
/// The grid that rows in brackets stand for, as JSON, Python, NumPy and C have them.
std::optional<SourceLines> rows_of_list(const SourceLines& lines);

/// The same grid in `.`, `Q`, `x`, bars and ASCII rules.
SourceLines with_plain_symbols(SourceLines lines);

/// A grid in any symbols. One that `may_be_sheet` may lack its last rows and columns, and is filled up to `size`.
Board read_grid(const SourceLines& drawn, bool may_be_sheet, std::optional<int> size);

}  // namespace nqueens
