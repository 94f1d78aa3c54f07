// This machine: what the operating system tells of it, how busy it is, and its threads.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "core/clock.hpp"
#include "core/engine.hpp"

namespace nqueens {

inline constexpr int kMaxThreads = 4096;

/// The CPUs that the affinity mask and the container's quota leave to this process.
int default_threads();

/// The tightest CPU quota of this process's control groups, version 1 or 2, in CPUs, rounded up.
/// `root` holds `proc` and `sys`.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

/// The same for their memory, in bytes.
std::optional<std::size_t> memory_limit(const std::filesystem::path& root = "/");

/// Linux names no Arm CPU, so those are named here by their maker's and part's numbers.
std::string cpu_name(const std::filesystem::path& root = "/");

std::string host_name();

/// Shows whether something else used the CPUs during a measurement. All are seconds, from an arbitrary start or between
/// two readings.
struct Load {
  double wall = 0;
  /// CPU time of this process and of the children that it has waited for.
  double own = 0;
  /// The time of everything on the CPUs that this process may use, a hypervisor included.
  double busy = 0;
  /// `wall` times the number of those CPUs.
  double capacity = 0;

  static Load now();

  Load& operator+=(const Load& other);
  friend Load operator-(const Load& later, const Load& earlier);
};

/// `computes` says that the measured work never waits, so that it should have had a CPU all the time.
bool is_disturbed(const Load& load, bool computes);

/// Thrown to unwind a thread's work when a stop is requested.
struct Stopped {};

/// Polls for a stop and reports one thread's progress, seldom enough that many threads can share one scheduler.
class ProgressPoller {
 public:
  explicit ProgressPoller(Control control = {}) : control_(std::move(control)) {}

  /// Call after every few milliseconds of work, or sooner. Throws Stopped.
  void poll() {
    if (++polls_ % kPollsPerLook == 0) add(0);
  }

  /// Notes the cost of finished work. Throws Stopped.
  void add(double cost) {
    unreported_ += cost;
    if (control_.stop.stop_requested()) throw Stopped{};
    if (since_report_.seconds() >= kReportSeconds) report();
  }

  void report() {
    since_report_ = {};
    control_.advance(std::exchange(unreported_, 0));
  }

  /// For a search that watches for a stop by itself.
  [[nodiscard]] const std::stop_token& stop() const { return control_.stop; }

 private:
  static constexpr unsigned kPollsPerLook = 64;
  static constexpr double kReportSeconds = 0.02;

  Control control_;
  unsigned polls_ = 0;
  double unreported_ = 0;
  Stopwatch since_report_;
};

/// Calls `work(thread, task, poller)` for each task below `tasks`, and waits. Up to `threads` threads, of which 0 is
/// the caller's, draw the tasks in order from one counter. A thread ends when its work throws Stopped. Any other
/// exception stops all threads, as `control.stop` does, and the first is rethrown.
void run_tasks(int threads, std::size_t tasks, const Control& control,
               const std::function<void(int, std::size_t, ProgressPoller&)>& work);

}  // namespace nqueens
