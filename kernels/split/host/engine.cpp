#include "kernels/split/host/engine.hpp"

#include <algorithm>

#include "kernels/split/host/launcher.hpp"
#include "kernels/split/host/task_writer.hpp"

namespace nqueens::cuda::split_kernel {
namespace {

class TaskFeed final : public Feed {
 public:
  TaskFeed(const JobContext& context, std::span<const Unit> units, Launcher& launcher)
      : writer_(context, units), launcher_(launcher) {}

  void prepare(double budget, std::span<std::byte> input, Launch& launch) override {
    writer_.write(budget, launch);
    launcher_.prepare(writer_.tasks(), writer_.steps(), input, launch);
  }

  void enqueue(const LaunchSite& site) override { launcher_.enqueue(site); }

 private:
  TaskWriter writer_;
  Launcher& launcher_;
};

class CardEngine final : public Engine {
 public:
  CardEngine(const Job& job, const split::Settings& settings, const Card& card, const Tuning& tuning,
             const std::optional<Sample>& sample)
      : context_(job, settings.share_tables, tuning, sample),
        launcher_(tuning, context_.catalogue, settings.count_work),
        pipeline_(card, launcher_.capacity(), split::kNodesPerSmSecond) {}

  BatchResult run(std::span<const Unit> units, const Control& control) override {
    TaskFeed feed(context_, units, launcher_);
    return pipeline_.run(feed, units.size(), control);
  }

 private:
  JobContext context_;
  Launcher launcher_;
  Pipeline pipeline_;  ///< Last, so that it waits for the kernels before their catalogue goes.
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
    const split::Settings settings{.share_tables = !config.for_audit, .count_work = config.count_work};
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
  return std::make_unique<CardEngine>(job, settings, card, tuning, sample);
}

}  // namespace nqueens::cuda::split_kernel

const nqueens::cuda::Kernels& nqueens::split::kernels() {
  static const cuda::split_kernel::SplitKernels instance;
  return instance;
}
