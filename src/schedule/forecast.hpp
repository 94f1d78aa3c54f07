// Predicts the time of a job from short trials of random units.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "schedule/scheduler.hpp"

namespace nqueens {

/// Seconds.
struct Forecast {
  double expected = 0;
  /// An interval that holds the true time about 19 times in 20.
  double least = 0;
  double most = 0;
  /// The trials behind it. With none, it is the workers' own guess.
  std::size_t trials = 0;
};

/// How far the mean of these samples may be out, about 19 times in 20, as a part of itself.
double error_of_mean(std::span<const double> samples);

/// From an expected time without the set-up, and samples whose spread shows how uncertain that is.
Forecast sampled_forecast(double setup, double seconds, std::span<const double> samples);

/// For a time that no trial has tested.
Forecast guessed_forecast(double seconds);

/// Spends about `seconds` on trials, twice that on a long job, and at most four times. Of the hooks it uses `stop` and
/// `on_warning`, and after a stop there is no forecast.
std::optional<Forecast> forecast(std::span<const Unit> units, std::vector<Worker> workers, double seconds,
                                 const Hooks& hooks);

}  // namespace nqueens
