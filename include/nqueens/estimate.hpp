// Predicts the time of a count.
#pragma once

#include <string>
#include <vector>

#include "nqueens/board.hpp"
#include "nqueens/options.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

struct Estimate {
  /// These three are as in Result.
  Method method = Method::kSplit;
  std::vector<std::string> devices;
  int threads = 0;
  double seconds = 0;
  /// An interval that is meant to hold the true time 19 times in 20.
  double seconds_least = 0;
  double seconds_most = 0;
  /// The time of all the GPUs added up. 0 on the CPU.
  double gpu_hours = 0;
  std::size_t units = 0;
  /// On one GPU, or on all the threads. A record run saves a unit only when it is whole.
  double longest_unit_seconds = 0;
};

/// Samples the whole count for some seconds, on the devices that count() would use. Throws InputError and DeviceError
/// as count() does, and UnfinishedError after a stop.
[[nodiscard]] Estimate estimate(const Board& board, const Options& options = {});

}  // namespace nqueens
#pragma GCC visibility pop
