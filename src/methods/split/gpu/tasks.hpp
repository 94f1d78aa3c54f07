// The host's side of `split` on a GPU. TaskWriter cuts batches into tasks, TrackSampler samples them for timing,
// make_probes makes the checks, and make_engine puts it all together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kernels/runtime/gpus.hpp"
#include "kernels/runtime/pipeline.hpp"
#include "kernels/split/launch.hpp"
#include "methods/split/cost.hpp"
#include "methods/split/gpu/chains.hpp"
#include "methods/split/gpu/tracks.hpp"
#include "methods/split/split.hpp"

namespace nqueens::cuda::split_gpu {

/// Takes an even sample of a batch's work: every table on every track of every chain has the same chance.
///
/// A wide board has too many rings to walk. So some are drawn, by the cost of their units, and each gives as many of
/// its tracks as make up for the rings that it stands for.
class TrackSampler {
 public:
  TrackSampler(const Job& job, std::span<const Unit> units, const Sample& sample);

  /// The rings or row sets that were drawn. They are sorted by table size, so that evenly spaced picks cover all sizes
  /// and the estimate varies less.
  [[nodiscard]] std::vector<Mask> items() const;

  /// Returns those `tracks` of a chain of items()[item] that are in the sample, which is often none. It also cuts a
  /// long chain down to a few of its `specs`, and reduces `work`, that of one track, to match.
  Range thin(std::size_t item, Range tracks, std::vector<TableSpec>& specs, double& work);

 private:
  struct Drawn {
    Mask rows;
    double share;  ///< Of its tracks, at most 1.
  };

  double next_fraction();

  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  std::vector<Drawn> drawn_;
  double tracks_due_;
};

/// The host's knowledge of a job, made once.
struct JobContext {
  JobContext(const Job& whole_job, bool share, const Tuning& gpu_tuning, const std::optional<Sample>& wanted = {});

  Job job;  ///< Without its units.
  bool share_tables;
  Tuning tuning;
  std::optional<Sample> sample;
  split::CostModel costs;
  Catalogue catalogue;
  PassRows passes;
};

/// kWithout and kWith for Indexing::kHalved, and otherwise just kBoth. Each gets its own tasks.
std::span<const Half> halves_of(Indexing indexing);

/// A task for the white cells of `half`, with no tracks yet. Appends its tables to `specs`, unless it has no cells.
BlockTask make_task(const Catalogue& catalogue, const Chain& chain, const split::Weights& weights, Half half,
                    std::vector<TableSpec>& specs);

class TaskWriter {
 public:
  TaskWriter(const JobContext& context, std::span<const Unit> units);

  /// Writes about `budget` work, and fills in all of `launch` but its input size.
  void write(double budget, Launch& launch);

  [[nodiscard]] std::span<const BlockTask> tasks() const { return tasks_; }
  [[nodiscard]] std::span<const TableSpec> specs() const { return specs_; }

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
  std::vector<TableSpec> specs_;
};

/// Makes the probes that check a GPU. That takes the CPU about `seconds`, or less on a small board. There are probes
/// for every size of table that a sample of `units` has. Their tracks and open squares are added to the context's
/// catalogue.
std::vector<Probe> make_probes(JobContext& context, std::span<const Unit> units, double seconds);

/// Makes the engine with a tuning that the caller has chosen. `gpu` must be the current device.
std::unique_ptr<Engine> make_engine(const Job& job, const split::Settings& settings, const Gpu& gpu,
                                    const Tuning& tuning, const std::optional<Sample>& sample = {});

}  // namespace nqueens::cuda::split_gpu
