// The symbols with which people draw boards, and the plain ones that they stand for.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>
#include <set>

#include "core/text.hpp"
#include "notation/lines.hpp"

namespace nqueens {
namespace {

struct Symbol {
  std::string_view drawn;  ///< Any of these characters.
  char plain;
};

using Symbols = std::initializer_list<Symbol>;

// clang-format off
const Symbols kAnywhere{{"♕♛👑👸", kQueenCell}, {"·∙⋅", kOpenCell}, {"❌✗✘", kBlockedCell},
                        {"\ufe0e\ufe0f", ' '},  // these only choose a font for the character before
                        {"│┃║", '|'}, {"─━═", '='}, {"┌┬┐├┼┤└┴┘┏┳┓┣╋┫┗┻┛╔╦╗╠╬╣╚╩╝╟╢╤╧╭╮╰╯", '+'}};
const Symbols kInMatrix{{"0", kOpenCell}, {"1", kQueenCell}, {"*", kBlockedCell}};
/// A grid has one of these. The last two also draw rules, so they are cells only where there is no dot.
const Symbols kOpenMarks{{".", kOpenCell}, {"_", kOpenCell}, {"-", kOpenCell}};
/// Only beside an open mark. Without one, it might as well be an open square or a queen.
constexpr Symbol kStar{"*", kBlockedCell};
/// Only in a grid with no other open mark. Beside one, they would mark something else.
constexpr Symbol kLightSquare{"□▢◻◽☐⬜⭘", kOpenCell};
constexpr Symbol kDarkSquare{"■◼◾⬛", kOpenCell};
// clang-format on
constexpr std::array<std::string_view, 6> kTruthValues = {"true", "True", "TRUE", "false", "False", "FALSE"};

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

/// A line of nothing but numbers and marks.
struct MatrixRow {
  std::string text;  ///< In plain symbols.
  std::size_t cells = 0;
  std::string_view other_number;  ///< The first that is no cell.
};

/// It has no cells if the line holds anything else. Digits and `marks` may stand side by side, and a number that stands
/// alone may be written in any way, as NumPy's 1. and 1.000e+00 are.
MatrixRow matrix_row(std::string_view line, const std::string& marks) {
  MatrixRow row;
  for (line = without_comment(line); !line.empty();) {
    const std::string_view word = line.substr(0, std::max<std::size_t>(line.find_first_of(kSeparators), 1));
    line.remove_prefix(word.size());
    double value = 0;
    if (is_in(kSeparators, word[0])) {
      row.text += word;
    } else if (consists_of(word, "01" + marks)) {
      row.text += replaced(word, kInMatrix);
      row.cells += word.size();
    } else if (std::ranges::count(kTruthValues, word) > 0) {
      row.text += lower_case(word[0]) == 't' ? kQueenCell : kOpenCell;
      ++row.cells;
    } else if (std::from_chars(word.data(), word.data() + word.size(), value).ptr == word.data() + word.size()) {
      if (value == 0 || value == 1 || value == -1)
        row.text += std::array{kBlockedCell, kOpenCell, kQueenCell}[static_cast<int>(value) + 1];
      else if (row.other_number.empty()) row.other_number = word;
      ++row.cells;
    } else {
      return {};
    }
  }
  return row;
}

/// The lines with a matrix's rows in plain symbols. Nothing unless those make a square with a 0 in it, and no other
/// line has a cell. A sheet may have empty cells in place of the zeros, if it has nothing else but 1 and -1.
std::optional<SourceLines> as_matrix(SourceLines lines, const std::string& marks) {
  std::vector<std::size_t> widths;
  bool has_zero = false;
  const bool is_sheet = std::ranges::all_of(lines, [](const SourceLine& line) {
    const auto [text, cells, other] = matrix_row(line.text, "");
    return line.text.empty() || (text.find_first_of(",;\t") < text.size() && other.empty() && !is_in(text, kOpenCell));
  });
  for (SourceLine& line : lines) {
    const MatrixRow row = matrix_row(line.text, marks);
    const bool gives_size = widths.empty() && (line.text == "10" || line.text == "11") && lines.size() > 10;
    if ((row.cells < 2 && !is_sheet) || gives_size || !row.other_number.empty()) {
      if (!trimmed(cells_of(line.text)).empty()) return std::nullopt;
      continue;
    }
    widths.push_back(row.cells);
    has_zero |= is_in(row.text, kOpenCell);
    line.text = row.text;
  }
  // In a sheet, the rank 10 and a rank 1 beside a mark are two lines of two cells as well.
  const bool is_square =
      widths.size() > (marks.empty() ? 1 : 2) && std::ranges::count(widths, widths.size()) == std::ssize(widths);
  return is_sheet || (is_square && has_zero) ? std::optional(lines) : std::nullopt;
}

/// Throws InputError with the cause if the file ends in rows of numbers, and they are no matrix.
void refuse_faulty_matrix(const SourceLines& lines) {
  SourceLines rows = significant(lines);
  const auto cells = [](const SourceLine& line) { return matrix_row(line.text, "").cells; };
  std::erase_if(rows, [](const SourceLine& line) { return consists_of(line.text, kSeparators); });
  if (rows.empty() || cells(rows.back()) == 0) return;
  const auto title = std::find_if(rows.rbegin() + 1, rows.rend(), [&](const auto& row) { return cells(row) < 3; });
  const std::string hint = title == rows.rend() ? "" : fmt::format(" (line {} is no row of numbers)", title->number);
  rows.erase(rows.begin(), title.base());
  if (rows.size() < 3) return;
  for (const SourceLine& line : rows) {
    const std::string_view number = matrix_row(line.text, "").other_number;
    if (number.empty()) continue;
    throw error_at(line.number, fmt::format("{} is not a cell: a matrix has 0 for an open square, 1 for a queen and -1 "
                                            "for a blocked square, and no labels (pandas: header=False, index=False)",
                                            number.substr(0, 24)));
  }
  for (const SourceLine& line : rows) {
    if (cells(line) == rows.size()) continue;
    throw error_at(line.number, fmt::format("the matrix must be square, but it has {} rows and this one has {} cells{}",
                                            rows.size(), cells(line), cells(line) > rows.size() ? hint : ""));
  }
}

/// Dark squares are open only if they alternate with the light ones. In any other pattern they may be blocked.
void refuse_uneven_colours(const SourceLines& lines) {
  std::set<bool> colours_of_corner;
  int row = 0;
  int first_dark = 0;
  for (const SourceLine& line : lines) {
    const std::string cells = cells_of(replaced(line.text, {kLightSquare, kDarkSquare}));
    const std::string darks = cells_of(replaced(line.text, {kLightSquare, {kDarkSquare.drawn, kBlockedCell}}));
    if (trimmed(cells).empty()) continue;
    for (std::size_t column = 0; column < std::min(cells.size(), darks.size()); ++column) {
      const bool is_dark = cells[column] != darks[column];
      if (is_dark && first_dark == 0) first_dark = line.number;
      if (cells[column] == kOpenCell) colours_of_corner.insert(is_dark == ((row + column) % 2 == 0));
    }
    ++row;
  }
  if (first_dark == 0 || colours_of_corner.size() == 1) return;
  throw error_at(first_dark,
                 "are the dark squares blocked? They do not alternate as on a chessboard: write x for each blocked "
                 "square, and . for each open one");
}

/// Whether rows have the mark. One line with a dash may be a title, and a line of nothing else may be a rule, unless
/// there are no other rows.
bool marks_open_squares(const SourceLines& lines, const Symbol& mark) {
  const bool has_rows = std::ranges::any_of(lines, [](const SourceLine& line) { return !cells_of(line.text).empty(); });
  int marked = 0;
  bool among_cells = false;
  for (const SourceLine& line : lines) {
    if (!is_in(cells_of(replaced(line.text, {mark, kStar})), kOpenCell)) continue;
    ++marked;
    among_cells |= parse_grid_line(line.text).kind != GridLine::Kind::kNothing;
  }
  return (among_cells || !has_rows) && marked > (mark.drawn == "." ? 0 : 1);
}

}  // namespace

SourceLines with_plain_symbols(SourceLines lines) {
  for (SourceLine& line : lines) line.text = replaced(line.text, kAnywhere);
  // Digits alone come first, so that a title such as "10x10" or "*****" is not taken for a row.
  for (const char* marks : {"", "QqXx*"}) {
    if (std::optional<SourceLines> matrix = as_matrix(lines, marks)) return *std::move(matrix);
  }
  const auto* mark =
      std::ranges::find_if(kOpenMarks, [&](const Symbol& open) { return marks_open_squares(lines, open); });
  if (mark == kOpenMarks.end()) {
    refuse_faulty_matrix(lines);
    refuse_uneven_colours(lines);
    for (SourceLine& line : lines) line.text = replaced(line.text, {kLightSquare, kDarkSquare});
    return lines;
  }

  // Stars alone are a row only beside one that mixes them with other cells. Otherwise they are a title's banner.
  const auto only_stars = [](const SourceLine& line) { return consists_of(line.text, "* \t"); };
  const bool has_stars = std::ranges::any_of(lines, [&](const SourceLine& line) {
    return !only_stars(line) && cells_of(replaced(line.text, {*mark, kStar})) != cells_of(replaced(line.text, {*mark}));
  });
  bool begun = false;
  for (SourceLine& line : lines) {
    std::string plain = replaced(line.text, {*mark, kStar});
    // A mistyped row is changed too, so that its error names the typo and not the mark.
    const bool is_mistyped = begun && parse_grid_line(plain).kind == GridLine::Kind::kMistyped &&
                             parse_grid_line(line.text).kind != GridLine::Kind::kNothing;
    if ((cells_of(plain).empty() && !is_mistyped) || (!has_stars && only_stars(line))) continue;
    begun = begun || !trimmed(cells_of(plain)).empty();
    line.text = std::move(plain);
  }
  return lines;
}

}  // namespace nqueens
