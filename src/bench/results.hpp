// What a study times, which is each engine once for each combination of its settings, and what the study found.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/engine.hpp"
#include "methods/table.hpp"
#include "nqueens/count.hpp"
#include "nqueens/options.hpp"

namespace nqueens::bench {

/// Somebody else's program.
struct External {
  std::string name;
  /// The program and its arguments, with marks such as {n} for the board's size.
  std::vector<std::string> words;
  /// Finds the program's own time in its output. If empty, the whole process is timed.
  std::string time_pattern;
  /// Finds its count. If empty, the output must have only one possible count.
  std::string count_pattern;
  /// Those that mean success besides 0.
  std::vector<int> success_statuses;
};

/// Both ends are among them.
std::vector<int> sizes_between(int first, int last);

/// An empty list stands for its default.
struct Settings {
  /// Of the boards, in rising order. Unlike the lists below, it is never empty.
  std::vector<int> sizes = sizes_between(12, kLastCheckable);
  /// By default, all that the machine has.
  std::vector<std::string> engines;
  std::vector<int> threads;
  std::vector<int> depths;
  /// Numbers of GPUs.
  std::vector<int> gpus;
  std::vector<Symmetry> symmetries;
  std::vector<External> externals;
  int repeat = 5;
  /// Seconds for the whole study.
  double budget = 60;

  /// The last board with a published count.
  static constexpr int kLastCheckable = 29;
};

/// One line of a plot: an engine with fixed settings, on growing boards.
struct Series {
  enum class Kind : std::uint8_t { kCpu, kCuda, kExternal, kPublished };

  Kind kind = Kind::kCpu;
  /// One of usual_engines(), or another program's name.
  std::string engine;
  std::optional<Method> method;
  std::optional<int> threads;
  std::optional<int> gpus;
  /// Empty for the engine's own choice, which varies with the board.
  std::optional<int> depth;
  std::optional<Symmetry> symmetry;
  bool simulated = false;
  /// Whether its times are those that another program gives for its kernel.
  bool kernel_timed = false;
  /// Of an external program, unless the series was read from a file.
  External program;
  /// Empty unless merged studies need it to be told apart.
  std::string machine;

  [[nodiscard]] DeviceKind device_kind() const { return kind == Kind::kCuda ? DeviceKind::kCuda : DeviceKind::kCpu; }
  /// Whether every other series is set against this one.
  [[nodiscard]] bool is_baseline() const {
    return method && kind == Kind::kCpu && method_of(*method).traits.is_baseline;
  }
  [[nodiscard]] const char* timing() const { return kernel_timed ? "kernel" : "wall"; }
  [[nodiscard]] bool is_whole_process() const { return kind == Kind::kExternal && !kernel_timed; }
};

inline constexpr std::array<std::string_view, 4> kKindNames = {"cpu", "cuda", "external", "published"};

/// One of a series' threads, gpus and depth.
using Setting = std::optional<int> Series::*;

/// Such as "8 threads, depth 6". Default depths and symmetries are left out.
std::string settings_of(const Series& series);

/// Such as "dfs-cpu, 8 threads, depth 6".
std::string label_of(const Series& series);

/// The label and the machine, which tell a series from every other. With a setting, that is left out.
std::string title_of(Series series, Setting without = nullptr);

/// Whether users mean this series by `name`: its engine, its label or its title.
bool is_named(const Series& series, std::string_view name);

/// Where another program's authors published a time.
struct Citation {
  std::string gpu;
  std::string source;
};

/// Of one run. What could not be read is empty.
struct Energy {
  /// Of the devices that counted.
  std::optional<double> joules;
  std::optional<double> cpu_joules;
  std::optional<double> gpu_joules;
  /// Means, for one GPU.
  std::optional<double> gpu_watts;
  std::optional<double> gpu_mhz;
  /// Why the clock was ever held down. It is known if the clock is.
  std::set<std::string> throttling;
};

/// Each phase of a count, with its name in plots.
inline constexpr std::array kPhases = {
    std::pair("host expansion", &PhaseTimes::expansion), std::pair("copies", &PhaseTimes::copies),
    std::pair("kernel", &PhaseTimes::kernel), std::pair("reduction", &PhaseTimes::reduction)};

/// One series on one board.
struct Row {
  Series series;
  int n = 0;
  /// The median of `samples`, or a published time.
  double seconds = 0;
  std::vector<double> samples;
  /// The range of `samples` over their median. One sample has none.
  std::optional<double> spread;
  /// With the start of the process and its devices. Known only in a study that has an external program.
  std::optional<double> process_seconds;
  /// As used, also where the series leaves it to the engine.
  std::optional<int> depth;
  std::optional<Count> count;
  /// Medians too. They are known for our own engines only, as is the work.
  std::optional<double> setup_seconds;
  std::optional<PhaseTimes> phases;
  WorkCounts work;
  Energy energy;
  bool disturbed = false;
  /// Its place in Results::origins. A published row has none.
  std::optional<std::size_t> origin = 0;

  std::optional<double> over_baseline;
  bool baseline_extrapolated = false;
  /// Over the same method on all CPU cores.
  std::optional<double> over_cpu;
  std::optional<double> over_reference;
  /// Of a sweep of threads or GPUs: the speed of each, against that of the fewest.
  std::optional<double> efficiency;
  /// An earlier study's time for the same row, and whether the difference is larger than the noise.
  std::optional<double> earlier_seconds;
  std::optional<bool> changed;
  std::optional<Citation> citation;

  [[nodiscard]] bool is_real() const { return !series.simulated && !citation; }
  [[nodiscard]] std::optional<double> solutions_per_joule() const {
    return count && energy.joules ? std::optional(count->to_double() / *energy.joules) : std::nullopt;
  }
  /// A time that is set against a whole process must include start-up too.
  [[nodiscard]] double time(bool with_startup) const {
    return with_startup ? process_seconds.value_or(seconds) : seconds;
  }
};

enum class State : std::uint8_t { kRunning, kComplete, kInterrupted, kFailed };
inline constexpr std::array<std::string_view, 4> kStateNames = {"running", "complete", "interrupted", "failed"};

constexpr std::string_view name_of(State state) { return kStateNames.at(static_cast<std::size_t>(state)); }

/// What is recorded of the build, the machine and the settings, in the order of the files.
inline constexpr std::array kFactNames = {
    "version", "commit",  "compiler",  "flags",  "cuda_compiler", "cuda_flags", "cuda_architectures",
    "host",    "system",  "processor", "cores",  "vector_target", "cards",      "driver",
    "date",    "command", "variables", "repeat", "budget"};

/// One run of `bench` on one machine.
struct Origin {
  /// By kFactNames. What does not apply is empty or missing.
  std::map<std::string, std::string> facts;
  State state = State::kRunning;
  /// Why it failed.
  std::string failure;
  /// Seconds to load the driver and create the GPUs' contexts. No row's `seconds` includes them.
  std::optional<double> startup_seconds;

  [[nodiscard]] std::string fact(const std::string& name) const { return facts.contains(name) ? facts.at(name) : ""; }
};

struct Results {
  /// One, unless studies were merged.
  std::vector<Origin> origins = std::vector<Origin>(1);
  /// By rising n.
  std::vector<Row> rows;
  /// The baseline's last warm-up, to extrapolate from if it cannot afford any board of the range.
  std::optional<Row> baseline_warm_up;
  /// Which series dropped out, and the like.
  std::vector<std::string> remarks;
  /// The engine or series that Row::over_reference is over. Empty if there is none.
  std::string reference;
};

/// Puts saved studies together, such as those of several machines. Each row keeps its origin. A study or a published
/// time that is there twice counts once. Series are given machines where they could be mistaken for each other, and
/// otherwise the rows of one label are one series.
Results merge(std::span<const Results> all);

/// Adds the speed-ups over the baseline and the CPU, within one study. `all_threads` is the number that uses all CPU
/// cores. Here and below, a simulated or published row is set against nothing.
void add_speedups(Results& results, int all_threads);

/// The speed-ups over Results::reference.
void add_over_reference(Results& results);

void add_efficiencies(Results& results);

/// Also remarks on where the earlier rows are from.
void add_earlier(Results& results, const Results& earlier);

/// Adds the times that the authors of other programs have published, for the boards from `first` to `last`, each after
/// the measured rows of its board.
void add_published_times(std::vector<Row>& rows, int first, int last);

/// Each model once. Empty without GPUs.
std::string gpu_models(const Origin& origin);

/// The CPU and the models of the GPUs, short enough for a caption.
std::string hardware_of(const Origin& origin);

}  // namespace nqueens::bench
