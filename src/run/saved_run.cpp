#include "run/saved_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/machine.hpp"
#include "core/text.hpp"
#include "nqueens/devices.hpp"
#include "run/ledger/format.hpp"
#include "run/published.hpp"

namespace nqueens {
namespace {

SharedJob job_named(const ledger::JobName& name, const Config& config) {
  SharedJob job = make_job(ledger::board_of(name), config);
  if (job->scheme != name.scheme) throw InputError(fmt::format("the scheme '{}' needs a newer nqueens", name.scheme));
  return job;
}

}  // namespace

SavedRun::SavedRun(std::filesystem::path path, const Options& options)
    : folder(std::move(path)),
      name(ledger::identify_ledger(folder)),
      config(make_config(ledger::board_of(name), name.scheme, options)),
      job(job_named(name, config)),
      ledger(ledger::load_ledger(folder, *job, options)) {
  config.recorded = true;
}

std::string SavedRun::wrong_total(const Options& options) const {
  const std::optional<Count> total = ledger.total();
  return total ? compare_with_published(job->board, *total, options) : "";
}

std::vector<ledger::Source> sources_of(const Assignment& assignment) {
  const ledger::Source cpu{.host = host_name(), .device = cpu_name(), .engine = assignment.engine()};
  std::vector<ledger::Source> sources;
  for (const cuda::Gpu& gpu : assignment.devices.gpus) sources.emplace_back(cpu).device = device_of(gpu);
  return sources.empty() ? std::vector{cpu} : sources;
}

Assignment without_wrong_gpus(Assignment assignment, const Work& work, const ledger::Ledger& ledger,
                              const Options& options) {
  std::vector<cuda::Gpu>& gpus = assignment.devices.gpus;
  const std::size_t wrong = std::erase_if(gpus, [&](const cuda::Gpu& gpu) {
    if (!ledger.is_proved_wrong({.device = device_of(gpu)})) return false;
    warn(options, fmt::format("passing over {}: it was proved wrong in this run", name_of(gpu)));
    return true;
  });
  if (wrong == 0 || !gpus.empty()) return assignment;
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
  const BuildInfo build = build_info();
  std::map<std::string, ledger::LedgerWriter> writers;
  for (const Worker& worker : workers) {
    writers.try_emplace(worker.name, record.folder, job,
                        ledger::Source{.program = fmt::format("nqueens {} {}", build.version, build.commit),
                                       .host = host_name(),
                                       .device = worker.device,
                                       .engine = worker.engine,
                                       .role = role,
                                       .shard = record.shard});
  }
  hooks.on_values = [&writers, then = hooks.on_values](const Worker& worker, std::span<const UnitValue> values) {
    writers.at(worker.name).save(values);
    then(worker, values);
  };
  const auto devices = static_cast<double>(workers.size());
  double speed_of_one = workers.front().speed;  // a guess, until some work has been timed
  hooks.on_progress = [&, then = hooks.on_progress](double finished, double speed) {
    if (finished > 0) speed_of_one = speed / devices;
    then(finished, speed);
  };
  Outcome outcome = schedule(units, std::move(workers), hooks);
  if (!outcome.finished && outcome.units == 0) {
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
  if (options.method) return make_config(board, options);
  const std::optional<ledger::JobName> saved = options.record ? ledger::find_job(options.record->folder) : std::nullopt;
  if (saved && saved->board == ledger::name_of({board}).board) {
    const Config own = make_config(board, saved->scheme, options);
    // If the options ask for another scheme, reading the folder will refuse it.
    if (own.transposed == options.transposed && options.symmetry.value_or(own.symmetry) == own.symmetry) {
      Options resumed = options;
      resumed.method = own.method;
      make_config(board, resumed);  // which refuses options that the method does not take
      return own;
    }
  }
  const Config config = make_config(board, options);
  if (!board.empty() && !options.symmetry && !options.depth) {
    note(options, fmt::format("counting by {}, which a sample says is the faster method for this board",
                              method_of(config.method).traits.name));
  }
  return config;
}

RunStatus run_status(const std::filesystem::path& folder, const Options& options) {
  const SavedRun saved(folder, options);
  RunStatus status = ledger::summarize(saved.ledger);
  status.wrong_total = saved.wrong_total(options);
  if (status.wrong_total.empty()) status.total = saved.ledger.total();
  return status;
}

RunExport export_run(const std::filesystem::path& folder, const Options& options) {
  const SavedRun saved(folder, options);
  const ledger::Export values = ledger::export_of(saved.ledger);
  return {ledger::to_text(values), values.units - values.rows.size(), ledger::digest_of(values),
          saved.wrong_total(options)};
}

}  // namespace nqueens
