#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <mutex>
#include <set>
#include <thread>

#include "engine_suite.hpp"
#include "methods/dfs/cpu/search.hpp"
#include "support/reference.hpp"

namespace nqueens::test {

int least_quick_depth(int n) { return dfs::depths(n, DeviceKind::kCpu).least; }

std::unique_ptr<Engine> make_dfs_engine(const Job& job, const Config& config) {
  return dfs::make_cpu_engine(job, config, 3);
}

std::vector<Count> complete(std::span<const DeepTriple> triples) {
  const auto search = std::make_unique<dfs::CpuSearch>();
  std::vector<Count> counts;
  for (const DeepTriple& deep : triples)
    counts.emplace_back(search->complete(deep.plan, {&deep.triple, 1}).completions);
  return counts;
}

namespace {

/// An engine starts no threads for work that is said to be slight.
Job with_high_costs(Job job) {
  for (Unit& unit : job.units) unit.cost = 1e9;
  return job;
}

TEST(DfsCpu, EveryVectorTargetGivesThePublishedCount) {
  const Job job = dfs::make_job(Board(13));
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(total_of(job, *make_dfs_engine(job)), published_total(13)) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(DfsCpu, MoreThreadsThanWorkAlwaysEnd) {
  const Job job = with_high_costs(dfs::make_job(Board(6)));
  const std::unique_ptr<Engine> engine = dfs::make_cpu_engine(job, {.depth = 6}, 16);
  for (int repeat = 0; repeat < 20; ++repeat) ASSERT_EQ(total_of(job, *engine), 4);
}

TEST(DfsCpu, TasksOfOneUnitAddUpToItsValueAndNodes) {
  const Job job = with_high_costs(dfs::make_job(Board(15)));
  const std::span unit = std::span(job.units).subspan(700, 1);
  const BatchResult alone = dfs::make_cpu_engine(job, {.depth = 10, .count_work = true}, 1)->run(unit, {});
  const BatchResult shared = dfs::make_cpu_engine(job, {.depth = 10, .count_work = true}, 8)->run(unit, {});
  EXPECT_EQ(shared.values, alone.values);
  EXPECT_EQ(shared.work.of(kNodes), alone.work.of(kNodes));
}

TEST(DfsCpu, AllThreadsWorkOnOneUnit) {
  const Job job = dfs::make_job(Board(24));
  std::mutex mutex;
  std::set<std::thread::id> busy;
  std::stop_source source;
  const auto advance = [&](double cost) {
    const std::scoped_lock lock(mutex);
    if (cost > 0) busy.insert(std::this_thread::get_id());
    if (busy.size() == 4) source.request_stop();
  };
  dfs::make_cpu_engine(job, {}, 4)->run(std::span(job.units).first(1), {source.get_token(), advance});
  EXPECT_EQ(busy.size(), 4U);
}

}  // namespace
}  // namespace nqueens::test
