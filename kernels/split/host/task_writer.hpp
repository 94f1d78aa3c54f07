// Cuts a batch of units into the tasks of one launch after another. It needs no card.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "kernels/runtime/pipeline.hpp"
#include "kernels/split/host/catalogue.hpp"
#include "kernels/split/host/chains.hpp"
#include "kernels/split/host/sample.hpp"
#include "kernels/split/host/tuning.hpp"
#include "methods/split/cost.hpp"

namespace nqueens::cuda::split_kernel {

/// The host's knowledge of a job, made once.
struct JobContext {
  JobContext(const Job& whole_job, bool share, const Tuning& card_tuning, const std::optional<Sample>& wanted = {});

  Job job;  ///< Without its units.
  bool share_tables;
  Tuning tuning;
  std::optional<Sample> sample;
  split::CostModel costs;
  Catalogue catalogue;
  StepMaker steps;
};

/// The halves of the white cells, each of which has its own tasks.
std::span<const Half> halves_of(Indexing indexing);

/// A task for the white cells of `half`, with no tracks yet. Appends its steps to `steps`, unless it has no cells.
BlockTask make_task(const Catalogue& catalogue, const Chain& chain, const split::Weights& weights, Half half,
                    std::vector<Step>& steps);

class TaskWriter {
 public:
  TaskWriter(const JobContext& context, std::span<const Unit> units);

  /// Writes about `budget` work, and fills in all of `launch` but its input size.
  void write(double budget, Launch& launch);

  [[nodiscard]] std::span<const BlockTask> tasks() const { return tasks_; }
  [[nodiscard]] std::span<const Step> steps() const { return steps_; }

 private:
  /// Moves on to the next chain that has work, and adds the cost of those without to `launch`. False if there is none.
  bool next_chain(Launch& launch);
  [[nodiscard]] bool wants_more(double budget, const Launch& launch) const;
  bool next_plan();
  void write_chain(double task_work, double budget, Launch& launch);

  const JobContext& context_;
  const Tuning& tuning_;
  std::span<const Unit> units_;
  double work_left_;

  // Where the last launch ended.
  std::size_t next_unit_ = 0;
  std::vector<Mask> items_;
  std::vector<split::Plan> plans_;  ///< Of the item taken last, still to be cut.
  std::optional<TrackSampler> sampler_;
  std::optional<ChainCutter> cutter_;
  double member_work_ = 0;
  Chain chain_;
  Range tracks_;  ///< Of the chain, still to be written.
  double track_work_ = 0;

  std::vector<BlockTask> halves_;  ///< The one or two tasks that each run of the chain's tracks gets.
  std::vector<BlockTask> tasks_;
  std::vector<Step> steps_;
};

}  // namespace nqueens::cuda::split_kernel
