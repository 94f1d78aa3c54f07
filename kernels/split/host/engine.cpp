#include "kernels/split/host/engine.hpp"

#include <algorithm>

#include "kernels/split/host/launcher.hpp"
#include "kernels/split/host/task_writer.hpp"

namespace nqueens::cuda::split_kernel {
namespace {

class TaskFeed final : public Feed {
 public:
  TaskFeed(const Job& job, const split::Settings& settings, const Tuning& tuning, const std::optional<Sample>& sample)
      : context_(job, settings.share_tables, tuning, sample),
        launcher_(tuning, context_.catalogue, make_probes(context_, job.units, settings.check_seconds),
                  settings.count_work) {}

  [[nodiscard]] Capacity capacity() const override { return launcher_.capacity(); }

  void begin(std::span<const Unit> units) override {
    writer_.emplace(context_, units);
    if (context_.sample) ++context_.sample->seed;
  }

  void prepare(double budget, std::span<std::byte> input, Launch& launch) override {
    TaskWriter& writer = writer_.value();
    writer.write(budget, launch);
    launcher_.prepare(writer.tasks(), writer.steps(), input, launch);
  }

  void enqueue(const LaunchSite& site) override { launcher_.enqueue(site); }

 private:
  JobContext context_;
  Launcher launcher_;
  std::optional<TaskWriter> writer_;
};

class SplitKernels final : public Kernels {
 public:
  [[nodiscard]] std::unique_ptr<Engine> make_engine(const Job& job, const Config& config, const Card& card,
                                                    const std::optional<Sample>& sample) const override {
    Tuning tuning = tune(job.board.size(), card, has_tracks(job.board, config));
    if (sample && sample->one_launch) {
      // Nearly every task of a sample has steps of its own.
      tuning.most_tasks = std::max(128 * tuning.blocks, 1 << 14);
      tuning.most_steps = 1 << 17;
    }
    const split::Settings settings{
        .share_tables = !config.for_audit, .count_work = config.count_work, .check_seconds = config.check_seconds};
    return split_kernel::make_engine(job, settings, card, tuning, sample);
  }

  [[nodiscard]] std::vector<std::string> tunings(const Board& board, const Config& config,
                                                 const Card& card) const override {
    return tunings_to_try(board.size(), card, has_tracks(board, config));
  }

 private:
  static bool has_tracks(const Board& board, const Config& config) {
    return split::has_rings(board) && !config.for_audit;
  }
};

}  // namespace

std::unique_ptr<Engine> make_engine(const Job& job, const split::Settings& settings, const Card& card,
                                    const Tuning& tuning, const std::optional<Sample>& sample) {
  return std::make_unique<Pipeline>(card, std::make_unique<TaskFeed>(job, settings, tuning, sample),
                                    split::kNodesPerSmSecond);
}

}  // namespace nqueens::cuda::split_kernel

const nqueens::cuda::Kernels& nqueens::split::kernels() {
  static const cuda::split_kernel::SplitKernels instance;
  return instance;
}
