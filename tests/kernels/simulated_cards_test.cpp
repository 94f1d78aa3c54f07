// Cards of every kind, and cards that fail. gpusim reads its settings once, so each case runs in a new process.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "kernels/dfs/launcher.hpp"
#include "kernels/runtime/check.hpp"
#include "kernels/split/tuning.hpp"
#include "support/reference.hpp"

namespace nqueens::cuda {
namespace {

using Variables = std::initializer_list<std::pair<const char*, std::string>>;

/// Expects the text that `action` returns, or its DeviceError, to match `pattern`.
void expect_under(Variables variables, std::string (*action)(), const std::string& pattern) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  for (const auto& [name, value] : variables) setenv(name, value.c_str(), 1);
  const auto report = [&] {
    try {
      std::fputs(action().c_str(), stderr);
    } catch (const DeviceError& error) {
      std::fprintf(stderr, "DeviceError: %s", error.what());
    }
    std::_Exit(0);
  };
  EXPECT_EXIT(report(), testing::ExitedWithCode(0), pattern) << variables.begin()->second;
  for (const auto& [name, value] : variables) unsetenv(name);
}

std::string count_twelve() {
  const run::Job job = dfs::make_job(Board(12));
  const Card card = find_cards().cards.back();
  return "total " + test::total_of(job, *make_dfs_engine(job, {.depth = 4}, card)).to_string() + ".";
}

std::string why_no_cards() { return find_cards().why_none; }

std::string resident_warps() {
  const Card card = find_cards().cards.at(0);
  start(card);
  return std::to_string(dfs_kernel::Launcher(card, {}).resident_warps_per_sm()) + " warps";
}

std::string split_twelve() {
  const run::Job job = split::make_job(12);
  return "total " + test::total_of(job, *make_split_engine(job, {}, find_cards().cards.back())).to_string() + ".";
}

/// Tunes every board, which throws if one does not fit the card.
std::string split_warps_at_28() {
  std::vector<int> warps;
  for (int n = 0; n <= kMaxSize; ++n) {
    const split_kernel::Tuning tuning = split_kernel::tune(n, find_cards().cards.at(0));
    warps.push_back(tuning.blocks_per_sm * tuning.geometry.threads / kWarpSize);
  }
  return std::to_string(warps[28]) + " warps";
}

constexpr const char* kRight = "total 14200\\.";

TEST(SimulatedCards, TwentyInterleavingsGiveOneCount) {
  for (int seed = 1; seed <= 20; ++seed) expect_under({{"GPUSIM_SEED", std::to_string(seed)}}, count_twelve, kRight);
}

TEST(SimulatedCards, OtherCardsAndTuningsGiveTheSameCount) {
  expect_under({{"GPUSIM_CC", "12.0"}, {"GPUSIM_SMS", "170"}}, count_twelve, kRight);
  expect_under({{"GPUSIM_DEVICES", "2"}}, count_twelve, kRight);
  expect_under({{"NQUEENS_TUNING", "dfs.block=256,dfs.bursts=1,dfs.least_steps=1"}}, count_twelve, kRight);
  expect_under({{"NQUEENS_TUNING", "dfs.block=32,dfs.bursts=64"}}, count_twelve, kRight);
}

TEST(SimulatedCards, TheOldestCardCountsIfTheBuildHasCodeForIt) {
  expect_under({{"GPUSIM_CC", "7.5"}}, count_twelve, NQUEENS_HAS_CODE_FOR_75 ? kRight : "DeviceError: .*no code");
}

TEST(SimulatedCards, SixteenDfsWarpsFitAConsumerCard) {
  expect_under({{"GPUSIM_CC", "12.0"}}, resident_warps, "16 warps");
}

TEST(SimulatedCards, SplitFitsEveryBoardOnEveryCard) {
  expect_under({{"GPUSIM_CC", "12.0"}}, split_warps_at_28, "2[0-9] warps");
  expect_under({{"GPUSIM_CC", "7.5"}}, split_warps_at_28, NQUEENS_HAS_CODE_FOR_75 ? "[0-9] warps" : "no code");
}

TEST(SimulatedCards, SplitGivesOneCountOrNone) {
  for (int seed = 1; seed <= 20; ++seed) {
    expect_under({{"GPUSIM_SEED", std::to_string(seed)}, {"NQUEENS_TUNING", "split.block=64"}}, split_twelve, kRight);
  }
  expect_under({{"GPUSIM_FAIL_LAUNCH", "1"}}, split_twelve, "DeviceError: .*cudaErrorLaunchFailure");
  expect_under({{"GPUSIM_FLIP_COPY", "1"}}, split_twelve, "DeviceError: .*checksum");
}

TEST(SimulatedCards, EachReasonForNoCardIsToldApart) {
  expect_under({{"GPUSIM_OLD_DRIVER", "1"}}, why_no_cards, "driver is too old.*update it");
  expect_under({{"GPUSIM_DEVICES", "0"}}, why_no_cards, "no NVIDIA card is visible");
  expect_under({{"GPUSIM_CC", "7.0"}}, count_twelve,
               "DeviceError: this build has no code.*CMAKE_CUDA_ARCHITECTURES=70");
}

TEST(SimulatedCards, AFailedSearchOrReductionGivesNoTotal) {
  for (const char* launch : {"1", "2"}) {
    expect_under({{"GPUSIM_FAIL_LAUNCH", launch}}, count_twelve, "DeviceError: .*cudaErrorLaunchFailure");
  }
  expect_under({{"GPUSIM_WATCHDOG", "1000"}}, count_twelve, "DeviceError: .*cudaErrorLaunchTimeout");
}

TEST(SimulatedCards, AFailedAllocationGivesNoTotal) {
  expect_under({{"GPUSIM_REFUSE_MALLOC", "5"}}, count_twelve, "DeviceError: could not allocate");
  expect_under({{"GPUSIM_FAIL_MALLOC", "5"}}, count_twelve, "DeviceError: could not allocate");
}

TEST(SimulatedCards, AFlippedBitInAnyWordOfACopyIsCaught) {
  for (const int position : {0, 63, 64, 127, 128, 191, 192 * 300 + 5}) {
    expect_under({{"GPUSIM_FLIP_COPY", "1"}, {"GPUSIM_FLIP_BIT", std::to_string(position)}}, count_twelve,
                 "DeviceError: .*checksum");
  }
}

}  // namespace
}  // namespace nqueens::cuda
