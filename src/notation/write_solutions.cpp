#include "notation/write_solutions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "notation/lines.hpp"

namespace nqueens {
namespace {

/// Whether a column has one digit or two cannot be predicted, so there is no branch on it. A general integer
/// formatter takes about as long as the search.
void append_joined(std::string& text, Solution solution, char separator) {
  std::array<char, std::size_t{3} * kMaxSize> digits{};
  std::size_t length = 0;
  for (const unsigned column : solution) {
    digits[length] = static_cast<char>('0' + column / 10);
    length += static_cast<std::size_t>(column >= 10);
    digits[length++] = static_cast<char>('0' + column % 10);
    digits[length++] = separator;
  }
  text.append(digits.data(), solution.empty() ? 0 : length - 1);
}

/// Lengths are in pixels.
constexpr int kSquare = 20;
constexpr int kGap = 20;
constexpr int kCaption = 16;
constexpr int kMostAcross = 12;

/// A crown in one square. It is a path because a chess font may be missing.
constexpr std::string_view kQueen = R"(<g id="queen">
<path d="M5.4 14.4 3 6.6l3.7 4L7.4 4.6 10 10l2.6-5.4.7 6 3.7-4-2.4 7.8zM5 15.3h10v1.9H5z"/>
<circle cx="3" cy="6.2" r="1.1"/><circle cx="7.4" cy="4" r="1.1"/>
<circle cx="12.6" cy="4" r="1.1"/><circle cx="17" cy="6.2" r="1.1"/>
</g>
)";

/// All that the boards of a sheet have in common.
std::string draw_background(const Board& board) {
  const int n = board.size();
  std::string dark;
  std::string crosses;
  for (Square square; square.row < n; ++square.row) {
    for (square.column = 0; square.column < n; ++square.column) {
      const int x = square.column * kSquare;
      const int y = square.row * kSquare;
      if ((square.row + square.column) % 2 != 0) dark += fmt::format("M{0} {1}h{2}v{2}h-{2}z", x, y, kSquare);
      if (board.is_blocked(square)) crosses += fmt::format("M{} {}l10 10m0-10l-10 10", x + 5, y + 5);
    }
  }
  return fmt::format(R"(<g id="board">
<rect width="{0}" height="{0}" fill="#f4ecdc"/>
<path d="{1}" fill="#cdb894"/>
<path d="{2}" fill="none" stroke="#6b6256" stroke-width="1.5" stroke-linecap="round"/>
<rect width="{0}" height="{0}" fill="none" stroke="#6b6256"/>
</g>
)",
                     n * kSquare, dark, crosses);
}

}  // namespace

void append_columns(std::string& text, Solution solution) {
  append_joined(text, solution, ' ');
  text += '\n';
}

void append_json(std::string& text, Solution solution) {
  text.append(R"({"n":)").append(std::to_string(solution.size())).append(R"(,"columns":[)");
  append_joined(text, solution, ',');
  text += "]}\n";
}

void append_grid(std::string& text, Solution solution, const Board& board) {
  for (Square square; square.row < board.size(); ++square.row) {
    for (square.column = 0; square.column < board.size(); ++square.column) {
      const char background = board.is_blocked(square) ? kBlockedCell : kOpenCell;
      text += square.column == solution[square.row] ? kQueenCell : background;
      text += square.column + 1 < board.size() ? ' ' : '\n';
    }
  }
}

std::string draw_sheet(const Board& board, std::span<const std::vector<int>> solutions) {
  const int count = static_cast<int>(solutions.size());
  const int across = std::clamp(static_cast<int>(std::ceil(std::sqrt(count))), 1, kMostAcross);
  const int down = (count + across - 1) / across;
  const int side = board.size() * kSquare;
  std::string text = fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
 width="{0}" height="{1}" viewBox="0 0 {0} {1}" fill="#1d1b19" font-family="sans-serif" font-size="12"
 text-anchor="middle">
<title>Solutions of a {2} by {2} board</title>
<defs>
{3}{4}</defs>
<rect width="{0}" height="{1}" fill="white"/>
)",
                                 kGap + across * (side + kGap), kGap + down * (side + kCaption + kGap), board.size(),
                                 kQueen, draw_background(board));
  for (int index = 0; index < count; ++index) {
    text += fmt::format(R"svg(<g transform="translate({} {})"><use xlink:href="#board"/>)svg",
                        kGap + index % across * (side + kGap), kGap + index / across * (side + kCaption + kGap));
    for (int row = 0; row < board.size(); ++row) {
      const int column = solutions[index][row];
      text += fmt::format(R"(<use xlink:href="#queen" x="{}" y="{}"{}/>)", column * kSquare, row * kSquare,
                          board.has_queen({row, column}) ? R"( fill="#b3261e")" : "");
    }
    text += fmt::format("<text x=\"{}\" y=\"{}\">{}</text></g>\n", side / 2, side + kCaption, index + 1);
  }
  return text + "</svg>\n";
}

}  // namespace nqueens
