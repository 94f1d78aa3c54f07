// Time as the scheduler measures it: in seconds, by a clock that nobody can set.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace nqueens {

using Seconds = std::chrono::duration<double>;

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return Seconds(std::chrono::steady_clock::now() - start_).count(); }

  /// Returns the seconds so far, and starts again.
  double lap() {
    const auto now = std::chrono::steady_clock::now();
    const double elapsed = Seconds(now - start_).count();
    start_ = now;
    return elapsed;
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Sleeps, and returns false if a stop cut that short.
inline bool pause(double seconds, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, Seconds(seconds), [&] { return stop.stop_requested(); });
}

}  // namespace nqueens
