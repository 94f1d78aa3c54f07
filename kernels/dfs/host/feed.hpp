// Expands a batch of starts into triples, one launch's worth at a time.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/dfs/host/launcher.hpp"
#include "kernels/runtime/pipeline.hpp"
#include "methods/dfs/expansion.hpp"

namespace nqueens::cuda::dfs_kernel {

/// A launch's input is the tasks and then the row plans, and in each those of the probes come last.
class TripleFeed final : public Feed {
 public:
  /// `card` must be current.
  TripleFeed(const Job& job, const Config& config, const Card& card, const std::optional<Sample>& sample);

  [[nodiscard]] Capacity capacity() const override;
  void begin(std::span<const Unit> units) override;
  void prepare(double budget, std::span<std::byte> input, Launch& launch) override;
  void enqueue(const LaunchSite& site) override;

 private:
  /// A triple of the job, at the depth of all others.
  struct Probe {
    ThreadTask task;  ///< Its row plan is numbered among those of the probes.
    RowPlan row_plan;
    double steps;
    Count value;
  };

  [[nodiscard]] std::vector<Probe> make_probes(double seconds) const;
  /// Adds tasks of the current unit. Returns false if the launch is full before the unit is finished.
  bool add_tasks(double budget, ThreadTask* tasks, Launch& launch);
  void add_probes(ThreadTask* tasks, Launch& launch);

  std::vector<dfs::Start> starts_;
  dfs::Planner planner_;
  Variant variant_;
  std::size_t most_tasks_;  ///< In one launch, without the probes.
  std::size_t most_row_plans_;
  std::optional<Sample> sample_;
  Launcher launcher_;
  Probes<Probe> probes_;

  std::span<const Unit> units_;
  std::size_t unit_ = 0;
  std::size_t stride_ = 1;  ///< From one unit to the next. A sample skips some.
  dfs::Plan plan_;
  std::optional<Thinning> thinning_;
  std::optional<dfs::Expansion> expansion_;

  // These describe the launch prepared last.
  std::vector<RowPlan> row_plans_;
  std::size_t task_count_ = 0;
  double steps_ = 0;
  std::uint64_t host_nodes_ = 0;
};

}  // namespace nqueens::cuda::dfs_kernel
