// A job is a board cut into numbered units, whose values add up to the count. An engine computes those values on one
// device.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "nqueens/board.hpp"
#include "nqueens/count.hpp"

namespace nqueens {

/// A unit's number. It and the unit's value depend on the board and the scheme alone.
using UnitId = std::uint64_t;

struct Unit {
  UnitId id = 0;
  /// The work expected, in nodes of a plain search, and above 0. It guides scheduling and estimates, never a value.
  double cost = 0;
};

inline double cost_of(std::span<const Unit> units) {
  double cost = 0;
  for (const Unit& unit : units) cost += unit.cost;
  return cost;
}

struct Job {
  Board board;
  /// Names the rule that cuts the board into units. Ledgers store it, so its meaning never changes.
  std::string scheme;
  /// By rising id, each once.
  std::vector<Unit> units;
};

/// Shared, because the thread of a hung GPU may outlive everything else.
using SharedJob = std::shared_ptr<const Job>;

enum class DeviceKind : std::uint8_t { kCpu, kCuda };

/// Seconds in each phase. On a GPU the phases overlap, so they may add up to more than the time taken.
struct PhaseTimes {
  double expansion = 0;  ///< The host's preparation of work.
  double copies = 0;
  double kernel = 0;  ///< The search, on whichever device.
  double reduction = 0;

  PhaseTimes& operator+=(const PhaseTimes& other) {
    expansion += other.expansion;
    copies += other.copies;
    kernel += other.kernel;
    reduction += other.reduction;
    return *this;
  }
};

// The names in WorkCounts that `bench` shows. Those that would slow a search need Config::count_work.
inline constexpr std::string_view kTriples = "triples";  ///< Subproblems that the host handed to threads.
inline constexpr std::string_view kNodes = "nodes";      ///< Queens placed.
inline constexpr std::string_view kLeaves = "leaves";    ///< Whole placements of one colour.

/// Counters of work done. The method chooses their names, which are kept as views and so must outlive this object.
class WorkCounts {
 public:
  void add(std::string_view name, std::uint64_t amount) { amounts_[name] += amount; }

  /// 0 if none was counted.
  [[nodiscard]] std::uint64_t of(std::string_view name) const {
    return amounts_.contains(name) ? amounts_.at(name) : 0;
  }

  WorkCounts& operator+=(const WorkCounts& other) {
    for (const auto& [name, amount] : other.amounts_) add(name, amount);
    return *this;
  }

 private:
  std::map<std::string_view, std::uint64_t> amounts_;
};

struct BatchResult {
  /// One for each unit asked for, in that order. Empty only where a stop cut the unit short.
  std::vector<std::optional<Count>> values;
  WorkCounts work;
  PhaseTimes times;
};

/// How the scheduler follows and stops a batch.
struct Control {
  /// Polled inside a unit, so that a batch ends within a second of a stop at any n.
  std::stop_token stop;
  /// Call it with the cost finished since the last call, several times a second and from any thread. A call, even with
  /// 0, shows that the device is alive.
  std::function<void(double)> advance = [](double) {};
};

/// Where an engine gets one batch after another, and where their results go.
struct Batches {
  /// Empty if there is none just now. There may be another after the next `hand_in`.
  std::function<std::optional<std::vector<Unit>>()> take;
  /// Called once for each batch, in the order in which they were taken.
  std::function<void(const BatchResult&)> hand_in;
};

/// Computes the units of the one job that it was made for. It owns its caches and shares nothing with other engines.
/// One thread at a time may use it.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Throws DeviceError if the device fails, after which the engine can only be destroyed.
  virtual BatchResult run(std::span<const Unit> units, const Control& control) = 0;

  /// Runs batches until there is none left to take. The engine of a GPU overrides this, to begin a batch while the one
  /// before ends.
  virtual void run_all(const Batches& batches, const Control& control) {
    while (const std::optional<std::vector<Unit>> units = batches.take()) batches.hand_in(run(*units, control));
  }
};

}  // namespace nqueens
