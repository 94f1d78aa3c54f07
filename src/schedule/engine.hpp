// What the scheduler knows of a method running on a device.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "nqueens/count.hpp"
#include "schedule/job.hpp"

namespace nqueens {

enum class Processor : std::uint8_t { kCpu, kCuda };

/// Engines with different names compute a value by different code. Ledgers store the name, so it must never change.
struct EngineId {
  std::string name;
  Processor processor = Processor::kCpu;

  friend bool operator==(const EngineId&, const EngineId&) = default;
};

/// Seconds in each phase. On a card the phases overlap, so they may add up to more than the time taken.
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
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Throws DeviceError if the device fails, after which the engine can only be destroyed.
  virtual BatchResult run(std::span<const Unit> units, const Control& control) = 0;

  /// Runs batches until there is none left to take. A GPU overrides this to begin a batch while the one before ends.
  virtual void run_all(const Batches& batches, const Control& control) {
    while (const std::optional<std::vector<Unit>> units = batches.take()) batches.hand_in(run(*units, control));
  }
};

}  // namespace nqueens
