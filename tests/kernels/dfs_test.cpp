#include <gtest/gtest.h>

#include "engine_suite.hpp"
#include "kernels/runtime/pipeline.hpp"
#include "methods/dfs/gpu.hpp"
#include "support/reference.hpp"

namespace nqueens::test {
namespace {

using cuda::dfs_gpu::Launcher;
using cuda::dfs_gpu::RowPlan;
using cuda::dfs_gpu::ThreadTask;

cuda::Gpu first_gpu() { return cuda::find_gpus().gpus.at(0); }

/// One launch of the empty board's kernel, in which each triple is a unit.
class GivenTriples final : public cuda::Feed {
 public:
  explicit GivenTriples(std::span<const DeepTriple> triples) {
    std::vector<ThreadTask> tasks;
    std::vector<RowPlan> row_plans;
    for (const DeepTriple& deep : triples) {
      tasks.push_back({deep.triple, static_cast<std::uint32_t>(row_plans.size())});
      row_plans.push_back(cuda::dfs_gpu::row_plan_of(deep.plan));
    }
    count_ = tasks.size();
    tasks_ = cuda::upload<ThreadTask>(tasks);
    row_plans_ = cuda::upload<RowPlan>(row_plans);
  }

  [[nodiscard]] cuda::Capacity capacity() const override { return {.totals = count_, .segments = count_}; }

  void begin(std::span<const Unit> /*units*/) override {}

  void prepare(double /*budget*/, std::span<std::byte> /*input*/, cuda::Launch& launch) override {
    for (std::size_t unit = 0; unit < count_; ++unit) launch.segments.push_back({unit, 1});
    launch.whole_units = count_;
  }

  void enqueue(const cuda::LaunchBuffers& buffers) override {
    Launcher(first_gpu(), {})
        .launch({buffers.next_task, tasks_.get(), row_plans_.get(), buffers.totals, nullptr, count_}, 1e6,
                buffers.stream);
  }

 private:
  std::uint32_t count_;
  cuda::DeviceBuffer<ThreadTask> tasks_;
  cuda::DeviceBuffer<RowPlan> row_plans_;
};

}  // namespace

/// A launch has a triple for every thread, which with more rows would take gpusim minutes.
int least_quick_depth(int n) { return n - cuda::dfs_gpu::kInnerRows - 1; }

std::unique_ptr<Engine> make_dfs_engine(const Job& job, const Config& config) {
  return dfs::gpu_method().make_engine(job, config, first_gpu(), {});
}

std::vector<Count> complete(std::span<const DeepTriple> triples) {
  const auto pipeline = cuda::make_pipeline(first_gpu(), std::make_unique<GivenTriples>(triples), 1);
  std::vector<Count> counts;
  for (const std::optional<Count>& value : pipeline->run(std::vector<Unit>(triples.size()), {}).values)
    counts.push_back(value.value());
  return counts;
}

namespace {

TEST(DfsCuda, TheSmallestBudgetStillFillsTheGpu) {
  const cuda::Gpu gpu = first_gpu();
  cuda::start(gpu);
  const Launcher launcher(gpu, {});
  const Job job = dfs::make_job(Board(24));
  const auto feed = cuda::dfs_gpu::make_feed(job, {.depth = 10}, gpu, {});
  std::vector<std::byte> input(feed->capacity().input_bytes);
  cuda::Launch launch;
  feed->begin(job.units);
  feed->prepare(1, input, launch);
  EXPECT_GE(launch.host_work.of(kTriples),
            gpu.multiprocessors * launcher.resident_warps_per_sm() * cuda::kWarpSize / 2);
}

TEST(DfsCuda, ASampleIsEvenAndTheSameUnderEveryTuning) {
  const Job job = dfs::make_job(Board(15));
  const auto total = [&](const std::string& tuning, std::uint64_t seed) {
    cuda::Gpu gpu = first_gpu();
    gpu.tuning = tuning;
    return total_of(job, *dfs::gpu_method().make_engine(job, {.depth = 6}, gpu, Sample{0.05, seed}));
  };
  double sum = 0;
  for (int seed = 0; seed < 10; ++seed) sum += total("", seed).to_double();
  EXPECT_NEAR(sum / 10 / 0.05 / published_total(15).to_double(), 1, 0.03);
  const std::vector<std::string> tunings = dfs::gpu_method().tunings(Board(15), {}, first_gpu());
  EXPECT_GT(tunings.size(), 1);
  for (const std::string& tuning : tunings) EXPECT_EQ(total(tuning, 0), total("", 0)) << tuning;
}

TEST(DfsCuda, AgreesWithTheCpuWhereAThreadHasMoreRowsThanItsInnerStack) {
  Job job = dfs::make_job(Board(17).block({16, 3}));
  job.units = {job.units[5]};
  const BatchResult gpu = make_dfs_engine(job, {.depth = 0, .count_work = true})->run(job.units, {});
  const BatchResult cpu = dfs::make_cpu_engine(job, {.depth = 0, .count_work = true}, 1)->run(job.units, {});
  EXPECT_EQ(gpu.values, cpu.values);
  EXPECT_EQ(gpu.work.of(kNodes), cpu.work.of(kNodes));
}

}  // namespace
}  // namespace nqueens::test
