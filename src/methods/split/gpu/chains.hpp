// Turns rings and row sets into chains: sequences of searches in which each table is multiplied with tables that were
// filled shortly before. A block then keeps only four tables of a slice. Wherever it can, a search fills a pair of
// tables. docs/how-it-works.md says which tables pair.
#pragma once

#include <optional>
#include <vector>

#include "kernels/split/launch.hpp"
#include "kernels/split/work.hpp"
#include "methods/split/cost.hpp"
#include "methods/split/gpu/tracks.hpp"
#include "methods/split/plan.hpp"

namespace nqueens::cuda::split_gpu {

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

}  // namespace nqueens::cuda::split_gpu
