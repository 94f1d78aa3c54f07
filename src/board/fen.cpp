// Forsyth-Edwards notation: the rows from the top, with / between them and a number for each run of open squares.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "board/notations.hpp"

namespace nqueens {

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
  if (position.find('/') == std::string_view::npos || !std::ranges::all_of(position, belongs)) return std::nullopt;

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

}  // namespace nqueens
