// Reads a board file in whichever notation it has. FEN and rows in brackets are turned into grids here.
#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <iterator>
#include <sstream>

#include "core/files.hpp"
#include "core/text.hpp"
#include "notation/lines.hpp"

namespace nqueens {
namespace {

/// The grid that a chess position stands for, if the file is in FEN or PGN. FEN has the rows from the top, with /
/// between them and a number for each run of open squares.
std::optional<SourceLines> rows_of_fen(const SourceLines& lines) {
  SourceLines kept = significant(lines);
  constexpr std::string_view kTag = "[FEN \"";
  const auto tag = std::ranges::find_if(kept, [&](const SourceLine& line) { return line.text.starts_with(kTag); });
  if (tag != kept.end()) {  // of a PGN file, whose other tags say nothing of the board
    for (const auto& [number, text] : kept) {
      const bool is_other_tag = text.starts_with('[') && !text.starts_with(kTag);
      if (number == tag->number || is_other_tag || trimmed(text) == "*") continue;
      throw error_at(number, "a PGN file must have one FEN tag and no moves");
    }
    kept = {{tag->number, tag->text.substr(kTag.size())}};
  }
  if (kept.size() != 1) return std::nullopt;
  const int number = kept.front().number;
  std::string_view position = trimmed(kept.front().text);
  position = position.substr(0, position.find_first_of(" \t\""));  // the rest says whose move it is, and so on
  const auto belongs = [](char symbol) { return is_digit(symbol) || is_letter(symbol) || symbol == '/'; };
  if (!is_in(position, '/') || !std::ranges::all_of(position, belongs)) return std::nullopt;

  SourceLines rows{{number}};
  int run = 0;
  for (const char symbol : std::string(position) + '/') {
    if (is_digit(symbol)) {
      run = 10 * run + (symbol - '0');
      if (run > kMaxSize) throw error_at(number, fmt::format("a row of the FEN is over {} squares long", kMaxSize));
      continue;
    }
    rows.back().text.append(run, '.');
    run = 0;
    if (symbol == '/' && !rows.back().text.empty()) rows.push_back({number});
    else if (symbol == '/') throw error_at(number, "a row of the FEN is empty");
    else if (lower_case(symbol) == 'q' || lower_case(symbol) == 'x') rows.back().text += symbol;
    else throw error_at(number, fmt::format("the FEN has the piece {}, but a board holds only queens", symbol));
  }
  rows.pop_back();
  return rows;
}

// Rows in brackets, as programs print a list or an array. Brackets of any kind and depth are only punctuation: each
// innermost pair holds a row, or else strings that are rows. The grid's reader then takes the cells.

constexpr std::string_view kOpeners = "[({";
constexpr std::string_view kBrackets = "[({])}";

/// The strings among these pieces of lines, if they are rows. If none has more than one character, they are cells.
SourceLines rows_in_strings(const SourceLines& pieces) {
  SourceLines strings;
  for (const auto& [number, text] : pieces) {
    bool is_quoted = false;
    for (const std::string_view part : split_at(text, is_in(text, '"') ? '"' : '\'')) {
      if (is_quoted) strings.push_back({number, std::string(part)});
      else if (!consists_of(part, kSeparators)) return {};
      is_quoted = !is_quoted;
    }
  }
  const auto is_row = [](const SourceLine& string) {
    const std::string_view text = trimmed(string.text);
    return !text.empty() && first_character(text) != text && text.find_first_of("123456789") != 1;  // not "-1"
  };
  return std::ranges::any_of(strings, is_row) ? strings : SourceLines();
}

/// Adds what stands between two brackets. Outside the innermost pair, that is a title such as `board = array`.
void add_rows(const SourceLines& pieces, bool is_innermost, SourceLines& rows) {
  if (!is_innermost) {
    std::ranges::copy_if(pieces, std::back_inserter(rows), [](const SourceLine& piece) {
      const std::size_t begin = piece.text.find_first_not_of(kSeparators);
      return begin != std::string::npos && !piece.text.substr(begin).starts_with("dtype");
    });
  } else if (const SourceLines strings = rows_in_strings(pieces); !strings.empty()) {
    rows.insert(rows.end(), strings.begin(), strings.end());
  } else {
    rows.push_back({pieces.front().number});
    for (const SourceLine& piece : pieces) rows.back().text += piece.text;
  }
}

/// The grid that rows in brackets stand for, if the file has them as JSON, Python, NumPy or C would.
std::optional<SourceLines> rows_of_list(const SourceLines& lines) {
  SourceLines kept = significant(lines);
  for (SourceLine& line : kept) line.text = std::string(without_comment(line.text));
  std::erase_if(kept, [](const SourceLine& line) { return consists_of(line.text, kSeparators); });
  const auto opens = [](const SourceLine& line) { return line.text.find_first_of(kOpeners) != std::string::npos; };
  if (std::ranges::none_of(kept, opens) || kept.back().text.find_first_of(kBrackets) == std::string::npos)
    return std::nullopt;

  SourceLines rows;
  SourceLines pieces;  // since the last bracket
  std::vector<int> open_lines;
  bool is_innermost = false;
  for (const auto& [number, text] : kept) {
    pieces.push_back({number});
    for (const char symbol : text + ' ') {
      const bool is_opener = is_in(kOpeners, symbol);
      if (!is_opener && (open_lines.empty() || !is_in(kBrackets, symbol))) {
        pieces.back().text += symbol;
        continue;
      }
      add_rows(pieces, is_innermost && !is_opener, rows);
      pieces = {{number}};
      is_innermost = is_opener;
      if (is_opener) open_lines.push_back(number);
      else open_lines.pop_back();
    }
  }
  if (!open_lines.empty()) throw error_at(open_lines.back(), "a bracket is not closed");
  add_rows(pieces, false, rows);
  if (rows.size() == 1 && std::ranges::any_of(rows[0].text, is_digit)) {
    throw error_at(rows[0].number, "a list must be one list of rows, each a string or a list of cells");
  }
  return rows;
}

constexpr std::size_t kMaxBytes = std::size_t{1} << 20;

SourceLines read_lines(std::istream& input) {
  std::string bytes;
  for (char byte = 0; bytes.size() <= kMaxBytes && input.get(byte);) bytes += byte;
  if (input.bad()) throw InputError("the board cannot be read");
  if (bytes.size() > kMaxBytes) {
    const int line = 1 + static_cast<int>(std::ranges::count(bytes, '\n'));
    throw error_at(line, "the file is over 1 MB, which is too large for a board");
  }
  std::istringstream stream(bytes);
  LineReader reader(stream, 2 * kMaxBytes);
  SourceLines lines;
  while (const std::optional<std::string_view> text = reader.next()) {
    const auto number = static_cast<int>(reader.line_number());
    if (is_in(*text, '\0')) {
      throw error_at(number, "this is not text in UTF-8 or UTF-16; save the board as plain text or CSV");
    }
    lines.push_back({number, without_typography(*text)});
  }
  // What follows the last line end is no line unless it has something, such as more than the end-of-file mark of DOS.
  if (!lines.empty() && lines.back().text.empty() && !reader.ended_line()) lines.pop_back();
  return lines;
}

}  // namespace

InputError error_at(int line, std::string_view cause) { return InputError{fmt::format("line {}: {}", line, cause)}; }

SourceLines significant(SourceLines lines) {
  std::erase_if(lines, [](const SourceLine& line) {
    const std::string_view text = trimmed(line.text);
    return text.empty() || text.starts_with('#') || text.starts_with("//") || text.starts_with("```");
  });
  return lines;
}

Board read_board(std::istream& input, std::optional<int> size) {
  const SourceLines lines = read_lines(input);
  std::optional<Board> board = read_instance(lines);
  if (!board) {
    std::optional<SourceLines> rows = rows_of_fen(lines);
    if (!rows) rows = rows_of_list(lines);
    board = read_grid(rows.value_or(lines), !rows, size);
  }
  if (size && *size != board->size()) {
    throw InputError(fmt::format("the size is given as {0}, but the board is {1} by {1}", *size, board->size()));
  }
  return *board;
}

}  // namespace nqueens
