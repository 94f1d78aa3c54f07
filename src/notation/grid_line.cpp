// Finds out what one line of a grid holds.
#include <algorithm>
#include <utility>
#include <vector>

#include "core/squares.hpp"
#include "core/text.hpp"
#include "notation/lines.hpp"

namespace nqueens {
namespace {

using Kind = GridLine::Kind;

constexpr std::string_view kCells = ".QqXx";
/// Stand among a line's cells for a number and for any other character.
constexpr char kNumber = '0';
constexpr char kStray = '?';

/// The line in lower case, without its separators.
std::string squeezed(std::string_view line) {
  std::string text;
  for (const char character : line) {
    if (!is_in(kSeparators, character)) text += lower_case(character);
  }
  return text;
}

/// How many files the line labels, or 0. Letters may run either way, and numbers start at 0 or 1.
int count_file_labels(std::string_view text) {
  std::string letters;
  std::string backwards;
  std::string from_zero;
  std::string from_one;
  for (int file = 0; file < kMaxSize && letters.size() < text.size(); ++file) {
    letters += file_name(file);
    backwards.insert(0, file_name(file));
    from_zero += std::to_string(file);
    from_one += std::to_string(file + 1);
    if (text == letters || text == backwards || text == from_zero || text == from_one) return file + 1;
  }
  return 0;
}

struct Tokens {
  std::string kinds;  ///< A cell, kNumber or kStray each.
  std::vector<std::string_view> numbers;
  std::string_view first_stray;
  std::size_t fields = 0;
  bool has_crowded_field = false;
};

/// The length of the number or the UTF-8 character that `text` starts with.
std::size_t token_length(std::string_view text) {
  return is_digit(text[0]) ? std::ranges::find_if_not(text, is_digit) - text.begin() : first_character(text).size();
}

void add_field(std::string_view field, Tokens& tokens) {
  while (!field.empty()) {
    const std::string_view token = field.substr(0, field.starts_with("\"\"") ? 2 : token_length(field));
    const char first = lower_case(token[0]);
    field.remove_prefix(token.size());
    if (token == "\"\"") {
      tokens.kinds += kEmptyCell;
    } else if (is_in(kCells, first)) {
      tokens.kinds += first == 'q' ? kQueenCell : first;
    } else if (is_digit(first)) {
      tokens.kinds += kNumber;
      tokens.numbers.push_back(token);
      if (field.starts_with(':') || field.starts_with(')')) field.remove_prefix(1);
    } else if (!is_in(kSeparators, first)) {
      tokens.kinds += kStray;
      if (tokens.first_stray.empty()) tokens.first_stray = token;
    }
  }
}

/// Beside a visible delimiter, a tab is only space.
std::string_view delimiters_of(std::string_view line) {
  return line.find_first_of(",;|") == std::string_view::npos ? "\t" : ",;|";
}

Tokens tokens_of(std::string_view line) {
  const std::string_view delimiters = delimiters_of(line);
  Tokens tokens;
  for (std::size_t begin = 0; begin <= line.size();) {
    const std::size_t end = std::min(line.find_first_of(delimiters, begin), line.size());
    const std::size_t before = tokens.kinds.size();
    add_field(line.substr(begin, end - begin), tokens);
    if (tokens.kinds.size() == before) tokens.kinds += kEmptyCell;
    const auto is_cell = [](char kind) { return is_in(kCells, kind); };
    tokens.has_crowded_field |= std::ranges::count_if(std::string_view(tokens.kinds).substr(before), is_cell) > 1;
    ++tokens.fields;
    begin = end + 1;
  }
  return tokens;
}

/// Cells, with a rank label on the left, on the right, on both sides or on neither.
std::optional<GridLine> as_row(const Tokens& tokens) {
  if (!tokens.first_stray.empty()) return std::nullopt;
  if (tokens.numbers.empty()) return GridLine{.kind = Kind::kRow, .cells = tokens.kinds};

  const std::string_view label = tokens.numbers.front();
  if (tokens.numbers.size() > 2 || label != tokens.numbers.back() || label.size() > 2) return std::nullopt;
  std::string_view cells = tokens.kinds;
  const std::size_t left = cells.find_first_not_of(kEmptyCell);
  const std::size_t indent = cells[left] == kNumber && left + 1 < cells.size() ? left + 1 : 0;
  cells.remove_prefix(indent);
  const std::size_t right = cells.find_last_not_of(kEmptyCell);
  if (right != std::string_view::npos && cells[right] == kNumber) cells = cells.substr(0, right);
  if (cells.empty() || is_in(cells, kNumber)) return std::nullopt;
  return GridLine{
      .kind = Kind::kRow, .cells = std::string(cells), .indent = indent, .rank = std::stoi(std::string(label))};
}

/// A spreadsheet may name its column of ranks, as in "rank,a,b,c".
std::optional<GridLine> as_file_labels(std::string_view line, const Tokens& tokens) {
  if (const int files = count_file_labels(squeezed(line)); files > 0) {
    return GridLine{.kind = Kind::kFileLabels, .indent = tokens.kinds.find_first_not_of(kEmptyCell), .files = files};
  }
  const std::string_view corner =
      line.substr(0, line.find_first_of(delimiters_of(line), line.find_first_not_of(kSeparators)));
  const std::string_view rest = line.substr(corner.size());
  const int files = count_file_labels(squeezed(rest));
  if (files < 2 || !tokens_of(rest).numbers.empty() || tokens.fields <= static_cast<std::size_t>(files))
    return std::nullopt;
  const std::size_t indent = tokens_of(corner).fields - 1 + tokens_of(rest).kinds.find_first_not_of(kEmptyCell);
  return GridLine{.kind = Kind::kFileLabels, .indent = indent, .files = files};
}

}  // namespace

/// Some people draw blocked squares as `#`. Cutting their rows short could leave a smaller board, so a comment after
/// cells must be set apart. There, and in a sheet, it must hold something other than cells.
std::string_view without_comment(std::string_view line) {
  const std::size_t start = std::min(line.find('#'), line.find("//"));
  if (start == std::string_view::npos) return line;
  const std::string_view before = line.substr(0, start);
  const bool has_only_cells = consists_of(squeezed(line.substr(start)), "#.qx");
  if (consists_of(before, kSeparators))
    return has_only_cells && line.find_first_of(",;\t") != std::string::npos ? line : "";
  return is_in(kSeparators, before.back()) && !has_only_cells ? before : line;
}

GridLine parse_grid_line(std::string_view line) {
  line = without_comment(line);
  const std::string text = squeezed(line);
  const bool is_rule = text.size() > 1 && consists_of(text, "+-=_:");
  const bool is_fence = text.starts_with("```");
  if (consists_of(line, " ") || is_rule || is_fence) return {};

  const Tokens tokens = tokens_of(line);
  const bool gives_size = tokens.kinds.starts_with("0x0");  // a title such as "8x8"
  std::optional<GridLine> parsed = gives_size ? std::nullopt : as_row(tokens);
  if (!parsed) parsed = as_file_labels(line, tokens);
  if (parsed) {
    parsed->fields = tokens.fields;
    parsed->has_bars = is_in(line, '|');
    parsed->is_padded = is_in(line, ' ');
    parsed->runs_backwards = text.ends_with("ba");
    parsed->from_zero = text.starts_with("01");
    parsed->has_crowded_field = tokens.has_crowded_field;
    return *std::move(parsed);
  }

  const auto cells = std::ranges::count_if(text, [](char character) { return is_in(kCells, character); });
  const auto others = std::ranges::count(tokens.kinds, kStray) + std::ssize(tokens.numbers);
  return {.kind = cells > others ? Kind::kMistyped : Kind::kText,
          .cells = tokens.kinds,
          .stray = std::string(tokens.first_stray.empty() ? tokens.numbers.back() : tokens.first_stray)};
}

}  // namespace nqueens
