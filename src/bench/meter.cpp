#include "bench/meter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <thread>
#include <utility>

#include "base/clock.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

constexpr double kSampleSeconds = 0.1;
/// A card's counter moves about every 100 ms, and RAPL every millisecond. A run must span many such steps.
constexpr double kLeastCardSeconds = 1;
constexpr double kLeastCpuSeconds = 0.02;
/// More than any one CPU package or GPU draws.
constexpr double kMostWatts = 2500;

/// Of one energy counter, from an arbitrary start.
struct Reading {
  double joules = 0;
  /// Where the counter starts again from 0, if it does.
  double range = 0;
};

double read_joules(const std::filesystem::path& path) {
  double microjoules = 0;
  if (std::ifstream(path) >> microjoules) return microjoules / 1e6;
  throw Error(fmt::format("cannot read {}, which Linux shows only to root unless told otherwise", path.string()));
}

/// Adds up what some counters gain during one run. One bad reading spoils the whole sum.
class Consumption {
 public:
  Consumption(std::function<std::vector<Reading>()> sensor, double least_seconds)
      : sensor_(std::move(sensor)), least_seconds_(least_seconds) {
    sample();
  }

  [[nodiscard]] bool is_sound() const { return fault_.empty(); }

  void sample() {
    if (!is_sound()) return;
    try {
      const Stopwatch since_previous = std::exchange(since_latest_, {});
      const std::vector<Reading> previous = std::exchange(latest_, sensor_());
      // A counter that is reset falls just as one that wraps does. Only the power that a wrap implies tells them apart.
      const double most = kMostWatts * (since_previous.seconds() + least_seconds_);
      for (std::size_t index = 0; index < previous.size(); ++index) {
        double step = latest_[index].joules - previous[index].joules;
        if (step < 0) step += latest_[index].range;
        if (step < 0 || step > most) throw Error("the counter was reset or jumped during a run");
        joules_ += step;
      }
    } catch (const Error& error) {
      fault_ = error.what();
    }
  }

  /// Throws Error with the reason why there is no figure for a run of this length.
  [[nodiscard]] double joules(double seconds) const {
    if (!is_sound()) throw Error(fault_);
    if (seconds < least_seconds_) throw Error(fmt::format("runs under {} s are too short to measure", least_seconds_));
    if (joules_ == 0) throw Error("the counter does not move");
    return joules_;
  }

 private:
  std::function<std::vector<Reading>()> sensor_;
  double least_seconds_;
  std::vector<Reading> latest_;
  Stopwatch since_latest_;
  double joules_ = 0;
  std::string fault_;
};

}  // namespace

Meter::Meter(const std::filesystem::path& root) {
  std::error_code absent;
  for (const auto& zone : std::filesystem::directory_iterator(root / "sys/class/powercap", absent)) {
    std::string name;
    std::ifstream(zone.path() / "name") >> name;
    // Other zones are parts of a package, the whole platform, or the same package by another interface.
    if (zone.path().filename().string().starts_with("intel-rapl:") && name.starts_with("package")) {
      packages_.push_back(zone.path());
    }
  }
}

std::optional<double> Meter::read(std::string_view figure, const std::function<double()>& sensor) {
  try {
    return sensor();
  } catch (const Error& error) {
    gaps_[error.what()].emplace(figure);
    return std::nullopt;
  }
}

std::optional<double> Meter::card_mhz(std::span<const cuda::Card> cards, std::set<std::string>& throttling) {
  if (cards.empty()) return std::nullopt;
  return read("card clock", [&] {
    double sum = 0;
    for (const cuda::Card& card : cards) {
      sum += nvml_.megahertz(card);
      throttling.merge(nvml_.throttling(card));
    }
    return sum / static_cast<double>(cards.size());
  });
}

std::vector<std::string> Meter::gaps() const {
  std::vector<std::string> lines;
  lines.reserve(gaps_.size());
  for (const auto& [cause, figures] : gaps_)
    lines.push_back(fmt::format("no {}: {}", fmt::join(figures, " or "), cause));
  return lines;
}

Energy Meter::measure(std::span<const cuda::Card> cards, const std::function<void()>& work) {
  Energy energy;
  double clock_sum = 0;
  int clock_samples = 0;
  const auto read_gpus = [&] {
    std::vector<Reading> readings(cards.size());
    for (std::size_t index = 0; index < cards.size(); ++index) readings[index].joules = nvml_.joules(cards[index]);
    return readings;
  };
  const auto read_packages = [&] {
    if (packages_.empty()) throw Error("this machine shows no RAPL counters");
    std::vector<Reading> readings(packages_.size());
    std::ranges::transform(packages_, readings.begin(), [](const std::filesystem::path& package) {
      return Reading{read_joules(package / "energy_uj"), read_joules(package / "max_energy_range_uj")};
    });
    return readings;
  };
  Consumption gpus(read_gpus, kLeastCardSeconds);
  Consumption cpu(read_packages, kLeastCpuSeconds);
  const Stopwatch stopwatch;
  {
    const std::jthread sampler([&](const std::stop_token& over) {
      while ((cpu.is_sound() || !cards.empty()) && pause(kSampleSeconds, over)) {
        // RAPL's counters wrap within minutes, and any counter can outgrow a reset before the run ends.
        cpu.sample();
        gpus.sample();
        const std::optional<double> clock = card_mhz(cards, energy.throttling);
        clock_sum += clock.value_or(0);
        clock_samples += clock ? 1 : 0;
      }
    });
    work();
  }
  const double seconds = stopwatch.seconds();
  cpu.sample();
  gpus.sample();
  energy.cpu_joules = read("CPU energy", [&] { return cpu.joules(seconds); });
  if (!cards.empty()) energy.card_joules = read("card energy", [&] { return gpus.joules(seconds); });
  if (energy.card_joules) energy.card_watts = *energy.card_joules / seconds / static_cast<double>(cards.size());
  if (clock_samples > 0 && seconds >= kLeastCardSeconds) {
    energy.card_mhz = clock_sum / clock_samples;
  } else {
    energy.throttling.clear();
  }
  return energy;
}

}  // namespace nqueens::bench
