// Runs, times and checks one count.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "bench/external.hpp"
#include "bench/study.hpp"
#include "core/clock.hpp"
#include "core/text.hpp"
#include "nqueens/errors.hpp"
#include "run/devices.hpp"
#include "run/published.hpp"
#include "run/scheduler.hpp"

namespace nqueens::bench {
namespace {

constexpr int kContextWarmingSize = 6;

Count expected_count(int n) { return published_total(n).value().total; }

MismatchError wrong_count(const Series& series, int n, std::string_view answer) {
  return MismatchError{fmt::format("{} gave {} for n={}, but the count is {}", label_of(series), answer, n,
                                   expected_count(n).to_string())};
}

std::string last_words(std::string_view output) {
  constexpr std::size_t kShown = 80;
  output = output.substr(0, output.find_last_not_of(" \t\r\n") + 1);
  return fmt::format("'{}'", printable(output.substr(output.size() - std::min(output.size(), kShown))));
}

Error no_match(const External& program, std::string_view pattern, std::string_view output, int n) {
  return Error{fmt::format("{} printed nothing like '{}' for n={}, but {}", program.name, printable(pattern), n,
                           last_words(output))};
}

double kernel_time(const External& program, const Exit& exit, int n) {
  const std::optional<double> seconds = stated_time(exit.output, program.time_pattern);
  if (!seconds) throw no_match(program, program.time_pattern, exit.output, n);
  if (*seconds > exit.seconds) {
    throw Error(fmt::format("{} gave a time of {} s for n={}, but ran for {:.3g} s: check the pattern's unit",
                            program.name, *seconds, n, exit.seconds));
  }
  return *seconds;
}

}  // namespace

Series as_process(const Series& series) {
  std::string device = series.gpus ? "cuda:0" : "cpu";
  for (int gpu = 1; gpu < series.gpus; ++gpu) device += fmt::format(",{}", gpu);
  const std::string method(name_of(series.method.value()));
  return {.kind = Series::Kind::kExternal,
          .engine = series.engine,
          .program = {.words = {"/proc/self/exe", "{n}", "--method", method, "--device", device, "--quiet"}}};
}

MachineRig::MachineRig(std::vector<cuda::Gpu> gpus, bool gpus_started, std::stop_token stop)
    : gpus_(std::move(gpus)), gpus_are_ours_(gpus_started), stop_(std::move(stop)) {}

Trial MachineRig::run(const Series& series, const TrialRequest& request) {
  hand_over_gpus(series);
  const bool external = series.kind == Series::Kind::kExternal;
  // A program that is not told its GPUs may use any, and the CPU.
  const bool anywhere = external && !series.gpus && !gpus_.empty();
  const auto gpu_count = anywhere ? std::ssize(gpus_) : series.gpus.value_or(0);
  const auto gpus = std::span(gpus_).first(gpu_count <= std::ssize(gpus_) ? gpu_count : 0);
  Trial trial;
  Energy energy = meter_.measure(gpus, [&] {
    const Load before = Load::now();
    trial = external ? run_external(series, request) : run_engine(series, request);
    trial.load = Load::now() - before;
  });
  if (!anywhere) {
    energy.joules = series.gpus ? energy.gpu_joules : energy.cpu_joules;
  } else if (energy.cpu_joules && energy.gpu_joules) {
    energy.joules = *energy.cpu_joules + *energy.gpu_joules;
  }
  trial.energy = energy;
  return trial;
}

void MachineRig::hand_over_gpus(const Series& series) {
  if (series.kind != (gpus_are_ours_ ? Series::Kind::kExternal : Series::Kind::kCuda)) return;
  gpus_are_ours_ = !gpus_are_ours_;
  for (const cuda::Gpu& gpu : gpus_) {
    if (!gpu.exclusive) continue;
    if (!gpus_are_ours_) {
      cuda::release(gpu);
      continue;
    }
    // A new context loads each kernel at its first use, which must not be timed.
    for (const MethodRow& row : method_table()) {
      const Work work = whole_count(Board(kContextWarmingSize), {.method = row.id});
      make_engine(*work.job, work.config, gpu)->run(work.units, {});
    }
  }
}

Assignment MachineRig::assign(const Series& series, int n, bool count_work) const {
  const Config config{.method = series.method.value(),
                      .symmetry = series.symmetry.value_or(Symmetry::kFull),
                      .depth = series.depth,
                      .count_work = count_work};
  return {whole_count(Board(n), config),
          {.gpus = {gpus_.begin(), gpus_.begin() + series.gpus.value_or(0)}, .threads = series.threads.value_or(0)}};
}

double MachineRig::cost(const Series& series, int n) {
  // Most programs search row by row, which grows as the count does.
  return series.method ? assign(series, n, false).cost() : std::max(expected_count(n).to_double(), 1.0) * (n + 1);
}

Trial MachineRig::run_engine(const Series& series, const TrialRequest& request) {
  const Stopwatch stopwatch;
  const Assignment assignment = assign(series, request.n, request.count_work);
  // The total is checked, so the GPUs need no other check.
  std::vector<Worker> workers = make_workers(assignment, kOnlyTimed);

  Hooks hooks{.stop = stop_, .time_is_up = [&] { return stopwatch.seconds() > request.time_limit; }};
  // A count would go on without a dropped GPU, but its time would mean nothing.
  hooks.on_warning = [](std::string_view message) { throw DeviceError(std::string(message)); };
  const double planning = stopwatch.seconds();
  const Outcome outcome = schedule(assignment.units, std::move(workers), hooks);
  if (outcome.finished && outcome.total != expected_count(request.n)) {
    throw wrong_count(series, request.n, outcome.total.to_string());
  }
  return {.finished = outcome.finished,
          .seconds = planning + outcome.seconds,
          .setup_seconds = planning + outcome.setup_seconds,
          .count = outcome.total,
          .phases = outcome.times,
          .work = outcome.work};
}

Trial MachineRig::run_external(const Series& series, const TrialRequest& request) {
  const Stopwatch stopwatch;
  const External program = filled_in(series, request.n);
  Exit exit =
      run_process(program.words, [&] { return stop_.stop_requested() || stopwatch.seconds() > request.time_limit; });
  if (exit.killed) return {};
  if (!exit.fault.empty() && std::ranges::count(program.success_statuses, exit.status) == 0) {
    throw Error(
        fmt::format("{} {} for n={}{}", series.engine, exit.fault, request.n,
                    exit.status && !program.name.empty() ? "; if that means success, give --external-status" : ""));
  }
  exit.output = plain_output(exit.output);
  const std::optional<std::string> stated = stated_count(exit.output, program, request.n);
  if (!stated && !program.count_pattern.empty()) throw no_match(program, program.count_pattern, exit.output, request.n);
  const Count count = expected_count(request.n);
  if (!stated || to_count(*stated) != count)
    throw wrong_count(series, request.n, last_words(stated.value_or(exit.output)));
  const double seconds = series.kernel_timed ? kernel_time(program, exit, request.n) : exit.seconds;
  return {.finished = true, .seconds = seconds, .process_seconds = exit.seconds, .count = count};
}

}  // namespace nqueens::bench
