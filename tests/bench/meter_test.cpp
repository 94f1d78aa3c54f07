#include "bench/meter.hpp"

#include <gtest/gtest.h>

#include <map>

#include "core/clock.hpp"
#include "core/files.hpp"
#include "support/scratch.hpp"

namespace nqueens::bench {
namespace {

class MeterTest : public testing::Test {
 protected:
  void add_zone(const std::string& zone, const std::string& name) {
    std::filesystem::create_directories(zones_ / zone);
    write_file(zones_ / zone / "name", name + "\n");
    write_file(zones_ / zone / "max_energy_range_uj", "10000000\n");
    set(zone, 9);
  }

  void set(const std::string& zone, int joules) {
    write_file(zones_ / zone / "energy_uj", std::to_string(joules) + "000000\n");
  }

  test::Scratch root_;
  std::filesystem::path zones_ = root_.path() / "sys/class/powercap";
};

TEST_F(MeterTest, AddsThePackagesAloneAndFollowsAWrap) {
  const std::map<std::string, std::string> zones{{"intel-rapl:0", "package-0"},
                                                 {"intel-rapl:1", "package-1"},
                                                 {"intel-rapl:0:0", "core"},
                                                 {"intel-rapl:2", "psys"},
                                                 {"intel-rapl-mmio:0", "package-0"}};
  for (const auto& [zone, name] : zones) add_zone(zone, name);
  Meter meter(root_.path());
  const Energy energy = meter.measure({}, [&] {
    for (const auto& [zone, name] : zones) set(zone, 2);
    pause(0.03, {});
  });
  EXPECT_EQ(energy.cpu_joules, 6);
  EXPECT_FALSE(energy.gpu_joules || energy.gpu_mhz);
  EXPECT_TRUE(meter.gaps().empty());
}

TEST_F(MeterTest, ACounterThatIsResetGivesNoFigureForThatRun) {
  add_zone("intel-rapl:0", "package-0");
  write_file(zones_ / "intel-rapl:0/max_energy_range_uj", "262143328850\n");
  Meter meter(root_.path());
  const auto joules_until = [&](int reading) {
    const auto work = [&] {
      set("intel-rapl:0", reading);
      pause(0.03, {});
    };
    return meter.measure({}, work).cpu_joules;
  };
  EXPECT_FALSE(joules_until(1));
  EXPECT_EQ(meter.gaps().at(0), "no CPU energy: the counter was reset or jumped during a run");
  EXPECT_EQ(joules_until(3), 2);
}

TEST_F(MeterTest, SaysOnceWhyAFigureIsMissing) {
  const auto gap = [&] {
    Meter meter(root_.path());
    for (int run = 0; run < 2; ++run) EXPECT_FALSE(meter.measure({}, [] { pause(0.03, {}); }).cpu_joules);
    EXPECT_EQ(meter.gaps().size(), 1);
    return meter.gaps().at(0);
  };
  EXPECT_EQ(gap(), "no CPU energy: this machine shows no RAPL counters");
  add_zone("intel-rapl:0", "package-0");
  EXPECT_EQ(gap(), "no CPU energy: the counter does not move");
  std::filesystem::remove(zones_ / "intel-rapl:0/energy_uj");
  EXPECT_TRUE(gap().starts_with("no CPU energy: cannot read"));
}

}  // namespace
}  // namespace nqueens::bench
