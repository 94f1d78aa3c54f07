// The machine under a study: it starts the GPUs, runs, times and checks each count, and records what a reader needs to
// repeat the study.
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <set>
#include <utility>

#include "bench/built_in.hpp"
#include "bench/external.hpp"
#include "bench/meter.hpp"
#include "bench/study.hpp"
#include "core/clock.hpp"
#include "core/text.hpp"
#include "nqueens/devices.hpp"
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

Trial run_external(const Series& series, const TrialRequest& request, const std::stop_token& stop) {
  const Stopwatch stopwatch;
  const External program = filled_in(series, request.n);
  Exit exit =
      run_process(program.words, [&] { return stop.stop_requested() || stopwatch.seconds() > request.time_limit; });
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
  const auto seconds = series.kernel_timed ? stated_time(exit.output, program.time_pattern) : exit.seconds;
  if (!seconds) throw no_match(program, program.time_pattern, exit.output, request.n);
  if (*seconds > exit.seconds) {
    throw Error(fmt::format("{} gave a time of {} s for n={}, but ran for {:.3g} s: check the pattern's unit",
                            program.name, *seconds, request.n, exit.seconds));
  }
  return {.finished = true, .seconds = *seconds, .process_seconds = exit.seconds, .count = count};
}

class MachineRig : public Rig {
 public:
  MachineRig(std::vector<cuda::Gpu> gpus, bool gpus_started, std::stop_token stop)
      : gpus_(std::move(gpus)), gpus_are_ours_(gpus_started), stop_(std::move(stop)) {}

  Trial run(const Series& series, const TrialRequest& request) override {
    hand_over_gpus(series);
    const bool external = series.kind == Series::Kind::kExternal;
    // A program that is not told its GPUs may use any, and the CPU.
    const bool anywhere = external && !series.gpus && !gpus_.empty();
    const auto gpu_count = anywhere ? std::ssize(gpus_) : series.gpus.value_or(0);
    const auto gpus = std::span(gpus_).first(gpu_count <= std::ssize(gpus_) ? gpu_count : 0);
    Trial trial;
    Energy energy = meter_.measure(gpus, [&] {
      const Load before = Load::now();
      trial = external ? run_external(series, request, stop_) : run_engine(series, request);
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

  double cost(const Series& series, int n) override {
    // Most programs search row by row, which grows as the count does.
    return series.method ? assign(series, n, false).cost() : std::max(expected_count(n).to_double(), 1.0) * (n + 1);
  }

  [[nodiscard]] std::vector<std::string> gaps() const override { return meter_.gaps(); }

 private:
  /// A GPU in exclusive-process mode goes to an external program for its runs, and comes back for ours.
  void hand_over_gpus(const Series& series) {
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

  [[nodiscard]] Assignment assign(const Series& series, int n, bool count_work) const {
    const Config config{.method = series.method.value(),
                        .symmetry = series.symmetry.value_or(Symmetry::kFull),
                        .depth = series.depth,
                        .count_work = count_work};
    return {whole_count(Board(n), config),
            {.gpus = {gpus_.begin(), gpus_.begin() + series.gpus.value_or(0)}, .threads = series.threads.value_or(0)}};
  }

  Trial run_engine(const Series& series, const TrialRequest& request) {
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

  std::vector<cuda::Gpu> gpus_;
  bool gpus_are_ours_;
  std::stop_token stop_;
  Meter meter_;
};

std::string list_gpus(std::span<const cuda::Gpu> gpus) {
  std::vector<std::string> lines;
  for (const cuda::Gpu& gpu : gpus) {
    lines.push_back(fmt::format("{} {} (compute capability {}.{}, {} SMs, {} MiB{})", name_of(gpu), gpu.name,
                                gpu.compute_capability / 10, gpu.compute_capability % 10, gpu.multiprocessors,
                                gpu.memory_bytes >> 20, gpu.simulated ? ", simulated" : ""));
  }
  return fmt::to_string(fmt::join(lines, "; "));
}

std::string describe_driver(const cuda::Inventory& inventory) {
  if (inventory.gpus.empty()) return "";
  std::string release;
  std::getline(std::ifstream("/sys/module/nvidia/version"), release);
  const auto version = [](int number) { return fmt::format("{}.{}", number / 1000, number % 1000 / 10); };
  return fmt::format("{}{}CUDA {}, runtime {}", release, release.empty() ? "" : " for ",
                     version(inventory.driver_version), version(inventory.runtime_version));
}

std::string list_variables() {
  std::vector<std::string> settings;
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "NQUEENS_TUNING"}) {
    if (const char* value = std::getenv(name)) settings.push_back(fmt::format("{}={}", name, value));
  }
  return fmt::to_string(fmt::join(settings, " "));
}

}  // namespace

std::unique_ptr<Rig> make_machine_rig(std::vector<cuda::Gpu> gpus, bool gpus_started, std::stop_token stop) {
  return std::make_unique<MachineRig>(std::move(gpus), gpus_started, std::move(stop));
}

cuda::Inventory start_gpus(const Settings& settings, Results& results) {
  const bool demanded = demands_gpus(settings);
  // Other programs start their own GPUs.
  if (!demanded && !settings.engines.empty()) return settings.externals.empty() ? cuda::Inventory{} : cuda::find_gpus();
  const Stopwatch stopwatch;
  cuda::Inventory inventory = cuda::find_gpus();
  if (inventory.gpus.empty()) {
    if (demanded) throw DeviceError(inventory.why_none);
    results.remarks.push_back("no CUDA engine is timed: " + inventory.why_none);
  }
  std::erase_if(inventory.gpus, [&](const cuda::Gpu& gpu) {
    try {
      cuda::start(gpu);
      return false;
    } catch (const DeviceError& error) {
      if (demanded) throw;
      results.remarks.push_back(fmt::format("{} is left out: {}", name_of(gpu), error.what()));
      return true;
    }
  });
  if (!inventory.gpus.empty()) results.origins.front().startup_seconds = stopwatch.seconds();
  return inventory;
}

std::map<std::string, std::string> gather_facts(const Settings& settings, const cuda::Inventory& inventory,
                                                const std::string& command) {
  const BuildInfo build = build_info();
  utsname system{};
  uname(&system);
  std::map<std::string, std::string> facts{
      {"version", build.version},
      {"commit", build.commit},
      {"compiler", kCxxCompiler},
      {"flags", kCxxFlags},
      {"cuda_compiler", kCudaCompiler},
      {"cuda_flags", kCudaFlags},
      {"cuda_architectures", build.cuda_architectures},
      {"host", host_name()},
      {"system", fmt::format("{} {} {}", system.sysname, system.release, system.machine)},
      {"processor", cpu_name()},
      {"cores", std::to_string(default_threads())},
      {"vector_target", build.vector_target},
      {"cards", list_gpus(inventory.gpus)},
      {"driver", describe_driver(inventory)},
      {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
      {"command", command},
      {"variables", list_variables()},
      {"repeat", std::to_string(settings.repeat)},
      {"budget", fmt::format("{}s", settings.budget)}};
  for (auto& fact : facts) fact.second = printable(fact.second);
  return facts;
}

std::string gpu_models(const Origin& origin) {
  const std::string gpus = origin.fact("cards");
  std::set<std::string_view> models;
  for (std::string_view gpu : split_at(gpus, ';')) {
    gpu = trimmed(gpu.substr(0, gpu.find(" (compute capability")));
    if (!gpu.empty()) models.insert(gpu.substr(gpu.find(' ') + 1));  // after cuda:0
  }
  return fmt::to_string(fmt::join(models, "; "));
}

std::string hardware_of(const Origin& origin) {
  const std::string gpus = gpu_models(origin);
  return origin.fact("processor") + (gpus.empty() ? "" : "; " + gpus);
}

}  // namespace nqueens::bench
