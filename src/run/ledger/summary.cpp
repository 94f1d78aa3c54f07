// Where a run stands, and its values for an export.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "run/ledger/ledger.hpp"

namespace nqueens::ledger {
namespace {

constexpr double kHour = 3600;

double seconds_of(std::uint64_t milliseconds) { return static_cast<double>(milliseconds) / 1000; }

/// The cost counted per second. Pauses between attempts are left out, and attempts that overlap add up.
std::optional<double> recent_speed(std::span<const Attempt> attempts) {
  struct Interval {
    double start;
    double end;
    double speed;
  };
  std::vector<Interval> intervals;
  for (const Attempt& attempt : attempts) {
    if (attempt.source.role != Role::kCount || attempt.milliseconds == 0) continue;
    const double start = seconds_of(attempt.source.started);
    const double length = seconds_of(attempt.milliseconds);
    intervals.push_back({start, start + length, attempt.cost / length});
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
  std::set<std::uint64_t> unfinished;
  double cost_left = 0;
  for (std::size_t position = 0; position < units.size(); ++position) {
    if (const std::optional<Count> value = ledger.value(position)) {
      ++status.units_done;
      const Support support = ledger.support(position);
      if (support == Support::kConfirmed) ++status.units_confirmed;
      if (support == Support::kRepeated) ++status.units_repeated;
      if (ledger.is_contested(position))
        status.settled.push_back({units[position].id, value, ledger.describe_values(position)});
    } else {
      cost_left += units[position].cost;
      unfinished.insert(position % status.shards);
      if (ledger.is_contested(position))
        status.disputed.push_back({units[position].id, std::nullopt, ledger.describe_values(position)});
      else if (!ledger.facts(position).empty()) ++status.units_distrusted;
    }
  }
  status.unfinished_shards.assign(unfinished.begin(), unfinished.end());
  status.done = cost_left > 0 ? 1 - cost_left / total_cost : 1;
  if (const std::optional<double> speed = recent_speed(ledger.attempts())) {
    status.done_per_hour = *speed * kHour / total_cost;
    status.seconds_left = cost_left / *speed;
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
