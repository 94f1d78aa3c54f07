// The host's side of `split` on a GPU. TaskWriter cuts batches into tasks, TrackSampler samples them for timing,
// make_probes makes the checks, and make_engine puts it all together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "kernels/runtime/gpus.hpp"
#include "kernels/runtime/pipeline.hpp"
#include "kernels/split/launch.hpp"
#include "methods/split/gpu/chains.hpp"
#include "methods/split/split.hpp"

namespace nqueens::cuda::split_gpu {

/// Takes an even sample of a batch's work: every search on every track of every chain has the same chance.
///
/// A wide board has too many groups to walk. So some are drawn, by the cost of their units, and each gives as many of
/// its tracks as make up for the groups that it stands for.
class TrackSampler {
 public:
  explicit TrackSampler(const Sample& sample) : sample_(sample), tracks_due_(next_fraction()) {}

  /// The groups come sorted by table size, so that evenly spaced picks cover all sizes and the estimate varies less.
  std::vector<Group> draw_groups(const JobContext& context, std::span<const Unit> units);

  /// Leaves a chain of a group that has this Group::share only its tracks that are in the sample, which is often none.
  /// It also cuts a long chain down to a few of its searches, and reduces its cost to match.
  void thin(double share, Chain& chain);

 private:
  double next_fraction() { return random_fraction(draws_++, sample_.seed); }

  Sample sample_;
  std::uint64_t draws_ = 0;
  double tracks_due_;
};

class TaskWriter {
 public:
  TaskWriter(const JobContext& context, std::span<const Unit> units);

  /// Writes about `budget` work, and fills in all of `launch` but its input size.
  void write(double budget, Launch& launch);

  [[nodiscard]] std::span<const BlockTask> tasks() const { return tasks_; }
  [[nodiscard]] std::span<const SearchSpec> specs() const { return specs_; }

 private:
  /// Drops chains until the last has work, and adds their cost to `launch`. False if there is none.
  bool find_chain(Launch& launch);
  [[nodiscard]] bool wants_more(double budget, const Launch& launch) const;
  void write_chain(double task_work, double budget, Launch& launch);

  const JobContext& context_;
  const Tuning& tuning_;
  std::span<const Unit> units_;
  double work_left_;

  // Where the last launch ended.
  std::size_t next_unit_ = 0;
  std::vector<Group> groups_;
  std::vector<Chain> chains_;  ///< Of the group taken last, with the tracks that are still to be written.
  std::optional<TrackSampler> sampler_;

  std::vector<BlockTask> tasks_;
  std::vector<SearchSpec> specs_;
};

/// Makes the probes that check a GPU. That takes the CPU about `seconds`, or less on a small board. There are probes
/// for every size of table that a sample of `units` has. Their tracks and open squares are added to the context's
/// catalogue.
std::vector<Probe> make_probes(JobContext& context, std::span<const Unit> units, double seconds);

/// Makes the engine with a tuning that the caller has chosen. `gpu` must be the current device.
std::unique_ptr<Engine> make_engine(const Job& job, const split::Settings& settings, const Gpu& gpu,
                                    const Tuning& tuning, const std::optional<Sample>& sample = {});

}  // namespace nqueens::cuda::split_gpu
