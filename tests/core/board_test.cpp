#include "nqueens/board.hpp"

#include <gtest/gtest.h>

#include <set>

#include "core/squares.hpp"
#include "support/errors.hpp"

namespace nqueens {
namespace {

using test::is_refused;

TEST(Square, HasAChessNameAndCoordinates) {
  EXPECT_EQ(parse_square("b4", 8), (Square{4, 1}));
  EXPECT_EQ(parse_square("B4", 8), (Square{4, 1}));
  EXPECT_EQ(parse_square("4:01", 8), (Square{4, 1}));
  EXPECT_EQ(parse_square("z1", 32), (Square{31, 25}));
  EXPECT_EQ(parse_square("aa32", 32), (Square{0, 26}));
  EXPECT_EQ(chess_name({0, 31}, 32), "af32");
}

TEST(Square, EveryNameReadsBack) {
  for (Square square; square.row < kMaxSize; ++square.row) {
    for (square.column = 0; square.column < kMaxSize; ++square.column) {
      EXPECT_EQ(parse_square(chess_name(square, kMaxSize), kMaxSize), square);
      EXPECT_EQ(parse_square(coordinate_name(square), kMaxSize), square);
    }
  }
}

TEST(Square, RefusesOtherWords) {
  for (const char* word : {"", "b", "4", "4b", "b4x", "1:", ":1", "-1:0", "1:2:3", "a:1", "b\n4", "\xff"}) {
    EXPECT_TRUE(is_refused([&] { parse_square(word, 8); }, "is not a square")) << word;
  }
}

TEST(Board, GivenQueensCloseTheirLines) {
  const Board board = Board(5).place({1, 1}).block({4, 0});
  EXPECT_EQ(open_squares(board), (RowMasks{0b11000, 0b00010, 0b11000, 0b10101, 0b01100}));
  EXPECT_FALSE(board.empty());
  EXPECT_EQ(Board(8).place_queens("b4, 3:3"), Board(8).place({4, 1}).place({3, 3}));
  EXPECT_EQ(Board(32).place({0, 0}).open(31), 0x7ffffffeU);
}

TEST(Board, ErrorsNameTheSquaresAsWritten) {
  const auto placing = [](const char* squares) { return [=] { Board(8).block({0, 7}).place_queens(squares); }; };
  EXPECT_TRUE(is_refused(placing("B4,2:3"), "B4 and 2:3 attack each other along a diagonal"));
  EXPECT_TRUE(is_refused(placing("a1,c2,a7"), "a1 and a7 attack each other along a column"));
  EXPECT_TRUE(is_refused(placing("a1,h1"), "a1 and h1 attack each other along a row"));
  EXPECT_TRUE(is_refused(placing("h8"), "h8: it is blocked"));
  EXPECT_TRUE(is_refused(placing("b4,4:1"), "b4 and 4:1 are the same square"));
  EXPECT_TRUE(is_refused(placing(" , "), "empty"));
  for (const char* square : {"i1", "a9", "a0", "8:0", "0:8", "a4294967297", "4294967296:0", "zzzzzzzzzzzzzz1"}) {
    EXPECT_TRUE(is_refused(placing(square), std::string(square) + " is off the 8 by 8 board"));
  }
  EXPECT_TRUE(is_refused([] { Board(0).place_queens("a1"); }, "no squares"));
}

TEST(Board, ARefusedChangeHasNoEffect) {
  Board board(8);
  EXPECT_THROW(board.place_queens("a1,b3,c3"), InputError);
  EXPECT_THROW(board.block({8, 0}), InputError);
  EXPECT_TRUE(board.empty());
  EXPECT_THROW(board.place({0, 0}).block({0, 0}), InputError);
  EXPECT_THROW(Board(33), InputError);
}

TEST(Transform, TheEightAreTheSymmetriesOfASquare) {
  std::set<Square> images;
  for (const Transform transform : kTransforms) images.insert(transformed(Square{0, 1}, transform, 5));
  EXPECT_EQ(images, (std::set<Square>{{0, 1}, {0, 3}, {1, 0}, {1, 4}, {3, 0}, {3, 4}, {4, 1}, {4, 3}}));
  EXPECT_EQ(transformed(Square{0, 1}, kQuarterTurn, 5), (Square{1, 4}));
  EXPECT_EQ(transformed(RowMasks{0b00011}, kHalfTurn, 5), (RowMasks{0, 0, 0, 0, 0b11000}));
}

}  // namespace
}  // namespace nqueens
