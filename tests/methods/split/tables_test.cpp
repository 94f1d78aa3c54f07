// The ways to fill and join a table, against each other, and the cache that they share.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "core/row_sets.hpp"
#include "methods/split/cost.hpp"
#include "methods/split/cpu/caches.hpp"
#include "methods/split/cpu/slice_batch.hpp"
#include "methods/split/cpu/table.hpp"
#include "support/split_checks.hpp"

namespace nqueens::split {
namespace {

/// Some slices of a plain count, from the middle of their list.
struct Sample {
  Sample(int n, Mask rows, std::size_t count)
      : plan(make_plan(n, Part::kPlain, rows, false)),
        caches(Board(n), Weighting::kNone, 64 << 20, false),
        batch(caches.sets, caches.loops) {
    const std::vector<Mask> slices = caches.sets.slices_of(plan);
    count = std::min(count, slices.size());
    batch.start(plan, std::span(slices).subspan((slices.size() - count) / 2, count));
  }

  BatchTable searched(std::size_t index) {
    BatchTable table;
    fill_by_search(batch.request(plan.tables()[index], table), poller);
    return table;
  }

  /// Fills the white table `repeats` times, since the caches answer only from the second.
  void expect_joins_agree(const std::vector<JoinShape>& shapes, int repeats) {
    const BatchTable expected = searched(0);
    ASSERT_GT(batch.leaves(expected, poller), 0);
    const Join join = make_join(caches);
    for (const JoinShape& shape : shapes) {
      if (!shape.suits(expected.classes.first.queens, expected.classes.second.queens)) continue;
      for (int repeat = 0; repeat < repeats; ++repeat) {
        BatchTable table;
        join(batch.request(plan.tables()[0], table), shape, poller);
        EXPECT_TRUE(table.tallies == expected.tallies)
            << "n=" << plan.weights.n << ", layout " << static_cast<int>(shape.layout) << ", depths "
            << shape.first_depth << " and " << shape.second_depth << ", repeat " << repeat;
      }
    }
  }

  Plan plan;
  SharedCaches caches;
  SliceBatch batch;
  ProgressPoller poller;
};

class EveryTarget : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

class EveryVectorTarget : public EveryTarget {};

/// Those that the device_kind has and the build compiled.
std::vector<std::int64_t> targets(bool need_vectors) {
  std::vector<std::int64_t> found;
  for (std::int64_t rest = hwy::SupportedTargets(); rest != 0; rest &= rest - 1) {
    const std::int64_t target = rest & -rest;
    hwy::SetSupportedTargetsForTest(target);
    const bool usable = vector_loops().join_block != nullptr || !need_vectors;
    if (usable && vector_target() == hwy::TargetName(target)) found.push_back(target);
  }
  hwy::SetSupportedTargetsForTest(0);
  return found;
}

std::string target_name(const testing::TestParamInfo<std::int64_t>& target) { return hwy::TargetName(target.param); }

INSTANTIATE_TEST_SUITE_P(Highway, EveryTarget, testing::ValuesIn(targets(false)), target_name);
INSTANTIATE_TEST_SUITE_P(Highway, EveryVectorTarget, testing::ValuesIn(targets(true)), target_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(EveryVectorTarget);

TEST_P(EveryTarget, CountsWholeBoards) {
  test::check_totals([](const Job& job) { return make_cpu_engine(job, {.filling = Filling::kJoin}, 1); }, 0, 15);
  test::check_queen_along_row([](const Job& job) { return make_cpu_engine(job, {.filling = Filling::kJoin}, 1); },
                              0x392181, 13);
}

TEST_P(EveryVectorTarget, JoinsAsTheSearchDoesInEveryShape) {
  std::vector<JoinShape> shapes;
  for (int second = 0; second <= 4; ++second) {
    shapes.push_back({Layout::kDense, 0, second});
    for (int first = 0; first <= 3; ++first) shapes.push_back({Layout::kSparse, first, second});
  }
  Sample(6, 0x3, 99).expect_joins_agree(shapes, 3);
  Sample(15, 0x61c3, 99).expect_joins_agree(shapes, 3);
  Sample(18, 0x3c30f, 37).expect_joins_agree(shapes, 3);
  // Prefixes that leave a single row.
  Sample(18, 0x3f03f, 12)
      .expect_joins_agree({{Layout::kDense, 0, 5}, {Layout::kSparse, 5, 0}, {Layout::kSparse, 5, 5}}, 1);
}

TEST_P(EveryVectorTarget, JoinsTheWidestBoardsAndTheFullestClasses) {
  // The outermost diagonals and columns.
  Sample(32, 0xc0018003, 560).expect_joins_agree({{Layout::kDense, 0, 1}, {Layout::kSparse, 1, 1}}, 1);
  Sample(31, 0x60000007, 105).expect_joins_agree({{Layout::kDense, 0, 0}, {Layout::kSparse, 0, 2}}, 1);
  // Seven and eight coded rows.
  Sample(22, 0x3fc03f, 2).expect_joins_agree({{Layout::kDense, 0, 1}, {Layout::kSparse, 0, 0}}, 1);
  Sample(24, 0xff00ff, 1).expect_joins_agree({{Layout::kDense, 0, 2}, {Layout::kSparse, 0, 2}}, 1);
}

TEST_P(EveryVectorTarget, CarriesOnWhereALanePasses255) {
  // With two queens in the second class, each cell has a single octet.
  SharedCaches caches(Board(24), Weighting::kNone, 0, false);
  ProgressPoller poller;
  const std::array<Mask, 3> slices = {0xf0f, 0xccf, 0x7e6};
  const std::span<const Mask> cells = caches.sets.cells[2];
  std::vector<Tally> tallies((cells.size() + 1) * kSlicesPerVector);
  const ClassPair classes = ClassPair::of({Colour::kWhite, 0xaa00ab | bit(22)}, caches.sets.rules);
  make_join(caches)({classes, slices, cells, cells.size(), tallies.data(), kSlicesPerVector}, {Layout::kDense}, poller);
  EXPECT_GT(std::ranges::max(tallies), 255);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    for (std::size_t slice = 0; slice < slices.size(); ++slice) {
      EXPECT_EQ(tallies[cell * kSlicesPerVector + slice], count_cell(classes, slices[slice], cells[cell], poller));
    }
  }
}

TEST_P(EveryVectorTarget, QueuesEveryPairWhenAllCanStandTogether) {
  // Copies of one queen in each class, in numbers on either side of the ends of the blocks and the queues.
  const auto [first, second] = ClassPair::of({Colour::kWhite, 0x18}, BoardRules(Board(8)));
  const auto one_queen = [](const SquareClass& squares) {
    SparseClass sparse = {.offsets = std::vector<std::uint32_t>(bit(squares.columns))};
    sparse.describe(squares, 0);
    return sparse;
  };
  const SparseClass blocked = one_queen(first);
  const SparseClass streamed = one_queen(second);
  ASSERT_EQ(first.rows[0].square(0) & second.rows[0].square(3), 0);
  const std::vector<Code> left(kBlockPlacements + kOverrun, 0);
  const std::vector<Code> right(2 * SparseQueues::kCodes + kOverrun, 3);
  std::vector<Lookup> lookups(right.size());
  vector_loops().make_lookups(std::span(right).first(2 * SparseQueues::kCodes), lookups.data());
  std::vector<Line> pair_tables(kAllPairTableLines);
  const auto queues = std::make_unique<SparseQueues>();
  using Sizes = std::pair<std::size_t, std::size_t>;
  for (const auto& [in_block, codes] : {Sizes{1, 1},
                                        {255, 17},
                                        {256, 16},
                                        {257, 15},
                                        {511, 33},
                                        {512, 127},
                                        {63, 1025},
                                        {512, 2 * SparseQueues::kCodes}}) {
    Tally tally = 0;
    vector_loops().join_sparsely({{&blocked, {}, std::span(left).first(in_block)},
                                  {&streamed, {}, std::span(right).first(codes)},
                                  lookups.data(),
                                  pair_tables.data(),
                                  queues.get(),
                                  &tally},
                                 0);
    EXPECT_EQ(tally, std::min<std::size_t>(in_block * codes, kFull)) << in_block << " by " << codes;
  }
}

TEST_P(EveryTarget, WeighsTheLongestRowOfTheLargestTallies) {
  constexpr std::size_t kLength = 12880;
  const std::vector<std::uint8_t> weights(kLength, 4);
  for (const Tally value : {Tally{kFull - 1}, Tally{256}, Tally{255}}) {
    std::vector<Tally> tallies(kLength, value);
    const WeightedSum row = vector_loops().weighted_sum(weights.data(), tallies.data(), tallies.data(), kLength);
    EXPECT_EQ(row.sum, std::uint64_t{4} * value * value * kLength);
    EXPECT_FALSE(row.full);
    tallies.back() = kFull;
    EXPECT_TRUE(vector_loops().weighted_sum(weights.data(), tallies.data(), tallies.data(), kLength).full);
  }
}

TEST_P(EveryVectorTarget, TalliesStickWhenFull) {
  Sample sample(18, 0x3c00f, 20);
  const BatchTable counts = sample.searched(0);
  ASSERT_GT(std::ranges::max(counts.tallies), 2);
  for (const Layout layout : {Layout::kDense, Layout::kSparse}) {
    BatchTable table;
    const TableRequest request = sample.batch.request(sample.plan.tables()[0], table);
    std::ranges::fill(table.tallies, kFull - 2);
    make_join(sample.caches)(request, {layout, 0, 1}, sample.poller);
    const auto raised = [](Tally count) { return std::min<int>(kFull - 2 + count, kFull); };
    EXPECT_TRUE(std::ranges::equal(table.tallies, counts.tallies, {}, {}, raised));
  }
}

TEST(VectorTarget, IsTheBestThatTheProcessorHas) {
  const std::int64_t usual = HWY_AVX3_DL | HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON;
  const std::int64_t supported = hwy::SupportedTargets() & usual;
  if (supported == 0) GTEST_SKIP() << "this device_kind has no vectors";
  EXPECT_EQ(vector_target(), hwy::TargetName(supported & -supported));
}

TEST(SliceBatch, CountsAFullTallyAgain) {
  Sample sample(16, 0xc3c3, 70);
  BatchTable white = sample.searched(0);
  BatchTable black = sample.searched(1);
  const Count expected = sample.batch.product(white, black, sample.poller);
  ASSERT_GT(expected, 0);
  std::ranges::replace(white.tallies, 1, kFull);
  EXPECT_EQ(sample.batch.product(white, black, sample.poller), expected);
  std::ranges::replace(black.tallies, 2, kFull);
  EXPECT_EQ(sample.batch.product(white, black, sample.poller), expected);
}

TEST(PlacementModel, MeasuresClosenessAgainstTheMeanOfAllRows) {
  EXPECT_DOUBLE_EQ(closeness_of(full_mask(20), 20), 1);
  EXPECT_DOUBLE_EQ(closeness_of(0x3, 20), 19.0 / 13);
  EXPECT_DOUBLE_EQ(closeness_of(0x80001, 20), 1.0 / 13);
}

TEST(PlacementModel, ExpectsAboutAsManyLeavesAsCloseAndFarRowsHave) {
  for (const Mask rows : {0x3c00fU, 0x33333U, 0xff0U, 0x3fc3U}) {
    Sample sample(18, rows, 999);
    BatchTable table;
    const TableRequest request = sample.batch.request(sample.plan.tables()[0], table);
    const PlacementModel model(18, closeness_of(rows, 18));
    const int half = size_of(rows) / 2;
    const double expected = static_cast<double>(request.slices.size() * request.wanted) * model.group(half) *
                            model.group(half) * model.together(half, half);
    const double ratio = static_cast<double>(sample.batch.leaves(sample.searched(0), sample.poller)) / expected;
    EXPECT_GT(ratio, 0.5) << rows;
    EXPECT_LT(ratio, 2) << rows;
  }
}

TEST(Spread, RulesOutOnlyEmptyTables) {
  int ruled_out = 0;
  for (const int n : {9, 10, 11, 12}) {
    for (Mask rows = 0; rows <= full_mask(n); ++rows) {
      if (!is_balanced(rows, n) || may_fit(rows, n)) continue;
      Sample sample(n, rows, 99);
      EXPECT_EQ(sample.batch.leaves(sample.searched(0), sample.poller), 0) << n << ", " << rows;
      ++ruled_out;
    }
  }
  EXPECT_GT(ruled_out, 0);
}

class Cache : public testing::Test {
 protected:
  /// Whether a list of `bytes`, which the caller takes for 40, comes from the cache.
  bool find(int key, std::size_t bytes = 40) {
    const auto list = cache_.find(key, 1, 40, [&](int& value, Charge& charge) {
      value = key;
      ++made_;
      return charge.add(bytes);
    });
    EXPECT_TRUE(list == nullptr || *list == key);
    EXPECT_LE(cache_.bytes_held(), 100);
    return list != nullptr;
  }

  ListCache<int> cache_{100};
  int made_ = 0;
};

TEST_F(Cache, KeepsPartOfACycleThatIsTooLarge) {
  for (int round = 0; round < 4; ++round) {
    for (int key = 0; key < 3; ++key) EXPECT_EQ(find(key), round > 0 && key < 2);
  }
  EXPECT_EQ(made_, 2);
}

TEST_F(Cache, GivesWayToNewWork) {
  for (int key = 0; key < 5; ++key) {
    EXPECT_FALSE(find(key));
    EXPECT_TRUE(find(key));
  }
}

TEST_F(Cache, TriesOnlyOnceAListThatPassesTheCap) {
  for (int round = 0; round < 4; ++round) EXPECT_FALSE(find(0, 101));
  EXPECT_EQ(made_, 1);
  EXPECT_EQ(cache_.bytes_held(), 0);
}

TEST_F(Cache, OutlivesAStopInTheMaking) {
  const auto stop = [](int&, Charge& charge) -> bool {
    charge.add(40);
    throw Stopped{};
  };
  EXPECT_FALSE(find(0));
  EXPECT_THROW(cache_.find(0, 1, 40, stop), Stopped);
  EXPECT_EQ(cache_.bytes_held(), 0);
  EXPECT_FALSE(find(0));
}

}  // namespace
}  // namespace nqueens::split
