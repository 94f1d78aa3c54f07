// GPUs of every kind, and GPUs that fail. gpusim reads its settings once, so each case runs in a new process.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "copy_feed.hpp"
#include "core/clock.hpp"
#include "kernels/dfs/kernel.hpp"
#include "kernels/runtime/resources.hpp"
#include "kernels/split/launch.hpp"
#include "methods/dfs/dfs.hpp"
#include "methods/split/gpu/tasks.hpp"
#include "methods/split/split.hpp"
#include "support/reference.hpp"
#include "support/split_checks.hpp"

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
  const Job job = dfs::make_job(Board(12));
  const Gpu gpu = find_gpus().gpus.back();
  return "total " + test::total_of(job, *dfs::gpu_method().make_engine(job, {.depth = 4}, gpu, {})).to_string() + ".";
}

std::string why_no_cards() { return find_gpus().why_none; }

std::string resident_warps() {
  const Gpu gpu = find_gpus().gpus.at(0);
  start(gpu);
  return std::to_string(dfs_gpu::Launcher(gpu, {}).resident_warps_per_sm()) + " warps";
}

std::string split_twelve() {
  const Job job = split::make_job(12);
  return "total " +
         test::total_of(job, *split::gpu_method().make_engine(job, {}, find_gpus().gpus.back(), {})).to_string() + ".";
}

std::string widest_ring() {
  const Gpu gpu = find_gpus().gpus.at(0);
  test::check_known([&](const Job& job) { return split::gpu_method().make_engine(job, {}, gpu, {}); }, test::kRings,
                    {0xf0f0f0f});
  return testing::Test::HasFailure() ? "wrong" : "right";
}

std::string fewest_split_warps() {
  int fewest = INT_MAX;
  for (int n = 0; n <= kMaxSize; ++n) {
    const split_gpu::Tuning tuning = split_gpu::tune(n, find_gpus().gpus.at(0));
    fewest = std::min(fewest, tuning.blocks_per_sm * tuning.geometry.threads / kWarpSize);
  }
  return std::to_string(fewest) + " warps";
}

template <int kSize>
std::string tunings_at() {
  return fmt::format("{}.", fmt::join(split::gpu_method().tunings(Board(kSize), {}, find_gpus().gpus.at(0)), " "));
}

/// One table whose queens all stand in row 0. Only their columns then keep them apart, so all k! placements fall into
/// one cell, far more than any board puts there.
class CrowdedCell final : public Feed {
 public:
  CrowdedCell(int queens, std::uint8_t cell_bits)
      : queens_(queens),
        cell_bits_(cell_bits),
        tuning_(split_gpu::tune(2 * queens, find_gpus().gpus.at(0))),
        catalogue_(split::make_job(2 * queens), false, tuning_.geometry),
        launcher_(tuning_, catalogue_, {}, true) {}

  [[nodiscard]] Capacity capacity() const override { return launcher_.capacity(); }

  void begin(std::span<const Unit> /*units*/) override {}

  void prepare(double /*budget*/, std::span<std::byte> input, Launch& launch) override {
    const split_gpu::SearchSpec spec{.pass_rows = static_cast<std::uint32_t>(queens_ - split_gpu::kPackedRows),
                                     .tables = {{.slot = 0}},
                                     .second_count = static_cast<std::uint8_t>(queens_)};
    const split_gpu::BlockTask task{
        .first_cell = catalogue_.cells_of(queens_).first, .specs = 1, .tracks = 1, .cells = 1, .cell_bits = cell_bits_};
    launch.segments.push_back({.totals = static_cast<std::size_t>(tuning_.geometry.threads)});
    launch.whole_units = 1;
    launcher_.prepare({&task, 1}, {&spec, 1}, input, launch);
  }

  void enqueue(const LaunchBuffers& buffers) override { launcher_.enqueue(buffers); }

 private:
  int queens_;
  std::uint8_t cell_bits_;
  split_gpu::Tuning tuning_;
  split_gpu::Catalogue catalogue_;
  split_gpu::Launcher launcher_;
};

template <int kQueens, int kBits>
std::string crowd_a_cell() {
  const auto pipeline = make_pipeline(find_gpus().gpus.at(0), std::make_unique<CrowdedCell>(kQueens, kBits), 1);
  return fmt::format("{} leaves", pipeline->run(std::vector<Unit>(1), {}).work.of(kLeaves));
}

std::string first_uuid() { return find_gpus().gpus.at(0).uuid; }

/// The slow GPU stands still after the reduction's last instruction, as a real one makes it wait before its first.
std::string reduction_beside_its_wait() {
  const Stopwatch stopwatch;
  const BatchResult result = test::add_up({{1, 2, 3}});
  return result.times.reduction > 0 && result.times.reduction < stopwatch.seconds() / 100 ? "apart" : "included";
}

constexpr const char* kRight = "total 14200\\.";

TEST(SimulatedGpus, TwentyInterleavingsGiveOneCount) {
  for (int seed = 1; seed <= 20; ++seed) expect_under({{"GPUSIM_SEED", std::to_string(seed)}}, count_twelve, kRight);
}

TEST(SimulatedGpus, OtherGpusAndTuningsGiveTheSameCount) {
  expect_under({{"GPUSIM_CC", "12.0"}, {"GPUSIM_SMS", "170"}}, count_twelve, kRight);
  expect_under({{"GPUSIM_DEVICES", "2"}}, count_twelve, kRight);
  expect_under({{"NQUEENS_TUNING", "dfs.block=256,dfs.bursts=1,dfs.least_steps=1"}}, count_twelve, kRight);
  expect_under({{"NQUEENS_TUNING", "dfs.block=32,dfs.bursts=64"}}, count_twelve, kRight);
}

TEST(SimulatedGpus, TheOldestGpuCountsIfTheBuildHasCodeForIt) {
  expect_under({{"GPUSIM_CC", "7.5"}}, count_twelve, NQUEENS_HAS_CODE_FOR_75 ? kRight : "DeviceError: .*no code");
}

TEST(SimulatedGpus, SixteenDfsWarpsFitAConsumerGpu) {
  expect_under({{"GPUSIM_CC", "12.0"}}, resident_warps, "16 warps");
}

TEST(SimulatedGpus, SplitHasTwelveWarpsForEveryBoardOnEveryGpu) {
  const char* const enough = "^(1[2-9]|2[0-9]) warps";
  for (const char* gpu : {"9.0", "10.0", "12.0"}) expect_under({{"GPUSIM_CC", gpu}}, fewest_split_warps, enough);
  for (const char* gpu : {"7.5", "8.0", "8.6", "8.9"}) {
    if (NQUEENS_HAS_CODE_FOR_75) expect_under({{"GPUSIM_CC", gpu}}, fewest_split_warps, enough);
  }
}

TEST(SimulatedGpus, SplitGivesOneCountOrNone) {
  for (int seed = 1; seed <= 20; ++seed) {
    expect_under({{"GPUSIM_SEED", std::to_string(seed)}, {"NQUEENS_TUNING", "split.block=64"}}, split_twelve, kRight);
  }
  expect_under({{"GPUSIM_FAIL_LAUNCH", "1"}}, split_twelve, "DeviceError: .*cudaErrorLaunchFailure");
  expect_under({{"GPUSIM_FLIP_COPY", "1"}}, split_twelve, "DeviceError: .*checksum");
}

TEST(SimulatedGpus, TheUsualSettingsFitTheBoardAndOthersAreTried) {
  expect_under({{"GPUSIM_CC", "12.0"}}, tunings_at<24>,
               "^split.block=160,split.halves=0,split.windows=3 .*split.block=256.*split.list=3200\\.");
  expect_under({{"GPUSIM_CC", "12.0"}}, tunings_at<25>, "^split.block=160,split.halves=0,split.windows=1 ");
  expect_under({{"GPUSIM_CC", "12.0"}}, tunings_at<28>, "^split.block=768,split.halves=0,split.windows=3 ");
  expect_under({{"GPUSIM_CC", "12.0"}}, tunings_at<30>, "^split.block=640,split.halves=0,split.windows=2 ");
  expect_under({{"GPUSIM_CC", "12.0"}}, tunings_at<32>, "^split.block=768,split.halves=1");
}

TEST(SimulatedGpus, TheOldestGpuCountsARingOfTheWidestBoard) {
  if (!NQUEENS_HAS_CODE_FOR_75) GTEST_SKIP() << "the build has no code for it";
  expect_under({{"GPUSIM_CC", "7.5"}}, widest_ring, "^right");
}

TEST(SimulatedGpus, ACellOverflowsManyTimesAndIsStillRight) {
  expect_under({{"GPUSIM_SMS", "1"}}, crowd_a_cell<10, split_gpu::kCellBits>, "^3628800 leaves");
}

TEST(SimulatedGpus, ACountThatWouldOverflowAProductFailsTheLaunch) {
  // With cells of so many bits, the limit is 2^15 times their range.
  expect_under({{"GPUSIM_SMS", "1"}}, crowd_a_cell<9, 4>, "^362880 leaves");
  expect_under({{"GPUSIM_SMS", "1"}}, crowd_a_cell<9, 3>, "error: trap.*DeviceError: .*cudaErrorLaunchFailure");
}

TEST(SimulatedGpus, AMigSliceIsNamedAsNvidiaSmiNamesIt) {
  expect_under({{"GPUSIM_MIG", "0"}}, first_uuid, "^GPU-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$");
  expect_under({{"GPUSIM_MIG", "1"}}, first_uuid, "^MIG-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$");
}

TEST(SimulatedGpus, TheReductionsTimeLeavesOutItsWait) {
  expect_under({{"GPUSIM_SLOW", "1000@0"}}, reduction_beside_its_wait, "apart");
}

TEST(SimulatedGpus, EachReasonForNoGpuIsToldApart) {
  expect_under({{"GPUSIM_OLD_DRIVER", "1"}}, why_no_cards, "driver is too old.*update it");
  expect_under({{"GPUSIM_DEVICES", "0"}}, why_no_cards, "no NVIDIA GPU is visible");
  expect_under({{"GPUSIM_CC", "7.0"}}, count_twelve,
               "DeviceError: this build has no code.*CMAKE_CUDA_ARCHITECTURES=70");
}

TEST(SimulatedGpus, AFailedSearchOrReductionGivesNoTotal) {
  for (const char* launch : {"1", "2"}) {
    expect_under({{"GPUSIM_FAIL_LAUNCH", launch}}, count_twelve, "DeviceError: .*cudaErrorLaunchFailure");
  }
  expect_under({{"GPUSIM_WATCHDOG", "1000"}}, count_twelve, "DeviceError: .*cudaErrorLaunchTimeout");
}

TEST(SimulatedGpus, AFailedAllocationGivesNoTotal) {
  expect_under({{"GPUSIM_REFUSE_MALLOC", "5"}}, count_twelve, "DeviceError: could not allocate");
  expect_under({{"GPUSIM_FAIL_MALLOC", "5"}}, count_twelve, "DeviceError: could not allocate");
}

TEST(SimulatedGpus, AFlippedBitInAnyWordOfACopyIsCaught) {
  for (const int position : {0, 63, 64, 127, 128, 191, 192, 255, 256 * 300 + 5}) {
    expect_under({{"GPUSIM_FLIP_COPY", "1"}, {"GPUSIM_FLIP_BIT", std::to_string(position)}}, count_twelve,
                 "DeviceError: .*checksum");
  }
}

}  // namespace
}  // namespace nqueens::cuda
