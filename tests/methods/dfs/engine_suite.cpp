#include "engine_suite.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <atomic>
#include <numeric>

#include "support/reference.hpp"

namespace nqueens::test {
namespace {

Count count_by_dfs(const Board& board, Symmetry symmetry = Symmetry::kFull, std::optional<int> depth = {}) {
  const Job job = dfs::make_job(board, symmetry);
  return total_of(job, *make_dfs_engine(job, {.depth = depth}));
}

void check_deep_triples(int n, int rows, int count) {
  const std::vector<DeepTriple> triples = deep_triples(n, rows, count);
  std::vector<Count> expected;
  expected.reserve(triples.size());
  for (const DeepTriple& triple : triples) expected.push_back(count_by_baseline(triple.board));
  EXPECT_EQ(complete(triples), expected) << "n=" << n << " with " << rows << " rows left";
  EXPECT_GT(std::accumulate(expected.begin(), expected.end(), Count{}), 0);
}

TEST(DfsEngine, GivesThePublishedCounts) {
  for (int n = 0; n <= 14; ++n) EXPECT_EQ(count_by_dfs(Board(n)), published_total(n)) << n;
}

TEST(DfsEngine, GivesThemWithLessSymmetry) {
  for (int n = 0; n <= 11; ++n) {
    EXPECT_EQ(count_by_dfs(Board(n), Symmetry::kMirror), published_total(n)) << n;
    EXPECT_EQ(count_by_dfs(Board(n), Symmetry::kNone), published_total(n)) << n;
  }
}

TEST(DfsEngine, EveryDepthGivesTheSameValuesAndNodes) {
  for (const int n : {0, 1, 2, 3, 4, 5, 6, 7, 10, 11}) {
    const Job job = dfs::make_job(Board(n));
    const BatchResult usual = make_dfs_engine(job, {.count_work = true})->run(job.units, {});
    for (int depth = 0; depth <= n; ++depth) {
      const BatchResult result = make_dfs_engine(job, {.depth = depth, .count_work = true})->run(job.units, {});
      EXPECT_EQ(result.values, usual.values) << "n=" << n << " at depth " << depth;
      EXPECT_EQ(result.work.of(kNodes), usual.work.of(kNodes)) << "n=" << n << " at depth " << depth;
    }
  }
}

TEST(DfsEngine, RefusesOtherDepthsAndJobs) {
  const Job job = dfs::make_job(Board(8));
  EXPECT_THROW(make_dfs_engine(job, {.depth = -1}), InputError);
  EXPECT_THROW(make_dfs_engine(job, {.depth = 9}), InputError);
  EXPECT_THROW(make_dfs_engine({job.board, "split", job.units}), InputError);
}

TEST(DfsEngine, CountsWorkOnlyWhenAsked) {
  const Job job = dfs::make_job(Board(12));
  const WorkCounts counted = make_dfs_engine(job, {.depth = 4, .count_work = true})->run(job.units, {}).work;
  EXPECT_EQ(counted.of(kNodes), 65255);  // any change to the search shows here
  EXPECT_EQ(make_dfs_engine(job, {.depth = 4, .count_work = false})->run(job.units, {}).work.of(kNodes), 0U);
  EXPECT_GE(counted.of(kTriples), job.units.size());
}

TEST(DfsEngine, GivesThePublishedCountsByFirstRow) {
  for (const Record& record : read_table("first_row")) {
    const Board board = Board(record.integer("n")).place({0, record.integer("column") - 1});
    EXPECT_EQ(count_by_dfs(board), record.count("count")) << board.size() << " " << record.integer("column");
  }
}

TEST(DfsEngine, AgreesWithBruteForceOnRandomBoards) {
  EXPECT_TRUE(rc::check([] {
    const auto seed = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>());
    const Puzzle puzzle = random_puzzle(seed);
    const auto symmetry = *rc::gen::element(0, 1, 2, 2);
    const int depth = static_cast<int>(seed % (puzzle.n + 1));
    RC_ASSERT(count_by_dfs(puzzle.board(), static_cast<Symmetry>(symmetry), depth) == brute_force(puzzle).size());
  }));
}

TEST(DfsEngine, SearchesDeepTriplesOfWideBoardsAsThePlainRecursionDoes) {
  for (int n = 24; n <= 32; ++n) check_deep_triples(n, n % 2 == 0 ? 13 : 14, 6);
  check_deep_triples(17, 12, 20);  // where the margins are tightest
  check_deep_triples(31, 11, 40);
  check_deep_triples(32, dfs::kMaxThreadRows, 1);
}

TEST(DfsEngine, CompletesWideBoardsWithGivenQueens) {
  for (const int n : {24, 31, 32}) {
    Board board = deep_triples(n, 13, 1).front().board;
    EXPECT_EQ(count_by_dfs(board), count_by_baseline(board)) << n;
  }
}

TEST(DfsEngine, FindsAtOnceThatAClosedLineLeavesNothing) {
  for (const int n : {17, 32}) {
    Board closed_row = Board(n).block({0, 0});
    Board closed_column = closed_row;
    for (int along = 0; along < n; ++along) {
      closed_row.block({n - 2, along});
      closed_column.block({along, n - 2});
    }
    EXPECT_EQ(count_by_dfs(closed_row, Symmetry::kFull, dfs::depths(n, DeviceKind::kCpu).least), 0);
    EXPECT_EQ(count_by_dfs(closed_column), 0);
  }
}

TEST(DfsEngine, AUnitsValueDoesNotDependOnItsBatch) {
  const Job job = dfs::make_job(Board(11));
  const std::unique_ptr<Engine> engine = make_dfs_engine(job);
  const std::vector<Count> all = values_of(job, *engine);
  const std::vector<Unit> some{job.units[219], job.units[0], job.units[100]};
  EXPECT_EQ(engine->run(some, {}).values, (std::vector<std::optional<Count>>{all[219], all[0], all[100]}));
  EXPECT_TRUE(engine->run({}, {}).values.empty());
}

TEST(DfsEngine, ProgressAddsUpToTheCost) {
  const Job job = dfs::make_job(Board(13));
  const std::span units = std::span(job.units).first(200);
  double cost = 0;
  for (const Unit& unit : units) cost += unit.cost;
  std::atomic<double> reported = 0;
  make_dfs_engine(job, {.depth = 8})->run(units, {.advance = [&](double more) { reported += more; }});
  EXPECT_NEAR(reported / cost, 1, 1e-9);
}

TEST(DfsEngine, StopsInsideAUnitOfTheWidestBoard) {
  const Job job = dfs::make_job(Board(32));
  for (const int depth : {least_quick_depth(32), 32}) {
    std::stop_source source;
    const Control control{source.get_token(), [&](double) { source.request_stop(); }};
    const BatchResult result = make_dfs_engine(job, {.depth = depth})->run(std::span(job.units).first(2), control);
    EXPECT_EQ(result.values, std::vector<std::optional<Count>>(2));
    EXPECT_GT(result.times.expansion, 0);
  }
}

TEST(LongDfsEngine, GivesThePublishedCounts) {
  for (int n = 15; n <= 17; ++n) EXPECT_EQ(count_by_dfs(Board(n)), published_total(n)) << n;
}

TEST(LongDfsEngine, EveryDepthGivesTheSameValuesOnALargerBoard) {
  Job job = dfs::make_job(Board(18));
  job.units = {job.units[0], job.units[1700], job.units.back()};
  const std::vector<Count> usual = values_of(job, *make_dfs_engine(job));
  for (int depth = dfs::depths(18, DeviceKind::kCpu).least; depth <= 18; ++depth) {
    EXPECT_EQ(values_of(job, *make_dfs_engine(job, {.depth = depth})), usual) << depth;
  }
}

TEST(LongDfsEngine, SearchesManyDeepTriples) {
  for (int n = 17; n <= 32; ++n) {
    check_deep_triples(n, 12, 300);
    check_deep_triples(n, std::min(n - dfs::depths(n, DeviceKind::kCpu).least, n - 4), 6);
  }
}

}  // namespace
}  // namespace nqueens::test
