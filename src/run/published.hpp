// The published counts. They check results and never supply one.
#pragma once

#include <optional>
#include <string>

#include "nqueens/board.hpp"
#include "nqueens/count.hpp"
#include "nqueens/options.hpp"

namespace nqueens {

struct Published {
  Count total;
  /// Whether a second, independent program has reached it.
  bool confirmed = false;
};

std::optional<Published> published_total(int n);

/// For the empty boards whose counts are not published: where the published ones point, to about 0.3%.
std::optional<double> expected_total(const Board& board);

/// Says so if a total from `least` to `most` must be over 1% from the expected one. Otherwise it is empty.
[[nodiscard]] std::string compare_with_expected(const Board& board, double least, double most);

/// Says how `total` differs from a confirmed count of the board, and is empty if it does not. Agreement, and a
/// difference from an unconfirmed or an expected count, are told to the options' callbacks.
[[nodiscard]] std::string compare_with_published(const Board& board, Count total, const Options& options);

}  // namespace nqueens
