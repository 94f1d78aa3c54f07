// What a study times: each engine, once for each combination of the settings that it has.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "methods/table.hpp"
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
  /// Numbers of cards.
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

  [[nodiscard]] Processor processor() const { return kind == Kind::kCuda ? Processor::kCuda : Processor::kCpu; }
  /// Whether every other series is set against this one.
  [[nodiscard]] bool is_baseline() const {
    return method && kind == Kind::kCpu && method_of(*method).traits.is_yardstick;
  }
  [[nodiscard]] const char* timing() const { return kernel_timed ? "kernel" : "wall"; }
  [[nodiscard]] bool is_whole_process() const { return kind == Kind::kExternal && !kernel_timed; }
};

inline constexpr std::array<std::string_view, 4> kKindNames = {"cpu", "cuda", "external", "published"};

/// One of a series' threads, gpus and depth.
using Setting = std::optional<int> Series::*;

/// Whether the settings name a CUDA engine or a number of cards.
bool demands_cards(const Settings& settings);

/// Throws InputError for a setting that applies to no engine, no board of the range or no cards of this machine.
std::vector<Series> list_series(const Settings& settings, std::span<const cuda::Card> cards, int all_threads);

/// False only for a depth that the board does not allow.
bool suits(const Series& series, int n);

/// The depth at which the series searches this board, if it has one.
std::optional<int> depth_at(const Series& series, int n);

/// Such as "8 threads, depth 6". Default depths and symmetries are left out.
std::string settings_of(const Series& series);

/// Such as "dfs-cpu, 8 threads, depth 6".
std::string label_of(const Series& series);

/// The label and the machine, which tell a series from every other. With a setting, that is left out.
std::string title_of(Series series, Setting without = nullptr);

/// Whether users mean this series by `name`: its engine, its label or its title.
bool is_named(const Series& series, std::string_view name);

}  // namespace nqueens::bench
