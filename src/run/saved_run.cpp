#include "run/saved_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "nqueens/pool.hpp"
#include "run/ledger/format.hpp"
#include "run/published.hpp"

namespace nqueens {

Work count_named(const ledger::JobName& name, const Options& options) {
  const Board board = ledger::board_of(name);
  Work work = whole_count(board, make_config(board, name.scheme, options));
  if (work.job->scheme != name.scheme)
    throw InputError(fmt::format("the scheme '{}' needs a newer nqueens", name.scheme));
  work.config.recorded = true;
  return work;
}

SavedRun::SavedRun(std::filesystem::path path, const Options& options)
    : Work(count_named(ledger::identify_ledger(path), options)),
      folder(std::move(path)),
      ledger(ledger::load_ledger(folder, *job, options)) {}

std::string SavedRun::wrong_total(const Options& options) const {
  const std::optional<Count> total = ledger.total();
  return total ? compare_with_published(job->board, *total, options) : "";
}

RunStatus SavedRun::status(const Options& options) const {
  RunStatus status = ledger::summarize(ledger);
  status.wrong_total = wrong_total(options);
  if (status.wrong_total.empty()) status.total = ledger.total();
  status.expected_total = expected_total(job->board);
  if (status.total) {
    status.unexpected = compare_with_expected(job->board, status.total->to_double(), status.total->to_double());
  } else if (status.projection) {
    status.unexpected = compare_with_expected(job->board, status.projection->least, status.projection->most);
  }
  return status;
}

RunExport SavedRun::exported(const Options& options) const {
  const ledger::Export values = ledger::export_of(ledger);
  return {ledger::to_text(values), values.units - values.rows.size(), ledger::digest_of(values), wrong_total(options)};
}

std::vector<ledger::Source> sources_of(const Assignment& assignment) {
  std::vector<ledger::Source> sources;
  for (const Worker& worker : make_workers(assignment)) {
    sources.push_back(ledger::local_source(worker.device, worker.engine));
  }
  return sources;
}

Assignment without_wrong_gpus(Assignment assignment, const Work& work, const std::vector<std::string>& wrong,
                              const Options& options) {
  assignment.wrong_devices = wrong;
  std::vector<cuda::Gpu>& gpus = assignment.devices.gpus;
  const std::size_t passed_over = std::erase_if(gpus, [&](const cuda::Gpu& gpu) {
    // The host is left out, since a GPU may have moved to another.
    const std::string own = ledger::name_of(ledger::Source{.device = device_of(gpu)});
    if (std::ranges::none_of(wrong, [&](const std::string& name) { return name.starts_with(own); })) return false;
    warn(options, fmt::format("passing over {}: it was proved wrong in this run", name_of(gpu)));
    return true;
  });
  if (passed_over == 0 || !gpus.empty()) return assignment;
  if (options.device == Device::kCuda)
    throw DeviceError("every chosen GPU was proved wrong in this run: use another device");
  return choose_devices(work, {.device = Device::kCpu, .threads = options.threads});
}

Outcome schedule_and_save(const Assignment& assignment, const RecordRun& record, Role role, Hooks hooks) {
  return schedule_and_save(*assignment.job, assignment.units, make_workers(assignment, {.saved = true}), record, role,
                           std::move(hooks));
}

Outcome schedule_and_save(const Job& job, std::span<const Unit> units, std::vector<Worker> workers,
                          const RecordRun& record, Role role, Hooks hooks) {
  std::map<std::string, ledger::LedgerWriter> writers;
  const auto writer_for = [&](const Worker& worker) -> ledger::LedgerWriter& {
    const Delivery* const far = worker.delivery;
    ledger::Source source = far != nullptr
                                ? ledger::Source{"", far->program, far->binary, far->host, far->device, far->engine}
                                : ledger::local_source(worker.device, worker.engine);
    source.role = role;
    source.shard = record.shard;
    const auto [key, seconds] = far != nullptr ? std::pair(far->id, far->seconds) : std::pair(worker.name, 0.0);
    return writers.try_emplace(key, record.folder, job, source, seconds).first->second;
  };
  // This claims the folder, and shows whether it can be written, before any work is done.
  for (const Worker& worker : workers) writer_for(worker);
  hooks.on_values = [&, then = hooks.on_values](const Worker& worker, std::span<const UnitValue> values) {
    writer_for(worker).save(values);
    then(worker, values);
  };
  const bool is_pool = workers.front().pool != nullptr;
  const auto devices = static_cast<double>(workers.size());
  double speed_of_one = workers.front().speed;  // a guess, until some work has been timed
  hooks.on_progress = [&, then = hooks.on_progress](double finished, double speed) {
    if (finished > 0) speed_of_one = speed / devices;
    then(finished, speed);
  };
  Outcome outcome = schedule(units, std::move(workers), hooks);
  if (!outcome.finished && outcome.units == 0 && !is_pool) {
    // Planning, reading the folder and starting the devices come on top, and the costs are only estimates.
    constexpr double kStartSeconds = 60;
    const double longest = std::max(std::ranges::max(units, {}, &Unit::cost).cost / speed_of_one, outcome.seconds);
    hooks.on_warning(fmt::format("a unit takes up to about {} here, so a time limit should be at least {}",
                                 format_duration(longest), format_duration(2 * longest + kStartSeconds)));
  }
  return outcome;
}

std::string describe_stop(std::size_t units) {
  return units > 0
             ? "stopped: the values so far are saved, and the same command resumes"
             : "stopped before a unit was whole, so nothing new is saved: the same command resumes, given more time";
}

Config choose_config(const Board& board, const Options& options) {
  const std::optional<ledger::JobName> saved = options.record ? ledger::find_job(options.record->folder) : std::nullopt;
  if (saved && saved->board == ledger::name_of({board}).board) {
    Options resumed = options;
    const Config own = make_config(board, saved->scheme, {});
    resumed.method = options.method.value_or(own.method);
    // If the options ask for another scheme, reading the folder will refuse it.
    Config config = make_config(board, resumed);
    if (config.method != own.method) return config;
    if (own.transposed && !options.transposed) note(options, "this run is the transposed count");
    config.transposed = config.transposed || own.transposed;
    config.symmetry = options.symmetry.value_or(own.symmetry);
    return config;
  }
  const Config config = make_config(board, options);
  if (!board.empty() && !options.method && !options.symmetry && !options.depth) {
    note(options, fmt::format("counting by {}, which a sample says is the faster method for this board",
                              method_of(config.method).traits.name));
  }
  return config;
}

RunStatus run_status(const std::filesystem::path& folder, const Options& options) {
  return SavedRun(folder, options).status(options);
}

RunExport export_run(const std::filesystem::path& folder, const Options& options) {
  return SavedRun(folder, options).exported(options);
}

}  // namespace nqueens
