#include "bench/study.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "nqueens/errors.hpp"
#include "run/published.hpp"
#include "support/errors.hpp"

namespace nqueens::bench {
namespace {

/// A machine on which each board takes five times the one before. Its clock is the times that it reports.
class ModelRig : public Rig {
 public:
  struct Call {
    std::string engine;
    TrialRequest request;
  };

  Trial run(const Series& series, const TrialRequest& request) override {
    calls.push_back({series.engine, request});
    Trial trial{.finished = true, .seconds = cost(series, request.n), .count = request.n};
    if (request.count_work) trial.work.add(kNodes, 77);
    adjust(series, request, trial);
    trial.finished = trial.finished && trial.seconds <= request.time_limit;
    trial.load.wall = trial.load.own = std::min(trial.seconds, request.time_limit);
    spent += trial.load.wall;
    return trial;
  }

  double cost(const Series& series, int n) override {
    return (series.engine == "baseline" ? 1e-2 : 1e-4) * std::pow(5, n - 12);
  }

  std::function<void(const Series&, const TrialRequest&, Trial&)> adjust = [](auto&&...) {};
  std::vector<Call> calls;
  double spent = 0;
};

class StudyTest : public testing::Test {
 protected:
  Results run() {
    Results results;
    run_study(settings_, list_series(settings_, {}, 4), rig_, {.stop = stop_.get_token()}, results);
    return results;
  }

  static std::map<std::string, int> last_boards(const Results& results) {
    std::map<std::string, int> last;
    for (const Row& row : results.rows) last[row.series.engine] = row.n;
    return last;
  }

  Settings settings_{.engines = {"baseline", "split-cpu"}};
  ModelRig rig_;
  std::stop_source stop_;
};

TEST_F(StudyTest, EnginesDropOutWithinTheBudget) {
  const Results results = run();
  EXPECT_EQ(results.origins[0].state, State::kComplete);
  EXPECT_EQ(last_boards(results), (std::map<std::string, int>{{"baseline", 15}, {"split-cpu", 18}}));
  EXPECT_LT(rig_.spent, settings_.budget);
  EXPECT_EQ(results.remarks.size(), 2);
}

TEST_F(StudyTest, ARangeThatFitsTheBudgetIsFinished) {
  settings_.sizes = sizes_between(12, 16);  // the baseline needs 47 of the 60 seconds
  EXPECT_EQ(last_boards(run()), (std::map<std::string, int>{{"baseline", 16}, {"split-cpu", 16}}));
}

TEST_F(StudyTest, OnlyTheListedBoardsAreTimedAndBudgeted) {
  settings_.sizes = {12, 14, 16, 31};
  std::vector<int> sizes;
  for (const Row& row : run().rows) sizes.push_back(row.n);
  EXPECT_EQ(sizes, (std::vector{12, 12, 14, 14, 16, 16}));
}

TEST_F(StudyTest, AFirstBoardBeyondTheBudgetIsNeverStarted) {
  settings_.sizes = sizes_between(18, 29);
  const Results results = run();
  EXPECT_EQ(results.baseline_warm_up.value().n, 14);
  EXPECT_EQ(last_boards(results), (std::map<std::string, int>{{"split-cpu", 19}}));
  for (const ModelRig::Call& call : rig_.calls) EXPECT_TRUE(call.engine != "baseline" || call.request.n < 15);
}

TEST_F(StudyTest, WarmsUpAndCountsWorkApartThenInterleaves) {
  settings_.sizes = {9};
  settings_.repeat = 2;
  rig_.adjust = [](const Series&, const TrialRequest& request, Trial& trial) {
    if (request.count_work) trial.seconds = 0.5;
  };
  const Results results = run();
  std::string order;
  for (const ModelRig::Call& call : rig_.calls) {
    order += call.engine.front() + std::to_string(call.request.n) + (call.request.count_work ? "* " : " ");
  }
  EXPECT_EQ(order, "b8 s8 b9* s9* b9 s9 b9 s9 ");
  ASSERT_EQ(results.rows.size(), 2);
  EXPECT_EQ(results.rows[0].work.of(kNodes), 77);
  EXPECT_EQ(results.rows[0].samples, std::vector(2, rig_.cost(results.rows[0].series, 9)));
}

TEST_F(StudyTest, ReportsTheMedianAndTheSpread) {
  settings_ = {.sizes = {8}, .engines = {"baseline"}, .repeat = 4};
  std::vector<double> times{0.1, 0.9, 0.3, 0.2, 0, 0};
  rig_.adjust = [&](const Series&, const TrialRequest&, Trial& trial) {
    trial.seconds = times.back();
    times.pop_back();
  };
  const Row row = run().rows.at(0);
  EXPECT_DOUBLE_EQ(row.seconds, 0.25);
  EXPECT_DOUBLE_EQ(row.spread.value(), 0.8 / 0.25);
  EXPECT_TRUE(row.disturbed);
}

TEST_F(StudyTest, AHungProgramCostsOnlyItsOwnRows) {
  settings_.sizes = sizes_between(12, 13);
  settings_.externals = {{.name = "hung"}};
  rig_.adjust = [](const Series& series, const TrialRequest&, Trial& trial) {
    if (series.engine == "hung") trial.seconds = 1e9;
  };
  const Results results = run();
  EXPECT_EQ(last_boards(results), (std::map<std::string, int>{{"baseline", 13}, {"split-cpu", 13}}));
  EXPECT_TRUE(results.remarks.at(0).starts_with("hung drops out at n=12"));
  EXPECT_LT(rig_.spent, settings_.budget);
}

TEST_F(StudyTest, OurStartUpIsTimedOnlyBesideAnotherProgram) {
  settings_.sizes = {12};
  rig_.adjust = [](const Series& series, const TrialRequest& request, Trial& trial) {
    if (request.n == 1) trial.seconds = series.engine == "baseline" ? 0.25 : 0.5;
    if (series.kind == Series::Kind::kExternal) trial.process_seconds = trial.seconds;
  };
  EXPECT_FALSE(run().rows.at(0).process_seconds);
  settings_.externals = {{.name = "mine"}};
  const std::vector<Row> rows = run().rows;
  EXPECT_EQ(rows.at(0).process_seconds, rows[0].seconds + 0.25);
  EXPECT_EQ(rows.at(1).process_seconds, rows[1].seconds + 0.5);
  EXPECT_EQ(rows.at(2).process_seconds, rows[2].seconds);
}

TEST_F(StudyTest, AnEnergyIsGivenOnlyIfEveryRepeatHasOne) {
  settings_ = {.sizes = {8}, .engines = {"baseline"}, .repeat = 3};
  rig_.adjust = [&](const Series&, const TrialRequest&, Trial& trial) {
    trial.energy = {.joules = rig_.calls.size(), .gpu_mhz = 1000};
    if (rig_.calls.size() == 4) trial.energy = {.joules = 4, .cpu_joules = 4, .gpu_mhz = 900, .throttling = {"heat"}};
  };
  const Energy energy = run().rows.at(0).energy;
  EXPECT_EQ(energy.joules, 4);  // of the calls 3, 4 and 5
  EXPECT_FALSE(energy.cpu_joules);
  EXPECT_EQ(energy.throttling, std::set<std::string>{"heat"});
}

TEST_F(StudyTest, AStopOrAWrongCountKeepsTheFinishedRows) {
  rig_.adjust = [](const Series&, const TrialRequest& request, Trial&) {
    if (request.n == 14 && !request.count_work) throw MismatchError("wrong");
  };
  const Results failed = run();
  EXPECT_EQ(failed.origins[0].state, State::kFailed);
  EXPECT_EQ(failed.origins[0].failure, "wrong");
  EXPECT_EQ(failed.rows.size(), 4);

  rig_.adjust = [&](const Series&, const TrialRequest& request, Trial&) {
    if (request.n == 13 && !request.count_work) stop_.request_stop();
  };
  const Results stopped = run();
  EXPECT_EQ(stopped.origins[0].state, State::kInterrupted);
  EXPECT_EQ(stopped.rows.size(), 2);
}

TEST_F(StudyTest, SkipsBoardsThatDoNotAllowTheDepthOrHaveNoPublishedCount) {
  settings_ = {.sizes = sizes_between(12, 32), .engines = {"dfs-cpu"}, .depths = {14}, .budget = 1e30};
  const Results results = run();
  EXPECT_EQ(results.rows.front().n, 14);
  EXPECT_TRUE(published_total(results.rows.back().n));
  EXPECT_FALSE(published_total(results.rows.back().n + 1));
}

TEST(Series, EachListSweepsTheEnginesThatItAppliesTo) {
  const std::vector<cuda::Gpu> gpus{{.simulated = true}, {.simulated = true}};
  std::vector<std::string> labels;
  for (const Series& series :
       list_series({.threads = {1, 8}, .depths = {6}, .symmetries = {Symmetry::kNone}}, gpus, 4)) {
    labels.push_back(label_of(series));
  }
  EXPECT_EQ(labels, (std::vector<std::string>{
                        "baseline, 1 thread", "baseline-cuda, 2 cards, depth 6 (simulated)",
                        "dfs-cpu, 1 thread, depth 6, symmetry none", "dfs-cpu, 8 threads, depth 6, symmetry none",
                        "dfs-cuda, 2 cards, depth 6, symmetry none (simulated)", "split-cpu, 1 thread",
                        "split-cpu, 8 threads", "split-cuda, 2 cards (simulated)"}));
  EXPECT_TRUE(test::is_refused([&] { list_series({.gpus = {3}}, gpus, 4); }, "this machine has 2"));
}

TEST(Load, OtherWorkOrLostTimeDisturbs) {
  EXPECT_FALSE(is_disturbed({.wall = 1, .own = 3.9, .busy = 4, .capacity = 4}, true));
  EXPECT_TRUE(is_disturbed({.wall = 1, .own = 3, .busy = 4, .capacity = 4}, true));
  EXPECT_TRUE(is_disturbed({.wall = 1, .own = 0.5, .busy = 0.5, .capacity = 4}, true));
  EXPECT_FALSE(is_disturbed({.wall = 1, .own = 0.1, .busy = 0.1, .capacity = 4}, false));
  EXPECT_FALSE(is_disturbed({.wall = 0.01, .own = 0.01, .busy = 0.03, .capacity = 0.04}, true));
}

}  // namespace
}  // namespace nqueens::bench
