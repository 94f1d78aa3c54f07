#include <gtest/gtest.h>

#include <algorithm>

#include "core/random.hpp"
#include "run/devices.hpp"

namespace nqueens {
namespace {

TEST(Devices, TakesGpusOnlyWhenTheyWouldFinishSooner) {
  const auto sooner = [](int n, int multiprocessors, int threads) {
    const Work work = whole_count(Board(n), {.method = Method::kSplit});
    return gpus_are_sooner({work, {{{.multiprocessors = multiprocessors}}}}, {work, {.threads = threads}});
  };
  EXPECT_FALSE(sooner(18, 170, 16));
  EXPECT_TRUE(sooner(22, 170, 16));
  EXPECT_FALSE(sooner(26, 2, 128));
}

TEST(Assignment, OnlyTheCpuPricesUnitsByItsTimings) {
  Work work = whole_count(Board(20), {.method = Method::kSplit});
  work.units = {work.units[300], work.units[700]};
  const Assignment on_gpu(work, {{{.multiprocessors = 170}}});
  const Assignment on_cpu(work, {.threads = 1});
  for (std::size_t i = 0; i < work.units.size(); ++i) {
    EXPECT_EQ(on_gpu.units[i].cost, work.units[i].cost);
    EXPECT_NE(on_cpu.units[i].cost, work.units[i].cost);
    EXPECT_EQ(on_cpu.units[i].id, work.units[i].id);
  }
}

TEST(Shards, HaveNearlyEqualCosts) {
  const Job job = *make_job(Board(28), {.method = Method::kSplit});
  std::vector<double> costs(64);
  for (std::size_t shard = 0; shard < costs.size(); ++shard) {
    for (std::size_t position = 0; position < job.units.size(); ++position) {
      if (in_shard(position, {shard, costs.size()})) costs[shard] += job.units[position].cost;
    }
  }
  EXPECT_LT(std::ranges::max(costs) / std::ranges::min(costs), 1.15);
}

// Ledgers store these names.
TEST(MethodTable, KeepsTheReleasedSchemesAndEngines) {
  for (const char* scheme : {"split", "baseline", "dfs", "dfs-mirror", "dfs-none"}) {
    EXPECT_EQ(make_job(Board(6), make_config(Board(6), scheme, {}))->scheme, scheme);
  }
  const Board blocked = Board(6).block({0, 0});
  for (const char* scheme : {"baseline", "split-board", "dfs-board", "dfs-board-mirror", "dfs-board-none"}) {
    EXPECT_EQ(make_job(blocked, make_config(blocked, scheme, {}))->scheme, scheme);
  }
  EXPECT_THROW(make_config(Board(6), "split-newer", {}), InputError);
}

}  // namespace
}  // namespace nqueens
