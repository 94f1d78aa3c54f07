// Whole GPUs on bench/device_model.hpp, where launches overlap. All times here are the model's, and none is measured.
#include "bench/device_model.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "run/estimate.hpp"

namespace nqueens {
namespace {

/// About the seconds of `split` on an RTX 5090. The tests hold for any speed near it.
double seconds_for(int n) { return n == 24 ? 5 : n == 28 ? 6e3 : n == 30 ? 3e5 : 1.5e7; }

/// gpusim's settings decide which GPU it is.
Assignment on_the_model(int n, Method method = Method::kSplit) {
  return {whole_count(Board(n), {.method = method}), {{cuda::find_gpus().gpus.at(0)}}};
}

TEST(DeviceModel, AWholeCountKeepsTheGpuBusy) {
  const Assignment count = on_the_model(24);
  model::calibrate(count, seconds_for(24));
  EXPECT_GE(model::run_whole(count).busy, 0.97);
}

TEST(DeviceModel, ACountThatIsTooSmallLeavesItIdle) {
  const Assignment count = on_the_model(12);
  model::calibrate(count, 1e-5);
  EXPECT_LT(model::run_whole(count).busy, 0.5);
}

TEST(DeviceModel, WideBoardsKeepItBusyStopSoonAndAreEstimatedWithinATenth) {
  for (const int n : {28, 30, 32}) {
    SCOPED_TRACE(n);
    const Assignment count = on_the_model(n);
    model::calibrate(count, seconds_for(n));
    const model::Load load = model::run_stretches(count, 4, 4);
    EXPECT_GE(load.busy, 0.97);
    EXPECT_LT(load.longest_stop, load.longest_task + 0.01);

    const std::optional<Forecast> time = forecast_on_gpus(count, 12, INFINITY, {});
    ASSERT_TRUE(time);
    // It includes the set-up, which is real time and far below a tenth.
    EXPECT_NEAR(time->expected / (seconds_for(n) / load.busy), 1, 0.1);
    EXPECT_EQ(time->trials, 24);
  }
}

TEST(DeviceModel, DfsIsEstimatedWithinATenth) {
  const Assignment count = on_the_model(28, Method::kDfs);
  model::calibrate(count, 2e7);
  const model::Load load = model::run_stretches(count, 1, 1);
  EXPECT_GE(load.busy, 0.97);
  EXPECT_NEAR(forecast_on_gpus(count, 6, INFINITY, {}).value_or(Forecast{}).expected / (2e7 / load.busy), 1, 0.1);
}

}  // namespace
}  // namespace nqueens
