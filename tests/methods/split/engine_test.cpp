// The CPU engine as the scheduler sees it.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <numeric>
#include <stop_token>
#include <vector>

#include "core/row_sets.hpp"
#include "methods/split/split.hpp"
#include "support/reference.hpp"
#include "support/split_checks.hpp"

namespace nqueens::split {
namespace {

test::EngineFactory cpu(const Settings& settings = {}, int threads = 1) {
  return [=](const Job& job) { return make_cpu_engine(job, settings, threads); };
}

std::vector<Count> unit_values(const Job& job, const Settings& settings, int threads = 1) {
  return test::values_of(job, *make_cpu_engine(job, settings, threads));
}

const std::set<Mask> kQuickRings = {0x123,  0x16b,  0x2b5,  0xdb,    0x26d,    0x5eb,     0x4cb,     0x1a5b,
                                    0x3bdf, 0x66b7, 0x4bc3, 0x24b5b, 0xccc333, 0x30c30c3, 0x1120483, 0xc910cf};
const std::set<Mask> kQuickRowSets = {0x392181, 0x8cc4, 0x3dccb6, 0x3c42, 0xd16a, 0x1120483, 0x5a1843};

TEST(CpuEngine, GivesThePublishedTotals) { test::check_totals(cpu(), 0, 18); }
TEST(CpuEngine, GivesTheKnownRings) { test::check_known(cpu(), test::kRings, kQuickRings); }
TEST(CpuEngine, GivesTheKnownTerms) { test::check_known(cpu(), test::kTerms, kQuickRowSets); }
TEST(CpuEngine, GivesTheKnownTermsOfTheWidestBoards) {
  test::check_known(cpu(), test::kWideTerms, test::all_keys(test::kWideTerms));
}
TEST(CpuEngine, GivesTheKnownPlainCounts) { test::check_known(cpu(), test::kPlainCounts, kQuickRowSets); }
TEST(CpuEngine, GivesThePublishedChunks) { test::check_chunks(cpu(), {2046, 2044, 2039, 2037, 2047}); }

TEST(LongCpuEngine, GivesThePublishedTotals) { test::check_totals(cpu({}, 2), 19, 20); }
TEST(LongCpuEngine, GivesThePublishedChunks) { test::check_chunks(cpu({}, 2), {2005, 2045, 1879}); }

TEST(LongCpuEngine, GivesEveryKnownValue) {
  for (const test::KnownColumn& column : {test::kRings, test::kTerms, test::kPlainCounts}) {
    test::check_known(cpu({}, 2), column, test::all_keys(column));
  }
}

TEST(CpuEngine, TransposedGivesThePublishedTotals) { test::check_totals(cpu(), 0, 18, true); }

TEST(CpuEngine, TransposedGivesTheKnownRings) {
  test::check_known(cpu(), test::kTransposedRings,
                    {0x7c, 0x1c, 0x129, 0xc3, 0xdb, 0xb11, 0x84d, 0x4b, 0x939, 0x633, 0xd7e, 0x578e, 0x58d2, 0xd9a7,
                     0x156ab, 0x8ee55, 0x16be77, 0xa2d77, 0x405bfe9});
}

TEST(LongCpuEngine, TransposedGivesEveryKnownRing) {
  test::check_known(cpu({}, 2), test::kTransposedRings, test::all_keys(test::kTransposedRings));
}

TEST(CpuEngine, ARingsTwoValuesAddUpToTwiceItsPlainCounts) {
  for (const int n : {10, 11, 14}) {
    std::vector<Mask> every_set(bit(n));
    std::iota(every_set.begin(), every_set.end(), 0);
    const std::vector<Count> plain = unit_values(make_part_job(n, Part::kPlain, every_set), {});
    std::map<Mask, Count> by_name;
    for (const Mask rows : every_set) {
      if (is_balanced(rows, n)) by_name[n % 2 == 0 ? least_of_ring(rows, n) : least_of_orbit(rows, n)] += plain[rows];
    }
    const std::vector<Count> first = unit_values(make_job(n), {});
    const std::vector<Count> transposed = unit_values(make_job(n, true), {});
    ASSERT_EQ(first.size(), by_name.size());
    EXPECT_NE(first, transposed);
    std::size_t unit = 0;
    for (const auto& [name, sum] : by_name) {
      EXPECT_EQ(first[unit] + transposed[unit], sum * 2) << n << ' ' << name;
      ++unit;
    }
  }
}

TEST(CpuEngine, CountsAnyBoard) {
  test::check_boards(cpu({}, 2), 14);
  test::check_boards(cpu({.filling = Filling::kJoin}), 13);
  test::check_boards(cpu({.filling = Filling::kSearch}), 11);
}

TEST(CpuEngine, AQueensPlacesInOneRowAddUpToTheEmptyBoard) {
  for (const int row : {0, 11, 13, 20}) test::check_queen_along_row(cpu(), 0x392181, row);
  for (const int row : {1, 14}) test::check_queen_along_row(cpu(), 0x1120483, row);
}

TEST(CpuEngine, PlainCountsAgreeWithBruteForce) {
  for (int n = 0; n <= 11; ++n) {
    test::check_against_brute_force(cpu({.filling = Filling::kSearch}), n);
    test::check_against_brute_force(cpu({.filling = Filling::kJoin}), n);
  }
}

TEST(CpuEngine, TermsAddUpToTheTotal) {
  for (const int n : {12, 13}) {
    std::vector<Mask> canonical;
    for (int chunk = 0; chunk < 4096; ++chunk)
      std::ranges::copy(rows_of_chunk(n, chunk), std::back_inserter(canonical));
    const Job job = make_part_job(n, Part::kTerm, canonical);
    EXPECT_EQ(test::total_of(job, *cpu()(job)), test::published_total(n));
  }
}

TEST(CpuEngine, NoSettingChangesAUnit) {
  for (const Job& job : {make_job(2), make_job(4), make_job(6), make_job(8), make_job(13), make_job(14), make_job(16),
                         make_job(8, true), make_job(13, true), make_job(14, true), make_job(16, true)}) {
    const int n = job.board.size();
    const std::vector<Count> expected = unit_values(job, {.share_tables = false, .filling = Filling::kSearch});
    EXPECT_EQ(unit_values(job, {.filling = Filling::kSearch}), expected) << n;
    EXPECT_EQ(unit_values(job, {.share_tables = false}), expected) << n;
    EXPECT_EQ(unit_values(job, {.filling = Filling::kJoin}, 5), expected) << n;
    EXPECT_EQ(unit_values(job, {.memory = 100'000, .filling = Filling::kJoin}, 3), expected) << n;
  }
}

TEST(CpuEngine, WorksWithNoMemoryToSpare) { test::check_known(cpu({.memory = 0}), test::kTerms, kQuickRowSets); }

TEST(CpuEngine, ManyThreadsShareOneRing) { test::check_known(cpu({}, 16), test::kRings, kQuickRings); }

TEST(CpuEngine, CountsLeavesOnlyWhenAsked) {
  const std::vector<test::Record> records = test::read_table("row_sets");
  const test::Record& record = *std::ranges::find(records, 0xd16a, [](const auto& each) { return each.mask("rows"); });
  const Job job = make_part_job(24, Part::kPlain, std::array{record.mask("rows")});
  const auto leaves = [&](const Settings& settings) { return cpu(settings)(job)->run(job.units, {}).work.of(kLeaves); };
  EXPECT_EQ(leaves({.count_work = true}), record.count("white") + record.count("black"));
  EXPECT_EQ(leaves({}), 0);
}

TEST(CpuEngine, ReportsTheWholeCostOfABatch) {
  const Job job = make_job(15);
  for (const std::size_t count : {std::size_t{0}, std::size_t{1}, std::size_t{500}}) {
    const auto units = std::span(job.units).first(count);
    std::mutex mutex;
    double unreported = 0;
    for (const Unit& unit : units) unreported += unit.cost;
    const auto advance = [&](double cost) {
      const std::scoped_lock lock(mutex);
      unreported -= cost;
    };
    EXPECT_EQ(cpu({}, 3)(job)->run(units, {.advance = advance}).values.size(), count);
    EXPECT_NEAR(unreported, 0, 1e-12 * cost_of(job.units));
  }
}

TEST(CpuEngine, StopsInsideAUnitOfTheWidestBoardAndGoesOnAfterwards) {
  // The second ring takes far longer than the wait for a first report.
  const Job job = make_part_job(32, Part::kRing, std::array<Mask, 2>{0, 0xffff});
  for (const Filling filling : {Filling::kCheapest, Filling::kSearch}) {
    const auto engine = cpu({.filling = filling}, 2)(job);
    std::stop_source source;
    const Control control = {source.get_token(), [&](double) { source.request_stop(); }};
    EXPECT_FALSE(engine->run(std::span(job.units).last(1), control).values.at(0).has_value());
    EXPECT_EQ(engine->run(std::span(job.units).first(1), {}).values.at(0), Count{0});
  }
}

}  // namespace
}  // namespace nqueens::split
