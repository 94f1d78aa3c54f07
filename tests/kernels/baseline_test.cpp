#include <gtest/gtest.h>

#include "kernels/runtime/gpus.hpp"
#include "methods/baseline_suite.hpp"
#include "methods/dfs/oracle.hpp"
#include "support/reference.hpp"

namespace nqueens::test {

std::unique_ptr<Engine> make_baseline_engine(const Job& job, const Config& config) {
  return baseline::gpu_method().make_engine(job, config, cuda::find_gpus().gpus.at(0), {});
}

namespace {

TEST(BaselineOnGpu, EveryDepthGivesTheCpusValuesAndNodes) {
  for (const int n : {0, 1, 4, 10}) {
    const Job job = baseline::make_job(Board(n));
    const BatchResult cpu = baseline::make_cpu_engine(job, true)->run(job.units, {});
    for (int depth = 0; depth <= n; ++depth) {
      const BatchResult gpu = make_baseline_engine(job, {.depth = depth, .count_work = true})->run(job.units, {});
      EXPECT_EQ(gpu.values, cpu.values) << "n=" << n << " at depth " << depth;
      EXPECT_EQ(gpu.work.of(kNodes), cpu.work.of(kNodes)) << "n=" << n << " at depth " << depth;
    }
  }
}

TEST(BaselineOnGpu, TheTriplesAreThePlacementsOfTheTopRows) {
  const Job job = baseline::make_job(Board(8));
  EXPECT_EQ(make_baseline_engine(job, {.depth = 4})->run(job.units, {}).work.of(kTriples), 344);
}

TEST(BaselineOnGpu, ASampleIsEven) {
  const Job job = baseline::make_job(Board(12));
  const auto engine = baseline::gpu_method().make_engine(job, {.depth = 6}, cuda::find_gpus().gpus.at(0), {{0.05}});
  double sum = 0;
  for (int sample = 0; sample < 20; ++sample) sum += total_of(job, *engine).to_double();
  EXPECT_NEAR(sum / 20 / 0.05 / published_total(12).to_double(), 1, 0.05);
}

TEST(BaselineOnGpu, FillsItsWholeStackOnTheWidestBoard) {
  const Board board = deep_triples(32, 13, 1).front().board;
  const Job job = baseline::make_job(board);
  const int least = baseline::gpu_depths(32).least;
  EXPECT_EQ(total_of(job, *make_baseline_engine(job, {.depth = least})), count_by_baseline(board));
  EXPECT_THROW(make_baseline_engine(job, {.depth = least - 1}), InputError);
}

}  // namespace
}  // namespace nqueens::test
