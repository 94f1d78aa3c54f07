// Lists the series of a study, and times them.
//
// The boards are taken in rising order. On each, every series runs once untimed, which counts its work and warms the
// machine, and then the timed repeats go round the series in turn, so that a drift in speed falls on all alike.
//
// What is left of the budget is shared equally among the series still running, and what one will not need for the
// rest of the range goes to the others. One whose next board is predicted to need more than it has drops out.
#include "bench/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "bench/external.hpp"
#include "core/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

// Which series a study has.

using Kind = Series::Kind;

/// Those that the settings name, or else all.
std::vector<UsualEngine> chosen_engines(const Settings& settings) {
  std::vector<UsualEngine> engines = usual_engines();
  std::erase_if(engines, [&](const UsualEngine& engine) {
    return !settings.engines.empty() && std::ranges::count(settings.engines, engine.name) == 0;
  });
  return engines;
}

/// One series for each engine and program, before any sweep, on all the threads or GPUs that it can take.
std::vector<Series> unswept_series(const Settings& settings, std::span<const cuda::Gpu> gpus, int all_threads) {
  const int all_gpus = static_cast<int>(gpus.size());
  std::vector<Series> all;
  for (const UsualEngine& engine : chosen_engines(settings)) {
    if (engine.takes_gpus() && gpus.empty()) continue;
    const Kind kind = engine.takes_gpus() ? Kind::kCuda : Kind::kCpu;
    Series& series = all.emplace_back(Series{kind, std::string(engine.name), engine.method});
    if (engine.takes_symmetry()) series.symmetry = Symmetry::kFull;
    if (engine.takes_gpus()) series.gpus = all_gpus;
    else series.threads = engine.takes_threads() ? all_threads : 1;
  }
  for (const External& program : settings.externals) {
    Series& series = all.emplace_back(Series{.kind = Kind::kExternal, .engine = program.name, .program = program});
    series.kernel_timed = !program.time_pattern.empty();
    if (has_mark(program, kThreadsMark)) series.threads = all_threads;
    if (has_mark(program, kGpusMark)) series.gpus = all_gpus;
    if (series.gpus == 0 && settings.gpus.empty()) {
      throw InputError(fmt::format("{} has {}, and no GPU is visible: give --gpus", program.name, kGpusMark));
    }
    if (has_mark(program, kDepthMark) && settings.depths.empty()) {
      throw InputError(fmt::format("{} has {}: give --depth", program.name, kDepthMark));
    }
  }
  for (Series& series : all) series.simulated = series.gpus && std::ranges::any_of(gpus, &cuda::Gpu::simulated);
  return all;
}

/// Replaces each series that has the setting by one for each of its values. A program has it if it has the mark.
template <typename Value>
void sweep(std::vector<Series>& all, std::optional<Value> Series::* setting, const std::vector<Value>& values,
           bool (UsualEngine::*takes)() const, std::string_view belongs, std::string_view mark = "") {
  if (values.empty()) return;
  const auto has_setting = [&](const Series& series) {
    if (!series.method) return !mark.empty() && has_mark(series.program, mark);
    return (UsualEngine{series.engine, *series.method, series.device_kind()}.*takes)();
  };
  if (std::ranges::none_of(all, has_setting)) {
    throw InputError(fmt::format("{} to {}, and no such engine is chosen{}{}", belongs, engines_that(takes),
                                 mark.empty() ? "" : ", nor a program that has ", mark));
  }
  std::vector<Series> swept;
  for (const Series& series : all) {
    if (!has_setting(series)) swept.push_back(series);
    else std::ranges::for_each(values, [&](Value value) { swept.emplace_back(series).*setting = value; });
  }
  all = swept;
}

std::optional<Depths> depths_of(const Series& series, int n) {
  return series.method ? method_of(*series.method).depths(n, series.device_kind()) : std::nullopt;
}

/// False only for a depth that the board does not allow.
bool suits(const Series& series, int n) {
  if (!series.method || !series.depth) return true;
  const std::optional<Depths> allowed = depths_of(series, n);
  return allowed && *series.depth >= allowed->least && *series.depth <= allowed->most;
}

/// The depth at which the series searches this board, if it has one.
std::optional<int> depth_at(const Series& series, int n) {
  const std::optional<Depths> allowed = depths_of(series, n);
  return allowed ? choose_depth(n, *allowed, series.depth) : series.depth;
}

void check_depth(int depth, std::span<const Series> all, const Settings& settings) {
  Depths widest{.least = kMaxSize};
  for (const Series& series : all) {
    if (series.depth != depth) continue;
    for (const int n : settings.sizes) {
      if (suits(series, n)) return;
      const Depths allowed = depths_of(series, n).value();
      widest = {.least = std::min(widest.least, allowed.least), .most = std::max(widest.most, allowed.most)};
    }
  }
  throw InputError(fmt::format("no board of the range allows depth {}: these allow from {} to {}", depth, widest.least,
                               widest.most));
}

// How they are timed.

/// Warming up starts at this size and rises towards the first board, until a time is long enough to predict from.
constexpr int kWarmUpSize = 8;
constexpr double kMeasurableSeconds = 0.05;

/// A prediction can be wrong and a program can hang, so a trial is stopped at this multiple of its series' share.
constexpr double kOverrun = 1.5;
constexpr double kLeastTimeLimit = 1;

/// Start-up is the time of our whole command on a board that takes no search.
constexpr int kStartupSize = 1;
constexpr int kMostStartupTrials = 3;
constexpr double kStartupTimeLimit = 120;

/// Other work on a GPU shows only in the times. Short runs scatter this much by themselves.
constexpr double kDisturbedSpread = 0.25;
constexpr double kSteadySeconds = 0.05;

/// A series, and how far it has come.
struct Runner {
  const Series* series = nullptr;
  bool active = true;
  /// The time of one trial on the board last run.
  int known_size = 0;
  double known_seconds = 0;
  /// Of our command with this engine, if that is to be set against other programs.
  std::optional<double> startup_seconds;

  /// For the board in hand.
  double predicted = 0;
  WorkCounts work;
  std::vector<Trial> trials;
};

double median_of(std::span<const Trial> trials, const std::function<double(const Trial&)>& value) {
  std::vector<double> values(trials.size());
  std::ranges::transform(trials, values.begin(), value);
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// A figure is given only if every trial has it.
Energy median_energy(std::span<const Trial> trials) {
  Energy energy;
  for (const auto figure :
       {&Energy::joules, &Energy::cpu_joules, &Energy::gpu_joules, &Energy::gpu_watts, &Energy::gpu_mhz}) {
    if (!std::ranges::all_of(trials, [&](const Trial& trial) { return (trial.energy.*figure).has_value(); })) continue;
    energy.*figure = median_of(trials, [&](const Trial& trial) { return *(trial.energy.*figure); });
  }
  for (const Trial& trial : trials) {
    if (energy.gpu_mhz) energy.throttling.insert(trial.energy.throttling.begin(), trial.energy.throttling.end());
  }
  return energy;
}

Row summarise(const Runner& runner, int n) {
  Row row{.series = *runner.series,
          .n = n,
          .seconds = median_of(runner.trials, &Trial::seconds),
          .depth = depth_at(*runner.series, n),
          .count = runner.trials.front().count,
          .work = runner.work,
          .energy = median_energy(runner.trials)};
  Load load;
  for (const Trial& trial : runner.trials) {
    row.samples.push_back(trial.seconds);
    load += trial.load;
  }
  const auto [least, most] = std::ranges::minmax(row.samples);
  if (row.samples.size() > 1) row.spread = (most - least) / row.seconds;
  row.disturbed = is_disturbed(load, row.series.kind == Kind::kCpu) ||
                  (row.spread > kDisturbedSpread && row.seconds > kSteadySeconds);
  if (row.series.method) {
    row.setup_seconds = median_of(runner.trials, &Trial::setup_seconds);
    row.phases.emplace();
    for (const auto& phase : kPhases) {
      (*row.phases).*phase.second =
          median_of(runner.trials, [&](const Trial& trial) { return trial.phases.*phase.second; });
    }
    if (runner.startup_seconds) row.process_seconds = row.seconds + *runner.startup_seconds;
  } else {
    row.process_seconds = median_of(runner.trials, &Trial::process_seconds);
  }
  return row;
}

/// Our own command as an external program, with this engine and these devices.
Series as_process(const Series& series) {
  std::string device = series.gpus ? "cuda:0" : "cpu";
  for (int gpu = 1; gpu < series.gpus; ++gpu) device += fmt::format(",{}", gpu);
  const std::string method(name_of(series.method.value()));
  return {.kind = Kind::kExternal,
          .engine = series.engine,
          .program = {.words = {"/proc/self/exe", "{n}", "--method", method, "--device", device, "--quiet"}}};
}

class Study {
 public:
  Study(const Settings& settings, std::span<const Series> series, Rig& rig, const StudyHooks& hooks, Results& results)
      : settings_(settings), rig_(rig), hooks_(hooks), results_(results) {
    for (const Series& each : series) runners_.push_back({.series = &each});
    std::erase_if(sizes_, [](int n) { return n > Settings::kLastCheckable; });
  }

  /// Other programs have their untimed run of the first board before all else, so that one whose output cannot be read
  /// costs no time and moves no files.
  void try_programs() {
    for (Runner& runner : runners_) {
      if (runner.series->method) continue;
      attempt(runner, *runner.series, sizes_.front(), true);
      runner.known_seconds = 0;  // a program's first board is never refused on a prediction
    }
  }

  void run() {
    if (!settings_.externals.empty()) time_startups();
    for (Runner& runner : runners_) warm_up(runner, sizes_.front());
    for (const int n : sizes_) {
      if (hooks_.stop.stop_requested()) break;
      const std::vector<Runner*> admitted = admit(n);
      if (admitted.empty()) continue;
      time_board(n, admitted);
      hooks_.on_rows();
    }
    if (settings_.sizes != sizes_ && std::ranges::any_of(runners_, &Runner::active)) {
      remark(fmt::format("boards past n={} are left out: there is no published count to check them against",
                         Settings::kLastCheckable));
    }
  }

 private:
  [[nodiscard]] double share() const {
    const auto active = std::ranges::count_if(runners_, &Runner::active);
    return (settings_.budget - spent_) / static_cast<double>(std::max<std::ptrdiff_t>(active, 1));
  }

  void remark(const std::string& text) {
    results_.remarks.push_back(text);
    hooks_.on_note(text);
  }

  void drop(Runner& runner, int n, std::string_view cause) {
    runner.active = false;
    remark(fmt::format("{} drops out at n={}: {}", label_of(*runner.series), n, cause));
  }

  /// Empty if the series has dropped out, or does so now, and after a stop.
  std::optional<Trial> attempt(Runner& runner, const Series& series, int n, bool count_work) {
    if (!runner.active || hooks_.stop.stop_requested()) return std::nullopt;
    const double limit = std::max({kLeastTimeLimit, kOverrun * share(), kOverrun * runner.predicted});
    Trial trial = rig_.run(series, {.n = n, .count_work = count_work, .time_limit = limit});
    spent_ += trial.load.wall;
    if (!trial.finished) {
      if (!hooks_.stop.stop_requested()) drop(runner, n, "it passed its share of the budget and was stopped");
      return std::nullopt;
    }
    runner.known_size = n;
    runner.known_seconds = std::max(trial.seconds, trial.process_seconds);
    return trial;
  }

  void time_startups() {
    std::map<std::vector<std::string>, std::vector<Trial>> by_command;
    for (Runner& runner : runners_) {
      if (!runner.series->method) continue;
      const Series command = as_process(*runner.series);
      std::vector<Trial>& trials = by_command[command.program.words];
      while (std::ssize(trials) < std::min(settings_.repeat, kMostStartupTrials)) {
        const Trial trial = rig_.run(command, {.n = kStartupSize, .time_limit = kStartupTimeLimit});
        if (!trial.finished) return;
        trials.push_back(trial);
      }
      runner.startup_seconds = median_of(trials, &Trial::seconds);
    }
  }

  void warm_up(Runner& runner, int first) {
    if (!runner.series->method) return;  // another program may not know the smaller boards
    Series series = *runner.series;
    series.depth.reset();
    // A GPU's first trial also loads its code, so it predicts nothing.
    const int smallest = std::min(kWarmUpSize, first);
    if (series.kind == Kind::kCuda) attempt(runner, series, smallest, false);
    for (int n = smallest; attempt(runner, series, n, false) && n + 1 < first; ++n) {
      if (runner.known_seconds > kMeasurableSeconds) break;
    }
    if (series.is_baseline()) results_.baseline_warm_up = Row{series, runner.known_size, runner.known_seconds};
  }

  /// The seconds for all trials of one board.
  double predict(const Runner& runner, int n) {
    const double growth = rig_.cost(*runner.series, n) / rig_.cost(*runner.series, runner.known_size);
    return (settings_.repeat + 1) * runner.known_seconds * growth;
  }

  /// A series' share, and what the others will not need of theirs from board n on.
  double allowance(const Runner& runner, int n) {
    double seconds = share();
    for (const Runner& other : runners_) {
      if (!other.active || &other == &runner) continue;
      double spare = share();
      for (const int size : sizes_) spare -= size >= n && spare > 0 ? predict(other, size) : 0;
      seconds += std::max(spare, 0.0);
    }
    return seconds;
  }

  /// The series that can afford this board.
  std::vector<Runner*> admit(int n) {
    std::vector<Runner*> admitted;
    for (Runner& runner : runners_) {
      if (!runner.active || !suits(*runner.series, n)) continue;
      runner.predicted = predict(runner, n);
      admitted.push_back(&runner);
    }
    while (!admitted.empty()) {
      const auto slowest = std::ranges::max_element(admitted, {}, &Runner::predicted);
      if ((*slowest)->predicted <= allowance(**slowest, n)) break;
      drop(**slowest, n, fmt::format("about {} would pass the budget", format_duration((*slowest)->predicted)));
      admitted.erase(slowest);
    }
    return admitted;
  }

  void time_board(int n, std::span<Runner* const> runners) {
    double predicted = 0;
    for (const Runner* runner : runners) predicted += runner->predicted;
    if (predicted > 1) hooks_.on_note(fmt::format("timing n={}, about {}", n, format_duration(predicted)));
    for (Runner* runner : runners) {
      runner->trials.clear();
      if (!runner->series->method && n == sizes_.front()) continue;  // try_programs() has done it
      runner->work = attempt(*runner, *runner->series, n, true).value_or(Trial{}).work;
    }
    for (int round = 1; round <= settings_.repeat; ++round) {
      for (Runner* runner : runners) {
        const std::optional<Trial> trial = attempt(*runner, *runner->series, n, false);
        if (!trial) continue;
        runner->trials.push_back(*trial);
        if (round < settings_.repeat) continue;
        const Row row = summarise(*runner, n);
        runner->known_seconds = row.time(!row.series.method);
        if (std::ranges::min(row.samples) > 0) {
          results_.rows.push_back(row);
        } else {
          remark(fmt::format("{} has no row for n={}: it gives its time as 0", label_of(row.series), n));
        }
      }
    }
  }

  const Settings& settings_;
  /// Those that can be checked, which the first one must be.
  std::vector<int> sizes_ = settings_.sizes;
  Rig& rig_;
  const StudyHooks& hooks_;
  Results& results_;
  std::vector<Runner> runners_;
  double spent_ = 0;
};

}  // namespace

std::vector<int> sizes_between(int first, int last) {
  std::vector<int> sizes(last - first + 1);
  std::iota(sizes.begin(), sizes.end(), first);
  return sizes;
}

bool demands_gpus(const Settings& settings) {
  if (settings.engines.empty()) return !settings.gpus.empty();
  return std::ranges::any_of(chosen_engines(settings), &UsualEngine::takes_gpus);
}

std::vector<Series> list_series(const Settings& settings, std::span<const cuda::Gpu> gpus, int all_threads) {
  std::vector<Series> all = unswept_series(settings, gpus, all_threads);
  sweep(all, &Series::symmetry, settings.symmetries, &UsualEngine::takes_symmetry, "a symmetry belongs");
  sweep(all, &Series::threads, settings.threads, &UsualEngine::takes_threads, "threads belong", kThreadsMark);
  sweep(all, &Series::gpus, settings.gpus, &UsualEngine::takes_gpus, "GPUs belong", kGpusMark);
  sweep(all, &Series::depth, settings.depths, &UsualEngine::takes_depth, "a depth belongs", kDepthMark);
  for (const int depth : settings.depths) check_depth(depth, all, settings);
  // Another program may see GPUs that this build cannot.
  for (const Series& series : all) {
    if (series.kind != Kind::kCuda || series.gpus <= std::ssize(gpus)) continue;
    throw InputError(fmt::format("cannot use {} GPUs: this machine has {}", *series.gpus, gpus.size()));
  }
  return all;
}

void run_study(const Settings& settings, std::span<const Series> series, Rig& rig, const StudyHooks& hooks,
               Results& results) {
  Origin& origin = results.origins.front();
  bool begun = false;
  try {
    Study study(settings, series, rig, hooks, results);
    study.try_programs();
    hooks.on_rows();
    begun = true;
    study.run();
    origin.state = hooks.stop.stop_requested() ? State::kInterrupted : State::kComplete;
  } catch (const Error& error) {
    if (!begun && dynamic_cast<const InputError*>(&error) != nullptr) throw;
    origin.state = State::kFailed;
    origin.failure = printable(error.what());
  }
  std::ranges::copy(rig.gaps(), std::back_inserter(results.remarks));
}

}  // namespace nqueens::bench
