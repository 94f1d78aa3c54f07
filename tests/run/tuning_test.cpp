// The trials of a GPU's settings, on a GPU that is made up.
#include "run/tuning.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "nqueens/errors.hpp"

namespace nqueens {
namespace {

struct MadeUpGpu {
  double seconds;            ///< For all the work, with the usual settings.
  double least_seconds = 0;  ///< For any sample, as one that does not fill the GPU takes as long as one that does.
  double overhead = 0.05;
  std::map<std::string, double> factors{{"usual", 1}, {"slow", 1.5}, {"fast", 0.8}, {"other", 1.1}};
  std::string miscalculates;
  double spent = 0;

  std::vector<TimedTuning> time(double guess) {
    const std::vector<std::string> tunings{"usual", "slow", "fast", "other"};
    return time_tunings(tunings, guess, {}, [&](const std::string& tuning, double share, double time_limit) {
      const double kernel = std::max(least_seconds, seconds * share * factors.at(tuning));
      const double taken = std::min(kernel + overhead, time_limit + 0.2);  // a stop takes a moment
      spent += taken;
      return Trial{taken <= time_limit, taken, kernel, tuning == miscalculates ? 1 : 2};
    });
  }
};

TEST(Tuning, TimesEverySettingWithinAHundredthOfTheCount) {
  for (const double seconds : {601.0, 2e3, 1e5, 1e8}) {
    for (const double error : {0.2, 1.0, 5.0}) {
      MadeUpGpu gpu{seconds};
      const std::vector<TimedTuning> timed = gpu.time(seconds * error);
      ASSERT_EQ(timed.size(), 4) << seconds << ' ' << error;
      EXPECT_NEAR(timed[2].seconds / seconds, 0.8, 1e-9);
      EXPECT_LE(gpu.spent, std::min(seconds / 100, 60.0));
    }
  }
}

TEST(Tuning, AShortCountIsOnlyProbed) {
  MadeUpGpu gpu{590};
  EXPECT_TRUE(gpu.time(1000).empty());
  EXPECT_LT(gpu.spent, 1);
}

TEST(Tuning, TheSampleGrowsUntilItFillsTheGpu) {
  MadeUpGpu gpu{.seconds = 4e7, .least_seconds = 0.4};
  EXPECT_NEAR(gpu.time(4e7).at(2).seconds / 4e7, 0.8, 1e-9);
}

TEST(Tuning, ASettingThatCrawlsIsCutOff) {
  MadeUpGpu gpu{700};
  gpu.factors["fast"] = 100;
  EXPECT_EQ(gpu.time(700).size(), 2);
  EXPECT_LE(gpu.spent, 7);
}

TEST(Tuning, SettingsThatDisagreeFailTheGpu) {
  MadeUpGpu gpu{.seconds = 1e4, .miscalculates = "fast"};
  EXPECT_THROW(gpu.time(1e4), DeviceError);
}

}  // namespace
}  // namespace nqueens
