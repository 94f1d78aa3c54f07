// Both ends of a pool: the client, which hands units out, and a worker, which computes them.
#include "nqueens/pool.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "core/random.hpp"
#include "run/saved_run.hpp"
#include "run/tuning.hpp"

namespace nqueens {
namespace {

/// The position of a unit among some that come by rising id.
std::size_t position_among(std::span<const Unit> units, UnitId id) {
  const auto found = std::ranges::lower_bound(units, id, {}, &Unit::id);
  if (found == units.end() || found->id != id) throw InputError(fmt::format("unit {} is no part of this work", id));
  return found - units.begin();
}

}  // namespace

Outcome hand_out(const Assignment& assignment, const Hooks& hooks) {
  const Stopwatch stopwatch;
  const ledger::JobName job = ledger::name_of(*assignment.job);
  const std::vector<Unit>& units = assignment.units;
  std::vector<std::pair<std::uint64_t, double>> wanted(units.size());
  std::ranges::transform(units, wanted.begin(), [](const Unit& unit) { return std::pair(unit.id, unit.cost); });
  std::ranges::sort(wanted, {}, [](const auto& unit) { return shuffled_place(unit.first); });
  const Pool& pool = *assignment.devices.pool;
  pool.begin({job.board, job.scheme, assignment.config.for_audit ? assignment.engine() : "", assignment.wrong_devices},
             wanted);

  Outcome outcome;
  std::vector<std::optional<Count>> arrived(units.size());
  std::optional<UnitId> disputed;
  double finished = 0;
  double recent_cost = 0;
  double recent_seconds = 0;
  Stopwatch since_look;
  for (bool stopped = false; outcome.units < units.size() && !stopped;) {
    // This is read first, so that what arrived before a stop is still saved.
    stopped = hooks.stop.stop_requested();
    for (const Delivery& delivery : pool.collect()) {
      std::vector<UnitValue> values;
      for (const auto& [id, value] : delivery.values) {
        const std::size_t position = position_among(units, id);
        values.push_back({units[position], value});
        if (arrived[position].value_or(value) != value) disputed = id;
        if (arrived[position]) continue;
        arrived[position] = value;
        ++outcome.units;
        outcome.total += value;
        finished += units[position].cost;
        recent_cost += units[position].cost;
      }
      hooks.on_values(
          {.name = delivery.host, .device = delivery.device, .engine = delivery.engine, .delivery = &delivery}, values);
    }
    if (disputed) throw MismatchError(fmt::format("two workers gave unit {} different values", *disputed));
    // Workers come and go, so the speed forgets what lies back over five minutes, or a tenth of the time so far.
    const double lap = since_look.lap();
    const double kept = std::exp(-lap / std::max(300.0, stopwatch.seconds() / 10));
    recent_cost *= kept;
    recent_seconds = (finished > 0 ? kept * recent_seconds : 0) + lap;
    hooks.on_progress(finished, recent_cost / recent_seconds);
  }
  outcome.finished = outcome.units == units.size();
  outcome.seconds = stopwatch.seconds();
  return outcome;
}

void serve(const Order& order, const std::function<std::vector<std::uint64_t>()>& take,
           const std::function<void(const Delivery&)>& deliver, const Options& options) {
  const Work work = count_named({order.board, order.scheme}, options);
  Assignment assignment = without_wrong_gpus(choose_devices(work, options), work, order.wrong_devices, options);
  if (const std::string own = name_of(sources_of(assignment).front()); std::ranges::count(order.wrong_devices, own) > 0)
    throw DeviceError(own + " was proved wrong in this run");
  for (const AuditEngine& engine :
       method_of(work.config.method).audit_engines(work.job->board, assignment.devices.device_kind())) {
    if (engine.name == order.engine) assignment.config.for_audit = engine;
  }
  if (!assignment.config.for_audit) tune_gpus(assignment, options);

  Hooks hooks = make_hooks(options, assignment.cost());
  hooks.more_units = [&] {
    std::vector<Unit> units;
    for (const UnitId id : take()) units.push_back(assignment.units[position_among(assignment.units, id)]);
    return units;
  };
  const std::string call = fmt::format("{:x}{:x}", std::random_device()(), std::random_device()());
  hooks.on_values = [&, stopwatch = Stopwatch()](const Worker& worker, std::span<const UnitValue> values) {
    const ledger::Source own = ledger::local_source(worker.device, worker.engine);
    Delivery delivery{call + worker.name, own.program, own.binary, own.host, own.device, own.engine};
    delivery.seconds = stopwatch.seconds();
    for (const UnitValue& value : values) delivery.values.emplace_back(value.unit.id, value.value);
    deliver(delivery);
  };
  // The tick is also how long an idle device may wait for units that have arrived.
  schedule({}, make_workers(assignment, {.saved = true}), hooks, {.tick = 0.02});
}

}  // namespace nqueens
