// Puts a method's engines on the chosen devices, for the scheduler.
#pragma once

#include <vector>

#include "devices/assignment.hpp"
#include "schedule/worker.hpp"

namespace nqueens {

/// The least Config::check_seconds of a GPU that is checked.
inline constexpr double kShortestCheckSeconds = 0.03;

/// For work that people run under profilers and sanitizers, which make a launch hundreds of times as long.
inline constexpr double kLongPatienceSeconds = 600;

struct WorkerOptions {
  /// Each launch on a GPU must pass a check before its values are used.
  bool checked = true;
  /// Values are saved as they arrive, so the CPU too must hand them in often.
  bool saved = false;
  /// Worker::patience, for a GPU.
  double patience = 30;
};

/// For work whose time is wanted, and whose values are not used or are known.
inline constexpr WorkerOptions kOnlyTimed{.checked = false, .patience = kLongPatienceSeconds};

/// As Worker::device.
std::string device_of(const cuda::Card& card);

/// One for the CPU, or one for each card. Each run of them makes fresh engines.
std::vector<Worker> make_workers(const Assignment& assignment, WorkerOptions options = {});

}  // namespace nqueens
