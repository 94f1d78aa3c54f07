#include "audit/symmetric.hpp"

#include <fmt/core.h>

#include "audit/saved_run.hpp"
#include "base/machine.hpp"
#include "base/notes.hpp"
#include "base/text.hpp"
#include "schedule/progress.hpp"
#include "solutions/turns.hpp"

namespace nqueens::audit {
namespace {

/// From here on the half turn takes a core seconds.
constexpr int kSlowFrom = 26;

Worker turn_worker(int n, Transform turn, const Options& options) {
  constexpr double kBatchSeconds = 10;
  const int threads = options.threads.value_or(default_threads());
  return {.name = "cpu",
          .device = processor_name(),
          .engine = {"turn-cpu"},
          .make_engine = [=] { return solutions::make_turn_engine(n, turn, threads); },
          .speed = static_cast<double>(threads),
          .batch_seconds = kBatchSeconds};
}

Count count_unchanged(int n, Transform turn, const Options& options) {
  const Job job = solutions::make_turn_job(n, turn);
  const Worker worker = turn_worker(n, turn, options);
  if (!options.record) {
    const Outcome outcome = schedule(job.units, {worker}, make_hooks(options, cost_of(job.units)));
    if (!outcome.finished) throw UnfinishedError("stopped before the count was whole; with --run DIR it could resume");
    return outcome.total;
  }
  const RecordRun record{options.record->folder / job.scheme};
  const ledger::Ledger saved = ledger::load_ledger(record.folder, job, options);
  Count total;
  std::vector<Unit> lacking;
  for (std::size_t position = 0; position < job.units.size(); ++position) {
    if (saved.is_disputed(position)) {
      throw MismatchError(fmt::format("{}. A symmetric count has no second opinion: remove {}, and count again",
                                      saved.testimony(position), printable(record.folder.string())));
    }
    if (const std::optional<Count> value = saved.value(position)) total += *value;
    else lacking.push_back(job.units[position]);
  }
  if (lacking.empty()) return total;
  const double cost = cost_of(lacking);
  const Outcome outcome = schedule_and_save(job, lacking, {worker}, record, Role::kCount,
                                            make_hooks(options, cost, 1 - cost / cost_of(job.units)));
  if (!outcome.finished) throw UnfinishedError(describe_stop(outcome.units));
  return total + outcome.total;
}

}  // namespace

SymmetricCounts symmetric_counts(int n, const Options& options) {
  make_config(Board(n), {.threads = options.threads});  // which refuses a bad size or number of threads
  if (options.record) ledger::require_own(options.record->folder, ledger::name_of({Board(n)}));
  if (n >= kSlowFrom) note(options, "counting the solutions that a half or quarter turn leaves unchanged");
  return {count_unchanged(n, kHalfTurn, options), count_unchanged(n, kQuarterTurn, options)};
}

bool has_symmetric_counts(const std::filesystem::path& folder) {
  return std::filesystem::exists(folder / solutions::make_turn_job(0, kHalfTurn).scheme);
}

UniqueCounts unique_counts(int n, Count total, const Options& options) {
  const auto [half_turn, quarter_turn] = symmetric_counts(n, options);
  return {solutions::count_orbits(n, total, half_turn, quarter_turn), total, half_turn, quarter_turn};
}

}  // namespace nqueens::audit
