// The split engine of a GPU, against published values and against the CPU engine, which fills tables another way.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "core/row_sets.hpp"
#include "methods/split/gpu/tasks.hpp"
#include "support/errors.hpp"
#include "support/reference.hpp"
#include "support/split_checks.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

const Gpu& gpu() {
  static const Gpu first = find_gpus().gpus.at(0);
  return first;
}

Gpu gpu_with(std::string_view tuning) {
  Gpu tuned = gpu();
  tuned.tuning = tuning;
  return tuned;
}

std::unique_ptr<Engine> gpu_engine(const Job& job) { return split::gpu_method().make_engine(job, {}, gpu(), {}); }

std::vector<Count> on_gpu(const Job& job, const Tuning& tuning, const Config& config = {}) {
  return test::values_of(job, *make_engine(job, config, gpu(), tuning));
}

std::vector<Count> on_gpu(const Job& job, std::string_view overrides = "") {
  return on_gpu(job, tune(job.board.size(), gpu_with(overrides)));
}

std::vector<Count> on_cpu(const Job& job) { return test::values_of(job, *split::make_cpu_engine(job, {}, 2)); }

Job part_job(int n, Part part, const std::vector<Mask>& items) { return split::make_part_job(n, part, items); }

TEST(SplitOnGpu, GivesThePublishedTotals) { test::check_totals(gpu_engine, 0, 14); }

TEST(SplitOnGpu, GivesTheCpusValueForEveryUnit) {
  for (const int n : {12, 13}) EXPECT_EQ(on_gpu(split::make_job(n)), on_cpu(split::make_job(n))) << n;
}

TEST(SplitOnGpu, GivesTheCpusTermsAndTheTruePlainCounts) {
  for (const int n : {9, 10}) {
    std::vector<Mask> canonical;
    for (Mask rows = 0; rows < bit(n); ++rows) {
      if (split::is_canonical(rows, n)) canonical.push_back(rows);
    }
    const Job job = part_job(n, Part::kTerm, canonical);
    EXPECT_EQ(on_gpu(job), on_cpu(job)) << n;
    test::check_against_brute_force(gpu_engine, n);
  }
}

TEST(SplitOnGpu, GivesKnownValuesOfLargeBoards) {
  test::check_known(gpu_engine, test::kRings, {0x26d, 0x5eb, 0x4cb, 0x1a5b, 0x3bdf, 0x66b7, 0xc910cf, 0xccc333});
  test::check_known(gpu_engine, test::kPlainCounts, {0x8cc4});
  test::check_known(gpu_engine, test::kTerms, {0x392181});
  test::check_known(gpu_engine, test::kWideTerms, {0x7bfb0001});
  test::check_chunks(gpu_engine, {2046, 2037});
}

TEST(SplitOnGpu, GivesKnownTermsFromN29To31) {
  test::check_known(gpu_engine, test::kWideTerms, {0xe79458b, 0xaee3574, 0x2cc059db});
}

TEST(SplitOnGpu, GivesAKnownRingOfN30WholeAndInHalves) {
  for (const char* tuning : {"", "split.halves=1"}) {
    SCOPED_TRACE(tuning);
    const auto tuned = [&](const Job& job) { return split::gpu_method().make_engine(job, {}, gpu_with(tuning), {}); };
    test::check_known(tuned, test::kRings, {0x6318c63});
  }
}

TEST(SplitOnGpu, GivesAKnownRingOfN32) { test::check_known(gpu_engine, test::kRings, {0xf0f0f0f}); }

TEST(SplitOnGpu, TransposedGivesTheTotalsAndTheCpusUnits) {
  test::check_totals(gpu_engine, 0, 11, true);
  for (const int n : {12, 13, 14}) {
    const Job job = split::make_job(n, true);
    EXPECT_EQ(on_gpu(job), on_cpu(job)) << n;
    EXPECT_EQ(on_gpu(job, tune(n, gpu_with("split.halves=1")), {.for_audit = AuditEngine{}}), on_cpu(job)) << n;
  }
}

TEST(SplitOnGpu, TransposedGivesKnownRings) {
  test::check_known(gpu_engine, test::kTransposedRings, {0x4b, 0x939, 0x633, 0xd7e, 0x58d2, 0x59bb, 0x10d0b, 0xa2d77});
}

TEST(SplitOnGpu, CountsAnyBoard) { test::check_boards(gpu_engine, 10); }

TEST(SplitOnGpu, GivesTheCpusValueForEveryUnitOfABoard) {
  for (const Board& board :
       {Board(11).block({0, 0}), Board(13).place({9, 2}), Board(16).place({6, 6}).block({15, 15}).block({14, 14})}) {
    const Job job = split::make_job(board);
    EXPECT_EQ(on_gpu(job), on_cpu(job));
  }
}

TEST(SplitOnGpu, AQueensPlacesInOneRowAddUpToTheEmptyBoard) { test::check_queen_along_row(gpu_engine, 0x392181, 13); }

TEST(SplitOnGpu, NoTuningChangesAValue) {
  // The short list overflows, so passes are taken again and in parts.
  const Job job = part_job(24, Part::kTerm, {0x3dccb6});
  const std::vector<Count> expected = on_cpu(job);
  ASSERT_GT(expected.at(0), 0);
  for (const char* overrides : {"split.block=96,split.list=256", "split.block=768"}) {
    EXPECT_EQ(on_gpu(job, overrides), expected) << overrides;
  }
  for (int n = 0; n <= 11; ++n)
    EXPECT_EQ(on_gpu(split::make_job(n), "split.block=64"), on_cpu(split::make_job(n))) << n;
  EXPECT_TRUE(test::is_refused([] { tune(20, gpu_with("split.block=33")); }, "split.block"));
}

TEST(SplitOnGpu, TablesInHalvesGiveTheSameValues) {
  const auto halved = [](const Job& job) {
    return split::gpu_method().make_engine(job, {}, gpu_with("split.halves=1"), {});
  };
  // The last even column is in a mask's low byte up to n=16, and then in its high byte.
  test::check_totals(halved, 0, 12);
  test::check_totals(halved, 9, 10, true);
  test::check_boards(halved, 8);
  test::check_known(halved, test::kRings, {0x26d, 0xc910cf});
}

TEST(SplitOnGpu, RingsMayBeCutAnywhereOrNotShared) {
  const Job job = split::make_job(12);
  const std::vector<Count> expected = on_cpu(job);
  Tuning tuning = tune(12, gpu());
  EXPECT_EQ(on_gpu(job, tuning, {.for_audit = AuditEngine{}}), expected);
  tuning.task_sm_seconds = 0;
  tuning.most_tasks = 7;
  EXPECT_EQ(on_gpu(job, tuning), expected);
}

TEST(SplitOnGpu, WindowsAndPairsGiveTheValuesOfUnsharedSearches) {
  for (const Job& job :
       {split::make_job(12), split::make_job(13), split::make_job(13, true), split::make_job(14, true)}) {
    const std::vector<Count> unshared = on_gpu(job, tune(job.board.size(), gpu()), {.for_audit = AuditEngine{}});
    for (const char* overrides : {"split.windows=1", "split.windows=2", "split.windows=3", "split.halves=1"}) {
      EXPECT_EQ(on_gpu(job, overrides), unshared) << overrides;
    }
  }
}

/// Some units from all over a board that is large enough for its units to have groups of four row sets.
Job some_units(Job job, std::size_t count) {
  std::vector<Unit> some(count);
  for (std::size_t index = 0; index < count; ++index) some[index] = job.units[index * job.units.size() / count];
  job.units = some;
  return job;
}

TEST(SplitOnGpu, GroupsOfRowSetsGiveTheCpusUnits) {
  // The last board is its own transpose, so the members of a group differ in the weights of all their slices.
  for (const Job& whole : {split::make_job(17), split::make_job(19, true), split::make_job(Board(17).place({9, 2})),
                           split::make_job(Board(18).place({11, 11}))}) {
    const Job job = some_units(whole, 12);
    const std::vector<Count> expected = on_cpu(job);
    ASSERT_GT(std::ranges::max(expected), 0);
    for (const char* overrides : {"", "split.halves=1"}) EXPECT_EQ(on_gpu(job, overrides), expected) << overrides;
  }
}

TEST(SplitOnGpu, CellsOfAFewBitsGiveTheSameValues) {
  for (const Job& job : {part_job(20, Part::kRing, {0x3bdf}), some_units(split::make_job(19), 3)}) {
    const std::vector<Count> expected = on_cpu(job);
    for (const auto& [bits, overrides] : {std::pair{1, ""}, {3, "split.halves=1"}, {6, "split.list=256"}}) {
      Tuning tuning = tune(job.board.size(), gpu_with(overrides));
      tuning.cell_bits = bits;
      EXPECT_EQ(on_gpu(job, tuning), expected) << bits;
    }
  }
}

/// A board of 32 whose white queens must have these columns, and these rows but for the `free_rows`.
Board with_white_lines(Mask rows, Mask columns, Mask free_rows) {
  Board board(kMaxSize);
  for (int row = 0; row < kMaxSize; ++row) {
    for (int column = 0; column < kMaxSize; ++column) {
      const bool white = (row + column) % 2 == 0;
      if (contains(columns, column) != white || (contains(rows, row) != white && !contains(free_rows, row))) {
        board.block({row, column});
      }
    }
  }
  return board;
}

TEST(SplitOnGpu, ARealCellOfOverSixteenBitsIsRight) {
  // A plain recursion finds 83,407 white placements on these lines, and one black placement on the others.
  constexpr Mask kRows = 0xd8ca6353;
  constexpr Mask kColumns = 0xfe0410ef;
  const Job alone = split::make_job(with_white_lines(kRows, kColumns, 0));
  const Job paired = split::make_job(with_white_lines(kRows, kColumns, 0xf));
  const std::vector<Count> expected = on_cpu(paired);
  EXPECT_GT(expected.at(0), 83407);
  // With short lists the table is crowded and moved many times. With long ones it overflows within one pass.
  for (const char* overrides : {"split.list=256", "split.list=262144"}) {
    EXPECT_EQ(on_gpu(alone, overrides), std::vector<Count>{83407}) << overrides;
    EXPECT_EQ(on_gpu(paired, overrides), expected) << overrides;
  }
}

TEST(SplitOnGpu, OnlyCountsWithTracksMakeRoomForWindows) {
  const auto usual = [](const Board& board, bool for_audit) {
    return split::gpu_method()
        .tunings(board, {.for_audit = for_audit ? std::optional(AuditEngine()) : std::nullopt}, gpu())
        .front();
  };
  EXPECT_TRUE(usual(Board(24), false).ends_with("split.windows=3"));
  EXPECT_TRUE(usual(Board(24), true).ends_with("split.windows=1"));
  EXPECT_TRUE(usual(Board(24).block_squares("b1"), false).ends_with("split.windows=1"));
}

TEST(SplitOnGpu, WindowsHoldForRowsAboveThePackedOnes) {
  // The second class of one colour has ten queens.
  test::check_known(gpu_engine, test::kRings, {0x30c30c3});
}

TEST(SplitOnGpu, CountsTheLeavesOfBothColours) {
  for (const test::Record& record : test::read_table("row_sets")) {
    if (record.mask("rows") != 0x392181) continue;
    const Job job = part_job(24, Part::kPlain, {0x392181});
    const BatchResult result =
        split::gpu_method().make_engine(job, {.count_work = true}, gpu(), {})->run(job.units, {});
    EXPECT_EQ(result.values.at(0), record.count("plain"));
    EXPECT_EQ(result.work.of(kLeaves), record.count("white") + record.count("black"));
    return;
  }
  FAIL() << "the row set is gone from the table";
}

TEST(SplitOnGpu, AStopLeavesOnlyWholeUnits) {
  const Job job = split::make_job(14);
  Tuning tuning = tune(14, gpu());
  tuning.most_tasks = 3;
  std::stop_source stop;
  double done = 0;
  const auto stop_at_a_tenth = [&](double cost) {
    done += cost;
    if (done > cost_of(job.units) / 10) stop.request_stop();
  };
  const BatchResult result = make_engine(job, {}, gpu(), tuning)->run(job.units, {stop.get_token(), stop_at_a_tenth});
  const std::vector<Count> expected = on_cpu(job);
  EXPECT_FALSE(result.values.back());
  Count finished;
  for (std::size_t unit = 0; unit < expected.size(); ++unit) {
    if (!result.values[unit]) continue;
    EXPECT_EQ(result.values[unit], expected[unit]);
    finished += expected[unit];
  }
  EXPECT_GT(finished, 0);
}

Count sampled(const Job& job, const Sample& sample, std::string_view tuning = "") {
  return test::total_of(job, *split::gpu_method().make_engine(job, {}, gpu_with(tuning), sample));
}

TEST(SplitSample, StandsForTheWholeBoard) {
  for (const Job& job : {split::make_job(15), split::make_job(16), split::make_job(16, true)}) {
    const int n = job.board.size();
    double sum = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) sum += sampled(job, {0.02, seed}).to_double();
    EXPECT_NEAR(sum / 20 / 0.02 / test::published_total(n).to_double(), 1, 0.1) << n;
  }
}

TEST(SplitSample, IsTheSameUnderEveryTuning) {
  const Job job = split::make_job(22);
  const Count usual = sampled(job, {2e-5});
  EXPECT_GT(usual, 0);
  const std::vector<std::string> tunings = tunings_to_try(22, gpu(), true);
  EXPECT_GT(tunings.size(), 1);
  for (const std::string& tuning : tunings) EXPECT_EQ(sampled(job, {2e-5}, tuning), usual) << tuning;
  EXPECT_EQ(tunings_to_try(22, gpu_with("split.block=96"), true),
            std::vector<std::string>{"split.block=96,split.halves=0,split.windows=3"});
}

TEST(SplitTasks, ReportTheWholeCostOfAJob) {
  for (const Job& job :
       {split::make_job(17), split::make_job(18), split::make_job(17, true), split::make_job(18, true)}) {
    const int n = job.board.size();
    const JobContext context(job, true, tune(n, gpu()));
    TaskWriter writer(context, job.units);
    const double cost = cost_of(job.units);
    double reported = 0;
    for (Launch launch; launch.whole_units < job.units.size(); reported += launch.cost) {
      launch = {};
      writer.write(cost / 20, launch);
    }
    EXPECT_NEAR(reported / cost, 1, 0.01) << n;
  }
}

TEST(SplitTasks, FillTheGpuOnTheSmallestBudget) {
  const Job job = split::make_job(20);
  const JobContext context(job, true, tune(20, gpu()));
  TaskWriter writer(context, job.units);
  Launch launch;
  writer.write(1e-12, launch);
  EXPECT_EQ(writer.tasks().size(), 2 * context.tuning.blocks);
}

TEST(SplitSteps, EveryTableThatMayFitHasRoomInAStep) {
  for (int n = 1; n <= kMaxSize; ++n) {
    EXPECT_LE(tune(n, gpu_with("split.list=256")).geometry.triple_lists, kMaxTriplePasses);
    for (int queens = kMostQueens + 1; queens <= n; ++queens) {
      if (n % 2 == 0 && queens % 2 == 1) continue;  // unbalanced
      const Mask outermost = full_mask(queens / 2) | reversed(full_mask((queens + 1) / 2), n);
      EXPECT_FALSE(split::may_fit(outermost, n)) << n << ' ' << queens;
    }
  }
}

TEST(LongRingOnGpu, TransposedGivesALargeRingOfN30) {
  test::check_known(gpu_engine, test::kTransposedRings, {0x145eeeb});
}

TEST(LongSplitOnGpu, GivesThePublishedTotals) { test::check_totals(gpu_engine, 15, 18); }

TEST(LongSplitOnGpu, TransposedGivesKnownRingsOfWideBoards) {
  test::check_known(gpu_engine, test::kTransposedRings, {0xd9a7, 0x156ab, 0x34c162, 0x116ee9, 0x405bfe9, 0x1afa8545});
}

TEST(LongSplitOnGpu, AQueensPlacesInOneRowAddUpToTheEmptyBoard) {
  for (const int row : {0, 11, 12}) test::check_queen_along_row(gpu_engine, 0x392181, row);
}

TEST(LongSplitOnGpu, GivesEveryKnownValue) {
  test::check_known(gpu_engine, test::kRings, test::all_keys(test::kRings));
  test::check_known(gpu_engine, test::kTerms, test::all_keys(test::kTerms));
  test::check_known(gpu_engine, test::kPlainCounts, {0x3dccb6, 0xd16a, 0x5a1843});
  test::check_chunks(gpu_engine, {2044, 2039, 2005, 2047, 2045});
}

}  // namespace
}  // namespace nqueens::cuda::split_gpu
