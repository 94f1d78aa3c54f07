#include "devices/tuning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

#include "base/clock.hpp"
#include "base/notes.hpp"
#include "base/text.hpp"
#include "devices/workers.hpp"
#include "schedule/scheduler.hpp"

namespace nqueens {
namespace {

/// How many times slower than the guess a real card may be.
constexpr double kMostGuessError = 5;
/// The sample grows from a guessed millisecond, since only timing shows how fast the card is.
constexpr double kFirstTrialSeconds = 1e-3;
constexpr double kMostGrowth = 8;
/// A shorter trial does not show how long the work is.
constexpr double kTellingSeconds = 0.05;
/// The parts of the allowed time that the searches aim at, and at which a trial is stopped. A stop takes a moment.
constexpr double kAim = 0.6;
constexpr double kCutOff = 0.9;
/// Growing the sample takes about as long as this many trials.
constexpr double kGrowingTrials = 2;
/// Less than this may be noise, and the usual settings stay.
constexpr double kLeastGain = 1.02;

/// Cards of one kind share their tuning.
auto kind_of(const cuda::Card& card) { return std::pair(card.name, card.multiprocessors); }

/// Empty if nothing was tried.
std::string choose_and_tell(const cuda::Card& card, std::span<const TimedTuning> timed, const Options& options) {
  if (timed.empty()) return "";
  const TimedTuning& usual = timed.front();
  const TimedTuning& fastest = *std::ranges::min_element(timed, {}, &TimedTuning::seconds);
  const double gain = usual.seconds / fastest.seconds;
  const bool changes = gain >= kLeastGain;
  const std::string& chosen = changes ? fastest.tuning : usual.tuning;
  note(options, fmt::format("{} tried {} and takes {}, {}", card.name, counted(timed.size(), "setting"), chosen,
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

  // A sample that does not fill the card makes the work seem long, and so grows until it does.
  Trial usual;
  for (;;) {
    usual = attempt(tunings.front());
    if (!usual.finished) return {};
    if (usual.kernel_seconds >= kTellingSeconds || share == 1) {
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

std::vector<TimedTuning> time_tunings(const cuda::Card& card, const Work& work, const Options& options,
                                      const TuningLimits& limits) {
  const std::vector<std::string> tunings = tunings_for(work.job->board, work.config, card);
  if (tunings.size() == 1) return {};
  const Assignment alone(work, {{card}});
  Worker worker = make_workers(alone, kOnlyTimed).front();
  worker.batch_seconds = std::numeric_limits<double>::infinity();  // one batch, so that the sample is always the same

  const auto run_trial = [&](const std::string& tuning, double share, double time_limit) {
    cuda::Card tuned = card;
    tuned.tuning = tuning;
    worker.make_engine = [job = work.job, config = work.config, tuned, share] {
      return make_engine(*job, config, tuned, cuda::Sample{share});
    };
    const Stopwatch stopwatch;
    std::stop_source stop;
    const std::stop_callback relay(options.stop, [&] { stop.request_stop(); });
    Hooks hooks{.stop = stop.get_token()};
    hooks.on_progress = [&](double /*done*/, double /*speed*/) {
      if (stopwatch.seconds() > time_limit) stop.request_stop();
    };
    const Outcome outcome = schedule(work.units, {worker}, hooks);
    return Trial{outcome.finished, stopwatch.seconds(), outcome.times.kernel, outcome.total};
  };
  return time_tunings(tunings, alone.guessed_seconds(), limits, run_trial);
}

void tune_cards(Assignment& assignment, const Options& options, const TuningLimits& limits) {
  std::vector<cuda::Card>& cards = assignment.devices.cards;
  const double speed = assignment.devices.speed(assignment.config.method);
  if (assignment.units.empty() || kMostGuessError * assignment.guessed_seconds() < limits.shortest_count) return;
  std::map<std::pair<std::string, int>, std::optional<std::string>> by_kind;
  for (const cuda::Card& card : cards) by_kind[kind_of(card)];
  const auto kinds = static_cast<double>(by_kind.size());

  for (auto card = cards.begin(); card != cards.end();) {
    std::optional<std::string>& tuning = by_kind[kind_of(*card)];
    // Alone, this card would take so many times as long as all together.
    const double alone = speed / Devices{{*card}}.speed(assignment.config.method);
    const TuningLimits own{limits.shortest_count * alone, limits.share_of_count / alone / kinds,
                           limits.most_seconds / kinds};
    try {
      if (!tuning) tuning = choose_and_tell(*card, time_tunings(*card, assignment, options, own), options);
      card++->tuning = *tuning;
    } catch (const DeviceError& error) {
      const std::string message = fmt::format("{} failed as it tried its settings: {}", name_of(*card), error.what());
      if (cards.size() == 1) throw DeviceError(message);
      warn(options, message);
      card = cards.erase(card);
    }
  }
}

}  // namespace nqueens
