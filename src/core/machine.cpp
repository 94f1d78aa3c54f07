#include "core/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <exception>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <thread>
#include <vector>

#include "core/text.hpp"

namespace nqueens {
namespace {

namespace fs = std::filesystem;

int allowed_cpus() {
  std::array<cpu_set_t, kMaxThreads / CPU_SETSIZE> sets{};
  if (sched_getaffinity(0, sizeof sets, sets.data()) == 0) return CPU_COUNT_S(sizeof sets, sets.data());
  return static_cast<int>(std::thread::hardware_concurrency());
}

/// No limit reads as "max" in version 2, and as -1 in version 1.
std::optional<int> quota_of_group(const fs::path& group) {
  double quota = 0;
  double period = 0;
  if (std::ifstream both(group / "cpu.max"); both) {
    both >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<double>(std::ceil(quota / period), kMaxThreads));
}

/// No limit reads as "max" in version 2, and as a huge number in version 1.
std::optional<std::size_t> memory_of_group(const fs::path& group) {
  for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
    if (std::size_t bytes = 0; std::ifstream(group / file) >> bytes) return bytes;
  }
  return std::nullopt;
}

template <typename Limit>
std::optional<Limit> tightest_limit(const fs::path& root, std::string_view controller,
                                    std::optional<Limit> (*limit_of)(const fs::path&)) {
  std::optional<Limit> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string_view> fields = split_at(line, ':');  // id:controllers:path
    if (fields.size() < 3) continue;
    const bool unified = fields[1].empty();
    if (!unified && std::ranges::count(split_at(fields[1], ','), controller) == 0) continue;
    // Every ancestor's limit applies. A container may see only its own group, at the top of the mount.
    const fs::path mount = root / "sys/fs/cgroup" / (unified ? "" : controller);
    for (fs::path group = fs::path(fields[2]).relative_path();; group = group.parent_path()) {
      if (const auto limit = limit_of(mount / group)) tightest = std::min(*limit, tightest.value_or(*limit));
      if (group.empty()) break;
    }
  }
  return tightest;
}

/// From the register MIDR_EL1, as /proc/cpuinfo spells it.
std::string arm_core_name(const std::string& maker, const std::string& part) {
  static const std::map<std::string, std::string> makers{
      {"0x41", "Arm"},      {"0x43", "Cavium"}, {"0x46", "Fujitsu"},   {"0x48", "HiSilicon"}, {"0x4e", "NVIDIA"},
      {"0x51", "Qualcomm"}, {"0x61", "Apple"},  {"0x6d", "Microsoft"}, {"0xc0", "Ampere"}};
  static const std::map<std::string, std::string> parts{
      {"0x41 0xd03", "Cortex-A53"},  {"0x41 0xd05", "Cortex-A55"},   {"0x41 0xd08", "Cortex-A72"},
      {"0x41 0xd0b", "Cortex-A76"},  {"0x41 0xd42", "Cortex-A78AE"}, {"0x41 0xd85", "Cortex-X925"},
      {"0x41 0xd87", "Cortex-A725"}, {"0x41 0xd0c", "Neoverse-N1"},  {"0x41 0xd49", "Neoverse-N2"},
      {"0x41 0xd8e", "Neoverse-N3"}, {"0x41 0xd40", "Neoverse-V1"},  {"0x41 0xd4f", "Neoverse-V2"},
      {"0x41 0xd84", "Neoverse-V3"}, {"0x46 0x001", "A64FX"}};
  const std::string both = maker + ' ' + part;
  return (makers.contains(maker) ? makers.at(maker) : "Arm implementer " + maker) + ' ' +
         (parts.contains(both) ? parts.at(both) : "part " + part);
}

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

/// Linux counts CPU time in ticks of 10 ms, so a difference of a few ticks is only noise.
constexpr double kLeastEvidence = 0.04;

double cpu_seconds(int who) {
  rusage usage{};
  getrusage(who, &usage);
  const auto seconds = [](timeval time) { return static_cast<double>(time.tv_sec) + 1e-6 * time.tv_usec; };
  return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

/// From the rest of a CPU's line in /proc/stat.
double busy_seconds(std::istream& fields) {
  // user, nice, system, idle, waiting for I/O, interrupts, soft interrupts, stolen
  constexpr std::array kIsBusy = {true, true, true, false, false, true, true, true};
  double ticks = 0;
  for (const bool is_busy : kIsBusy) {
    if (double value = 0; fields >> value && is_busy) ticks += value;
  }
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

}  // namespace

std::optional<int> cpu_quota(const fs::path& root) { return tightest_limit<int>(root, "cpu", quota_of_group); }

std::optional<std::size_t> memory_limit(const fs::path& root) {
  return tightest_limit<std::size_t>(root, "memory", memory_of_group);
}

int default_threads() { return std::clamp(allowed_cpus(), 1, cpu_quota().value_or(kMaxThreads)); }

std::string cpu_name(const fs::path& root) {
  std::ifstream info(root / "proc/cpuinfo");
  std::string maker;
  std::vector<std::string> cores;
  for (std::string line; std::getline(info, line);) {
    const std::string value(trimmed(line.substr(line.find(':') + 1)));
    if (line.starts_with("model name") && !value.starts_with("ARMv")) return value;
    if (line.starts_with("CPU implementer")) maker = value;
    if (!line.starts_with("CPU part")) continue;
    const std::string core = arm_core_name(maker, value);
    if (std::ranges::count(cores, core) == 0) cores.push_back(core);
  }
  return cores.empty() ? system_names().machine : listed(std::vector<std::string_view>(cores.begin(), cores.end()));
}

std::string host_name() { return std::string(trimmed(printable(system_names().nodename))); }

Load Load::now() {
  Load load{.wall = Seconds(std::chrono::steady_clock::now().time_since_epoch()).count(),
            .own = cpu_seconds(RUSAGE_SELF) + cpu_seconds(RUSAGE_CHILDREN)};
  cpu_set_t allowed;
  const bool has_mask = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  std::ifstream statistics("/proc/stat");
  for (std::string line; std::getline(statistics, line) && line.starts_with("cpu");) {
    std::istringstream fields(line);
    std::string name;
    fields >> name;
    const std::optional<std::uint64_t> cpu = to_number(name.substr(3));
    if (!cpu || (has_mask && !CPU_ISSET(*cpu, &allowed))) continue;
    load.busy += busy_seconds(fields);
    load.capacity += load.wall;
  }
  return load;
}

Load& Load::operator+=(const Load& other) {
  return *this = {wall + other.wall, own + other.own, busy + other.busy, capacity + other.capacity};
}

Load operator-(const Load& later, const Load& earlier) {
  return {later.wall - earlier.wall, later.own - earlier.own, later.busy - earlier.busy,
          later.capacity - earlier.capacity};
}

bool is_disturbed(const Load& load, bool computes) {
  const double tolerated = std::max({kLeastEvidence, 0.25 * load.wall, 0.1 * load.capacity});
  const bool crowded = load.busy - load.own > tolerated;
  const bool starved = computes && load.wall - load.own > std::max(kLeastEvidence, 0.1 * load.wall);
  return crowded || starved;
}

void run_tasks(int threads, std::size_t tasks, const Control& control,
               const std::function<void(int, std::size_t, ProgressPoller&)>& work) {
  std::stop_source team;
  const std::stop_callback relay(control.stop, [&] { team.request_stop(); });
  std::atomic<std::size_t> next = 0;
  const auto draw_tasks = [&](int thread) {
    ProgressPoller poller({team.get_token(), std::ref(control.advance)});
    try {
      for (std::size_t task = next++; task < tasks && !team.stop_requested(); task = next++) work(thread, task, poller);
    } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): the task in hand stays unfinished
    }
    poller.report();
  };
  std::mutex mutex;
  std::exception_ptr failure;
  const auto guarded = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (!failure) failure = std::current_exception();
      team.request_stop();
    }
  };
  const auto member = [&](int thread) { guarded([&] { draw_tasks(thread); }); };
  {
    std::vector<std::jthread> others;
    guarded([&] {
      for (int thread = 1; thread < threads && std::cmp_less(thread, tasks); ++thread)
        others.emplace_back(member, thread);
    });
    member(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace nqueens
