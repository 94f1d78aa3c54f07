// A study times each series on growing boards. A trial is one count of one board, timed and checked.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "bench/results.hpp"
#include "core/engine.hpp"
#include "core/machine.hpp"
#include "kernels/runtime/gpus.hpp"

namespace nqueens::bench {

/// Whether the settings name a CUDA engine or a number of GPUs.
bool demands_gpus(const Settings& settings);

/// Throws InputError for a setting that applies to no engine, no board of the range or no GPUs of this machine.
std::vector<Series> list_series(const Settings& settings, std::span<const cuda::Gpu> gpus, int all_threads);

struct Trial {
  /// False if a stop or the time limit cut it short. Then only `load` has a meaning.
  bool finished = false;
  /// From the board to its count.
  double seconds = 0;
  /// The part of that in which the job and the engines were made.
  double setup_seconds = 0;
  /// Of an external program, from its start to its exit.
  double process_seconds = 0;
  Count count;
  PhaseTimes phases;
  WorkCounts work;
  /// Over the whole call, which also clears up.
  Load load;
  Energy energy;
};

struct TrialRequest {
  int n = 0;
  /// Slows the engines, so such a trial's time is never used.
  bool count_work = false;
  double time_limit = 0;
};

/// Where a study's measurements come from. Tests put a model in its place.
class Rig {
 public:
  virtual ~Rig() = default;

  /// Throws MismatchError for a wrong count, InputError if an external program's count is ambiguous, and another Error
  /// if a GPU or an external program fails.
  virtual Trial run(const Series& series, const TrialRequest& request) = 0;
  /// A number in proportion to the time that the series needs for this board.
  virtual double cost(const Series& series, int n) = 0;
  /// Why energy figures are missing.
  [[nodiscard]] virtual std::vector<std::string> gaps() const { return {}; }
};

/// This machine. It makes a job and engines afresh for each trial, so that no cache outlives one. Our engines need the
/// GPUs to have been started.
std::unique_ptr<Rig> make_machine_rig(std::vector<cuda::Gpu> gpus, bool gpus_started, std::stop_token stop);

/// The GPUs that the study may use, with their contexts created if our engines are to use them. The time that this
/// took goes to `results`, and so does the cause of leaving a GPU out. Throws DeviceError if the settings demand GPUs
/// and one cannot be used.
cuda::Inventory start_gpus(const Settings& settings, Results& results);

/// Origin::facts: what a reader needs to repeat the study.
std::map<std::string, std::string> gather_facts(const Settings& settings, const cuda::Inventory& inventory,
                                                const std::string& command);

struct StudyHooks {
  std::stop_token stop;
  /// Told what is timed next, and which series drop out.
  std::function<void(std::string_view)> on_note = [](std::string_view) {};
  /// Called before anything is timed, and whenever the results have gained a board's rows.
  std::function<void()> on_rows = [] {};
};

/// Adds rows and remarks to `results`, and sets its state. A failed trial ends the study and is reported there too, so
/// the rows before it are kept. Only an InputError that comes before any timing is thrown.
void run_study(const Settings& settings, std::span<const Series> series, Rig& rig, const StudyHooks& hooks,
               Results& results);

}  // namespace nqueens::bench
