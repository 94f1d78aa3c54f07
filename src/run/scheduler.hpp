// Shares units among devices, and lets no value through from a device that may have failed.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/engine.hpp"
#include "nqueens/count.hpp"
#include "nqueens/options.hpp"

namespace nqueens {

struct Delivery;
struct Hooks;
struct Outcome;

/// A device, and how to put it to work. Its functions run on threads that are abandoned if the device hangs, so they
/// must own all that they use.
struct Worker {
  /// As users name it: `cpu` or `cuda:0`.
  std::string name;
  /// The model, and for a GPU its UUID. With the host's name, this tells the device from any other.
  std::string device;
  std::string engine;

  std::function<std::unique_ptr<Engine>()> make_engine;

  /// A first guess at the cost finished per second.
  double speed = 1;
  /// How long a batch should take. Its values arrive together, at its end.
  double batch_seconds = std::numeric_limits<double>::infinity();
  /// Whether the worker is faster with units in order of id, since neighbouring units share its engine's cached data.
  /// The scheduler uses that order only if this is the only worker.
  bool likes_neighbours = false;
  /// The seconds without a sign of life after which the device counts as hung.
  double timeout = std::numeric_limits<double>::infinity();
  /// The seconds for which a healthy device may show no progress. Every limit on its time is that much longer.
  double longest_task = 0;
  /// Whether the units go by shuffled_place(), whatever would be faster.
  bool shuffled = false;

  /// Set in the one worker that stands for a whole pool. schedule() then calls this, and does nothing itself.
  std::function<Outcome(const Hooks&)> pool;
  /// Set where Hooks::on_values is told of a pool's values.
  const Delivery* delivery = nullptr;
};

struct UnitValue {
  Unit unit;
  Count value;
};

/// How the caller follows and stops the work. Every function is called on the caller's thread, and may throw.
struct Hooks {
  std::stop_token stop;
  /// Values that can be trusted. No unit comes twice, unless from a pool.
  std::function<void(const Worker&, std::span<const UnitValue>)> on_values = [](const Worker&, auto) {};
  /// The cost finished so far, and the cost finished per second. Called several times a second.
  std::function<void(double, double)> on_progress = [](double, double) {};
  /// A worker was dropped, and the others go on.
  std::function<void(std::string_view)> on_warning = [](std::string_view) {};
  /// Asked several times a second. True ends the work as a stop does.
  std::function<bool()> time_is_up = [] { return false; };
  /// If set, it is asked for further units whenever none is waiting, and only a stop or an error ends the work.
  std::function<std::vector<Unit>()> more_units;
};

/// Seconds. Tests shorten them.
struct Timing {
  double tick = 0.1;
  /// How long workers get to hand in their values after a stop. With saving them, that must fit in the five seconds
  /// that Options::stop promises.
  double grace = 3;
  /// The least time that a batch has before idle workers may take it over.
  double takeover = 5;
};

struct Outcome {
  /// Whether every unit has its value. If not, a stop was requested.
  bool finished = false;
  /// The number and the sum of the values that arrived.
  std::size_t units = 0;
  Count total;
  WorkCounts work;
  PhaseTimes times;
  double seconds = 0;
  /// The part of `seconds` before the first worker was ready.
  double setup_seconds = 0;
};

/// Computes the units, the costly first. A worker that faults, miscalculates or hangs is dropped, and the others redo
/// the batches that it had in hand. With none left, throws DeviceError after passing on the sound values.
Outcome schedule(std::span<const Unit> units, std::vector<Worker> workers, const Hooks& hooks = {},
                 const Timing& timing = {});

/// Whether a thread was ever left behind in a hung device. Exit handlers could then wait for that device for ever.
bool has_abandoned_threads();

/// Connects the stop token and the callbacks of `options`, which must outlive the hooks. The work to follow costs
/// `cost`, and comes after `share_done` of the whole.
Hooks make_hooks(const Options& options, double cost, double share_done = 0);

}  // namespace nqueens
