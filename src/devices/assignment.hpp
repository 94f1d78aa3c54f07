// Work, and the devices that are to do it.
#pragma once

#include <string>
#include <vector>

#include "methods/table.hpp"

namespace nqueens {

/// Either cards or threads.
struct Devices {
  std::vector<cuda::Card> cards;
  int threads = 0;

  [[nodiscard]] Processor processor() const { return cards.empty() ? Processor::kCpu : Processor::kCuda; }
  /// "cpu", or "cuda:0" and so on.
  [[nodiscard]] std::vector<std::string> names() const;
  /// For messages: "cpu (8 threads)".
  [[nodiscard]] std::string describe() const;
  /// A guess at the cost that they finish in a second.
  [[nodiscard]] double speed(Method method) const;
};

/// Some units of a job, by rising id, and how to compute them.
struct Work {
  SharedJob job;
  Config config;
  std::vector<Unit> units;
};

/// All the units of the board's job.
Work whole_count(const Board& board, const Config& config);

/// Its units' costs are in proportion to the time that they take these devices.
struct Assignment : Work {
  Assignment(Work work, Devices chosen);

  [[nodiscard]] EngineId engine() const {
    return config.for_audit ? config.for_audit->id : method_of(config.method).usual_engine(devices.processor());
  }
  [[nodiscard]] double cost() const { return cost_of(units); }
  /// A guess at the cost that `some` devices finish in a second, with this engine.
  [[nodiscard]] double speed_of(const Devices& some) const {
    return some.speed(config.method) / (config.for_audit ? config.for_audit->slowness : 1);
  }
  [[nodiscard]] double guessed_seconds() const { return cost() / speed_of(devices); }

  Devices devices;
};

}  // namespace nqueens
