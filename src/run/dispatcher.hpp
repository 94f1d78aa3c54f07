// The state that the workers' threads share with the scheduler's: who holds which unit, and who can be trusted.
//
// A unit goes from the queue into a worker's hand, and is settled when that worker hands in its value. Dropping a
// worker sends all that it holds back to the queue.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "core/clock.hpp"
#include "core/engine.hpp"
#include "run/scheduler.hpp"

namespace nqueens {

class Dispatcher {
 public:
  /// A worker, with the units that it holds and what is known of its speed and health.
  class WorkerState : public Worker {
   public:
    explicit WorkerState(Worker assigned) : Worker(std::move(assigned)), current_speed_(speed) {}

    /// For the worker's engine. Its functions take no lock.
    Control control();

   private:
    friend Dispatcher;
    enum class Phase : std::uint8_t { kStarting, kWorking, kIdle, kDropped };

    [[nodiscard]] std::vector<Unit> held_units() const;

    Phase phase_ = Phase::kStarting;
    bool answered_halt_ = false;
    bool left_ = false;
    std::stop_source stop_;

    std::deque<std::vector<Unit>> in_hand_;  // batches, the oldest first
    double in_hand_cost_ = 0;

    double current_speed_;
    bool speed_measured_ = false;
    // Decaying sums over past batches.
    double recent_cost_ = 0;
    double recent_seconds_ = 0;
    // In seconds. They grow only while the scheduler watches, so a suspended process adds almost nothing.
    double silence_ = 0;     // without a call
    double standstill_ = 0;  // without progress
    double batch_age_ = 0;

    std::atomic<double> advanced_ = 0;  // within the batches in hand
    std::atomic<bool> called_ = false;
    std::atomic<bool> moved_ = false;
  };

  struct Event {
    enum class Kind : std::uint8_t { kReady, kValues, kDropped };
    Kind kind;
    const Worker* worker;
    std::vector<UnitValue> values;
    std::string cause;
  };

  /// The run at one moment, and what happened since the last report.
  struct Report {
    std::vector<Event> events;
    double finished_cost = 0;
    bool queue_is_empty = false;
    bool all_settled = false;
    bool all_dropped = false;
    bool all_left = false;
    std::exception_ptr failure;
    WorkCounts work;
    PhaseTimes times;
  };

  /// If it is `open`, it always expects further units.
  Dispatcher(std::span<const Unit> units, std::vector<Worker> workers, const Timing& timing, bool open = false);

  [[nodiscard]] std::deque<WorkerState>& workers() { return workers_; }
  [[nodiscard]] const Timing& timing() const { return timing_; }

  // For the workers' threads. All that a dropped worker does is ignored.

  void ready(WorkerState& worker);
  /// The worker's next batch. Empty if there is none just now.
  std::optional<std::vector<Unit>> take(WorkerState& worker);
  /// Waits until there may be a batch again. False once the worker has no more to do.
  bool await_work(WorkerState& worker);
  /// Settles the worker's oldest batch, which ended `seconds` after the one before.
  void hand_in(WorkerState& worker, const BatchResult& result, double seconds);
  void drop(WorkerState& worker, const std::string& cause);
  /// Ends the whole run, for an error that is no device's fault.
  void fail(std::exception_ptr failure);
  void leave(WorkerState& worker);

  // For the scheduler's thread.

  /// Waits at most one tick for an event, and drops the workers that hang or hold up the rest.
  Report watch();
  void add(std::span<const Unit> units);
  /// Ends all batches and hands out no more.
  void halt();
  /// Drops the workers that have neither left nor handed in since the halt. One that has handed in is kept, since it
  /// may just be waiting for a long task to end.
  void drop_the_silent();
  bool has_left(const WorkerState& worker);

 private:
  void enqueue(std::span<const Unit> units);
  [[nodiscard]] double batch_budget(const WorkerState& worker) const;
  [[nodiscard]] bool holds_up_the_rest(const WorkerState& worker) const;
  void inspect(WorkerState& worker, double elapsed);
  void dismiss(WorkerState& worker, const std::string& cause);
  void announce();

  const Timing timing_;
  std::deque<WorkerState> workers_;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool news_ = false;
  bool halted_ = false;
  std::vector<Unit> queue_;  // the units that nobody holds, which are taken from the back
  double queue_cost_ = 0;
  std::set<UnitId> taken_over_;
  std::size_t unsettled_;  // with one more if the dispatcher is open
  double settled_cost_ = 0;
  Report report_;
  Stopwatch since_watch_;
};

}  // namespace nqueens
