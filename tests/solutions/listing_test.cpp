#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>
#include <vector>

#include "notation/write_solutions.hpp"
#include "nqueens/solutions.hpp"
#include "support/reference.hpp"

namespace nqueens::solutions {
namespace {

using Columns = std::vector<int>;

bool fits_below(const Board& board, const Columns& above, int column) {
  const int row = static_cast<int>(above.size());
  for (int other = 0; other < row; ++other) {
    if (above[other] == column || std::abs(above[other] - column) == row - other) return false;
  }
  for (int other = 0; other < board.size(); ++other) {
    if (other != column && board.has_queen({row, other})) return false;
  }
  return !board.is_blocked({row, column});
}

bool solves(const Board& board, const Columns& columns) {
  Columns above;
  for (const int column : columns) {
    if (!fits_below(board, above, column)) return false;
    above.push_back(column);
  }
  return std::ssize(above) == board.size();
}

/// Uses no masks, and nothing of Board::open().
void brute_force(const Board& board, Columns& above, std::vector<Columns>& found) {
  if (std::ssize(above) == board.size()) return found.push_back(above);
  for (int column = 0; column < board.size(); ++column) {
    if (!fits_below(board, above, column)) continue;
    above.push_back(column);
    brute_force(board, above, found);
    above.pop_back();
  }
}

auto collect_into(std::vector<Columns>& found, std::size_t limit = SIZE_MAX) {
  return [&found, limit](Solution solution) {
    found.emplace_back(solution.begin(), solution.end());
    return found.size() < limit;
  };
}

std::vector<Columns> listed(const Board& board, std::size_t limit = SIZE_MAX) {
  std::vector<Columns> found;
  const bool ended = list(board, collect_into(found, limit));
  EXPECT_EQ(ended, found.size() < limit);
  return found;
}

/// Up to two queens, and about `open` open squares in a row. Half of the boards keep one solution open for certain.
Board random_board(int n, int open) {
  const auto below = [](int end) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, end)); };
  const std::vector<Columns> kept = below(2) == 0 ? listed(Board(n), 1) : std::vector<Columns>{};
  Board board(n);
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) {
      if (below(n) >= open && (kept.empty() || kept[0][row] != column)) board.block({row, column});
    }
  }
  for (int queens = below(3); queens > 0; --queens) {
    const int row = below(n);
    const int column = kept.empty() ? below(n) : kept[0][row];
    if (contains(board.open(row), column)) board.place({row, column});
  }
  return board;
}

TEST(Listing, GivesThePublishedNumberInLexicographicOrder) {
  for (int n = 0; n <= 11; ++n) {
    const std::vector<Columns> found = listed(Board(n));
    EXPECT_EQ(found.size(), test::published_total(n));
    EXPECT_EQ(std::ranges::adjacent_find(found, std::greater_equal{}), found.end());
    EXPECT_TRUE(std::ranges::all_of(found, [&](const Columns& columns) { return solves(Board(n), columns); }));
  }
}

TEST(Listing, GivesThePublishedNumberForEachFirstQueen) {
  for (const test::Record& record : test::read_table("first_row")) {
    const Board board = Board(record.integer("n")).place({0, record.integer("column") - 1});
    EXPECT_EQ(listed(board).size(), record.count("count"));
  }
}

TEST(Listing, AgreesWithBruteForceOnRandomBoards) {
  EXPECT_TRUE(rc::check([] {
    const int n = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(1, 19));
    const Board board = random_board(n, n < 9 ? 6 : 4);
    Columns above;
    std::vector<Columns> expected;
    brute_force(board, above, expected);
    RC_ASSERT(listed(board) == expected);
  }));
}

TEST(Listing, WideBoardsGiveDistinctSolutionsInAFixedOrder) {
  for (int n = 15; n <= kMaxSize; ++n) {
    const std::vector<Columns> found = listed(Board(n), 20);
    EXPECT_EQ(std::set(found.begin(), found.end()).size(), 20);
    for (const Columns& columns : found) EXPECT_TRUE(solves(Board(n), columns));
  }
  EXPECT_EQ(listed(Board(32), 1)[0], (Columns{0,  11, 22, 1, 12, 23, 2,  13, 24, 4,  15, 25, 5,  16, 26, 6,
                                              17, 28, 8,  3, 27, 9,  31, 20, 7,  29, 18, 21, 14, 10, 19, 30}));
}

TEST(Listing, AWideBoardMissesNoSolution) {
  // Open rows at the top, where the order is cyclic. Upside down, the same board is walked in another order.
  const Columns first = listed(Board(30), 1)[0];
  Board board(30);
  Board flipped(30);
  for (int row = 14; row < 30; ++row) {
    board.place({row, first[row]});
    flipped.place({29 - row, first[row]});
  }
  std::vector<Columns> expected = listed(flipped);
  for (Columns& columns : expected) std::ranges::reverse(columns);
  const std::vector<Columns> found = listed(board);
  EXPECT_GT(found.size(), 1);
  EXPECT_TRUE(std::ranges::is_permutation(found, expected));
}

TEST(Listing, UniqueGivesThePublishedNumber) {
  for (const test::Record& record : test::read_table("counts")) {
    if (!record.has("unique") || record.integer("n") > 12) continue;
    std::vector<Columns> found;
    EXPECT_TRUE(list(Board(record.integer("n")), collect_into(found), {.unique = true}));
    EXPECT_EQ(found.size(), record.count("unique"));
  }
  std::vector<Columns> first;
  list(Board(32), collect_into(first, 1), {.unique = true});
  EXPECT_EQ(first, listed(Board(32), 1));
}

TEST(Listing, EndsAtAStop) {
  for (const int n : {14, 32}) {
    std::stop_source source;
    const auto visit = [&](Solution) {
      source.request_stop();
      return true;
    };
    EXPECT_FALSE(list(Board(n), visit, {.stop = source.get_token()}));
  }
}

TEST(Formats, WriteOneSolution) {
  const Columns columns{9, 10, 0, 31};
  std::string text;
  append_columns(text, columns);
  append_json(text, columns);
  append_columns(text, {});
  EXPECT_EQ(text, "9 10 0 31\n{\"n\":4,\"columns\":[9,10,0,31]}\n\n");
}

TEST(Formats, AGridReadsBack) {
  for (const int n : {1, 5, 32}) {
    Board board(n);
    if (n > 1) board.block({0, 0});
    const Columns columns = listed(board, 1)[0];
    std::string text;
    append_grid(text, columns, board);
    for (int row = 0; row < n; ++row) board.place({row, columns[row]});
    std::istringstream input(text);
    EXPECT_EQ(read_board(input), board);
  }
}

}  // namespace
}  // namespace nqueens::solutions
