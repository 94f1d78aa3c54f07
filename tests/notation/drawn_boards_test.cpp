// Draws random boards as people do, and reads them back.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <array>
#include <optional>
#include <random>
#include <span>
#include <sstream>

#include "core/squares.hpp"
#include "core/text.hpp"
#include "nqueens/board.hpp"
#include "nqueens/errors.hpp"

namespace nqueens {
namespace {

struct Symbols {
  std::string open, queen, blocked;
};

struct Frame {
  std::string left, between, right;
  std::string corner, rule;  ///< Empty: there are no rules.
  bool has_fields;           ///< Whether a blank cell can be seen.
};

enum class Files : std::uint8_t { kNone, kAboveInFields, kBelowInFields, kBelowBySpaces };

struct Style {
  Symbols symbols;
  Frame frame;
  bool rank_left, rank_right;
  Files files;
  int margin;  ///< Empty columns between the left edge or rank and the board, as in a spreadsheet.
  bool trims_lines;
};

const std::array<Symbols, 9> kSymbols{{{".", "Q", "x"},
                                       {".", "q", "*"},
                                       {"_", "Q", "*"},
                                       {"-", "Q", "X"},
                                       {"·", "♕", "x"},
                                       {"·", "♛", "*"},
                                       {" ", "Q", "x"},
                                       {"", "Q", "x"},
                                       {"0", "1", ""}}};

const std::array<Frame, 11> kFrames{{{"", "", "", "", "", false},
                                     {"", " ", "", "", "", false},
                                     {"", ",", "", "", "", true},
                                     {"", ";", ";", "", "", true},
                                     {"", "\t", "", "", "", true},
                                     {"", "|", "", "", "", true},
                                     {"|", "|", "|", "", "", true},
                                     {" | ", " | ", " |", "+", "---", true},
                                     {"│ ", " │ ", " │", "┼", "───", true},
                                     {"| ", " ", " |", "+", "-", false},
                                     {"|", "", "|", "+", "-", false}}};

std::string draw(const Board& board, const Style& style) {
  const int n = board.size();
  const Frame& frame = style.frame;
  const bool ranks_in_fields = frame.left.empty();
  const std::string apart = ranks_in_fields && frame.has_fields ? frame.between : " ";
  const auto line = [&](std::vector<std::string> cells, const std::string& rank) {
    cells.insert(cells.begin(), style.margin, "");
    std::string text = fmt::format("{}{}{}{}{}", style.rank_left ? rank + apart : "", frame.left,
                                   fmt::join(cells, frame.between), frame.right, style.rank_right ? apart + rank : "");
    if (style.trims_lines) text.erase(text.find_last_not_of(' ') + 1);
    return text + '\n';
  };
  std::string rule;
  std::vector<std::string> files;
  for (int column = 0; column < n; ++column) {
    files.push_back(file_name(column));
    rule += frame.corner + frame.rule;
  }
  if (!rule.empty()) rule += frame.corner + '\n';

  std::string text = (style.files == Files::kAboveInFields ? line(files, "") : "") + rule;
  for (Square square; square.row < n; ++square.row) {
    std::vector<std::string> cells;
    for (square.column = 0; square.column < n; ++square.column) {
      const std::string& background = board.is_blocked(square) ? style.symbols.blocked : style.symbols.open;
      cells.push_back(board.has_queen(square) ? style.symbols.queen : background);
    }
    text += line(cells, std::to_string(n - square.row)) + rule;
  }
  if (style.files == Files::kBelowInFields) text += line(files, "");
  if (style.files == Files::kBelowBySpaces) text += fmt::format("  {}\n", fmt::join(files, " "));
  return text;
}

/// Most are sparse, since empty edges are what a margin can be mistaken for.
Board random_board(std::mt19937& random, bool with_blocked) {
  const int n = 4 + static_cast<int>(random() % 9);
  Board board(n);
  for (auto marks = 1 + random() % (random() % 4 == 0 ? 3 * n : 3); marks > 0; --marks) {
    const Square square{static_cast<int>(random() % n), static_cast<int>(random() % n)};
    if (board.has_queen(square)) continue;
    if (with_blocked && random() % 2 == 0) board.block(square);
    else if (contains(board.open(square.row), square.column)) board.place(square);
  }
  return board;
}

std::optional<Board> read_back(const std::string& text, std::optional<int> size = std::nullopt) {
  std::istringstream input(text);
  try {
    return read_board(input, size);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Marks for open squares can always be read, and so can blank cells between delimiters.
bool must_be_read(const Style& style) {
  const bool ranked = style.rank_left || style.rank_right;
  if (style.symbols.open == "0") return !ranked && style.files == Files::kNone;
  if (style.symbols.open.size() > 1 || (style.symbols.open != " " && !style.symbols.open.empty())) return true;
  if (style.symbols.open.empty() && style.frame.left == "|") return false;  // like a sheet with margins
  const bool labelled = style.files == Files::kAboveInFields || style.files == Files::kBelowInFields;
  return style.frame.has_fields && (labelled || (style.margin == 0 && style.frame.right != ";"));
}

void try_every_labelling(const Symbols& symbols, const Frame& frame, std::mt19937& random) {
  // Nothing at all for an open square, and nothing to show the fields, leaves no trace of the board.
  if (symbols.open.empty() && !frame.has_fields) return;
  const int most_margin = frame.has_fields && frame.left.empty() && frame.between != "|" ? 2 : 0;
  for (const Files files : {Files::kNone, Files::kAboveInFields, Files::kBelowInFields, Files::kBelowBySpaces}) {
    for (int margin = 0; margin <= most_margin; ++margin) {
      for (int choices = 0; choices < 8 * 3; ++choices) {
        const Style style{symbols, frame, (choices & 1) != 0, (choices & 2) != 0, files, margin, (choices & 4) != 0};
        const Board board = random_board(random, !symbols.blocked.empty());
        const std::string text = draw(board, style);
        std::optional<Board> read = read_back(text);
        const bool is_bare_sheet = trimmed(symbols.open).empty() && files == Files::kNone;  // it may look cropped
        if (!read && is_bare_sheet) read = read_back(text, board.size());
        ASSERT_TRUE(read ? *read == board : !must_be_read(style)) << (read ? "misread:\n" : "refused:\n") << text;
      }
    }
  }
}

TEST(DrawnBoards, ComeBackTheSameOrAreRefused) {
  std::mt19937 random(1850);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (const Symbols& symbols : kSymbols) {
    for (const Frame& frame : kFrames) try_every_labelling(symbols, frame, random);
  }
}

TEST(DrawnBoards, ASheetCutToItsLastMarksIsNeverMisread) {
  std::mt19937 random(1848);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (int trial = 0; trial < 2000; ++trial) {
    const Board board = random_board(random, true);
    const std::string whole = draw(board, {.symbols = {"", "Q", "x"}, .frame = kFrames[2]});
    std::vector<std::vector<std::string_view>> rows;
    std::size_t height = 0;
    std::size_t width = 0;
    for (const std::string_view line : split_at(whole, '\n')) {
      rows.push_back(split_at(line, ','));
      for (std::size_t column = 0; column < rows.back().size(); ++column) {
        if (rows.back()[column].empty()) continue;
        height = rows.size();
        width = std::max(width, column + 1);
      }
    }
    if (width < 2) continue;  // such a file has no comma to show that it is a sheet
    std::string text;
    for (std::size_t row = 0; row < height; ++row) {
      text += fmt::format("{}\n", fmt::join(std::span(rows[row]).first(width), ","));
    }
    ASSERT_EQ(read_back(text).value_or(board), board) << text;
    ASSERT_EQ(read_back(text, board.size()), board) << text;
  }
}

}  // namespace
}  // namespace nqueens
