#include <gtest/gtest.h>

#include "copy_feed.hpp"

namespace nqueens::cuda {
namespace {

using test::add_up;
using test::CopyFeed;

TEST(Pipeline, ThreeTotalsOfTwoToThe31DoNotWrap) {
  EXPECT_EQ(add_up({CopyFeed::Totals(3, 1U << 31)}).values.at(0), Count(6442450944));
}

TEST(Pipeline, SumsAndMultiplesPass64Bits) {
  EXPECT_EQ(add_up({CopyFeed::Totals(1000, UINT64_MAX)}, {.multiplier = 8}).values.at(0), Count(UINT64_MAX) * 8000);
}

TEST(Pipeline, KeepsUnitsApartThroughMoreLaunchesThanSlots) {
  const std::vector<std::size_t> sizes{1, 255, 0, 256, 257, 512, 0, 0, 0, 1000};
  std::vector<CopyFeed::Totals> units;
  units.reserve(sizes.size());
  for (const std::size_t size : sizes) units.emplace_back(size, units.size() + 1);
  double cost = 0;
  const BatchResult result = add_up(units, {}, {.advance = [&](double more) { cost += more; }});
  for (std::size_t unit = 0; unit < sizes.size(); ++unit) EXPECT_EQ(result.values.at(unit), sizes[unit] * (unit + 1));
  EXPECT_EQ(cost, sizes.size());
}

TEST(Pipeline, AStopKeepsOnlyUnitsThatAreWhole) {
  std::stop_source source;
  int launches = 0;
  const auto stop_after_twenty = [&](double /*cost*/) {
    if (++launches == 20) source.request_stop();
  };
  const auto values =
      add_up(std::vector<CopyFeed::Totals>(40, {7}), {}, {source.get_token(), stop_after_twenty}).values;
  const auto whole = std::ranges::count(values, Count(7));
  EXPECT_EQ(whole + std::ranges::count(values, std::optional<Count>()), 40);
  EXPECT_LE(whole, 20);
  EXPECT_GT(whole, 0);
}

TEST(Pipeline, HandsInBatchesInTheOrderInWhichItTookThem) {
  UnitId taken = 0;
  std::vector<std::optional<Count>> values;
  const Batches batches{.take = [&] { return taken < 3 ? std::optional(std::vector<Unit>{{taken++}}) : std::nullopt; },
                        .hand_in = [&](const BatchResult& result) { values.push_back(result.values.at(0)); }};
  test::copying_pipeline({{5}, {}, {7}})->run_all(batches, {});
  EXPECT_EQ(values, (std::vector<std::optional<Count>>{5, 0, 7}));
}

TEST(Pipeline, ALaunchWhoseProbesHaveAnotherSumIsAFault) {
  EXPECT_EQ(add_up({{3, 4}}, {.expected = 7}).values.at(0), 0);
  EXPECT_THROW(add_up({{3, 4}, {3, 5}}, {.expected = 7}), DeviceError);
}

/// The length of a launch, once the sizer has learnt a GPU whose SMs are `speed` times as fast as it was told.
double settled_seconds(const Gpu& gpu, double speed) {
  LaunchSizer sizer(gpu, 1e6);
  const double rate = 1e6 * gpu.multiprocessors * speed;
  for (int launch = 0; launch < 20; ++launch) sizer.observe(sizer.budget(), sizer.budget() / rate);
  sizer.observe(1, 1e-4);
  return sizer.budget() / rate;
}

TEST(LaunchSizer, StartsSmallAndSettlesAtItsTarget) {
  // Even a GPU that is a thousand times slower than was guessed ends its first launch in time.
  EXPECT_LE(LaunchSizer({.multiprocessors = 170}, 1e6).budget() / (170e6 / 1000), 0.15);
  for (const double speed : {0.001, 1.0, 100.0}) {
    EXPECT_NEAR(settled_seconds({.multiprocessors = 170}, speed), 0.15, 1e-3);
    EXPECT_NEAR(settled_seconds({.multiprocessors = 170, .drives_display = true}, speed), 0.02, 1e-3);
  }
}

TEST(LaunchSizer, GrowsWithinTwentyLaunchesThoughSixAreInFlight) {
  LaunchSizer sizer({.multiprocessors = 170}, 1e6);
  std::vector<double> launches;
  for (std::size_t next = 0; next < 20; ++next) {
    if (next >= 6) sizer.observe(launches[next - 6], launches[next - 6] / 170e6);
    launches.push_back(sizer.budget());
  }
  EXPECT_NEAR(launches.back() / 170e6, 0.15, 1e-3);
}

int block_after(std::string_view overrides) {
  int block = 64;
  apply_overrides("dfs", {{"block", &block, 32, 256, 32}}, {.tuning = std::string(overrides)});
  return block;
}

TEST(Overrides, SetOnlyTheirOwnMethodsKnobs) {
  EXPECT_EQ(block_after(""), 64);
  EXPECT_EQ(block_after("split.block=96"), 64);
  EXPECT_EQ(block_after("split.other=1,dfs.block=128"), 128);
}

TEST(Overrides, RefuseWhatIsNotAllowed) {
  for (const char* bad : {"block=64", "dfs.blok=64", "dfs.block", "dfs.block=", "dfs.block=0", "dfs.block=33",
                          "dfs.block=288", "dfs.block=64x", "dfs.block=99999999999", ","}) {
    EXPECT_THROW(block_after(bad), InputError) << bad;
  }
}

}  // namespace
}  // namespace nqueens::cuda
