// The host's side of `split` on a GPU. A Catalogue lists a board's tracks, a JobContext turns units into chains, and a
// TaskWriter cuts those into tasks. TrackSampler samples them for timing, make_probes makes the checks, and make_engine
// puts it all together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "kernels/runtime/gpus.hpp"
#include "kernels/runtime/pipeline.hpp"
#include "kernels/split/launch.hpp"
#include "methods/split/cost.hpp"
#include "methods/split/plan.hpp"
#include "methods/split/split.hpp"

namespace nqueens::cuda::split_gpu {

// Tracks, which tracks.cpp makes.

struct ListedTrack {
  std::vector<Mask> slices;  ///< The packed odd columns of each.
  std::vector<Sweep> white;
  std::vector<Sweep> black;
};

/// Each slice is on one track. With `twins`, which needs an empty board, its twin may stand for it instead. On an odd
/// board that is its mirror image. A slice is a track of its own unless `may_join` says otherwise.
std::vector<ListedTrack> list_tracks(const Geometry& geometry, bool twins, const std::function<bool(Mask)>& may_join);

struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// The open squares, tracks and cells of a board, listed once, so that a task names its own by two ranges. Tracks are
/// sorted by size and then by falling key, and cells by size and then by rising mask.
///
/// On an odd board the slices of a track differ in their keys, so a row set may want only some of them. There the
/// slices are listed several times. In each *listing*, only those whose keys lie beyond its bound share tracks.
class Catalogue : public BoardData {
 public:
  Catalogue(const Job& job, bool share_tables, const Geometry& geometry, bool for_sample = false);

  /// The first listing in which these weights are the same all along each track. All later ones will do too.
  [[nodiscard]] int listing_for(const split::Weights& weights) const;
  /// The tracks whose slices have `size` odd columns, except those in which every weight is 0.
  [[nodiscard]] Range tracks_of(int listing, int size, const split::Weights& weights) const;
  /// The cells of such a slice.
  [[nodiscard]] Range cells_of(int size) const { return cells_by_size_[size + surplus_]; }

  /// For probes. Adds a copy of a track that ends after at most `slices`, which are numbered from `first_slice`, and
  /// returns its place.
  std::uint32_t add_start_of_track(std::size_t track, int slices, int first_slice);

 private:
  int surplus_;                                     ///< How many more even columns than odd ones the white queens have.
  std::vector<Mask> bounds_;                        ///< Of all listings but the last.
  std::vector<std::vector<Range>> tracks_by_size_;  ///< For each listing.
  std::vector<Range> cells_by_size_;
};

// Chains, which chains.cpp makes.

/// A ring, or up to four row sets of a unit whose tables pair: `rows` with neither, either or both of two swaps. A swap
/// has two rows, of which it gives the white one to black and the black one to white.
struct Group {
  Mask rows = 0;
  Mask even_swap = 0;  ///< Two even rows, or none. It changes one row of the white table's second class.
  Mask odd_swap = 0;   ///< Two odd rows, or none. It does the same to the black table.
  double share = 1;    ///< A sample takes only this part of its tracks.
};

struct Chain {
  std::vector<SearchSpec> specs;  ///< None if its members have no solution.
  std::vector<split::Weights> weights;
  int multiplier = 1;
  int slice_size = 0;
  Range tracks;
  double cost = 0;  ///< Its part of that of the unit.
  /// A sample has left out some searches, and perhaps every partner. The total is then formed as that of a probe, so
  /// that two settings can still be compared by it.
  bool incomplete = false;
};

/// The host's knowledge of a job, made once.
class JobContext {
 public:
  JobContext(const Job& whole_job, bool share_tables, const Tuning& gpu_tuning,
             const std::optional<Sample>& wanted = {});

  /// The groups whose values add up to a unit.
  [[nodiscard]] std::vector<Group> groups_of(UnitId unit) const;

  /// The chains whose values add up to a group.
  [[nodiscard]] std::vector<Chain> chains_of(const Group& group) const;

  /// A task for the chain, with no searches and no tracks yet.
  [[nodiscard]] BlockTask task_for(const Chain& chain) const;

  Job job;  ///< Without its units.
  Tuning tuning;
  std::optional<Sample> sample;
  Catalogue catalogue;

 private:
  void add_ring(const split::Plan& plan, double cost, std::vector<Chain>& chains) const;
  void add_row_sets(const Group& group, std::vector<Chain>& chains) const;

  bool share_tables_;
  split::BoardRules rules_;
  split::CostModel costs_;
  PassRows passes_;
};

// Tasks, and the engine that runs them.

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
std::unique_ptr<Engine> make_engine(const Job& job, const Config& config, const Gpu& gpu, const Tuning& tuning,
                                    const std::optional<Sample>& sample = {});

}  // namespace nqueens::cuda::split_gpu
