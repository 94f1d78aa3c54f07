#include "bench/meter.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <thread>
#include <utility>

#include "core/clock.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

// The names and numbers are those of NVIDIA's "NVML API Reference Guide". Small toolkits have no nvml.h.

constexpr const char* kNvmlLibrary = "libnvidia-ml.so.1";
constexpr int kMultiprocessorClock = 1;

constexpr unsigned long long kIdle = 0x1;
constexpr std::array<std::pair<unsigned long long, const char*>, 8> kThrottleReasons{{{0x2, "clock setting"},
                                                                                      {0x4, "power cap"},
                                                                                      {0x8, "hardware slowdown"},
                                                                                      {0x10, "sync boost"},
                                                                                      {0x20, "software thermal"},
                                                                                      {0x40, "hardware thermal"},
                                                                                      {0x80, "power brake"},
                                                                                      {0x100, "display clock"}}};

}  // namespace

/// The GPUs' energy and clocks, from NVML. It comes with the driver, so it is loaded at run time. Each reading throws
/// Error with the cause, also where there is no NVML.
class Nvml {
 public:
  Nvml() = default;
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml() {
    if (started_) reinterpret_cast<int (*)()>(dlsym(library_, "nvmlShutdown"))();
    if (library_ != nullptr) dlclose(library_);
  }

  /// Since the driver was loaded.
  double joules(const cuda::Gpu& gpu) {
    unsigned long long millijoules = 0;
    call("nvmlDeviceGetTotalEnergyConsumption", handle_of(gpu), &millijoules);
    return static_cast<double>(millijoules) / 1e3;
  }

  /// Of the multiprocessors, now.
  double megahertz(const cuda::Gpu& gpu) {
    unsigned clock = 0;
    call("nvmlDeviceGetClockInfo", handle_of(gpu), kMultiprocessorClock, &clock);
    return clock;
  }

  /// What holds that clock down now, other than having no work.
  std::set<std::string> throttling(const cuda::Gpu& gpu) {
    void* const handle = handle_of(gpu);
    // Driver 535 renamed it.
    const char* name = "nvmlDeviceGetCurrentClocksEventReasons";
    if (dlsym(library_, name) == nullptr) name = "nvmlDeviceGetCurrentClocksThrottleReasons";
    unsigned long long bits = 0;
    call(name, handle, &bits);
    std::set<std::string> reasons;
    for (const auto& [bit, reason] : kThrottleReasons) {
      if ((bits & bit) != 0) reasons.insert(reason);
      bits &= ~bit;
    }
    if ((bits & ~kIdle) != 0) reasons.insert(fmt::format("reason {:#x}", bits & ~kIdle));
    return reasons;
  }

 private:
  /// Also starts NVML, the first time.
  void* handle_of(const cuda::Gpu& gpu) {
    if (library_ == nullptr) library_ = dlopen(kNvmlLibrary, RTLD_NOW);
    if (library_ == nullptr) throw Error(fmt::format("the driver's {} cannot be loaded", kNvmlLibrary));
    if (!started_) call("nvmlInit_v2");
    started_ = true;
    // NVML numbers the GPUs in another order than CUDA, and ignores CUDA_VISIBLE_DEVICES.
    void* handle = nullptr;
    call("nvmlDeviceGetHandleByUUID", gpu.uuid.c_str(), &handle);
    return handle;
  }

  template <typename... Arguments>
  void call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
    if (function == nullptr) throw Error(fmt::format("this driver's NVML has no {}", name));
    if (const int status = function(arguments...); status != 0) {
      const auto describe = reinterpret_cast<const char* (*)(int)>(dlsym(library_, "nvmlErrorString"));
      throw Error(fmt::format("NVML answers '{}' to {}", describe(status), name));
    }
  }

  void* library_ = nullptr;
  bool started_ = false;
};

namespace {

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

Meter::Meter(const std::filesystem::path& root) : nvml_(std::make_shared<Nvml>()) {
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

std::optional<double> Meter::gpu_mhz(std::span<const cuda::Gpu> gpus, std::set<std::string>& throttling) {
  if (gpus.empty()) return std::nullopt;
  return read("GPU clock", [&] {
    double sum = 0;
    for (const cuda::Gpu& gpu : gpus) {
      sum += nvml_->megahertz(gpu);
      throttling.merge(nvml_->throttling(gpu));
    }
    return sum / static_cast<double>(gpus.size());
  });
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
  const auto read_gpus = [&] {
    std::vector<Reading> readings(gpus.size());
    for (std::size_t index = 0; index < gpus.size(); ++index) readings[index].joules = nvml_->joules(gpus[index]);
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
  Consumption of_gpus(read_gpus, kLeastGpuSeconds);
  Consumption cpu(read_packages, kLeastCpuSeconds);
  const Stopwatch stopwatch;
  {
    const std::jthread sampler([&](const std::stop_token& over) {
      while ((cpu.is_sound() || !gpus.empty()) && pause(kSampleSeconds, over)) {
        // RAPL's counters wrap within minutes, and any counter can outgrow a reset before the run ends.
        cpu.sample();
        of_gpus.sample();
        const std::optional<double> clock = gpu_mhz(gpus, energy.throttling);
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
  if (clock_samples > 0 && seconds >= kLeastGpuSeconds) {
    energy.gpu_mhz = clock_sum / clock_samples;
  } else {
    energy.throttling.clear();
  }
  return energy;
}

}  // namespace nqueens::bench
