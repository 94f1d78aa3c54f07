// Lets a GPU choose its own kernel settings before a long count, by timing each on the same sample of that count.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "run/devices.hpp"

namespace nqueens {

/// The time that the trials may take.
struct TuningLimits {
  double shortest_count = 600;  ///< Seconds. A shorter count keeps the usual settings.
  double share_of_count = 0.01;
  double most_seconds = 60;
};

/// One search of a sample.
struct Trial {
  bool finished = false;
  double seconds = 0;  ///< In all.
  double kernel_seconds = 0;
  Count total;
};

/// Searches `share` of the work with these settings, and gives up after `time_limit` seconds.
using RunTrial = std::function<Trial(const std::string& tuning, double share, double time_limit)>;

struct TimedTuning {
  std::string tuning;
  double seconds = 0;  ///< For all the work.
};

/// Times as many of the tunings as the limits allow, in their order. There are none if the work turns out to be short.
/// Throws DeviceError if two of them give different totals.
std::vector<TimedTuning> time_tunings(std::span<const std::string> tunings, double guessed_seconds,
                                      const TuningLimits& limits, const RunTrial& run_trial);

/// The same for this work on this GPU alone. Throws DeviceError too if the GPU fails.
std::vector<TimedTuning> time_tunings(const cuda::Gpu& gpu, const Work& work, const Options& options,
                                      const TuningLimits& limits);

/// Gives each kind of GPU its fastest tuning, and tells the options' on_note. A GPU that fails is dropped with a
/// warning, or with a DeviceError if it is the last.
void tune_gpus(Assignment& assignment, const Options& options, const TuningLimits& limits = {});

}  // namespace nqueens
