// Timing a few units and multiplying goes wrong in three ways: the cost model errs differently in each part of a job,
// an engine starts with empty caches, and on the widest boards no unit ends in time. So each trial takes units from all
// over the job, which soon fills the caches, engines live on from trial to trial, and a trial that is cut short counts
// the cost that its engines have reported.
#include "schedule/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <numbers>
#include <numeric>
#include <random>
#include <utility>

#include "base/clock.hpp"

namespace nqueens {
namespace {

constexpr std::size_t kTrials = 18;
constexpr std::size_t kFewestTrials = 4;
/// As a multiple of the time for trials.
constexpr double kLongJob = 10;
/// Two standard errors, widened as Student's t does for so few trials.
constexpr double kStandardErrors = 2.3;
/// For what no short trial shows, such as a clock that falls as the device warms up.
constexpr double kUnseenError = 0.1;
/// How far a guess can be out, as a factor.
constexpr double kGuessError = 5;

/// Cost, and the engine time that it took.
struct Reading {
  double cost = 0;
  double seconds = 0;
};

/// Adds up the readings of all engines.
class Meter {
 public:
  void add(double cost, double seconds) {
    const std::scoped_lock lock(mutex_);
    reading_.cost += cost;
    reading_.seconds += seconds;
  }

  Reading read(bool reset) {
    const std::scoped_lock lock(mutex_);
    return reset ? std::exchange(reading_, {}) : reading_;
  }

 private:
  std::mutex mutex_;
  Reading reading_;
};

/// An engine between trials. One that fails or hangs never comes back, and the next trial makes another.
struct IdleEngine {
  std::mutex mutex;
  std::unique_ptr<Engine> engine;

  std::unique_ptr<Engine> exchange(std::unique_ptr<Engine> other) {
    const std::scoped_lock lock(mutex);
    return std::exchange(engine, std::move(other));
  }
};

class MeteredEngine final : public Engine {
 public:
  MeteredEngine(std::unique_ptr<Engine> engine, std::shared_ptr<IdleEngine> idle, std::shared_ptr<Meter> meter)
      : engine_(std::move(engine)), idle_(std::move(idle)), meter_(std::move(meter)) {}
  MeteredEngine(const MeteredEngine&) = delete;
  MeteredEngine& operator=(const MeteredEngine&) = delete;

  ~MeteredEngine() override {
    if (sound_) idle_->exchange(std::move(engine_));
  }

  BatchResult run(std::span<const Unit> units, const Control& control) override {
    std::mutex mutex;
    Stopwatch stopwatch;
    double reported = 0;
    const auto advance = [&](double cost) {
      control.advance(cost);
      // An engine that is stopping may write off work that it has not done.
      if (cost <= 0 || control.stop.stop_requested()) return;
      const std::scoped_lock lock(mutex);
      reported += cost;
      meter_->add(cost, stopwatch.lap());
    };
    sound_ = false;
    BatchResult result = engine_->run(units, {control.stop, advance});
    sound_ = true;
    if (!control.stop.stop_requested()) meter_->add(cost_of(units) - reported, stopwatch.lap());
    return result;
  }

 private:
  std::unique_ptr<Engine> engine_;
  std::shared_ptr<IdleEngine> idle_;
  std::shared_ptr<Meter> meter_;
  bool sound_ = true;
};

class Trials {
 public:
  Trials(std::span<const Unit> units, std::vector<Worker> workers, const Hooks& hooks)
      : units_(units), cost_(cost_of(units)), workers_(std::move(workers)), hooks_(hooks) {
    for (Worker& worker : workers_) {
      speed_ += worker.speed;
      worker.make_engine = [make = worker.make_engine, idle = std::make_shared<IdleEngine>(), meter = meter_] {
        std::unique_ptr<Engine> engine = idle->exchange(nullptr);
        return std::make_unique<MeteredEngine>(engine ? std::move(engine) : make(), idle, meter);
      };
    }
  }

  /// Cost per second in the latest trial, and before any the workers' guess.
  [[nodiscard]] double speed() const { return speed_; }

  /// Works for about `seconds`, or until `longest` if nothing is reported sooner. Returns the cost finished and
  /// the time that it took the workers together.
  std::optional<Reading> run(double seconds, double longest) {
    std::vector<Unit> sample;
    for (std::size_t worker = 0; worker < workers_.size(); ++worker) {
      draw(speed_ * seconds / static_cast<double>(workers_.size()), sample);
    }
    // One that is meant to end gets the time to, since its units differ in how fast they go.
    const double enough = cost_of(sample) < 2 * speed_ * seconds ? 3 * seconds : seconds;
    std::stop_source stop;
    const std::stop_callback relay(hooks_.stop, [&] { stop.request_stop(); });
    const Stopwatch stopwatch;
    const auto cut_short = [&](double, double) {
      const double worked = meter_->read(false).seconds / static_cast<double>(workers_.size());
      if (worked > enough || stopwatch.seconds() > longest) stop.request_stop();
    };
    outcome_ = schedule(sample, workers_,
                        {.stop = stop.get_token(), .on_progress = cut_short, .on_warning = hooks_.on_warning});
    Reading reading = meter_->read(true);
    if (reading.cost <= 0 || reading.seconds <= 0) return std::nullopt;
    reading.seconds /= static_cast<double>(workers_.size());
    speed_ = reading.cost / reading.seconds;
    return reading;
  }

  [[nodiscard]] const Outcome& outcome() const { return outcome_; }

 private:
  /// Adds scattered units of about this cost. On a wide board that is one unit, so the first is drawn by its cost.
  void draw(double cost, std::vector<Unit>& sample) {
    // Irrational steps spread evenly, however many there are. With two, one draw does not retrace another.
    place_ = std::fmod(place_ + std::numbers::sqrt2, 1);
    auto step = static_cast<std::size_t>(static_cast<double>(units_.size()) / std::numbers::phi);
    while (std::gcd(step, units_.size()) != 1) ++step;
    std::size_t position = 0;
    for (double skip = place_ * cost_; position + 1 < units_.size() && skip >= units_[position].cost; ++position) {
      skip -= units_[position].cost;
    }
    const std::size_t most = sample.size() + (units_.size() - 1) / workers_.size() + 1;
    do {
      cost -= sample.emplace_back(units_[position]).cost;
      position = (position + step) % units_.size();
    } while (cost > 0 && sample.size() < most);
  }

  std::span<const Unit> units_;
  double cost_;
  std::vector<Worker> workers_;
  const Hooks& hooks_;
  std::shared_ptr<Meter> meter_ = std::make_shared<Meter>();
  /// Where the last draw began, as a share of the cost.
  double place_ = std::random_device()() * 0x1p-32;
  double speed_ = 0;
  Outcome outcome_;
};

/// The first half of the trials fill the caches. A count does that once, so what they took beyond the later speed is
/// added once.
Forecast extrapolate(std::span<const Reading> trials, double cost, double setup) {
  const std::span<const Reading> cold = trials.first(trials.size() / 2);
  const std::span<const Reading> warm = trials.subspan(cold.size());
  std::vector<double> paces;  // seconds for a cost of 1
  for (const Reading& trial : warm) paces.push_back(trial.seconds / trial.cost);
  const double pace = std::reduce(paces.begin(), paces.end()) / static_cast<double>(paces.size());
  double warming = 0;
  double covered = 0;
  for (const Reading& trial : cold) {
    if (std::exchange(covered, covered + trial.cost) < cost) warming += trial.seconds - trial.cost * pace;
  }
  return sampled_forecast(setup, cost * pace + std::max(warming, 0.0), paces);
}

}  // namespace

double error_of_mean(std::span<const double> samples) {
  if (samples.size() < 2) return 1;
  const auto count = static_cast<double>(samples.size());
  const double mean = std::reduce(samples.begin(), samples.end()) / count;
  double squares = 0;
  for (const double sample : samples) squares += std::pow(sample / mean - 1, 2);
  return kStandardErrors * std::sqrt(squares / (count - 1) / count);
}

Forecast sampled_forecast(double setup, double seconds, std::span<const double> samples) {
  const double factor = 1 + std::hypot(error_of_mean(samples), kUnseenError);
  return {setup + seconds, setup + seconds / factor, setup + seconds * factor, samples.size()};
}

Forecast guessed_forecast(double seconds) { return {seconds, seconds / kGuessError, seconds * kGuessError, 0}; }

std::optional<Forecast> forecast(std::span<const Unit> units, std::vector<Worker> workers, double seconds,
                                 const Hooks& hooks) {
  if (units.empty()) return Forecast{};
  Trials trials(units, std::move(workers), hooks);
  std::vector<Reading> readings;
  double setup = 0;
  const Stopwatch stopwatch;
  const auto sample = [&](std::size_t rounds) {
    const double usual = 1.25 * static_cast<double>(rounds);
    const auto time_left = [&] {
      return seconds * (readings.size() < kFewestTrials ? 4 : usual) - stopwatch.seconds();
    };
    while (readings.size() < rounds * kTrials && time_left() > 0) {
      const std::optional<Reading> reading = trials.run(seconds / kTrials, 4 * seconds - stopwatch.seconds());
      if (!reading) break;
      if (readings.empty()) setup = trials.outcome().setup_seconds;
      readings.push_back(*reading);
    }
  };
  sample(1);
  // A long job has more to put in the caches, and can afford the time.
  if (cost_of(units) / trials.speed() > kLongJob * seconds) sample(2);
  if (hooks.stop.stop_requested()) return std::nullopt;
  if (!readings.empty()) return extrapolate(readings, cost_of(units), setup);
  return guessed_forecast(cost_of(units) / trials.speed());
}

}  // namespace nqueens
