// A count, from the options to the total.
#include <fmt/core.h>

#include "core/clock.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "nqueens/nqueens.hpp"
#include "run/devices.hpp"
#include "run/published.hpp"
#include "run/saved_run.hpp"
#include "run/scheduler.hpp"
#include "run/tuning.hpp"

namespace nqueens {
namespace {

struct Attempt {
  std::optional<Count> total;
  /// Empty if there was nothing to do.
  std::optional<Devices> devices;
  Outcome outcome{.finished = true};
};

Attempt count_unsaved(const Work& work, const Options& options) {
  Assignment assignment = choose_devices(work, options);
  tune_gpus(assignment, options);
  const Outcome outcome = schedule(assignment.units, make_workers(assignment), make_hooks(options, assignment.cost()));
  return {outcome.finished ? std::optional(outcome.total) : std::nullopt, assignment.devices, outcome};
}

/// What a shard has left to do. A unit in dispute is done again, since this device may be the one to settle it.
struct Backlog {
  Backlog(const ledger::Ledger& ledger, const Shard& shard) {
    double shard_cost = 0;
    const std::vector<Unit>& all = ledger.job().units;
    for (std::size_t position = 0; position < all.size(); ++position) {
      if (!in_shard(position, shard)) continue;
      shard_cost += all[position].cost;
      if (!ledger.value(position)) units.push_back(all[position]);
    }
    if (shard_cost > 0) share_done = 1 - cost_of(units) / shard_cost;
  }

  std::vector<Unit> units;
  double share_done = 0;
};

/// Removes the units that only `verify` can settle, since a run under a time limit could otherwise redo them for ever.
/// They already have this engine's opinion or, if this device was proved wrong, any value at all.
void leave_to_verify(Assignment& assignment, const ledger::Ledger& ledger) {
  const bool wrong = ledger.is_proved_wrong(sources_of(assignment).front());
  const ledger::Opinions own = ledger::opinion_of(assignment.engine(), assignment.job->scheme);
  std::erase_if(assignment.units, [&](const Unit& unit) {
    const std::size_t position = *ledger.position_of(unit.id);
    return wrong ? !ledger.facts(position).empty() : (ledger.opinions(position) & own) != 0;
  });
}

/// Throws unless every unit of the shard has its value.
void require_finished(const ledger::Ledger& ledger, const RecordRun& record, const Options& options) {
  std::vector<std::string> of_other_shards;
  for (std::size_t position = 0; position < ledger.job().units.size(); ++position) {
    if (ledger.value(position)) continue;
    if (!in_shard(position, record.shard)) {
      if (ledger.is_disputed(position)) of_other_shards.push_back(ledger.describe_doubt(position));
    } else if (ledger.facts(position).empty()) {
      throw StorageError(fmt::format("values that were saved in {} are gone: the same command will redo them",
                                     printable(record.folder.string())));
    } else {
      throw MismatchError(ledger.describe_doubt(position));
    }
  }
  warn_of_some(options, of_other_shards, "dispute");
}

Attempt count_saved(const Work& work, const Options& options) {
  const RecordRun& record = *options.record;
  ledger::Ledger ledger = ledger::load_ledger(record.folder, *work.job, options);
  const Backlog backlog(ledger, record.shard);
  Attempt attempt;
  // Even with no unit to compute, a new folder gets a file, which records the job that it belongs to.
  if (!backlog.units.empty() || ledger.attempts().empty()) {
    if (backlog.share_done > 0) {
      note(options, fmt::format("resuming with {} done and {} to go", format_share(backlog.share_done),
                                counted(backlog.units.size(), "unit")));
    }
    const Work left{work.job, work.config, backlog.units};
    Assignment assignment = without_wrong_gpus(choose_devices(left, options), left, ledger.wrong_devices(), options);
    leave_to_verify(assignment, ledger);
    tune_gpus(assignment, options);
    attempt.devices = assignment.devices;
    attempt.outcome =
        schedule_and_save(assignment, record, Role::kCount, make_hooks(options, assignment.cost(), backlog.share_done));
    if (!attempt.outcome.finished) return attempt;
    // The total comes from the disk, where other shards may have added theirs.
    ledger = ledger::read_ledger(record.folder, *work.job);
  }
  require_finished(ledger, record, options);
  attempt.total = ledger.total();
  return attempt;
}

}  // namespace

Result try_count(const Board& board, const Options& options) {
  const Stopwatch stopwatch;
  const Work work = whole_count(board, choose_config(board, options));
  const Attempt attempt = options.record ? count_saved(work, options) : count_unsaved(work, options);
  const std::string wrong_total = attempt.total ? compare_with_published(board, *attempt.total, options) : "";
  if (!wrong_total.empty()) throw MismatchError(wrong_total);
  if (attempt.total) {
    const std::string unexpected = compare_with_expected(board, attempt.total->to_double(), attempt.total->to_double());
    if (!unexpected.empty()) warn(options, unexpected);
  }
  const double seconds = stopwatch.seconds();
  return {.total = attempt.total,
          .stopped = !attempt.outcome.finished,
          .method = work.config.method,
          .devices = attempt.devices ? attempt.devices->names() : std::vector<std::string>(),
          .threads = attempt.devices ? attempt.devices->threads : 0,
          .seconds = seconds,
          .setup_seconds = seconds - (attempt.outcome.seconds - attempt.outcome.setup_seconds),
          .units_done = attempt.outcome.units};
}

Count count(const Board& board, const Options& options) {
  const Result result = try_count(board, options);
  if (!result.total) throw UnfinishedError(result.stopped ? "the count was stopped" : "other shards have work left");
  return *result.total;
}

Count count(int n, const Options& options) { return count(Board(n), options); }

}  // namespace nqueens
