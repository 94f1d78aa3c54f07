#include <gtest/gtest.h>

#include <array>
#include <thread>

#include "nqueens/nqueens.hpp"
#include "support/errors.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"

namespace nqueens {
namespace {

TEST(Library, CountsByEveryMethod) {
  for (int n = 0; n <= 10; ++n) {
    for (const Method method : {Method::kSplit, Method::kDfs, Method::kBaseline}) {
      EXPECT_EQ(count(n, {.method = method}), test::published_total(n)) << n;
    }
  }
  EXPECT_EQ(count(Board(8).place({4, 1}).place({3, 3})), 2);
}

TEST(Library, CountsUniqueSolutions) {
  const UniqueCounts counts = count_unique(12);
  EXPECT_EQ(counts.unique, 1787);
  EXPECT_EQ(counts.total, 14200);
  EXPECT_EQ(counts.half_turn, 80);
  EXPECT_EQ(counts.quarter_turn, 8);
}

TEST(Library, AlwaysEndsWithMoreThreadsThanWork) {
  for (int round = 0; round < 200; ++round) {
    ASSERT_EQ(count(6, {.method = round % 2 == 0 ? Method::kSplit : Method::kDfs, .threads = 16}), 4);
  }
}

TEST(Library, ServesSeveralThreadsAtOnce) {
  std::vector<std::jthread> callers;
  for (int n = 8; n < 12; ++n) callers.emplace_back([n] { EXPECT_EQ(count(n), test::published_total(n)); });
}

TEST(Library, RefusesOptionsThatDoNotFit) {
  const auto refuses = [](const Options& options, std::string_view phrase, const Board& board = Board(8)) {
    return test::is_refused([&] { static_cast<void>(count(board, options)); }, phrase);
  };
  EXPECT_TRUE(refuses({.threads = 0}, "0 threads"));
  EXPECT_TRUE(refuses({.depth = 4}, "belongs to the method dfs"));
  EXPECT_TRUE(refuses({.method = Method::kDfs, .depth = 9}, "depth"));
  EXPECT_TRUE(refuses({.method = Method::kBaseline, .depth = 4}, "not to baseline"));
  EXPECT_TRUE(refuses({.cards = {0}}, "kCuda"));
  EXPECT_TRUE(refuses({.transposed = true}, "only the empty board", Board(8).block({0, 0})));
  EXPECT_TRUE(refuses({.record = RecordRun{"unused", {2, 2}}}, "shard"));
  EXPECT_TRUE(refuses({.record = RecordRun{}}, "needs a name"));
}

TEST(Library, ReportsProgressOnTheCallersThreadAndStops) {
  const std::stop_source stop;
  const auto on_progress = [&, caller = std::this_thread::get_id()](const Progress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_LT(progress.done, 1);
    EXPECT_GT(progress.seconds_left, 0);
    std::stop_source(stop).request_stop();
  };
  const Options options{.device = Device::kCpu, .threads = 1, .stop = stop.get_token(), .on_progress = on_progress};
  const Result result = try_count(Board(22), options);
  EXPECT_TRUE(result.stopped);
  EXPECT_FALSE(result.total);
  EXPECT_THROW(static_cast<void>(count(8, options)), UnfinishedError);
}

TEST(Library, PassesOnWhatACallbackThrows) {
  const Options options{.device = Device::kCpu, .threads = 1, .on_progress = [](auto) { throw std::bad_cast(); }};
  EXPECT_THROW(static_cast<void>(count(22, options)), std::bad_cast);
}

TEST(Library, GivesATotalOnlyOnceEveryShardIsDone) {
  const test::Scratch folder;
  const auto shard = [&](std::uint64_t index) { return Options{.record = RecordRun{folder.path(), {index, 2}}}; };
  const Result first = try_count(Board(11), shard(0));
  EXPECT_FALSE(first.stopped);
  EXPECT_FALSE(first.total);
  EXPECT_THROW(static_cast<void>(count(11, shard(0))), UnfinishedError);
  EXPECT_EQ(count(11, shard(1)), 2680);
  EXPECT_TRUE(try_count(Board(11), shard(0)).devices.empty());
}

TEST(Library, EstimatesACount) {
  const Estimate time = estimate(Board(10), {.method = Method::kDfs, .device = Device::kCpu, .threads = 1});
  EXPECT_EQ(time.method, Method::kDfs);
  EXPECT_EQ(time.devices, std::vector<std::string>{"cpu"});
  EXPECT_TRUE(0 < time.seconds_least && time.seconds_least < time.seconds && time.seconds < time.seconds_most);
}

TEST(Library, CountsPartsInTheOrderGiven) {
  using Values = std::vector<std::optional<Count>>;
  EXPECT_EQ(count_parts(12, Part::kRing, std::array{0x2b5U, 0xdbU, 0x2b5U}), (Values{1044, 334, 1044}));
  EXPECT_EQ(count_parts(24, Part::kPlain, std::array{0x392181U}), Values{448122});
  EXPECT_EQ(count_chunks(26, std::array{4095U, 2046U}), (Values{0, 19384}));
  EXPECT_THROW(static_cast<void>(count_parts(12, Part::kRing, std::array{1U})), InputError);
  EXPECT_THROW(static_cast<void>(count_chunks(26, std::array{4096U})), InputError);
}

TEST(Library, CountsTheOtherOrientationAndTheSymmetricSolutions) {
  EXPECT_EQ(count(12, {.transposed = true}), 14200);
  EXPECT_EQ(count_units(12, std::array{219U}, {.transposed = true}).at(0), 926);
  EXPECT_EQ(count_symmetric(12).half_turn, 80);
}

TEST(Library, ListsAndTestsTheDevices) {
  const DeviceList list = list_devices();
  EXPECT_GE(list.threads, 1);
  EXPECT_NE(list.cards.empty(), list.why_no_cards.empty());
  std::string tested;
  EXPECT_TRUE(selftest({.device = Device::kCpu}, [&](std::string_view device, bool) { tested += device; }));
  EXPECT_EQ(tested, "cpu");
}

// A field that was added anywhere but at the end would change what these mean.
TEST(Library, InitialisersWrittenForTheFirstReleaseKeepTheirMeaning) {
  const test::Scratch scratch;
  const auto shard = [&](std::uint64_t index) {
    return Options{
        Method::kDfs, Device::kCpu, {}, 1, 4, Symmetry::kMirror, 1 << 20, RecordRun{scratch.path(), {index, 2}}};
  };
  const Result half = try_count(Board(10), shard(0));
  EXPECT_FALSE(half.total);
  EXPECT_EQ(half.threads, 1);
  EXPECT_EQ(run_status(scratch.path()).scheme, "dfs-mirror");
  EXPECT_EQ(run_status(scratch.path()).unfinished_shards, std::vector<std::uint64_t>{1});
  EXPECT_EQ(count(10, shard(1)), 724);
  const Findings findings = verify_run(scratch.path(), {3, 7});
  EXPECT_EQ(findings.compared, 3);
  EXPECT_EQ(findings.seed, 7);
}

}  // namespace
}  // namespace nqueens
