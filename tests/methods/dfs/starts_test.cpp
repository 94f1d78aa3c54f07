#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "methods/dfs/dfs.hpp"
#include "oracle.hpp"
#include "support/reference.hpp"

namespace nqueens::dfs {
namespace {

/// The least image of a solution's queens on the four central lines.
std::vector<Square> start_of(const std::vector<Square>& solution, int n) {
  const auto central = [&](int line) { return line == (n - 2) / 2 || line == n - 1 - (n - 2) / 2; };
  std::set<std::vector<Square>> images;
  for (const Transform transform : kTransforms) {
    std::set<Square> image;
    for (const Square queen : solution) {
      if (central(queen.row) || central(queen.column)) image.insert(transformed(queen, transform, n));
    }
    images.emplace(image.begin(), image.end());
  }
  return *images.begin();
}

std::uint64_t digest(const std::vector<Start>& starts) {
  std::uint64_t hash = 0;
  for (const Start& start : starts) {
    for (const Square queen : start.queens) hash = hash * 1031 + kMaxSize * queen.row + queen.column;
    hash = hash * 1031 + start.weight;
  }
  return hash;
}

void check_margins(int n, std::size_t stride) {
  const std::vector<Start> starts = list_starts(Board(n), Symmetry::kFull);
  const Planner planner(Board(n), 0);
  for (std::size_t index = 0; index < starts.size(); index += stride) {
    const Plan plan = planner.plan(starts[index]);
    Triple triple{plan.root.columns, plan.diagonals.left, plan.diagonals.right};
    for (int rows = std::min(plan.thread_rows, kRowsWithinMargins) - 1; rows >= 1; --rows) {
      ASSERT_EQ(unattacked(triple), plan.rows[rows].open) << "n=" << n << ", start " << index;
      triple = enter(triple, plan.rows[rows]).below;
    }
  }
}

TEST(Starts, NumberAsDefined) {
  for (int n = 0; n < 4; ++n) EXPECT_EQ(make_job(Board(n)).units.size(), 1U);
  EXPECT_EQ(make_job(Board(16)).units.size(), 1814U);
  EXPECT_EQ(make_job(Board(20)).units.size(), 6078U);
}

TEST(Starts, AUnitHoldsTheSolutionsWhoseLeastImageItIs) {
  for (int n = 4; n <= 9; ++n) {
    std::map<std::vector<Square>, Count> expected;
    for (const Start& start : list_starts(Board(n), Symmetry::kFull)) expected[start.queens] = 0;
    for (const auto& solution : test::brute_force({n})) expected.at(start_of(solution, n)) += 1;
    std::vector<Count> in_order;
    in_order.reserve(expected.size());
    for (const auto& [queens, value] : expected) in_order.push_back(value);
    const Job job = make_job(Board(n));
    EXPECT_EQ(test::values_of(job, *make_cpu_engine(job, {}, 1)), in_order) << n;
  }
}

// A ledger names a start by its number, so a failure here means that old runs would be misread.
TEST(Starts, SchemesNeverChange) {
  const Board cornered = Board(13).block({0, 0}).block({0, 12}).block({12, 0}).block({12, 12});
  const std::vector<std::tuple<Board, Symmetry, std::string, std::uint64_t>> schemes{
      {Board(13), Symmetry::kFull, "dfs", 574707728903694420U},
      {Board(13), Symmetry::kMirror, "dfs-mirror", 16644053848973018842U},
      {Board(13), Symmetry::kNone, "dfs-none", 13982229672870134486U},
      {cornered, Symmetry::kFull, "dfs-board", 5519311298930828193U},
      {cornered, Symmetry::kMirror, "dfs-board-mirror", 16644053848973018842U},
      {cornered, Symmetry::kNone, "dfs-board-none", 3237514936485027150U},
      {Board(20).place({3, 7}), Symmetry::kFull, "dfs-board", 4809668539518421477U}};
  for (const auto& [board, symmetry, name, expected] : schemes) {
    const Job job = make_job(board, symmetry);
    EXPECT_EQ(job.scheme, name);
    EXPECT_EQ(digest(starts_of(job)), expected) << name;
  }
}

TEST(Starts, UseOnlyTheSymmetriesThatABoardHas) {
  const auto largest_orbit = [](const Board& board) {
    return std::ranges::max(list_starts(board, Symmetry::kFull), {}, &Start::weight).weight;
  };
  EXPECT_EQ(largest_orbit(Board(11).place({5, 5})), 8);
  EXPECT_EQ(largest_orbit(Board(11).block({0, 0}).block({10, 10})), 4);
  EXPECT_EQ(largest_orbit(Board(11).place({0, 0})), 2);
  EXPECT_EQ(largest_orbit(Board(11).block({0, 1})), 1);
}

TEST(Starts, AreEnoughToShareOutOnOtherBoards) {
  for (const Board& board : {Board(32).block({0, 1}), Board(20).place({9, 3}).place({10, 7}).place({1, 9})}) {
    EXPECT_GE(make_job(board).units.size(), 1024U);
    EXPECT_LT(make_job(board).units.size(), 32U * 1024);
  }
}

TEST(Plans, MarginsHoldEveryDiagonalOfAStart) {
  for (int n = 4; n <= 32; ++n) check_margins(n, n <= 18 ? 1 : 31);
}

TEST(LongPlans, MarginsHoldEveryDiagonalOfEveryStart) {
  for (int n = 19; n <= 32; ++n) check_margins(n, 1);
}

TEST(Depths, DefaultsAreAllowedAndFitAStack) {
  for (int n = 0; n <= 32; ++n) {
    const auto [least, usual, most] = depths(n, DeviceKind::kCpu);
    EXPECT_EQ(most, n);
    EXPECT_LE(n - std::max(least, 3), kMaxThreadRows);
    for (const DeviceKind device_kind : {DeviceKind::kCpu, DeviceKind::kCuda}) {
      EXPECT_NO_THROW(choose_depth(n, depths(n, device_kind), depths(n, device_kind).usual)) << n;
    }
  }
}

TEST(Depths, ARefusalNamesTheRange) {
  try {
    choose_depth(24, depths(24, DeviceKind::kCuda), 8);
    FAIL();
  } catch (const InputError& error) {
    EXPECT_STREQ(error.what(), "depth 8 is not allowed for n=24: it is from 9 to 24");
  }
}

}  // namespace
}  // namespace nqueens::dfs
