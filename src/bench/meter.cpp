#include "bench/meter.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <fstream>
#include <thread>
#include <utility>

#include "core/clock.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

// The GPUs' energy and clocks come from NVML. Small toolkits have no nvml.h, so the names and numbers here are those of
// NVIDIA's "NVML API Reference Guide". Each reading throws Error with the cause, also where there is no NVML.

constexpr const char* kNvmlLibrary = "libnvidia-ml.so.1";
constexpr int kMultiprocessorClock = 1;

/// The reasons for a low clock, from bit 1 up. Bit 0 only says that the GPU has no work.
constexpr std::array kThrottleReasons = {"clock setting",    "power cap",        "hardware slowdown", "sync boost",
                                         "software thermal", "hardware thermal", "power brake",       "display clock"};

/// Null if this driver lacks the function. NVML comes with the driver, so it is loaded at its first use, and then stays
/// until the process ends.
void* find_in_nvml(const char* name) {
  static void* const library = dlopen(kNvmlLibrary, RTLD_NOW);
  if (library == nullptr) throw Error(fmt::format("the driver's {} cannot be loaded", kNvmlLibrary));
  return dlsym(library, name);
}

template <typename... Arguments>
void call_nvml(const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(find_in_nvml(name));
  if (function == nullptr) throw Error(fmt::format("this driver's NVML has no {}", name));
  if (const int status = function(arguments...); status != 0) {
    const auto describe = reinterpret_cast<const char* (*)(int)>(find_in_nvml("nvmlErrorString"));
    throw Error(fmt::format("NVML answers '{}' to {}", describe(status), name));
  }
}

/// Also starts NVML, the first time.
void* handle_of(const cuda::Gpu& gpu) {
  static bool started = false;
  if (!started) call_nvml("nvmlInit_v2");
  started = true;
  // NVML numbers the GPUs in another order than CUDA, and ignores CUDA_VISIBLE_DEVICES.
  void* handle = nullptr;
  call_nvml("nvmlDeviceGetHandleByUUID", gpu.uuid.c_str(), &handle);
  return handle;
}

/// Adds what holds the GPU's clock down now, other than having no work.
void add_throttling(const cuda::Gpu& gpu, std::set<std::string>& reasons) {
  // Driver 535 renamed it.
  const char* name = "nvmlDeviceGetCurrentClocksEventReasons";
  if (find_in_nvml(name) == nullptr) name = "nvmlDeviceGetCurrentClocksThrottleReasons";
  unsigned long long bits = 0;
  call_nvml(name, handle_of(gpu), &bits);
  for (std::size_t index = 0; index < kThrottleReasons.size(); ++index) {
    if ((bits & (2ULL << index)) != 0) reasons.insert(kThrottleReasons[index]);
  }
  const unsigned long long unknown = bits & (~1ULL << kThrottleReasons.size());
  if (unknown != 0) reasons.insert(fmt::format("reason {:#x}", unknown));
}

/// The mean clock of the GPUs' multiprocessors now. It also adds to the reasons for throttling.
double mean_megahertz(std::span<const cuda::Gpu> gpus, std::set<std::string>& throttling) {
  double sum = 0;
  for (const cuda::Gpu& gpu : gpus) {
    unsigned clock = 0;
    call_nvml("nvmlDeviceGetClockInfo", handle_of(gpu), kMultiprocessorClock, &clock);
    sum += clock;
    add_throttling(gpu, throttling);
  }
  return sum / static_cast<double>(gpus.size());
}

constexpr double kSampleSeconds = 0.1;
/// A GPU's counter moves about every 100 ms, and RAPL every millisecond. A run must span many such steps.
constexpr double kLeastGpuSeconds = 1;
constexpr double kLeastCpuSeconds = 0.02;
/// More than any one CPU package or GPU draws.
constexpr double kMostWatts = 2500;

/// Of one energy counter, from an arbitrary start.
struct Reading {
  double joules = 0;
  /// Where the counter starts again from 0, if it does.
  double range = 0;
};

std::vector<Reading> read_gpus(std::span<const cuda::Gpu> gpus) {
  std::vector<Reading> readings;
  for (const cuda::Gpu& gpu : gpus) {
    unsigned long long millijoules = 0;
    call_nvml("nvmlDeviceGetTotalEnergyConsumption", handle_of(gpu), &millijoules);
    readings.push_back({static_cast<double>(millijoules) / 1e3});
  }
  return readings;
}

std::vector<Reading> read_packages(std::span<const std::filesystem::path> packages) {
  if (packages.empty()) throw Error("this machine shows no RAPL counters");
  const auto joules = [](const std::filesystem::path& path) {
    if (double microjoules = 0; std::ifstream(path) >> microjoules) return microjoules / 1e6;
    throw Error(fmt::format("cannot read {}, which Linux shows only to root unless told otherwise", path.string()));
  };
  std::vector<Reading> readings;
  for (const auto& zone : packages)
    readings.push_back({joules(zone / "energy_uj"), joules(zone / "max_energy_range_uj")});
  return readings;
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

std::vector<std::string> Meter::gaps() const {
  std::vector<std::string> lines;
  lines.reserve(gaps_.size());
  for (const auto& [cause, figures] : gaps_)
    lines.push_back(fmt::format("no {}: {}", fmt::join(figures, " or "), cause));
  return lines;
}

Energy Meter::measure(std::span<const cuda::Gpu> gpus, const std::function<void()>& work) {
  Energy energy;
  double clock_sum = 0;
  int clock_samples = 0;
  Consumption of_gpus([&] { return read_gpus(gpus); }, kLeastGpuSeconds);
  Consumption cpu([&] { return read_packages(packages_); }, kLeastCpuSeconds);
  const Stopwatch stopwatch;
  {
    const std::jthread sampler([&](const std::stop_token& over) {
      while ((cpu.is_sound() || !gpus.empty()) && pause(kSampleSeconds, over)) {
        // RAPL's counters wrap within minutes, and any counter can outgrow a reset before the run ends.
        cpu.sample();
        of_gpus.sample();
        if (gpus.empty()) continue;
        const std::optional<double> clock = read("GPU clock", [&] { return mean_megahertz(gpus, energy.throttling); });
        clock_sum += clock.value_or(0);
        clock_samples += clock ? 1 : 0;
      }
    });
    work();
  }
  const double seconds = stopwatch.seconds();
  cpu.sample();
  of_gpus.sample();
  energy.cpu_joules = read("CPU energy", [&] { return cpu.joules(seconds); });
  if (!gpus.empty()) energy.gpu_joules = read("GPU energy", [&] { return of_gpus.joules(seconds); });
  if (energy.gpu_joules) energy.gpu_watts = *energy.gpu_joules / seconds / static_cast<double>(gpus.size());
  if (clock_samples > 0 && seconds >= kLeastGpuSeconds) energy.gpu_mhz = clock_sum / clock_samples;
  if (!energy.gpu_mhz) energy.throttling.clear();
  return energy;
}

}  // namespace nqueens::bench
