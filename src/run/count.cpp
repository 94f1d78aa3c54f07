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

/// Computes the assignment, which a record run also saves, and notes in `result` how that went.
Outcome attempt(Assignment assignment, const Options& options, double share_done, Result& result) {
  tune_gpus(assignment, options);
  const Hooks hooks = make_hooks(options, assignment.cost(), share_done);
  Outcome outcome = options.record ? schedule_and_save(assignment, *options.record, Role::kCount, hooks)
                                   : schedule(assignment.units, make_workers(assignment), hooks);
  result.stopped = !outcome.finished;
  result.devices = assignment.devices.names();
  result.threads = assignment.devices.threads;
  result.setup_seconds = outcome.setup_seconds - outcome.seconds;  // the time of the whole call is added later
  result.units_done = outcome.units;
  return outcome;
}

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

std::optional<Count> count_saved(const Work& work, const Options& options, Result& result) {
  const RecordRun& record = *options.record;
  ledger::Ledger ledger = ledger::load_ledger(record.folder, *work.job, options);
  // A unit in dispute is done again, since this device may be the one to settle it.
  Work left{work.job, work.config};
  double shard_cost = 0;
  for (std::size_t position = 0; position < work.units.size(); ++position) {
    if (!in_shard(position, record.shard)) continue;
    shard_cost += work.units[position].cost;
    if (!ledger.value(position)) left.units.push_back(work.units[position]);
  }
  const double share_done = shard_cost > 0 ? 1 - cost_of(left.units) / shard_cost : 0;
  // Even with no unit to compute, a new folder gets a file, which records the job that it belongs to.
  if (!left.units.empty() || ledger.attempts().empty()) {
    if (share_done > 0) {
      note(options, fmt::format("resuming with {} done and {} to go", format_share(share_done),
                                counted(left.units.size(), "unit")));
    }
    Assignment assignment = without_wrong_gpus(choose_devices(left, options), left, ledger.wrong_devices(), options);
    leave_to_verify(assignment, ledger);
    if (!attempt(assignment, options, share_done, result).finished) return std::nullopt;
    // The total comes from the disk, where other shards may have added theirs.
    ledger = ledger::read_ledger(record.folder, *work.job);
  }
  require_finished(ledger, record, options);
  return ledger.total();
}

}  // namespace

Result try_count(const Board& board, const Options& options) {
  const Stopwatch stopwatch;
  const Work work = whole_count(board, choose_config(board, options));
  Result result{.method = work.config.method};
  if (options.record) {
    result.total = count_saved(work, options, result);
  } else if (const Outcome outcome = attempt(choose_devices(work, options), options, 0, result); outcome.finished) {
    result.total = outcome.total;
  }
  const std::string wrong_total = result.total ? compare_with_published(board, *result.total, options) : "";
  if (!wrong_total.empty()) throw MismatchError(wrong_total);
  result.seconds = stopwatch.seconds();
  result.setup_seconds += result.seconds;
  return result;
}

Count count(const Board& board, const Options& options) {
  const Result result = try_count(board, options);
  if (!result.total) throw UnfinishedError(result.stopped ? "the count was stopped" : "other shards have work left");
  return *result.total;
}

Count count(int n, const Options& options) { return count(Board(n), options); }

}  // namespace nqueens
