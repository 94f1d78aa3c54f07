#include "run/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numbers>
#include <numeric>
#include <random>
#include <utility>

#include "core/clock.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"
#include "nqueens/estimate.hpp"
#include "run/saved_run.hpp"

namespace nqueens {
namespace {

// Timing a few units and multiplying goes wrong in three ways: the cost model errs differently in each part of a job,
// an engine starts with empty caches, and on the widest boards no unit ends in time. So the engines are fed units from
// all over the job without a pause, which soon fills the caches, and a trial is the progress that they report in a
// short stretch of time.

constexpr std::size_t kTrials = 18;
constexpr std::size_t kFewestTrials = 4;
/// A job gets twice as many trials if it takes over this many times the time allowed for them.
constexpr double kLongJob = 10;
/// A relative error that is added for what no short trial shows, such as a clock that falls as the device warms up.
constexpr double kUnseenError = 0.1;
/// How far a guess can be out, as a factor.
constexpr double kGuessError = 5;

/// Cost, and the time that it took.
struct Reading {
  double cost = 0;
  double seconds = 0;
};

/// Scattered units of about this cost. On a wide board that is one unit, so the first is drawn by its cost: it lies at
/// `place`, which is a share of the whole cost.
std::vector<Unit> scattered(std::span<const Unit> units, double cost, double place) {
  auto step = static_cast<std::size_t>(static_cast<double>(units.size()) / std::numbers::phi);
  while (std::gcd(step, units.size()) != 1) ++step;
  std::size_t position = 0;
  for (double skip = place * cost_of(units); position + 1 < units.size() && skip >= units[position].cost; ++position) {
    skip -= units[position].cost;
  }
  std::vector<Unit> sample;
  do {
    cost -= sample.emplace_back(units[position]).cost;
    position = (position + step) % units.size();
  } while (cost > 0 && sample.size() < units.size());
  return sample;
}

/// From an expected time without the set-up, and samples whose spread shows how uncertain that is.
Forecast sampled_forecast(double setup, double seconds, std::span<const double> samples) {
  const double factor = 1 + std::hypot(error_of_mean(samples), kUnseenError);
  return {setup + seconds, setup + seconds / factor, setup + seconds * factor, samples.size()};
}

/// For a time that no trial has tested.
Forecast guessed_forecast(double seconds) { return {seconds, seconds / kGuessError, seconds * kGuessError, 0}; }

/// The first half of the trials fill the caches. A count does that once, so what they took beyond the later speed is
/// added once.
Forecast extrapolate(std::span<const Reading> trials, double cost, double setup) {
  const std::span<const Reading> cold = trials.first(trials.size() / 2);
  const std::span<const Reading> warm = trials.subspan(cold.size());
  std::vector<double> speeds;
  Reading sum;
  for (const Reading& trial : warm) {
    speeds.push_back(trial.cost / trial.seconds);
    sum = {sum.cost + trial.cost, sum.seconds + trial.seconds};
  }
  const double pace = sum.seconds / sum.cost;
  double warming = 0;
  double covered = 0;
  for (const Reading& trial : cold) {
    if (std::exchange(covered, covered + trial.cost) < cost) warming += trial.seconds - trial.cost * pace;
  }
  return sampled_forecast(setup, cost * pace + std::max(warming, 0.0), speeds);
}

// A trial of real units cannot time a GPU. One unit of a wide board takes minutes, and since launches overlap, a trial
// that is cut short has spent time on work that it has not reported. So each GPU searches even samples of the whole
// job, one after another without a pause and each to its end, and the time for which it was searching is scaled up.

constexpr std::size_t kSamplesPerGpu = 24;
constexpr double kNanoseconds = 1e9;

/// Each unit that the scheduler hands it stands for one sample of the real units. Its value is the time of the search,
/// in nanoseconds.
class SampleTimer final : public Engine {
 public:
  SampleTimer(std::unique_ptr<Engine> sampler, std::vector<Unit> units)
      : sampler_(std::move(sampler)), units_(std::move(units)) {}

  BatchResult run(std::span<const Unit> /*one*/, const Control& control) override {
    return time_of(sampler_->run(units_, control));
  }

  void run_all(const Batches& batches, const Control& control) override {
    sampler_->run_all({.take = [&] { return batches.take() ? std::optional(units_) : std::nullopt; },
                       .hand_in = [&](const BatchResult& result) { batches.hand_in(time_of(result)); }},
                      control);
  }

 private:
  static BatchResult time_of(const BatchResult& sample) {
    if (!sample.values.back()) return {.values = {std::nullopt}};
    return {.values = {Count(static_cast<std::uint64_t>(sample.times.kernel * kNanoseconds))}};
  }

  std::unique_ptr<Engine> sampler_;
  std::vector<Unit> units_;
};

std::vector<Worker> make_timers(const Assignment& assignment, double share) {
  std::vector<Worker> workers = make_workers(assignment, kOnlyTimed);
  const auto work = std::make_shared<const Work>(assignment);
  for (std::size_t index = 0; index < workers.size(); ++index) {
    const Sample sample{.share = share, .seed = index * workers.size() * kSamplesPerGpu};
    workers[index].batch_seconds = 0;  // so that a batch is one unit
    workers[index].make_engine = [work, gpu = assignment.devices.gpus[index], sample] {
      return std::make_unique<SampleTimer>(make_engine(*work->job, work->config, gpu, sample), work->units);
    };
  }
  return workers;
}

constexpr double kSampleSeconds = 6;

std::optional<Forecast> forecast_of(const Assignment& assignment, const Options& options) {
  const Hooks hooks = make_hooks(options, assignment.cost());
  if (assignment.devices.gpus.empty()) {
    const CountingMethod& method = method_of(assignment.config.method);
    const int threads = assignment.devices.threads;
    if (auto time =
            method.forecast_on_cpu(*assignment.job, assignment.config, threads, 2 * kSampleSeconds, options.stop)) {
      return time;
    }
  } else if (assignment.guessed_seconds() > kSampleSeconds) {
    return forecast_on_gpus(assignment, 2 * kSampleSeconds, 4 * kSampleSeconds, hooks);
  }
  return forecast(assignment.units, make_workers(assignment, kOnlyTimed), kSampleSeconds, hooks);
}

}  // namespace

std::optional<Forecast> forecast(std::span<const Unit> units, std::vector<Worker> workers, double seconds,
                                 const Hooks& hooks) {
  if (units.empty()) return Forecast{};
  const double cost = cost_of(units);
  const double trial_seconds = seconds / kTrials;
  double speed = 0;  // a guess, and then that of the latest trial
  for (const Worker& worker : workers) speed += worker.speed;
  std::vector<Reading> trials;
  Reading before;  // all that came before the current trial
  double reported = 0;
  const Stopwatch stopwatch;

  Hooks own{.stop = hooks.stop, .on_warning = hooks.on_warning};
  own.more_units = [&, place = std::random_device()() * 0x1p-32]() mutable {
    // The start and the stride use different irrational numbers, so that two draws do not pick the same units.
    place = std::fmod(place + std::numbers::sqrt2, 1);
    return scattered(units, speed * trial_seconds, place);
  };
  own.on_progress = [&](double finished, double /*mean_speed*/) {
    if (finished <= reported) return;
    reported = finished;
    const Reading trial{finished - before.cost, stopwatch.seconds() - before.seconds};
    // The first report only starts the clock, since the time before it includes making the engines.
    if (before.cost > 0 && trial.seconds < trial_seconds && trial.cost < cost) return;
    if (before.cost > 0) speed = trials.emplace_back(trial).cost / trial.seconds;
    before = {finished, before.seconds + trial.seconds};
  };
  own.time_is_up = [&] {
    // A long job has more to put in the caches, and can afford the time.
    const std::size_t wanted = cost / speed > kLongJob * seconds ? 2 * kTrials : kTrials;
    const double allowed =
        trials.size() < kFewestTrials ? 4 * seconds : 1.25 * trial_seconds * static_cast<double>(wanted);
    return trials.size() >= wanted || stopwatch.seconds() > allowed;
  };
  const double setup = schedule({}, std::move(workers), own, {.tick = 0.01}).setup_seconds;
  if (hooks.stop.stop_requested()) return std::nullopt;
  return trials.empty() ? guessed_forecast(cost / speed) : extrapolate(trials, cost, setup);
}

std::optional<Forecast> forecast_on_gpus(const Assignment& assignment, double seconds, double longest,
                                         const Hooks& hooks) {
  std::vector<Unit> samples(kSamplesPerGpu * assignment.devices.gpus.size());
  const double share = std::min(1.0, seconds / assignment.guessed_seconds() / static_cast<double>(samples.size()));
  const double cost = share * assignment.cost();
  for (UnitId id = 0; id < samples.size(); ++id) samples[id] = {id, cost};

  std::map<std::string, std::vector<double>> seconds_by_gpu;  // the whole job's time, as each sample predicts it
  const Stopwatch stopwatch;
  Hooks own{.stop = hooks.stop, .on_warning = hooks.on_warning};
  own.on_values = [&](const Worker& gpu, std::span<const UnitValue> times) {
    seconds_by_gpu[gpu.name].push_back(times.front().value.to_double() / kNanoseconds / share);
  };
  own.time_is_up = [&] { return stopwatch.seconds() > longest; };
  const double setup = schedule(samples, make_timers(assignment, share), own).setup_seconds;
  if (hooks.stop.stop_requested()) return std::nullopt;

  double jobs_per_second = 0;
  std::vector<double> ratios;  // of each sample's time to its GPU's mean
  for (const auto& [gpu, times] : seconds_by_gpu) {
    const double mean = std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
    jobs_per_second += 1 / mean;
    for (const double time : times) ratios.push_back(mean > 0 ? time / mean : 1);
  }
  if (ratios.empty()) return guessed_forecast(assignment.guessed_seconds());
  return sampled_forecast(setup, 1 / jobs_per_second, ratios);
}

Estimate estimate(const Board& board, const Options& options) {
  if (options.pool != nullptr) throw InputError("an estimate is for this machine: run it on one of the pool's");
  const Stopwatch stopwatch;
  const Assignment assignment = choose_devices(whole_count(board, choose_config(board, options)), options);
  const double planning = stopwatch.seconds();
  const Load before = Load::now();
  const bool on_cpu = assignment.devices.gpus.empty();
  const std::optional<Forecast> time = forecast_of(assignment, options);
  if (!time) throw UnfinishedError("stopped before there was an estimate");
  if (time->trials == 0 && !assignment.units.empty())
    warn(options, "no work ended in the time for samples, so this is only a guess");
  if (const Load load = Load::now() - before; on_cpu && load.wall > 1 && is_disturbed(load, false)) {
    warn(options,
         fmt::format(
             "the machine is busy: other work kept {:.1f} CPUs busy during the sample, so an idle one may be faster",
             (load.busy - load.own) / load.wall));
  }
  const auto gpus = static_cast<double>(assignment.devices.gpus.size());
  const double longest_share = std::ranges::max(assignment.units, {}, &Unit::cost).cost / assignment.cost();
  return {.method = assignment.config.method,
          .devices = assignment.devices.names(),
          .threads = assignment.devices.threads,
          .seconds = planning + time->expected,
          .seconds_least = planning + time->least,
          .seconds_most = planning + time->most,
          .gpu_hours = gpus * time->expected / 3600,
          .units = assignment.units.size(),
          .longest_unit_seconds = std::max(gpus, 1.0) * time->expected * longest_share};
}

}  // namespace nqueens
