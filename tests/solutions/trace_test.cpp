#include "solutions/trace.hpp"

#include <gtest/gtest.h>

#include "support/reference.hpp"

namespace nqueens::solutions {
namespace {

TEST(Trace, PassesThroughTheTextbookStatesAndStepsBack) {
  Trace trace(6);
  for (const TraceState expected : {
           TraceState{0b000001, 0b000010, 0b000000, 0b111100, 0b000100},
           TraceState{0b000101, 0b001100, 0b000010, 0b110000, 0b010000},
           TraceState{0b010101, 0b111000, 0b001001, 0b000010, 0b000010},
           TraceState{0b010111, 0b110100, 0b000101, 0b001000, 0b001000},
           TraceState{0b011111, 0b111000, 0b000110, 0b000000, 0b000000},
       }) {
    ASSERT_TRUE(trace.advance());
    EXPECT_EQ(trace.stack.back(), expected);
    EXPECT_FALSE(trace.stepped_back);
  }
  ASSERT_TRUE(trace.advance());
  EXPECT_TRUE(trace.stepped_back);
  EXPECT_EQ(trace.stack.back(), (TraceState{0b010111, 0b110100, 0b000101, 0, 0}));
}

TEST(Trace, VisitsThePublishedTree) {
  for (const test::Record& record : test::read_table("counts")) {
    if (record.integer("n") > 9) break;
    Trace trace(record.integer("n"));
    int nodes = 0;
    int solutions = 0;
    do {
      nodes += trace.stepped_back ? 0 : 1;
      solutions += trace.at_solution() ? 1 : 0;
    } while (trace.advance());
    EXPECT_EQ(nodes, record.count("nodes"));
    EXPECT_EQ(solutions, record.count("total"));
  }
}

TEST(Trace, DrawsTheMasksBesideTheBoard) {
  Trace trace(4);
  trace.advance();
  EXPECT_EQ(draw_step(trace, 2),
            "step 2: row 1, try column 2\n"
            "row   ld    rd    cur   pos    * * * Q\n"
            "0001  0010  0000  1100  0100   . ? * *\n"
            "                               . * . *\n"
            "                               * . . *\n");
}

}  // namespace
}  // namespace nqueens::solutions
