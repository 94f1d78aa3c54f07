#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "core/squares.hpp"
#include "nqueens/board.hpp"
#include "support/errors.hpp"

namespace nqueens {
namespace {

Board board_in(const std::string& text, std::optional<int> size = std::nullopt) {
  std::istringstream input(text);
  return read_board(input, size);
}

/// Has no symmetry, so a turned or shifted reading shows.
Board sample_board() { return Board(4).place({0, 1}).block({2, 2}); }

TEST(BoardFile, ReadsTheSameBoardHoweverItIsWritten) {
  for (const char* text : {
           ".Q..\n....\n..x.\n....\n",
           ".q..\r\n....\r\n..X.\r\n....",
           ".Q..\r....\r..x.\r....\r\x1a",
           "\xef\xbb\xbf. Q . .\n. . . .\n. . x .\n. . . .\n",
           ".\tQ\t.\t.\n.\t.\t.\t.\t\n.\t.\tx\t.\n.\t.\t.\t.\n",
           "\t.Q..\n\t....\n\t\n\t..x.\n\t....\n",
           "., Q, ., .,\n., ., ., .,\n., ., x, .,\n., ., ., .\n",
           "sep=;\n\".\";\"Q\";.;.\n.;.;.;.\n;;;\n.;.;x;.\n.;.;.;.\n;;;\n",
           ",Q,,\n,,,\n,,x,\n,,,\n",
           ",1.0,,\n,,,\n,,-1.0,\n,,,\n\n",
           "\tQ\t\t\n\t\t\t\n\t\tx\t\n\t\t\t\n",
           "\"\",\"Q\",\"\",\"\"\n\"\",\"\",\"\",\"\"\n\"\",\"\",\"x\",\"\"\n\"\",\"\",\"\",\"\"\n",
           "\"\" Q \"\" \"\"\n. . . .\n. . x .\n. . . .\n",
           ",,,\n\"A puzzle, by me\",,,\n.,Q,,\n,,,\n,,x,\n,,,\n",
           "Puzzle 7: queens...\n4x4\n\n# a comment\n.Q..  # the queen\n\n....\n// another\n..x.\n....\n\n",
           "```text\n.Q..\n....\n..x.\n....\n```\n",
           "Title,,,,,\n,,,,,\n,a,b,c,d,\n,,Q,,,\n,,,,,\n,,,x,,\n,,,,,\n",
           "4\n.Q..\n....\n..x.\n....\n",
           "Caf\xe9\n.\xa0Q\xa0.\xa0.\n\u2026.\n.\u00a0.x.\n....\n",
           "  a b c d\n4 . Q . . 4\n3 . . . . 3\n2 . . x . 2\n1 . . . . 1\n  A B C D\n",
           " 0123\n0.Q..\n1....\n2..x.\n3....\n",
           "1: .Q..\n2: ....\n3: ..x.\n4: ....\n",
           "  +---------+\n4 | . Q . . |\n3 | . . . . |\n2 | . . x . |\n1 | . . . . |\n  +---------+\n    a b c d\n",
           "Title,,,,,\n,,,,,\n,a,b,c,d,\n4,,Q,,,\n3,,,,,\n2,,,x,,\n1,,,,,\n,,,,,\n",
           ",1,2,3,4\n1,,Q,,\n2,,,,\n3,,,x,\n4,,,,\n",
           ",Q,,,4\n,,,,3\n,,x,,2\n,,,,1\n",
           "| |a|b|c|d|\n|-|-|-|-|-|\n|4| |Q| | |\n|3| | | | |\n|2| | |x| |\n|1| | | | |\n",
           " +-+-+-+-+\n | |Q| | | 4\n | | | | | 3\n | | |x| | 2\n | | | | | 1\n +-+-+-+-+\n  a b c d\n",
           "┌─┬─┬─┬─┐\n│ │♛│ │ │\n├─┼─┼─┼─┤\n│ │ │ │ │\n│ │ │x│ │\n│ │ │ │ │\n└─┴─┴─┴─┘\n",
           ",,a,b,c,d\n4,,,Q,,\n3,,,,,\n2,,,,x,\n1,,,,,\n",
           ",Q,,\n,,,\n,,x,\n,,,\na,b,c,d\n,,,\n",
           "rank,a,b,c,d,\n4,,Q,,,\n3,,,,,\n2,,,x,,\n1,,,,,\n",
           "_ Q _ _\n_ _ _ _\n_ _ * _\n_ _ _ _\n",
           "Puzzle\n======\n-Q--\n----\n--x-\n----\n",
           "*****\n.Q..\n....\n..x.\n....\n",
           "\xb7Q\xb7\xb7\n\xb7\xb7\xb7\xb7\n\xb7\xb7*\xb7\n\xb7\xb7\xb7\xb7\n",
           "[\".Q..\", \"....\",\n \"..x.\", \"....\"]\n",
           "[\n  ['', 'Q', '', ''],\n  ['', '', '', ''],\n  ['', '', 'x', ''],\n  ['', '', '', '']\n]",
           "# FEN\n1q2/4/2x1/4 w - - 0 1\n",
           "language ESSENCE' 1.0\n$ a comment\nletting n be 4\nletting init = [[0, 1]]\nletting blocks = [\n[3,3]]\n",
           "n = 4\n.Q..\n....\n..x.\n....\n",
           "[[ 0.  1.  0.  0.]\n [ 0.  0.\n   0.  0.]\n [ 0.  0. -1.  0.]\n [ 0.  0.  0.  0.]]\n",
           "array([[0, 1, 0, 0],\n       [0, 0, 0, 0],\n       [0, 0, -1, 0],\n       [0, 0, 0, 0]], dtype=int8)\n",
           "0.0e+00 1.0e+00 0.0e+00 0.0e+00\n0.0 0.0 0.0 0.0\n-0 0 -1.000 0\n0 0 0 0\n",
           "Try (the first) :)\n[0, 1, 0, 0]  # top\n[0, 0, 0, 0]\n[0, 0, x, 0]\n[0, 0, 0, 0]\n",
           "int board[4][4] = {\n  {0, 1, 0, 0},\n  {0, 0, 0, 0},\n  {0, 0, -1, 0},\n  {0, 0, 0, 0},\n};\n",
           "rows = ('.Q..', '....', '..x.', '....')",
           R"({"n": 4, "board": [[".Q..", "....", "..x.", "...."]]})",
           "['.', 'Q', '.', '.']\n['.', '.', '.', '.']\n['.', '.', 'x', '.']\n['.', '.', '.', '.']\n",
           "1.0\nn = 4, row (top)\n0 1 0 0\n0 0 0 0\n0 0 -1 0\n0 0 0 0\n",
           "[draft]\n0 1 0 0\n0 0 0 0\n0 0 X 0\n0 0 0 0\n",
           "⭘ ♕ ⭘ ⭘\n⭘ ⭘ ⭘ ⭘\n⭘ ⭘ x ⭘\n⭘ ⭘ ⭘ ⭘\n",
           "4 □♛□□\n3 □□□□\n2 □□✗□\n1 □□□□\n",
           "⬜\ufe0f👑⬜⬛\n⬛⬜⬛⬜\n⬜⬛❌⬛\n⬛⬜⬛⬜\n",
           "[Event \"A puzzle\"]\n[FEN \"1Q2/4/2x1/4 w - - 0 1\"]\n\n*\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_NO_THROW(EXPECT_EQ(board_in(text), sample_board()));
  }
}

TEST(BoardFile, ReadsMatricesLongRunsAndDiagonals) {
  for (const char* text :
       {"0 1 0\n0 0 0\n0 0 0\n", "[[0, 1, 0], [0, 0, 0], [0, 0, 0]]", "[[0 1 0]\n [0 0 0]\n [0 0 0]]",
        "[[False True False]\n [False False False]\n [False False False]]"}) {
    EXPECT_EQ(board_in(text), Board(3).place({0, 1})) << text;
  }
  std::string sized = "10\n";
  for (int row = 0; row < 10; ++row) sized += "0 0 0 0 0 0 0 0 0 0\n";
  EXPECT_EQ(board_in(sized), Board(10));
  EXPECT_EQ(board_in("---\n---\n---\n"), Board(3));
  EXPECT_EQ(board_in("10Q/11/11/11/11/11/11/11/11/11/11"), Board(11).place({0, 10}));
  EXPECT_EQ(board_in("n = 4\nnumdiags = 2\ndiags = [[1, 1], [1, 0]]"), Board(4).block_squares("0:1,1:0,0:2,1:3"));
}

TEST(BoardFile, ReadsSolversInstances) {
  for (const char* text : {"% two blocks\nnum(1). num(2). num(3). num(4).\nblock(1,2).\nblock(4,3).\n",
                           "block(1, 2). num(1..4). block(4, 3).", "n = 4;\nm = 2;\nrow = [1, 4];\ncol = [2, 3];\n",
                           R"({"n": 4, "blocks": [[0, 1], [3, 2]]})", R"({"blocks": [[1, 2], [4, 3]], "n": 4})"}) {
    EXPECT_EQ(board_in(text), Board(4).block_squares("0:1,3:2")) << text;
  }
}

TEST(BoardFile, ASeparatorMayFollowTheLastCellOfASolution) {
  EXPECT_EQ(board_in("X,Q,X,X,\nX,X,X,Q,\nQ,X,X,X,\nX,X,Q,X,\n"), board_in("xQxx\nxxxQ\nQxxx\nxxQx\n"));
}

TEST(BoardFile, ReadsUtf16InEitherOrderWithOrWithoutAMark) {
  for (const std::u16string mark : {u"", u"\ufeff"}) {
    std::string little;
    std::string big;
    for (const char16_t unit : mark + u"Dame \u265b \U0001f451\r\n.\u00a0Q..\r\n\u2026.\r\n..x.\r\n....\r\n") {
      little += {static_cast<char>(unit & 0xff), static_cast<char>(unit >> 8)};
      big += {static_cast<char>(unit >> 8), static_cast<char>(unit & 0xff)};
    }
    EXPECT_EQ(board_in(little), sample_board());
    EXPECT_EQ(board_in(big), sample_board());
  }
}

TEST(BoardFile, ReadsTheSmallestAndTheLargestBoard) {
  EXPECT_EQ(board_in("Q"), Board(1).place({0, 0}));
  EXPECT_EQ(board_in("1 .\n  a"), Board(1));
  EXPECT_EQ(board_in(",\n,\n"), Board(2));
  EXPECT_EQ(board_in("a b\nQ,,\n,,\n"), Board(2).place_queens("a2"));
  EXPECT_EQ(board_in("a,b\n2,,Q,\n1,,,\n"), Board(2).place_queens("b2"));

  std::string text;  // the labels include q and x, and rank 12 looks like the files 1 and 2
  for (int column = 0; column < kMaxSize; ++column) text += "," + file_name(column);
  for (int rank = kMaxSize; rank > 0; --rank) text += "\n" + std::to_string(rank) + std::string(kMaxSize, ',');
  EXPECT_EQ(board_in(text + "Q"), Board(kMaxSize).place_queens("af1"));
}

TEST(BoardFile, MarksThatMayBeQueensAreBlockedSquaresOnlyInOurOwnNotation) {
  for (const char* text : {"-X--\n---X\nX---\n--X-\n", ". * . .\n. . . *\n* . . .\n. . * .\n",
                           ".X..\n...X\nX...\n..X.\n", "0 x 0 0\n0 0 0 x\nx 0 0 0\n0 0 x 0\n",
                           "_x__\n___x\nx___\n__x_\n", "1X2/3X/X3/2X1", R"([".X..", "...X", "X...", "..X."])"}) {
    EXPECT_TRUE(test::is_refused([&] { board_in(text); }, "are the marks queens?")) << text;
  }
  EXPECT_TRUE(test::is_refused([] { board_in(",x,,\n,,,x\nx,,,\n,,x,\n", 4); }, "are the marks queens?"));
  EXPECT_TRUE(test::is_refused([] { board_in("XQXX\nXXXX\nXXXX\nXXXX\n"); }, "is X an open square?"));
  EXPECT_EQ(board_in(".x..\n...x\nx...\n..x.\n"), Board(4).block_squares("b4,d3,a2,c1"));
  EXPECT_EQ(board_in("X...\n.X..\n..X.\n...X\n"), Board(4).block_squares("a4,b3,c2,d1"));
}

TEST(BoardFile, ChessNamesAreRefusedWhereTheLabelsSayOtherwise) {
  for (const char* text : {"1 ...\n2 ...\n3 ...\n", "2 ...\n1 ...\n0 ...\n", "c b a\n. . .\n. . .\n. . .\n"}) {
    EXPECT_TRUE(test::is_refused([&] { board_in(text).place_queens("a1"); }, "a1 is ambiguous")) << text;
    EXPECT_TRUE(test::is_refused([&] { board_in(text).block_squares("0:0,b2"); }, "b2 is ambiguous")) << text;
    EXPECT_EQ(board_in(text).place_queens("0:1"), Board(3).place({0, 1}));
  }
  EXPECT_EQ(board_in("3 ...\n2 ...\n1 ...\n  abc\n").place_queens("a1"), Board(3).place({2, 0}));
}

TEST(BoardFile, ASheetThatMayBeCroppedNeedsItsSize) {
  for (const char* text :
       {",Q,\n,,\n,,x\n", ",1,\n,,\n,,-1\n", ";Q;\r\n;;\r\n;;x", "\tQ\t\n\t\t\n\t\tx\n", "Title,,\n.,Q,\n,,\n,,x\n"}) {
    EXPECT_TRUE(test::is_refused([&] { board_in(text); }, "give the board's size N")) << text;
    EXPECT_EQ(board_in(text, 4), sample_board()) << text;
    EXPECT_EQ(board_in(text, 3), Board(3).place({0, 1}).block({2, 2})) << text;
    EXPECT_TRUE(test::is_refused([&] { board_in(text, 2); }, "the board is 3 by 3")) << text;
  }
  EXPECT_EQ(board_in(",,Q\n", 5), Board(5).place({0, 2}));
  EXPECT_EQ(board_in(",Q,,\n,,,Q\nQ,,,\n,,Q,\n"), Board(4).place_queens("b4,d3,a2,c1"));
  EXPECT_TRUE(test::is_refused([] { board_in(".,Q\n.,.\n", 4); }, "the board is 2 by 2"));
  for (const char* sheet : {",Q,\n,,\n,,\n", ",Q,,\n", ",Q\n,\n,\n,\n"})
    EXPECT_EQ(board_in(sheet, 4), Board(4).place({0, 1})) << sheet;
  EXPECT_TRUE(test::is_refused([] { board_in("Title,\n,\n,Q\n", 4); }, "rows or margins"));
  for (const char* sheet : {"\n,Q,\n,,x\n", ",Q,\n\n,,x\n", "#,,Q\n,Q,\n", "B,,\n,Q,\n", ",,\n,#,Q\nx,,\n",
                            "Unnamed: 0,Q,Unnamed: 2\n,,x\n"})
    EXPECT_TRUE(test::is_refused([&] { board_in(sheet, 4); }, "rows or margins")) << sheet;
  for (const char* sheet : {",Q,\n,,#\n", ",Q,,\n,,,\n,,,\n,,,#\n"})
    EXPECT_TRUE(test::is_refused([&] { board_in(sheet, 4); }, "\"#\" is not a cell")) << sheet;
}

TEST(BoardFile, TheLabelsOfPandasDoNotShowWhereASheetEnds) {
  for (const char* text : {",0,1,2\n0,,Q,\n1,,,\n2,,,x\n", "0,1,2\n,Q,\n,,\n,,x\n", "0,,Q,\n1,,,\n2,,,x\n"}) {
    EXPECT_TRUE(test::is_refused([&] { board_in(text); }, "give the board's size N")) << text;
    EXPECT_EQ(board_in(text, 4), sample_board()) << text;
    EXPECT_EQ(board_in(text, 3), Board(3).place({0, 1}).block({2, 2})) << text;
  }
  const char* const higher_than_wide = "0,1,2,3\n,,,\n,,,\n,,,\n,,,Q\n,Q,,\n";
  EXPECT_TRUE(test::is_refused([&] { board_in(higher_than_wide); }, "5 high and 4 wide"));
  EXPECT_EQ(board_in(higher_than_wide, 8), Board(8).place_queens("b4,d5"));
  EXPECT_EQ(board_in(",0,1,2,3\n0,,Q,,\n1,,,,\n2,,,x,\n3,,,,\n"), sample_board());
  EXPECT_TRUE(test::is_refused([] { board_in(",0,1,2\n0,,Q,\n2,,,x\n", 4); }, "rank 2 is out of order"));
}

TEST(BoardFile, DotsInTwoCornersFixASheetsEdges) {
  EXPECT_EQ(board_in(".,Q,,\n,,,\n,,x,\n,,,.\n"), sample_board());
  EXPECT_EQ(board_in("Q,,,\n,,,\n,,,\n,,,.\n", 4), Board(4).place({0, 0}));
}

TEST(BoardFile, TheSizeSaysWhetherEmptyCellsAreMargins) {
  EXPECT_EQ(board_in(",,\n,.,.\n,.,Q\n", 2), Board(2).place({1, 1}));
  EXPECT_EQ(board_in(",,\n,.,.\n,.,Q\n", 3), Board(3).place({2, 2}));
}

TEST(BoardFile, NamesTheLineAndTheCause) {
  std::string too_wide;
  for (int row = 0; row <= kMaxSize; ++row) too_wide += std::string(kMaxSize + 1, '.') + "\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "there is no grid"},
      {"only a title\n", "there is no grid"},
      {"...\n..\n...\n", "line 2: the grid is ragged"},
      {",Q,\n,\n,,x\n", "line 2: the grid is ragged"},
      {"...\n...\n", "line 2: the grid that starts on line 1 is 2 high and 3 wide"},
      {"Q.\n..\n\n.Q\n..\n", "line 4: the grid that starts on line 1 is 4 high"},
      {"..K.\n....\n....\n....\n....\n", "line 1: \"K\" is not a cell"},
      {"K,,\n,,\n,,\n", "line 1 is taken for a title, since \"K\" is not a cell"},
      {"...\n.0.\n...\n", "line 2: \"0\" is not a cell"},
      {". . #\n. . #\n# # #\n", "line 1: \"#\" is not a cell"},
      {"..\n..\nthe end\n", "line 3: \"t\" is not a cell"},
      {",,,\n,Q,,\n,,,\n,,,\n,,,\n", "if some empty cells are margins"},
      {",,\n,.,.\n,.,Q\n", "line 1: the grid is ambiguous"},
      {"a b c\n. .\n. .\n", "line 1: 3 files are labelled"},
      {"3 ...\n2 ...\n2 ...\n", "line 3: rank 2 is out of order"},
      {"2 ..\n..\n", "line 1: a number is not a cell here"},
      {",1,,,\n,,,,\n,,,,Q\n", "line 1: a number is not a cell here: write Q"},
      {"# two\nQ..\n...\n..Q\n", "a3 (line 2, cell 1) and c1 (line 4, cell 3) attack each other"},
      {"     \n     \n  Q  \n     \n     \n", "line 3: spaces may stand for squares"},
      {"x x\n\nx x\n", "line 1: spaces may stand for squares"},
      {",Q,,,\n,,,,\n,,,,\n,,,,\na b c d\n", "is 4 high and 5 wide"},
      {"..à.\n....\n....\n....\n", "line 1: \"à\" is not a cell"},
      {"Q*\n**\n", "is not a cell"},
      {"4/4/4", "is 3 high and 4 wide"},
      {"1K2/4/4/4", "line 1: the FEN has the piece K"},
      {"99999999999/4", "over 32 squares"},
      {"[1, 3, 0, 2]", "line 1: a list must be one list of rows"},
      {std::string(9999, '[') + ']', "line 1: a bracket is not closed"},
      {"[[0, 1, 0],\n [0, 0, 0],\n [0, 0", "line 3: a bracket is not closed"},
      {"[[0, 1], [0, 0]]\nor (so)", "line 2: \"o\" is not a cell"},
      {",a,b,Note\n2,Q,,mine\n1,,,mine\n", "line 2: \"m\" is not a cell"},
      {"Title\no o Q\no o o\no o o\n", "line 2: \"o\" is not a cell"},
      {"- - - -\n- - - -\n- K - -\n- - - -\n", "line 3: \"K\" is not a cell"},
      {"0 ? 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n", "(line 1 is no row of numbers)"},
      {"0 0 0\n0 0.5 0\n0 0 0\n", "line 2: 0.5 is not a cell"},
      {"0 0 0 0\n0 1 0\n0 0 0 0\n0 0 0 0\n", "line 2: the matrix must be square"},
      {"⬜⬜⬜\n⬜⬛⬜\n⬜⬜⬜\n", "line 2: are the dark squares blocked?"},
      {". . .\n. □ .\n. . .\n", "line 2: \"□\" is not a cell"},
      {"[FEN \"1Q2/4/4/4 w - - 0 1\"]\n1. Qa4 *\n", "line 2: a PGN file must have one FEN tag and no moves"},
      {R"({"n": 4, "blocks": [[1, 2]]})", "line 1: blocks may count from 0 or from 1"},
      {R"({"n": 8, "blocked": [[0, 1], [0, 0]]})", "but this has \"blocked\""},
      {"num(1). num(3).\nblock(1,1).", "line 1: num must hold every number"},
      {"num(1..4).\nblock(1,-1).", "line 2: each block must be a fact"},
      {"n = 4;\nrow = [1, 2];\ncol = [1];", "line 2: row and col must"},
      {"n = 4;\nm = 2;\nrow = [1];\ncol = [1];", "line 2: m is not 1"},
      {"n = 4\nblocks = [[0, 1]]", "line 2: [0, 1] is off the board: blocks counts from 1"},
      {"n = 4\nblocks = [[1, 1], [2]]", "line 2: blocks must be given once, as a list of pairs"},
      {"n = 4\nblocks = [[1, 1], [2, 2", "line 2: blocks must be given once"},
      {"n = 2550\ninit = [[1, 1]]", "line 1: n must be given once, as a number from 0 to 32"},
      {"n = 4\nnumdiags = 2\ndiags = [[1, 1]]", "line 2: numdiags is not 1"},
      {"n = 4\nblocks = []\nsumdiags = [1]", "line 3: an instance has"},
      {too_wide, "line 33: the grid is 33 by 33"},
      {std::string("PK\3\4\0\0", 6), "line 1: this is not text"},
      {".\n" + std::string(1 << 20, ' '), "line 2: the file is over 1 MB"},
  };
  for (const auto& entry : cases) {
    EXPECT_TRUE(test::is_refused([&] { board_in(entry.first); }, entry.second)) << entry.second;
  }
}

}  // namespace
}  // namespace nqueens
