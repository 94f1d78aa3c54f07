// Rows in brackets, as programs print a list or an array. Brackets of any kind and depth are only punctuation: each
// innermost pair holds a row, or else strings that are rows. The grid's reader then takes the cells.
#include <algorithm>

#include "base/text.hpp"
#include "board/grid_line.hpp"
#include "board/notations.hpp"

namespace nqueens {
namespace {

constexpr std::string_view kOpeners = "[({";
constexpr std::string_view kBrackets = "[({])}";

/// The strings among these pieces of lines, if they are rows. If none has more than one character, they are cells.
SourceLines rows_in_strings(const SourceLines& pieces) {
  SourceLines strings;
  for (const auto& [number, text] : pieces) {
    bool is_quoted = false;
    for (const std::string_view part : split_at(text, text.find('"') == std::string::npos ? '\'' : '"')) {
      if (is_quoted) strings.push_back({number, std::string(part)});
      else if (part.find_first_not_of(kSeparators) != std::string_view::npos) return {};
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

}  // namespace

std::optional<SourceLines> rows_of_list(const SourceLines& lines) {
  SourceLines kept = significant(lines);
  for (SourceLine& line : kept) line.text = std::string(without_comment(line.text));
  std::erase_if(kept,
                [](const SourceLine& line) { return line.text.find_first_not_of(kSeparators) == std::string::npos; });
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
      const bool is_opener = kOpeners.find(symbol) != std::string_view::npos;
      if (!is_opener && (open_lines.empty() || kBrackets.find(symbol) == std::string_view::npos)) {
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

}  // namespace nqueens
