// The `dfs` method on a card.
#include <algorithm>

#include "kernels/cuda.hpp"
#include "kernels/dfs/host/feed.hpp"

namespace nqueens::cuda::dfs_kernel {
namespace {

constexpr double kStepsPerSmSecond = dfs::kNodesPerSmSecond * dfs::kStepsPerNode;
constexpr std::size_t kMostRowPlans = 2048;

/// Pinned memory is slow to allocate, so small boards get little. A million tasks are several for each thread of
/// the largest card.
std::size_t most_tasks(int n) { return std::size_t{1} << std::clamp(n + 1, 12, 20); }

JobContext context_of(const Job& job, const Config& config, const std::optional<Sample>& sample) {
  const int n = job.board.size();
  return {.starts = dfs::starts_of(job),
          .planner = {job.board, choose_depth(n, dfs::depths(n, Processor::kCuda), config.depth)},
          .variant = {.masked = !job.board.empty(), .count_work = config.count_work},
          .most_tasks = most_tasks(n),
          .most_row_plans = std::clamp<std::size_t>(job.units.size(), 1, kMostRowPlans),
          .sample = sample};
}

class DfsEngine final : public Engine {
 public:
  DfsEngine(const Job& job, const Config& config, const Card& card, const std::optional<Sample>& sample)
      : context_(context_of(job, config, sample)),
        pipeline_(card, context_.capacity(), kStepsPerSmSecond),
        launcher_(card, context_.variant) {}

  BatchResult run(std::span<const Unit> units, const Control& control) override {
    TripleFeed feed(context_, launcher_, units);
    return pipeline_.run(feed, units.size(), control);
  }

 private:
  JobContext context_;
  Pipeline pipeline_;
  Launcher launcher_;
};

class DfsKernels final : public Kernels {
 public:
  [[nodiscard]] std::unique_ptr<Engine> make_engine(const Job& job, const Config& config, const Card& card,
                                                    const std::optional<Sample>& sample) const override {
    return std::make_unique<DfsEngine>(job, config, card, sample);
  }

  [[nodiscard]] std::vector<std::string> tunings(const Board& /*board*/, const Config& /*config*/,
                                                 const Card& card) const override {
    return tunings_to_try(card);
  }
};

}  // namespace
}  // namespace nqueens::cuda::dfs_kernel

const nqueens::cuda::Kernels& nqueens::dfs::kernels() {
  static const cuda::dfs_kernel::DfsKernels instance;
  return instance;
}
