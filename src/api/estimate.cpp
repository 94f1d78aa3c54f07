#include "nqueens/estimate.hpp"

#include <fmt/core.h>

#include "audit/method_choice.hpp"
#include "base/clock.hpp"
#include "base/load.hpp"
#include "base/notes.hpp"
#include "devices/choice.hpp"
#include "devices/gpu_forecast.hpp"
#include "devices/workers.hpp"
#include "schedule/forecast.hpp"
#include "schedule/progress.hpp"

namespace nqueens {
namespace {

constexpr double kSampleSeconds = 6;

std::optional<Forecast> forecast_of(const Assignment& assignment, const Options& options) {
  const Hooks hooks = make_hooks(options, assignment.cost());
  if (assignment.devices.cards.empty()) {
    const CountingMethod& method = method_of(assignment.config.method);
    const int threads = assignment.devices.threads;
    if (auto time =
            method.forecast_on_cpu(*assignment.job, assignment.config, threads, 2 * kSampleSeconds, options.stop)) {
      return time;
    }
  } else if (assignment.guessed_seconds() > kSampleSeconds) {
    return forecast_on_gpus(assignment, 2 * kSampleSeconds, 4 * kSampleSeconds, hooks);
  }
  return forecast(assignment.units, make_workers(assignment, kOnlyTimed), kSampleSeconds, hooks);
}

}  // namespace

Estimate estimate(const Board& board, const Options& options) {
  const Stopwatch stopwatch;
  const Assignment assignment = choose_devices(whole_count(board, audit::choose_config(board, options)), options);
  const double planning = stopwatch.seconds();
  const Load before = Load::now();
  const bool on_cpu = assignment.devices.cards.empty();
  const std::optional<Forecast> time = forecast_of(assignment, options);
  if (!time) throw UnfinishedError("stopped before there was an estimate");
  if (time->trials == 0 && !assignment.units.empty())
    warn(options, "no work ended in the time for samples, so this is only a guess");
  if (const Load load = Load::now() - before; on_cpu && load.wall > 1 && is_disturbed(load, false)) {
    warn(options,
         fmt::format(
             "the machine is busy: other work kept {:.1f} processors during the sample, so an idle one may be faster",
             (load.busy - load.own) / load.wall));
  }
  return {.method = assignment.config.method,
          .devices = assignment.devices.names(),
          .threads = assignment.devices.threads,
          .seconds = planning + time->expected,
          .seconds_least = planning + time->least,
          .seconds_most = planning + time->most};
}

}  // namespace nqueens
