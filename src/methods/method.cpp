#include "methods/method.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "nqueens/errors.hpp"

namespace nqueens {

int choose_depth(int n, const Depths& depths, std::optional<int> depth) {
  if (depth && (*depth < depths.least || *depth > depths.most)) {
    throw InputError(
        fmt::format("depth {} is not allowed for n={}: it is from {} to {}", *depth, n, depths.least, depths.most));
  }
  return depth.value_or(depths.usual);
}

double error_of_mean(std::span<const double> samples) {
  // Two standard errors, widened as Student's t does for so few trials.
  constexpr double kStandardErrors = 2.3;
  if (samples.size() < 2) return 1;
  const auto count = static_cast<double>(samples.size());
  const double mean = std::reduce(samples.begin(), samples.end()) / count;
  double squares = 0;
  for (const double sample : samples) squares += std::pow(sample / mean - 1, 2);
  return kStandardErrors * std::sqrt(squares / (count - 1) / count);
}

}  // namespace nqueens
