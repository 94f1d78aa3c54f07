#include "run/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>
#include <utility>

#include "core/clock.hpp"
#include "core/text.hpp"
#include "nqueens/errors.hpp"
#include "run/dispatcher.hpp"

namespace nqueens {
namespace {

std::atomic<bool> abandoned_threads = false;

/// The guessed speed is averaged with the measured one, and counts as much as this many seconds of measurement.
constexpr double kGuessSeconds = 0.02;

/// A worker's thread. Every error goes to the dispatcher.
void run_worker(Dispatcher& dispatcher, Dispatcher::WorkerState& worker) {
  // Outside the try block, so that a fault is reported before the destructor runs, which can hang on a faulty device.
  std::unique_ptr<Engine> engine;
  try {
    engine = worker.make_engine();
    dispatcher.ready(worker);
    while (dispatcher.await_work(worker)) {
      Stopwatch stopwatch;
      const auto hand_in = [&](const BatchResult& result) { dispatcher.hand_in(worker, result, stopwatch.lap()); };
      engine->run_all({.take = [&] { return dispatcher.take(worker); }, .hand_in = hand_in}, worker.control());
    }
  } catch (const DeviceError& error) {
    dispatcher.drop(worker, error.what());
  } catch (...) {
    dispatcher.fail(std::current_exception());
  }
  engine.reset();
  dispatcher.leave(worker);
}

/// The workers' threads. A CUDA call on a hung GPU cannot be interrupted, so a thread that does not end in time is
/// detached. Its shared_ptr to the dispatcher keeps its data alive.
class WorkerThreads {
 public:
  explicit WorkerThreads(std::shared_ptr<Dispatcher> dispatcher) : dispatcher_(std::move(dispatcher)) {}
  WorkerThreads(const WorkerThreads&) = delete;
  WorkerThreads& operator=(const WorkerThreads&) = delete;

  ~WorkerThreads() {
    for (std::size_t i = 0; i < threads_.size(); ++i) {
      if (dispatcher_->has_left(dispatcher_->workers()[i])) {
        threads_[i].join();
      } else {
        abandoned_threads = true;
        threads_[i].detach();
      }
    }
  }

  void start() {
    for (Dispatcher::WorkerState& worker : dispatcher_->workers()) {
      threads_.emplace_back([dispatcher = dispatcher_, &worker] { run_worker(*dispatcher, worker); });
    }
  }

 private:
  std::shared_ptr<Dispatcher> dispatcher_;
  std::vector<std::thread> threads_;
};

/// Follows a run on the caller's thread, and tells the hooks.
class Supervisor {
 public:
  Supervisor(Dispatcher& dispatcher, const Hooks& hooks) : dispatcher_(dispatcher), hooks_(hooks) {
    for (const Dispatcher::WorkerState& worker : dispatcher.workers()) guessed_speed_ += worker.speed;
  }

  void follow() {
    while (!report_.all_settled && !report_.all_dropped && !report_.failure && !hooks_.stop.stop_requested()) {
      listen();
      if (hooks_.more_units && report_.queue_is_empty) dispatcher_.add(hooks_.more_units());
      hooks_.on_progress(report_.finished_cost, speed());
      if (hooks_.time_is_up()) break;
    }
    outcome_.seconds = stopwatch_.seconds();
  }

  /// Collects what the workers still hand in, and names those that do not answer.
  void wind_down() {
    const bool gave_up = report_.all_dropped;
    await_workers([&] { listen(); });
    dispatcher_.drop_the_silent();
    if (!report_.all_left) listen();
    if (report_.failure) std::rethrow_exception(report_.failure);
    if (gave_up && !report_.all_settled) throw DeviceError(last_drop_ + "; no device is left");
    if (!last_drop_.empty()) hooks_.on_warning(last_drop_);
  }

  /// Ends the run without calling the hooks again, because one of them has thrown.
  void abort() {
    await_workers([&] { report_ = dispatcher_.watch(); });
  }

  Outcome outcome() {
    outcome_.finished = report_.all_settled;
    outcome_.work = report_.work;
    outcome_.times = report_.times;
    return outcome_;
  }

 private:
  [[nodiscard]] double speed() const {
    if (!any_ready_) return guessed_speed_;
    const double working = stopwatch_.seconds() - outcome_.setup_seconds;
    return (report_.finished_cost + guessed_speed_ * kGuessSeconds) / (working + kGuessSeconds);
  }

  void await_workers(const auto& step) {
    dispatcher_.halt();
    const Stopwatch waited;
    while (!report_.all_left && waited.seconds() < dispatcher_.timing().grace) step();
  }

  void listen() {
    report_ = dispatcher_.watch();
    for (const Dispatcher::Event& event : report_.events) {
      switch (event.kind) {
        case Dispatcher::Event::Kind::kReady:
          if (!std::exchange(any_ready_, true)) outcome_.setup_seconds = stopwatch_.seconds();
          break;
        case Dispatcher::Event::Kind::kValues: accept(*event.worker, event.values); break;
        case Dispatcher::Event::Kind::kDropped: report_drop(*event.worker, event.cause); break;
      }
    }
  }

  void accept(const Worker& worker, std::span<const UnitValue> values) {
    for (const UnitValue& value : values) outcome_.total += value.value;
    outcome_.units += values.size();
    hooks_.on_values(worker, values);
  }

  void report_drop(const Worker& worker, std::string_view cause) {
    std::string message = fmt::format("dropped {} ({}): {}", worker.name, worker.device, cause);
    if (++dropped_ == dispatcher_.workers().size()) {
      last_drop_ = std::move(message);
    } else {
      hooks_.on_warning(message);
    }
  }

  Dispatcher& dispatcher_;
  const Hooks& hooks_;
  const Stopwatch stopwatch_;
  Dispatcher::Report report_;
  Outcome outcome_;
  double guessed_speed_ = 0;
  bool any_ready_ = false;
  std::size_t dropped_ = 0;
  std::string last_drop_;  // why the last worker was dropped, which is the error if units are left
};

/// Turns the finished cost and the speed into a Progress.
class ProgressMeter {
 public:
  ProgressMeter(double cost, double share_done) : cost_(cost), share_done_(share_done) {}

  Progress read(double finished, double speed) {
    const double seconds = stopwatch_.seconds();
    const double done = std::min(finished, cost_);
    if (std::exchange(last_done_, done) != done) last_moved_ = seconds;
    // Work that has stood still for a while is not about to end, whatever its speed was before.
    const double left = std::max((cost_ - done) / speed, seconds - last_moved_);
    // The estimate is steady once it has hardly changed while the time so far has doubled.
    if (done > 0 && seconds > 2 * judged_at_) {
      steady_ = steady_ || std::abs(std::exchange(judged_end_, seconds + left) / (seconds + left) - 1) < 0.15;
      judged_at_ = seconds;
    }
    return {share_done_ + (1 - share_done_) * done / cost_, seconds, left, steady_};
  }

 private:
  double cost_;
  double share_done_;
  Stopwatch stopwatch_;
  double last_done_ = 0;
  double last_moved_ = 0;
  double judged_at_ = 0.25;
  double judged_end_ = 0;
  bool steady_ = false;
};

}  // namespace

Outcome schedule(std::span<const Unit> units, std::vector<Worker> workers, const Hooks& hooks, const Timing& timing) {
  const bool open = hooks.more_units != nullptr;
  if ((units.empty() && !open) || hooks.stop.stop_requested()) return {.finished = units.empty()};
  if (workers.front().pool) return workers.front().pool(hooks);
  const auto dispatcher = std::make_shared<Dispatcher>(units, std::move(workers), timing, open);
  Supervisor supervisor(*dispatcher, hooks);
  WorkerThreads threads(dispatcher);
  try {
    threads.start();
    supervisor.follow();
  } catch (...) {
    supervisor.abort();
    throw;
  }
  supervisor.wind_down();
  return supervisor.outcome();
}

bool has_abandoned_threads() { return abandoned_threads; }

Hooks make_hooks(const Options& options, double cost, double share_done) {
  Hooks hooks{.stop = options.stop};
  hooks.on_warning = [&options](std::string_view text) { warn(options, text); };
  if (options.on_progress) {
    hooks.on_progress = [&options, meter = ProgressMeter(cost, share_done)](double finished, double speed) mutable {
      options.on_progress(meter.read(finished, speed));
    };
  }
  return hooks;
}

}  // namespace nqueens
