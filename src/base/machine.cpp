#include "base/machine.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <map>
#include <thread>

#include "base/text.hpp"

namespace nqueens {
namespace {

namespace fs = std::filesystem;

int allowed_processors() {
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

}  // namespace

std::optional<int> cpu_quota(const fs::path& root) { return tightest_limit<int>(root, "cpu", quota_of_group); }

std::optional<std::size_t> memory_limit(const fs::path& root) {
  return tightest_limit<std::size_t>(root, "memory", memory_of_group);
}

int default_threads() { return std::clamp(allowed_processors(), 1, cpu_quota().value_or(kMaxThreads)); }

std::string processor_name(const fs::path& root) {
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

}  // namespace nqueens
