// The symbols with which people draw boards, and the plain ones that they stand for.
#include <algorithm>
#include <initializer_list>

#include "base/text.hpp"
#include "board/grid_line.hpp"
#include "board/notations.hpp"

namespace nqueens {
namespace {

struct Symbol {
  std::string_view drawn;  ///< Any of these characters.
  char plain;
};

using Symbols = std::initializer_list<Symbol>;

// clang-format off
const Symbols kAnywhere{{"♕♛", kQueenCell}, {"·∙⋅", kOpenCell},
                            {"│┃║", '|'}, {"─━═", '='}, {"┌┬┐├┼┤└┴┘┏┳┓┣╋┫┗┻┛╔╦╗╠╬╣╚╩╝╟╢╤╧╭╮╰╯", '+'}};
const Symbols kInMatrix{{"0", kOpenCell}, {"1", kQueenCell}, {"*", kBlockedCell}};
/// A grid has one of these. The last two also draw rules, so they are cells only where there is no dot.
const Symbols kOpenMarks{{".", kOpenCell}, {"_", kOpenCell}, {"-", kOpenCell}};
/// Only beside an open mark. Without one, it might as well be an open square or a queen.
constexpr Symbol kStar{"*", kBlockedCell};
// clang-format on

std::string replaced(std::string_view text, Symbols symbols) {
  std::string plain;
  while (!text.empty()) {
    const std::string_view character = first_character(text);
    const auto* symbol = std::ranges::find_if(
        symbols, [&](const Symbol& known) { return known.drawn.find(character) != std::string_view::npos; });
    const bool is_stray_byte = character.size() == 1 && (character[0] & 0x80) != 0;  // it may be part of a symbol
    if (symbol == symbols.end() || is_stray_byte) plain += character;
    else plain += symbol->plain;
    text.remove_prefix(character.size());
  }
  return plain;
}

/// Nothing unless the line is a row.
std::string cells_of(std::string_view text) {
  const GridLine line = parse_grid_line(text);
  return line.kind == GridLine::Kind::kRow ? line.cells : "";
}

/// How many cells a line has, if all are among `symbols`, and else 0.
std::size_t matrix_cells(const SourceLine& line, const std::string& symbols) {
  const std::string_view cells = without_comment(line.text);
  if (cells.find_first_not_of(symbols + " \t,;|\"'") != std::string_view::npos) return 0;
  return std::ranges::count_if(cells, [&](char cell) { return symbols.find(cell) != std::string::npos; });
}

/// Whether such lines make a square with a 0 in it, and no other line has a cell.
bool is_matrix(const SourceLines& lines, const std::string& symbols) {
  std::size_t size = 0;
  bool has_zero = false;
  for (const SourceLine& line : lines) {
    if (matrix_cells(line, symbols) == 0) continue;
    ++size;
    has_zero |= without_comment(line.text).find('0') != std::string_view::npos;
  }
  // The rank 10 and a rank 1 beside a mark are two lines of two cells as well.
  return size > (symbols == "01" ? 1 : 2) && has_zero && std::ranges::all_of(lines, [&](const SourceLine& line) {
           const std::size_t cells = matrix_cells(line, symbols);
           return cells == 0 ? trimmed(cells_of(line.text)).empty() : cells == size;
         });
}

/// Whether rows have the mark. One line with a dash may be a title, and a line of nothing else may be a rule, unless
/// there are no other rows.
bool marks_open_squares(const SourceLines& lines, const Symbol& mark) {
  const bool has_rows = std::ranges::any_of(lines, [](const SourceLine& line) { return !cells_of(line.text).empty(); });
  int marked = 0;
  bool among_cells = false;
  for (const SourceLine& line : lines) {
    if (cells_of(replaced(line.text, {mark, kStar})).find(kOpenCell) == std::string::npos) continue;
    ++marked;
    among_cells |= parse_grid_line(line.text).kind != GridLine::Kind::kNothing;
  }
  return (among_cells || !has_rows) && marked > (mark.drawn == "." ? 0 : 1);
}

}  // namespace

SourceLines with_plain_symbols(SourceLines lines) {
  for (SourceLine& line : lines) line.text = replaced(line.text, kAnywhere);
  // Digits alone come first, so that a title such as "10x10" or "*****" is not taken for a row.
  for (const char* symbols : {"01", "01QqXx*"}) {
    if (!is_matrix(lines, symbols)) continue;
    for (SourceLine& line : lines) {
      if (matrix_cells(line, symbols) != 0) line.text = replaced(line.text, kInMatrix);
    }
    return lines;
  }
  const auto* mark =
      std::ranges::find_if(kOpenMarks, [&](const Symbol& open) { return marks_open_squares(lines, open); });
  if (mark == kOpenMarks.end()) return lines;

  // Stars alone are a row only beside one that mixes them with other cells. Otherwise they are a title's banner.
  const auto only_stars = [](const SourceLine& line) {
    return line.text.find_first_not_of("* \t") == std::string::npos;
  };
  const bool has_stars = std::ranges::any_of(lines, [&](const SourceLine& line) {
    return !only_stars(line) && cells_of(replaced(line.text, {*mark, kStar})) != cells_of(replaced(line.text, {*mark}));
  });
  for (SourceLine& line : lines) {
    std::string plain = replaced(line.text, {*mark, kStar});
    if (!cells_of(plain).empty() && (has_stars || !only_stars(line))) line.text = std::move(plain);
  }
  return lines;
}

}  // namespace nqueens
