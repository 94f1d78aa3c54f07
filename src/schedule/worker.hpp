// What the scheduler knows of a device.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <string>

#include "schedule/engine.hpp"

namespace nqueens {

/// A device, and how to put it to work. Its functions run on threads that are abandoned if the device hangs, so they
/// must own all that they use.
struct Worker {
  /// As users name it: `cpu` or `cuda:0`.
  std::string name;
  /// The model, and for a card its UUID. With the host's name, this tells the device from any other.
  std::string device;
  EngineId engine;

  std::function<std::unique_ptr<Engine>()> make_engine;

  /// A first guess at the cost finished per second.
  double speed = 1;
  /// How long a batch should take. Its values arrive together, at its end.
  double batch_seconds = std::numeric_limits<double>::infinity();
  /// Whether the worker is faster with units in order of id, since neighbouring units share its engine's cached data.
  /// The scheduler uses that order only if this is the only worker.
  bool likes_neighbours = false;
  /// The seconds without a sign of life after which the device counts as hung.
  double patience = std::numeric_limits<double>::infinity();
};

}  // namespace nqueens
