#include "run/dispatcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "core/random.hpp"
#include "nqueens/errors.hpp"

namespace nqueens {
namespace {

/// A shorter batch would not fill a GPU.
constexpr double kShortestBatchSeconds = 0.01;
/// A batch is at most this part of a worker's fair share of what is left. Batches thus shrink towards the end, and a
/// worker several times slower than was thought still finishes with the others.
constexpr double kShareOfRemainder = 0.25;
/// The part of a full batch that a worker gets while its speed is a guess.
constexpr double kFirstBatch = 0.25;
/// A GPU takes new batches while its oldest is ending. If that one never ends, the GPU runs out of work at this limit,
/// and is then seen to hang.
constexpr std::size_t kMostBatchesInHand = 8;
constexpr double kSpeedDecay = 0.5;
/// A worker may take this many times its timeout to start, since creating a context may include compiling the kernels.
constexpr double kStartingTimeouts = 4;
/// Idle workers take over a batch once they could have done it this many times.
constexpr double kTakeoverFactor = 20;

}  // namespace

Control Dispatcher::WorkerState::control() {
  return {.stop = stop_.get_token(), .advance = [this](double cost) {
            called_.store(true, std::memory_order_relaxed);
            if (cost <= 0) return;
            moved_.store(true, std::memory_order_relaxed);
            advanced_.fetch_add(cost, std::memory_order_relaxed);
          }};
}

std::vector<Unit> Dispatcher::WorkerState::held_units() const {
  std::vector<Unit> units;
  for (const std::vector<Unit>& batch : in_hand_) units.insert(units.end(), batch.begin(), batch.end());
  return units;
}

Dispatcher::Dispatcher(std::span<const Unit> units, std::vector<Worker> workers, const Timing& timing, bool open)
    : timing_(timing), unsettled_(units.size() + (open ? 1 : 0)) {
  for (Worker& worker : workers) workers_.emplace_back(std::move(worker));
  enqueue(units);
}

void Dispatcher::enqueue(std::span<const Unit> units) {
  queue_.insert(queue_.end(), units.begin(), units.end());
  // Units are taken from the back. Usually the costliest go first, which leaves only small ones to even out the end.
  if (workers_.front().shuffled)
    std::ranges::sort(queue_, {}, [](const Unit& unit) { return ~shuffled_place(unit.id); });
  else if (workers_.size() == 1 && workers_.front().likes_neighbours)
    std::ranges::sort(queue_, std::greater(), &Unit::id);
  else std::ranges::sort(queue_, {}, &Unit::cost);
  queue_cost_ = cost_of(queue_);
}

void Dispatcher::add(std::span<const Unit> units) {
  const std::scoped_lock lock(mutex_);
  unsettled_ += units.size();
  enqueue(units);
  changed_.notify_all();
}

void Dispatcher::ready(WorkerState& worker) {
  const std::scoped_lock lock(mutex_);
  if (worker.phase_ == WorkerState::Phase::kDropped) return;
  worker.phase_ = WorkerState::Phase::kWorking;
  worker.silence_ = 0;
  report_.events.push_back({.kind = Event::Kind::kReady, .worker = &worker});
  announce();
}

double Dispatcher::batch_budget(const WorkerState& worker) const {
  const double full = worker.current_speed_ * worker.batch_seconds * (worker.speed_measured_ ? 1 : kFirstBatch);
  double others = 0;
  for (const WorkerState& other : workers_) {
    if (&other != &worker && other.phase_ != WorkerState::Phase::kDropped) others += other.current_speed_;
  }
  if (others == 0) return full;
  const double fair_share = queue_cost_ * worker.current_speed_ / (worker.current_speed_ + others);
  // The lower limit applies only to a measured speed. With a guess that is far too high, it could cover the whole job.
  const double shortest = worker.speed_measured_ ? worker.current_speed_ * kShortestBatchSeconds : 0;
  return std::min(full, std::max(fair_share * kShareOfRemainder, shortest));
}

std::optional<std::vector<Unit>> Dispatcher::take(WorkerState& worker) {
  const std::scoped_lock lock(mutex_);
  if (halted_ || worker.phase_ == WorkerState::Phase::kDropped || queue_.empty()) return std::nullopt;
  // While its speed is a guess, a worker may already hold more than its share.
  const bool unproven = !worker.speed_measured_ && workers_.size() > 1;
  if (worker.in_hand_.size() >= (unproven ? 1 : kMostBatchesInHand)) return std::nullopt;
  if (worker.in_hand_.empty()) worker.batch_age_ = worker.standstill_ = 0;
  double budget = batch_budget(worker);
  std::vector<Unit>& batch = worker.in_hand_.emplace_back();
  for (; !queue_.empty() && (batch.empty() || queue_.back().cost <= budget); queue_.pop_back()) {
    budget -= batch.emplace_back(queue_.back()).cost;
  }
  if (!worker.shuffled) std::ranges::sort(batch, {}, &Unit::id);  // neighbours tend to share an engine's cached data
  queue_cost_ -= cost_of(batch);
  worker.in_hand_cost_ += cost_of(batch);
  return batch;
}

bool Dispatcher::await_work(WorkerState& worker) {
  std::unique_lock lock(mutex_);
  if (worker.phase_ == WorkerState::Phase::kDropped) return false;
  worker.phase_ = WorkerState::Phase::kIdle;
  const auto over = [&] { return halted_ || unsettled_ == 0 || worker.phase_ == WorkerState::Phase::kDropped; };
  changed_.wait(lock, [&] { return over() || !queue_.empty(); });
  if (over()) return false;
  worker.phase_ = WorkerState::Phase::kWorking;
  return true;
}

void Dispatcher::hand_in(WorkerState& worker, const BatchResult& result, double seconds) {
  const std::scoped_lock lock(mutex_);
  if (worker.phase_ == WorkerState::Phase::kDropped) return;
  const std::vector<Unit>& batch = worker.in_hand_.front();
  const bool whole = std::ranges::all_of(result.values, [](const auto& value) { return value.has_value(); });
  if (result.values.size() != batch.size() || (!whole && !halted_)) {
    throw DeviceError("its engine left a unit without a value");
  }
  std::vector<UnitValue> values;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (const std::optional<Count>& value = result.values[i]) {
      values.push_back({batch[i], *value});
      settled_cost_ += batch[i].cost;
    }
  }
  const double cost = cost_of(batch);
  if (whole && seconds > 0) {
    // Batches that overlap may end together. Each displaces no more of the past than its own time, or a few of them
    // would leave only their cost and make the worker seem many times faster.
    const double kept = worker.speed_measured_ ? std::max(kSpeedDecay, 1 - seconds / worker.recent_seconds_) : 0;
    worker.recent_cost_ = kept * worker.recent_cost_ + cost;
    worker.recent_seconds_ = kept * worker.recent_seconds_ + seconds;
    worker.current_speed_ = worker.recent_cost_ / worker.recent_seconds_;
    worker.speed_measured_ = true;
  }
  worker.answered_halt_ = halted_;
  worker.in_hand_.pop_front();
  worker.in_hand_cost_ = cost_of(worker.held_units());
  worker.advanced_ = worker.in_hand_.empty() ? 0 : std::max(0.0, worker.advanced_ - cost);
  worker.silence_ = worker.batch_age_ = 0;
  report_.work += result.work;
  report_.times += result.times;
  if (values.empty()) return;
  unsettled_ -= values.size();
  report_.events.push_back({.kind = Event::Kind::kValues, .worker = &worker, .values = std::move(values)});
  announce();
}

void Dispatcher::drop(WorkerState& worker, const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  dismiss(worker, cause);
}

void Dispatcher::dismiss(WorkerState& worker, const std::string& cause) {
  if (worker.phase_ == WorkerState::Phase::kDropped) return;
  worker.phase_ = WorkerState::Phase::kDropped;
  worker.stop_.request_stop();
  enqueue(worker.held_units());
  worker.in_hand_.clear();
  worker.in_hand_cost_ = 0;
  report_.events.push_back({.kind = Event::Kind::kDropped, .worker = &worker, .cause = cause});
  announce();
}

void Dispatcher::fail(std::exception_ptr failure) {
  const std::scoped_lock lock(mutex_);
  if (!report_.failure) report_.failure = std::move(failure);
  announce();
}

void Dispatcher::leave(WorkerState& worker) {
  const std::scoped_lock lock(mutex_);
  worker.left_ = true;
  announce();
}

bool Dispatcher::holds_up_the_rest(const WorkerState& worker) const {
  const double takeover = timing_.takeover + worker.longest_task;
  if (worker.in_hand_.empty() || worker.batch_age_ < takeover || worker.advanced_ > worker.in_hand_cost_ / 2) {
    return false;
  }
  // A unit may just be far costlier than was thought. So a worker that has shown its speed and still advances keeps its
  // batch, and no unit is taken over twice.
  if (worker.speed_measured_ && worker.standstill_ < takeover) return false;
  if (std::ranges::any_of(worker.held_units(), [&](const Unit& unit) { return taken_over_.contains(unit.id); })) {
    return false;
  }
  return std::ranges::any_of(workers_, [&](const WorkerState& other) {
    return other.phase_ == WorkerState::Phase::kIdle && other.speed_measured_ &&
           worker.batch_age_ * other.current_speed_ > kTakeoverFactor * worker.in_hand_cost_;
  });
}

void Dispatcher::inspect(WorkerState& worker, double elapsed) {
  if (halted_ || worker.phase_ == WorkerState::Phase::kIdle || worker.phase_ == WorkerState::Phase::kDropped) return;
  const bool called = worker.called_.exchange(false);
  const bool moved = worker.moved_.exchange(false);
  worker.silence_ = called || moved ? 0 : worker.silence_ + elapsed;
  worker.standstill_ = moved ? 0 : worker.standstill_ + elapsed;
  worker.batch_age_ += elapsed;
  const bool starting = worker.phase_ == WorkerState::Phase::kStarting;
  if (worker.silence_ > worker.timeout * (starting ? kStartingTimeouts : 1) + worker.longest_task) {
    dismiss(worker, fmt::format("it hangs, with no answer for {:.0f} s", worker.silence_));
  } else if (holds_up_the_rest(worker)) {
    for (const Unit& unit : worker.held_units()) taken_over_.insert(unit.id);
    dismiss(worker, "it hangs, or is far slower than the others");
  }
}

Dispatcher::Report Dispatcher::watch() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, Seconds(timing_.tick), [&] { return news_; });
  // A long gap means that the whole process stood still, for which no device is to blame.
  const double elapsed = std::min(since_watch_.lap(), 5 * timing_.tick);
  for (WorkerState& worker : workers_) inspect(worker, elapsed);
  news_ = false;

  std::vector<Event> events = std::exchange(report_.events, {});
  Report report = report_;
  report.events = std::move(events);
  report.finished_cost = settled_cost_;
  for (const WorkerState& worker : workers_) {
    report.finished_cost += std::min(worker.advanced_.load(), worker.in_hand_cost_);
  }
  report.queue_is_empty = queue_.empty();
  report.all_settled = unsettled_ == 0;
  report.all_dropped = std::ranges::all_of(
      workers_, [](const WorkerState& worker) { return worker.phase_ == WorkerState::Phase::kDropped; });
  report.all_left = std::ranges::all_of(workers_, [](const WorkerState& worker) { return worker.left_; });
  return report;
}

void Dispatcher::halt() {
  const std::scoped_lock lock(mutex_);
  halted_ = true;
  for (WorkerState& worker : workers_) worker.stop_.request_stop();
  announce();
}

void Dispatcher::drop_the_silent() {
  const std::scoped_lock lock(mutex_);
  for (WorkerState& worker : workers_) {
    if (!worker.left_ && !worker.answered_halt_) dismiss(worker, "it did not answer when the work ended");
  }
}

bool Dispatcher::has_left(const WorkerState& worker) {
  const std::scoped_lock lock(mutex_);
  return worker.left_;
}

void Dispatcher::announce() {
  news_ = true;
  changed_.notify_all();
}

}  // namespace nqueens
