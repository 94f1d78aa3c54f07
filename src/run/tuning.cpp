#include "run/tuning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

#include "core/clock.hpp"
#include "core/text.hpp"
#include "run/scheduler.hpp"

namespace nqueens {
namespace {

/// A real GPU may be this many times slower than was guessed.
constexpr double kMostGuessError = 5;
/// The sample grows from a guessed millisecond, since only timing shows how fast the GPU is.
constexpr double kFirstTrialSeconds = 1e-3;
constexpr double kMostGrowth = 8;
/// A shorter trial does not show how long the work is.
constexpr double kMeasurableSeconds = 0.05;
/// The trials aim to use the first of these fractions of the allowed time, and are stopped at the second. That is below
/// 1 because stopping takes a moment.
constexpr double kAim = 0.6;
constexpr double kCutOff = 0.9;
/// Growing the sample takes about as long as this many trials.
constexpr double kGrowingTrials = 2;
/// Less than this may be noise, and the usual settings stay.
constexpr double kLeastGain = 1.02;

/// GPUs of one kind share their tuning.
auto kind_of(const cuda::Gpu& gpu) { return std::pair(gpu.name, gpu.multiprocessors); }

/// Empty if nothing was tried.
std::string choose_and_tell(const cuda::Gpu& gpu, std::span<const TimedTuning> timed, const Options& options) {
  if (timed.empty()) return "";
  const TimedTuning& usual = timed.front();
  const TimedTuning& fastest = *std::ranges::min_element(timed, {}, &TimedTuning::seconds);
  const double gain = usual.seconds / fastest.seconds;
  const bool changes = gain >= kLeastGain;
  const std::string& chosen = changes ? fastest.tuning : usual.tuning;
  note(options, fmt::format("{} tried {} and takes {}, {}", gpu.name, counted(timed.size(), "setting"), chosen,
                            changes ? fmt::format("{:.2f} times as fast as its usual one", gain) : "its usual one"));
  return chosen;
}

}  // namespace

std::vector<TimedTuning> time_tunings(std::span<const std::string> tunings, double guessed_seconds,
                                      const TuningLimits& limits, const RunTrial& run_trial) {
  double allowed = limits.most_seconds;
  double spent = 0;
  double share = std::min(1.0, kFirstTrialSeconds / guessed_seconds);
  const auto attempt = [&](const std::string& tuning) {
    const Trial trial = spent < kCutOff * allowed ? run_trial(tuning, share, kCutOff * allowed - spent) : Trial{};
    spent += trial.seconds;
    return trial;
  };

  // A sample that is too small to fill the GPU makes the work seem longer than it is, so the sample grows until it
  // fills the GPU.
  Trial usual;
  for (;;) {
    usual = attempt(tunings.front());
    if (!usual.finished) return {};
    if (usual.kernel_seconds >= kMeasurableSeconds || share == 1) {
      const double expected = usual.kernel_seconds / share;
      if (expected < limits.shortest_count) return {};
      allowed = std::min(limits.most_seconds, limits.share_of_count * expected);
    }
    const double growth =
        kAim * allowed / (static_cast<double>(tunings.size()) + kGrowingTrials) / usual.kernel_seconds;
    if (growth < 2 || share == 1) break;
    share = std::min(1.0, share * std::min(growth, kMostGrowth));
  }

  std::vector<TimedTuning> timed{{tunings.front(), usual.kernel_seconds / share}};
  for (const std::string& tuning : tunings.subspan(1)) {
    const Trial trial = attempt(tuning);
    if (!trial.finished) break;
    if (trial.total != usual.total) {
      throw DeviceError(fmt::format("it miscalculates: {} and {} give different values", tunings.front(), tuning));
    }
    timed.push_back({tuning, trial.kernel_seconds / share});
  }
  return timed;
}

std::vector<TimedTuning> time_tunings(const cuda::Gpu& gpu, const Work& work, const Options& options,
                                      const TuningLimits& limits) {
  const std::vector<std::string> tunings = tunings_for(work.job->board, work.config, gpu);
  if (tunings.size() == 1) return {};
  const Assignment alone(work, {{gpu}});
  Worker worker = make_workers(alone, kOnlyTimed).front();
  worker.batch_seconds = std::numeric_limits<double>::infinity();  // one batch, so that the sample is always the same

  const auto run_trial = [&](const std::string& tuning, double share, double time_limit) {
    cuda::Gpu tuned = gpu;
    tuned.tuning = tuning;
    worker.make_engine = [job = work.job, config = work.config, tuned, share] {
      return make_engine(*job, config, tuned, Sample{share});
    };
    const Stopwatch stopwatch;
    const Hooks hooks{.stop = options.stop, .time_is_up = [&] { return stopwatch.seconds() > time_limit; }};
    const Outcome outcome = schedule(work.units, {worker}, hooks);
    return Trial{outcome.finished, stopwatch.seconds(), outcome.times.kernel, outcome.total};
  };
  return time_tunings(tunings, alone.guessed_seconds(), limits, run_trial);
}

void tune_gpus(Assignment& assignment, const Options& options, const TuningLimits& limits) {
  std::vector<cuda::Gpu>& gpus = assignment.devices.gpus;
  const double speed = assignment.devices.speed(assignment.config.method);
  if (assignment.units.empty() || kMostGuessError * assignment.guessed_seconds() < limits.shortest_count) return;
  std::map<std::pair<std::string, int>, std::optional<std::string>> by_kind;
  for (const cuda::Gpu& gpu : gpus) by_kind[kind_of(gpu)];
  const auto kinds = static_cast<double>(by_kind.size());

  for (auto gpu = gpus.begin(); gpu != gpus.end();) {
    std::optional<std::string>& tuning = by_kind[kind_of(*gpu)];
    // Alone, this GPU would take so many times as long as all together.
    const double alone = speed / Devices{{*gpu}}.speed(assignment.config.method);
    const TuningLimits own{limits.shortest_count * alone, limits.share_of_count / alone / kinds,
                           limits.most_seconds / kinds};
    try {
      if (!tuning) tuning = choose_and_tell(*gpu, time_tunings(*gpu, assignment, options, own), options);
      gpu++->tuning = *tuning;
    } catch (const DeviceError& error) {
      const std::string message = fmt::format("{} failed as it tried its settings: {}", name_of(*gpu), error.what());
      if (gpus.size() == 1) throw DeviceError(message);
      warn(options, message);
      gpu = gpus.erase(gpu);
    }
  }
}

}  // namespace nqueens
