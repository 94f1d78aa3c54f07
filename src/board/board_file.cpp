// Reads a board file in whichever notation it has.
#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <iterator>
#include <sstream>

#include "base/line_reader.hpp"
#include "base/text.hpp"
#include "board/notations.hpp"

namespace nqueens {
namespace {

constexpr std::size_t kMaxBytes = std::size_t{1} << 20;

std::string read_bytes(std::istream& input) {
  std::string bytes;
  for (char byte = 0; bytes.size() <= kMaxBytes && input.get(byte);) bytes += byte;
  if (input.bad()) throw InputError("the board cannot be read");
  if (bytes.size() > kMaxBytes) {
    const int line = 1 + static_cast<int>(std::ranges::count(bytes, '\n'));
    throw error_at(line, "the file is over 1 MB, which is too large for a board");
  }
  return bytes;
}

SourceLines read_lines(std::istream& input) {
  std::istringstream bytes(read_bytes(input));
  LineReader reader(bytes, 2 * kMaxBytes);
  SourceLines lines;
  while (const std::optional<std::string_view> text = reader.next()) {
    const auto number = static_cast<int>(reader.line_number());
    if (text->find('\0') != std::string_view::npos) {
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

SourceLines significant(const SourceLines& lines) {
  SourceLines kept;
  std::ranges::copy_if(lines, std::back_inserter(kept), [](const SourceLine& line) {
    const std::string_view text = trimmed(line.text);
    return !text.empty() && !text.starts_with('#') && !text.starts_with("//") && !text.starts_with("```");
  });
  return kept;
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
