// One count of one board, timed and checked.
#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "base/load.hpp"
#include "bench/meter.hpp"
#include "bench/results.hpp"
#include "devices/assignment.hpp"
#include "schedule/engine.hpp"

namespace nqueens::bench {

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

/// Our own command as an external program, with this engine and these devices.
Series as_process(const Series& series);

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

/// Makes a job and engines afresh for each trial, so that no cache outlives one.
class MachineRig : public Rig {
 public:
  /// Our engines need the cards to have been started.
  MachineRig(std::vector<cuda::Card> cards, bool cards_started, std::stop_token stop);

  Trial run(const Series& series, const TrialRequest& request) override;
  double cost(const Series& series, int n) override;
  [[nodiscard]] std::vector<std::string> gaps() const override { return meter_.gaps(); }

 private:
  [[nodiscard]] Assignment assign(const Series& series, int n, bool count_work) const;
  Trial run_engine(const Series& series, const TrialRequest& request);
  Trial run_external(const Series& series, const TrialRequest& request);
  /// A card in exclusive-process mode goes to an external program for its runs, and comes back for ours.
  void hand_over_cards(const Series& series);

  std::vector<cuda::Card> cards_;
  bool cards_are_ours_;
  std::stop_token stop_;
  Meter meter_;
};

}  // namespace nqueens::bench
