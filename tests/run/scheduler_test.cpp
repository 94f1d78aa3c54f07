#include "run/scheduler.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <set>

#include "core/clock.hpp"
#include "nqueens/errors.hpp"
#include "run/dispatcher.hpp"
#include "run/estimate.hpp"

namespace nqueens {
namespace {

constexpr Timing kQuick = {.tick = 0.005, .grace = 60, .takeover = 1e9};
/// For tests that leave a thread hanging.
constexpr Timing kImpatient = {.tick = 0.005, .grace = 0.2, .takeover = 1e9};

using Compute = std::function<std::optional<Count>(const Unit&, const Control&)>;

class FakeEngine final : public Engine {
 public:
  explicit FakeEngine(Compute compute) : compute_(std::move(compute)) {}

  BatchResult run(std::span<const Unit> units, const Control& control) override {
    BatchResult result;
    for (const Unit& unit : units) result.values.push_back(compute_(unit, control));
    return result;
  }

 private:
  Compute compute_;
};

/// Takes every batch that it can get, as a GPU does while its oldest batch is ending, and then calls `when_full`.
class OverlappingEngine final : public Engine {
 public:
  explicit OverlappingEngine(std::function<void(std::size_t)> when_full) : when_full_(std::move(when_full)) {}

  BatchResult run(std::span<const Unit> units, const Control& /*control*/) override {
    BatchResult result;
    for (const Unit& unit : units) result.values.emplace_back(unit.id);
    return result;
  }

  void run_all(const Batches& batches, const Control& control) override {
    for (std::deque<std::vector<Unit>> in_hand;; in_hand.pop_front()) {
      while (std::optional<std::vector<Unit>> units = batches.take()) in_hand.push_back(*units);
      if (in_hand.empty()) return;
      when_full_(in_hand.size());
      batches.hand_in(run(in_hand.front(), control));
    }
  }

 private:
  std::function<void(std::size_t)> when_full_;
};

/// Something that happens once, for threads to wait for. Copies share it.
class Gate {
 public:
  void open() const { source_->request_stop(); }
  [[nodiscard]] bool is_open() const { return source_->stop_requested(); }
  void wait() const { pause(1e6, token()); }
  [[nodiscard]] std::stop_token token() const { return source_->get_token(); }

 private:
  std::shared_ptr<std::stop_source> source_ = std::make_shared<std::stop_source>();
};

std::optional<Count> right_value(const Unit& unit, const Control& control) {
  control.advance(unit.cost);
  return unit.id;
}

/// It takes one unit at a time.
Worker worker(
    const std::string& name, const Compute& compute = right_value, const std::function<void()>& start = [] {}) {
  return {.name = name,
          .device = "a fake",
          .make_engine =
              [=] {
                start();
                return std::make_unique<FakeEngine>(compute);
              },
          .batch_seconds = 0};
}

Worker worker_after(const Gate& gate) {
  return worker("sound", right_value, [=] { gate.wait(); });
}

std::vector<Unit> units_up_to(UnitId last) {
  std::vector<Unit> units;
  for (UnitId id = 1; id <= last; ++id) units.push_back({id, static_cast<double>(id)});
  return units;
}

class Scheduler : public testing::Test {
 protected:
  Outcome run(UnitId last, std::vector<Worker> workers, const Timing& timing = kQuick) {
    hooks.on_warning = [this](std::string_view text) { warnings += text; };
    hooks.on_values = [this](const Worker& from, std::span<const UnitValue> values) {
      for (const UnitValue& value : values) {
        EXPECT_EQ(value.value, value.unit.id) << "from " << from.name;
        EXPECT_TRUE(givers.emplace(value.unit.id, from.name).second) << "unit " << value.unit.id << " came twice";
      }
      delivered.open();
    };
    return schedule(units_up_to(last), std::move(workers), hooks, timing);
  }

  void expect_recovery_from(const Worker& bad, const Gate& bad_has_work, const Timing& timing, std::string_view cause) {
    const Outcome outcome = run(20, {bad, worker_after(bad_has_work)}, timing);
    EXPECT_TRUE(outcome.finished);
    EXPECT_EQ(outcome.total, 210);
    for (const auto& [unit, giver] : givers) EXPECT_EQ(giver, "sound") << unit;
    EXPECT_TRUE(warnings.starts_with("dropped bad")) << warnings;
    EXPECT_NE(warnings.find(cause), std::string::npos) << warnings;
  }

  // NOLINTBEGIN(readability-identifier-naming): a fixture's members read as the test's own variables.
  Hooks hooks;
  std::map<UnitId, std::string> givers;
  std::string warnings;
  Gate delivered;
  // NOLINTEND(readability-identifier-naming)
};

TEST_F(Scheduler, TakesTheCostlyUnitsFirstUnlessALoneWorkerLikesNeighbours) {
  std::vector<UnitId> order;
  Worker one = worker("one", [&](const Unit& unit, const Control&) { return order.emplace_back(unit.id); });
  schedule(units_up_to(3), {one});
  one.likes_neighbours = true;
  schedule(units_up_to(3), {one});
  EXPECT_EQ(order, (std::vector<UnitId>{3, 2, 1, 1, 2, 3}));
}

TEST_F(Scheduler, AlwaysEndsWithMoreWorkersThanUnits) {
  for (int round = 0; round < 200; ++round) {
    givers.clear();
    ASSERT_EQ(run(3, std::vector(8, worker("any"))).total, 6);
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(Scheduler, SumsPastSixtyFourBits) {
  const Worker large = worker("one", [](const Unit&, const Control&) { return 14449459971914079164ULL; });
  EXPECT_EQ(schedule(units_up_to(2), {large}).total.to_string(), "28898919943828158328");
}

TEST_F(Scheduler, LetsAFastWorkerTakeWhatASlowOneCannot) {
  const Gate slow_has_work;
  std::atomic<int> by_fast = 0;
  const Gate rest_is_done;
  const auto slow = [&](const Unit& unit, const Control& control) {
    slow_has_work.open();
    rest_is_done.wait();
    return right_value(unit, control);
  };
  const auto fast = [&](const Unit& unit, const Control& control) {
    if (++by_fast == 19) rest_is_done.open();
    return right_value(unit, control);
  };
  EXPECT_EQ(run(20, {worker("slow", slow), worker("fast", fast, [&] { slow_has_work.wait(); })}).total, 210);
  EXPECT_EQ(givers.at(20), "slow");
  EXPECT_EQ(by_fast, 19);
}

TEST_F(Scheduler, ShrinksBatchesSoThatWorkersEndTogether) {
  const Gate first_has_work;
  const Gate second_has_work;
  const auto sharing = [](const std::string& name, const Gate& own, const Gate& other) {
    Worker result = worker(name, [=](const Unit& unit, const Control& control) {
      own.open();
      other.wait();
      return right_value(unit, control);
    });
    result.batch_seconds = 1e9;
    return result;
  };
  // Each waits until the other has a batch too, so this ends only if the first batch is not the whole job.
  EXPECT_EQ(
      run(100, {sharing("a", first_has_work, second_has_work), sharing("b", second_has_work, first_has_work)}).total,
      5050);
}

TEST_F(Scheduler, RedoesTheWorkOfAWorkerThatFaults) {
  const Gate started;
  const auto faults = [&](const Unit&, const Control&) -> Count {
    started.open();
    throw DeviceError("the launch failed");
  };
  expect_recovery_from(worker("bad", faults), started, kQuick, "the launch failed");
}

TEST_F(Scheduler, LetsBatchesOverlapUpToALimit) {
  std::size_t most_in_hand = 0;
  Worker gpu = worker("gpu");
  gpu.make_engine = [&] {
    return std::make_unique<OverlappingEngine>([&](std::size_t held) { most_in_hand = std::max(most_in_hand, held); });
  };
  EXPECT_EQ(run(20, {gpu}).total, 210);
  EXPECT_EQ(most_in_hand, 8);
}

TEST_F(Scheduler, RedoesEveryBatchThatAFaultyWorkerHadInHand) {
  const Gate failed;
  Worker bad = worker("bad");
  bad.make_engine = [=] {
    return std::make_unique<OverlappingEngine>([=](std::size_t held) {
      if (held == 1) return;
      failed.open();
      throw DeviceError("it miscalculates");
    });
  };
  EXPECT_EQ(run(20, {bad, worker_after(failed)}).total, 210);
  EXPECT_EQ(std::ranges::count_if(givers, [](const auto& giver) { return giver.second == "bad"; }), 1);
}

TEST_F(Scheduler, GivesNoWorkToAWorkerThatCannotStart) {
  std::atomic<bool> worked = false;
  const auto work = [&](const Unit&, const Control&) { return worked = true; };
  EXPECT_THROW(run(3, {worker("bad", work, [] { throw DeviceError("no"); })}), DeviceError);
  EXPECT_FALSE(worked);
}

TEST_F(Scheduler, KeepsWhatWasSoundWhenNoWorkerIsLeft) {
  const auto lasts_until_the_first_value_is_out = [this](const Unit& unit, const Control& control) {
    if (unit.id == 3) return right_value(unit, control);
    delivered.wait();
    if (unit.id == 1) throw DeviceError("the launch failed");
    return right_value(unit, control);
  };
  EXPECT_THROW(run(3, {worker("only", lasts_until_the_first_value_is_out)}), DeviceError);
  EXPECT_TRUE(givers.contains(3));
  EXPECT_FALSE(givers.contains(1));
}

TEST_F(Scheduler, DropsAWorkerThatHangs) {
  const Gate started;
  const Gate released;
  Worker bad = worker("bad", [=](const Unit&, const Control&) {
    started.open();
    released.wait();
    return 0;
  });
  bad.timeout = 0.5;
  expect_recovery_from(bad, started, kImpatient, "it hangs");
  EXPECT_TRUE(has_abandoned_threads());
  released.open();
}

TEST_F(Scheduler, WaitsForAWorkerWhoseTasksAreLong) {
  Worker silent = worker("any", [](const Unit& unit, const Control& control) {
    if (unit.id == 1) pause(0.3, control.stop);
    return right_value(unit, control);
  });
  silent.timeout = 0.05;
  silent.longest_task = 1e6;
  Timing timing = kQuick;
  timing.takeover = 0.05;
  EXPECT_EQ(run(40, std::vector(2, silent), timing).total, 820);
  EXPECT_EQ(warnings.find("dropped"), std::string::npos) << warnings;
}

TEST_F(Scheduler, TakesOverFromAWorkerThatCrawls) {
  const Gate started;
  const auto crawls = [&](const Unit&, const Control& control) {
    started.open();
    while (pause(0.001, control.stop)) control.advance(1e-9);
    return std::nullopt;
  };
  Timing timing = kQuick;
  timing.takeover = 0.05;
  expect_recovery_from(worker("bad", crawls), started, timing, "far slower");
}

TEST_F(Scheduler, LosesAtMostOneWorkerToAUnitThatWasPricedFarTooLow) {
  const auto long_at_the_first = [](const Unit& unit, const Control& control) -> std::optional<Count> {
    for (int step = 0; unit.id == 1 && step < 300; ++step) {
      if (!pause(0.001, control.stop)) return std::nullopt;
      control.advance(1e-9);
    }
    return right_value(unit, control);
  };
  Timing timing = kQuick;
  timing.takeover = 0.05;
  EXPECT_EQ(run(40, std::vector(4, worker("any", long_at_the_first)), timing).total, 820);
  EXPECT_EQ(warnings.find("dropped"), warnings.rfind("dropped")) << warnings;
}

TEST_F(Scheduler, HandsInWhatIsFinishedAtAStop) {
  const Gate stop;
  hooks.stop = stop.token();
  const auto stops_at_the_second = [&](const Unit& unit, const Control& control) -> std::optional<Count> {
    if (unit.id == 3) return right_value(unit, control);
    stop.open();
    pause(1e6, control.stop);
    return std::nullopt;
  };
  EXPECT_FALSE(run(3, {worker("only", stops_at_the_second)}).finished);
  EXPECT_EQ(givers, (std::map<UnitId, std::string>{{3, "only"}}));
}

TEST_F(Scheduler, StopsEvenWithAHungWorker) {
  const Gate stop;
  const Gate released;
  hooks.stop = stop.token();
  const auto hangs = [=](const Unit&, const Control&) {
    stop.open();
    released.wait();
    return 0;
  };
  EXPECT_FALSE(run(3, {worker("bad", hangs)}, kImpatient).finished);
  EXPECT_TRUE(warnings.starts_with("dropped bad")) << warnings;
  released.open();
}

TEST_F(Scheduler, DoesNotBlameAWorkerThatHandsInAtAStopAndIsThenSlowToEnd) {
  const Gate stop;
  const Gate released;
  hooks.stop = stop.token();
  Worker slow = worker("slow");
  slow.make_engine = [=] {
    // The engine's destructor waits, as that of a GPU does for a long task.
    const std::shared_ptr<void> long_task(nullptr, [=](void*) { released.wait(); });
    return std::make_unique<FakeEngine>([stop, long_task](const Unit&, const Control& control) {
      stop.open();
      pause(1e6, control.stop);
      return std::nullopt;
    });
  };
  EXPECT_FALSE(run(3, {slow}, {.tick = 0.005, .grace = 1}).finished);
  EXPECT_EQ(warnings, "");
  released.open();
}

TEST_F(Scheduler, RefusesABatchWithAMissingValue) {
  EXPECT_THROW(run(3, {worker("bad", [](const Unit&, const Control&) { return std::nullopt; })}), DeviceError);
}

TEST_F(Scheduler, PassesOnErrorsThatAreNoDevicesFault) {
  EXPECT_THROW(run(3, {worker("a", [](const Unit&, const Control&) -> Count { throw InputError("no"); })}), InputError);
  const Hooks full_disk = {.on_values = [](const Worker&, auto) { throw StorageError("full"); }};
  EXPECT_THROW(schedule(units_up_to(3), {worker("a")}, full_disk), StorageError);
}

TEST(Progress, IsNotAboutToEndAfterStandingStill) {
  Progress last;
  const Options options{.on_progress = [&](const Progress& progress) { last = progress; }};
  const Hooks hooks = make_hooks(options, 100);
  hooks.on_progress(99, 1e9);
  pause(0.05, {});
  hooks.on_progress(99, 1e9);
  EXPECT_GE(last.seconds_left, 0.05);
}

TEST(Dispatcher, DoesNotTakeBatchesThatEndTogetherForSpeed) {
  std::vector<Unit> units(100'000);
  for (UnitId id = 0; id < units.size(); ++id) units[id] = {id, 1};
  Dispatcher dispatcher(units, {{.speed = 100, .batch_seconds = 1}}, kQuick);
  Dispatcher::WorkerState& gpu = dispatcher.workers().front();
  dispatcher.ready(gpu);
  const auto take = [&] { return dispatcher.take(gpu).value_or(std::vector<Unit>{}).size(); };
  const auto hand_in = [&](std::size_t size, double seconds) {
    dispatcher.hand_in(gpu, {.values = std::vector<std::optional<Count>>(size, Count{})}, seconds);
  };
  hand_in(take(), 0.25);

  // Eight batches of a second each, of which the oldest ends last.
  for (int batch = 0; batch < 8; ++batch) ASSERT_EQ(take(), 100);
  hand_in(100, 8);
  for (int batch = 1; batch < 8; ++batch) hand_in(100, 1e-6);
  EXPECT_NEAR(take(), 100, 1);
}

TEST(Progress, IsSteadyOnlyOnceItsEstimateHasHeld) {
  Progress last;
  const Options options{.on_progress = [&](const Progress& progress) { last = progress; }};
  const Hooks hooks = make_hooks(options, 1000);
  // Each reading comes after more than twice the time of the one before.
  const auto steady_at = [&, stopwatch = Stopwatch()](double finished, double speed) {
    pause(0.26 + 1.1 * stopwatch.seconds(), {});
    hooks.on_progress(finished, speed);
    return last.steady;
  };
  EXPECT_FALSE(steady_at(1, 1e-2));
  EXPECT_FALSE(steady_at(2, 1e-3));
  EXPECT_TRUE(steady_at(3, 1e-3));
}

TEST(Forecast, MeasuresAWorkerThatWasGuessedWronglyAndEndsNoUnit) {
  // It finishes cost 1 a second by the clock, however loaded the machine is.
  Worker steady = worker("steady", [](const Unit&, const Control& control) {
    for (Stopwatch stopwatch; pause(0.002, control.stop);) control.advance(stopwatch.lap());
    return std::nullopt;
  });
  steady.speed = 50;
  const std::vector<Unit> units(10, {1, 1000});
  const std::optional<Forecast> time = forecast(units, {steady}, 1, {});
  ASSERT_TRUE(time);
  EXPECT_NEAR(time->expected, 10000, 2500);
  EXPECT_LT(time->least, time->expected);
  EXPECT_GT(time->most, time->expected);
}

TEST(Forecast, DrawsFromAllOverTheJob) {
  std::vector<Unit> units(1000);
  for (UnitId id = 0; id < units.size(); ++id) units[id] = {id, 1};
  std::vector<UnitId> seen;
  Worker recorder = worker("recorder", [&](const Unit& unit, const Control&) {
    seen.push_back(unit.id);
    return Count{};
  });
  recorder.speed = 20;
  ASSERT_TRUE(forecast(units, {recorder}, 18, {}));
  // The first of 18 trials has a second, and so 20 units.
  ASSERT_GE(seen.size(), 20);
  std::set<UnitId> fifths;
  for (const UnitId id : std::span(seen).first(20)) fifths.insert(id / 200);
  EXPECT_EQ(fifths.size(), 5);
}

}  // namespace
}  // namespace nqueens
