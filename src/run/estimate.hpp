// Predicts the time of a count from short trials.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "run/devices.hpp"
#include "run/scheduler.hpp"

namespace nqueens {

/// Spends about `seconds` on trials, twice that on a long job, and at most four times. Of the hooks it uses `stop` and
/// `on_warning`, and after a stop there is no forecast.
std::optional<Forecast> forecast(std::span<const Unit> units, std::vector<Worker> workers, double seconds,
                                 const Hooks& hooks);

/// Keeps each GPU busy with samples for about `seconds`, and gives up waiting for them after `longest`. Of the hooks it
/// uses `stop` and `on_warning`, and after a stop there is no forecast.
std::optional<Forecast> forecast_on_gpus(const Assignment& assignment, double seconds, double longest,
                                         const Hooks& hooks);

}  // namespace nqueens
