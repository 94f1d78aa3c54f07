// Where a run stands, and its values for an export.
#include <algorithm>
#include <map>
#include <tuple>

#include "run/ledger/ledger.hpp"

namespace nqueens::ledger {
namespace {

constexpr double kHour = 3600;

double seconds_of(std::uint64_t milliseconds) { return static_cast<double>(milliseconds) / 1000; }

/// The cost that each attempt counted of some units, by the attempt's index.
using Costs = std::map<std::size_t, double>;

/// The cost counted per second. Pauses between attempts are left out, and attempts that overlap add up.
std::optional<double> recent_speed(std::span<const Attempt> attempts, const Costs& costs) {
  struct Interval {
    double start;
    double end;
    double speed;
  };
  std::vector<Interval> intervals;
  for (const auto& [index, cost] : costs) {
    const Attempt& attempt = attempts[index];
    if (attempt.source.role != Role::kCount || attempt.milliseconds == 0) continue;
    const double start = seconds_of(attempt.source.started);
    const double length = seconds_of(attempt.milliseconds);
    intervals.push_back({start, start + length, cost / length});
  }
  if (intervals.empty()) return std::nullopt;
  std::ranges::sort(intervals, {}, &Interval::start);
  const double window_start = std::ranges::max(intervals, {}, &Interval::end).end - kHour;
  double cost = 0;
  double seconds = 0;
  double covered_until = window_start;
  for (const Interval& interval : intervals) {
    cost += interval.speed * std::max(0.0, interval.end - std::max(interval.start, window_start));
    seconds += std::max(0.0, interval.end - std::max(interval.start, covered_until));
    covered_until = std::max(covered_until, interval.end);
  }
  if (cost <= 0 || seconds <= 0) return std::nullopt;
  return cost / seconds;
}

/// The state of all the units, or of one shard's.
struct Share {
  Costs counted;
  std::size_t units_done = 0;
  double cost_done = 0;
  double cost_left = 0;

  void add(const Ledger& ledger, std::size_t position) {
    const double cost = ledger.job().units[position].cost;
    const bool done = ledger.value(position).has_value();
    for (const Fact& fact : ledger.facts(position)) counted[fact.source] += cost;
    units_done += done ? 1 : 0;
    (done ? cost_done : cost_left) += cost;
  }

  /// The time of a single unit may be several times what its cost suggests, so a few of them tell nothing.
  [[nodiscard]] std::optional<double> seconds_left(const Ledger& ledger) const {
    const std::optional<double> speed = recent_speed(ledger.attempts(), counted);
    if (!speed || (units_done < 30 && cost_done < cost_left / 4)) return std::nullopt;
    return cost_left / *speed;
  }
};

std::uint64_t latest_shard_count(std::span<const Attempt> attempts) {
  std::pair<std::uint64_t, std::uint64_t> latest = {0, 1};
  for (const Attempt& attempt : attempts) {
    const Source& source = attempt.source;
    if (source.role == Role::kCount) latest = std::max(latest, {source.started, source.shard.count});
  }
  return latest.second;
}

std::vector<Contribution> contributions_of(std::span<const Attempt> attempts, std::size_t total_units,
                                           double total_cost) {
  std::map<std::tuple<Role, std::string, std::string, std::string, std::string, std::string>, Contribution> by_author;
  for (const Attempt& attempt : attempts) {
    if (attempt.units == 0) continue;
    const Source& source = attempt.source;
    const Contribution blank{source.host, source.device, source.engine, source.program, source.role, 0, 0,
                             0,           source.binary};
    Contribution& sum =
        by_author
            .try_emplace({source.role, source.host, source.device, source.engine, source.program, source.binary}, blank)
            .first->second;
    sum.units += attempt.units;
    sum.share += attempt.cost / total_cost;
    // Costs that were added in another order may fall short of the whole by a rounding error.
    if (sum.units == total_units && sum.share > 1 - 1e-9) sum.share = std::max(sum.share, 1.0);
    sum.seconds += seconds_of(attempt.milliseconds);
  }
  std::vector<Contribution> contributions;
  contributions.reserve(by_author.size());
  for (const auto& [author, contribution] : by_author) contributions.push_back(contribution);
  return contributions;
}

}  // namespace

RunStatus summarize(const Ledger& ledger) {
  const std::vector<Unit>& units = ledger.job().units;
  const double total_cost = cost_of(units);
  RunStatus status{.board = ledger.job().board,
                   .scheme = ledger.job().scheme,
                   .units = units.size(),
                   .damaged_files = ledger.damage().size(),
                   .shards = latest_shard_count(ledger.attempts()),
                   .contributions = contributions_of(ledger.attempts(), units.size(), total_cost),
                   .wrong_devices = ledger.wrong_devices()};
  Share all;
  std::map<std::uint64_t, Share> shards;
  for (std::size_t position = 0; position < units.size(); ++position) {
    all.add(ledger, position);
    shards[position % status.shards].add(ledger, position);
    if (const std::optional<Count> value = ledger.value(position)) {
      const Support support = ledger.support(position);
      if (support == Support::kConfirmed) ++status.units_confirmed;
      if (support == Support::kRepeated) ++status.units_repeated;
      if (ledger.is_contested(position))
        status.settled.push_back({units[position].id, value, ledger.describe_values(position)});
    } else {
      if (ledger.is_contested(position))
        status.disputed.push_back({units[position].id, std::nullopt, ledger.describe_values(position)});
      else if (!ledger.facts(position).empty()) ++status.units_distrusted;
    }
  }
  status.units_done = all.units_done;
  status.done = all.cost_left > 0 ? 1 - all.cost_left / total_cost : 1;
  status.projection = project_total(ledger);
  if (const std::optional<double> speed = recent_speed(ledger.attempts(), all.counted))
    status.done_per_hour = *speed * kHour / total_cost;
  // The pace of all together covers the shards that wait for a machine, and a shard's own pace one that lags.
  status.seconds_left = all.seconds_left(ledger);
  for (const auto& [index, shard] : shards) {
    if (shard.cost_left > 0) status.unfinished_shards.push_back(index);
    if (status.seconds_left) status.seconds_left = std::max(status.seconds_left, shard.seconds_left(ledger));
  }
  return status;
}

Export export_of(const Ledger& ledger) {
  const Job& job = ledger.job();
  Export values{.job = name_of(job), .units = job.units.size(), .total = ledger.total()};
  for (std::size_t position = 0; position < job.units.size(); ++position) {
    if (const std::optional<Count> value = ledger.value(position))
      values.rows.push_back({job.units[position].id, *value});
  }
  return values;
}

}  // namespace nqueens::ledger
