// Projects the total of an unfinished run. A saved run shuffles its units, so those that are finished are a random
// sample, and this is the textbook ratio estimator: the rest are taken to have the same value for their cost.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "run/ledger/ledger.hpp"

namespace nqueens::ledger {
namespace {

/// Values are skewed, so with fewer the interval would be too narrow.
constexpr double kFewestUnits = 100;
constexpr double kStandardErrors = 2.1;

/// Sums over the finished units, or over the others.
struct Sums {
  double units = 0;
  double cost = 0;
  double position = 0;
  double value = 0;
};

/// Earlier releases took the units by cost or by number. What is finished is then plainly unlike what is left.
/// Costs spread about as far as their mean, and positions by 0.29 of their range.
bool is_fair_sample(const Sums& done, const Sums& left) {
  const double units = done.units + left.units;
  const double allowed = 0.25 + 3 / std::sqrt(std::min(done.units, left.units));
  return std::abs(done.cost / done.units - left.cost / left.units) < allowed * (done.cost + left.cost) / units &&
         std::abs(done.position / done.units - left.position / left.units) < allowed * 0.29 * units;
}

}  // namespace

std::optional<Projection> project_total(const Ledger& ledger) {
  const std::vector<Unit>& units = ledger.job().units;
  Sums done;
  Sums left;
  for (std::size_t position = 0; position < units.size(); ++position) {
    const std::optional<Count> value = ledger.value(position);
    Sums& sums = value ? done : left;
    sums = {sums.units + 1, sums.cost + units[position].cost, sums.position + static_cast<double>(position),
            sums.value + value.value_or(0).to_double()};
  }
  if (done.units < kFewestUnits || done.value == 0 || left.units == 0 || !is_fair_sample(done, left))
    return std::nullopt;
  const double ratio = done.value / done.cost;

  // A shard is no random sample: its units share the low digits of their position, and so some rows, which can move its
  // ratio by several percent. The next digit shows how far one digit moves it. That error applies to the part of the
  // remaining cost that lies in other shards than the finished cost does.
  std::set<std::uint64_t> shard_counts;
  for (const Attempt& attempt : ledger.attempts()) shard_counts.insert(attempt.source.shard.count);
  double variance = 0;
  for (const std::uint64_t shards : shard_counts) {
    std::map<std::uint64_t, double> imbalance;
    std::array<double, 8> by_digit{};
    double squares = 0;
    for (std::size_t position = 0; position < units.size(); ++position) {
      const std::optional<Count> value = ledger.value(position);
      imbalance[position % shards] += units[position].cost / (value ? -done.cost : left.cost);
      const double residual = value ? value->to_double() - ratio * units[position].cost : 0;
      by_digit.at(position / shards % by_digit.size()) += residual * by_digit.size() / done.cost;
      squares += residual * residual;
    }
    double elsewhere = 0;
    for (const auto& [shard, share] : imbalance) elsewhere += std::max(share, 0.0) * left.cost;
    double own = squares / done.units * left.units * (done.units + left.units) / done.units;
    for (const double shift : by_digit) own += std::pow(shift * elsewhere, 2) / (by_digit.size() - 1);
    variance = std::max(variance, own);
  }
  const double total = done.value + ratio * left.cost;
  const double error = kStandardErrors * std::sqrt(variance);
  return Projection{total, std::max(total - error, done.value), total + error};
}

}  // namespace nqueens::ledger
