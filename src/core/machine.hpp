// This machine: what the operating system tells of it, how busy it is, and its threads.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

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

/// Calls `work(index, stop)` for each index below `threads`, each on its own thread (0 on the caller's), and waits.
/// The token given to `work` fires with `stop`, and when a call throws. The first exception is rethrown.
void run_team(int threads, const std::stop_token& stop, const std::function<void(int, const std::stop_token&)>& work);

}  // namespace nqueens
