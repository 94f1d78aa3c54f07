// Predicts the time of a long count on GPUs.
#pragma once

#include <optional>

#include "devices/assignment.hpp"
#include "schedule/forecast.hpp"

namespace nqueens {

/// Keeps each GPU busy with samples for about `seconds`, and gives up waiting for them after `longest`. Of the hooks it
/// uses `stop` and `on_warning`, and after a stop there is no forecast.
std::optional<Forecast> forecast_on_gpus(const Assignment& assignment, double seconds, double longest,
                                         const Hooks& hooks);

}  // namespace nqueens
