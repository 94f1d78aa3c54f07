// Decides what to time and in which order, and sums the trials up in rows.
#pragma once

#include <functional>
#include <span>
#include <stop_token>
#include <string_view>

#include "bench/results.hpp"
#include "bench/series.hpp"
#include "bench/trial.hpp"

namespace nqueens::bench {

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
