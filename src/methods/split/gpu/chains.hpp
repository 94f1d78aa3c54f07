// Cuts a plan into chains: sequences of tables in which each is multiplied with the latest of the other colour. A block
// then keeps just one finished table of each colour.
//
// On an even board a member has the same value when the board is mirrored, which swaps the colours and the classes of
// its tables. A table's search is often a third shorter in one of the two, so each chain takes the better.
#pragma once

#include <vector>

#include "kernels/split/launch.hpp"
#include "kernels/split/work.hpp"
#include "methods/split/plan.hpp"

namespace nqueens::cuda::split_gpu {

struct Chain {
  std::vector<TableSpec> specs;  ///< None if its members have no solution.
  int slice_size = 0;
  int members = 0;
};

class ChainCutter {
 public:
  ChainCutter(const PassRows& passes, const split::Plan& plan);

  [[nodiscard]] const split::Plan& plan() const { return plan_; }
  [[nodiscard]] bool done() const { return next_ == plan_.member_count; }

  /// Takes the next members, for at most `most_tables` tables, which is 2 or more.
  void cut(int most_tables, Chain& chain);

 private:
  void choose_mirrors();

  const PassRows& passes_;
  split::Plan plan_;   ///< With its members in the order in which they are cut.
  Mask mirrored_ = 0;  ///< By member.
  int next_ = 0;
};

}  // namespace nqueens::cuda::split_gpu
