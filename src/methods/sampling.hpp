// Samples a board's triples uniformly without listing them all: each row of the expansion keeps the same fraction of
// its candidates, so that every triple has the same chance.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "core/mask.hpp"
#include "core/random.hpp"
#include "nqueens/board.hpp"

namespace nqueens {

class Thinning {
 public:
  Thinning(double share, std::uint64_t seed) : share_(share) {
    for (std::size_t rows = 0; rows < phases_.size(); ++rows) phases_[rows] = random_fraction(rows, seed);
  }

  /// Begins a tree whose triples lie `rows` rows below its root. With 0 rows the root is the only triple, and the
  /// result says whether it is in the sample; otherwise it is true.
  bool enters_tree(int rows) {
    chance_ = rows == 0 ? share_ : std::pow(share_, 1.0 / rows);
    return rows != 0 || keeps_next(phases_.back());
  }

  Mask keep(Mask candidates, int rows_left) {
    for (Mask rest = candidates; rest != 0; rest = without_lowest(rest)) {
      if (!keeps_next(phases_[rows_left])) candidates -= lowest_bit(rest);
    }
    return candidates;
  }

 private:
  /// Golden-ratio steps keep the sample's size close to its mean, and cannot align with a period in the tree.
  bool keeps_next(double& phase) const {
    phase = std::fmod(phase + std::numbers::phi, 1);
    return phase < chance_;
  }

  double share_;
  double chance_ = 1;
  std::array<double, kMaxSize + 2> phases_{};  ///< By the rows left. The last is for enters_tree().
};

}  // namespace nqueens
