#include "core/machine.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "support/scratch.hpp"

namespace nqueens {
namespace {

/// Under sys/fs/cgroup.
using Files = std::map<std::string, std::string>;

auto limit(auto read, const std::string& membership, const Files& files) {
  const test::Scratch root;
  const auto write = [](const std::filesystem::path& path, const std::string& text) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  };
  write(root.path() / "proc/self/cgroup", membership);
  for (const auto& [name, text] : files) write(root.path() / "sys/fs/cgroup" / name, text);
  return read(root.path());
}

std::optional<int> quota(const std::string& membership, const Files& files) {
  return limit(cpu_quota, membership, files);
}

TEST(Machine, ReadsTheTightestQuotaOfVersion2) {
  EXPECT_EQ(quota("0::/", {{"cpu.max", "max 100000"}}), std::nullopt);
  EXPECT_EQ(quota("0::/", {{"cpu.max", "150000 100000"}}), 2);
  EXPECT_EQ(quota("0::/a/b", {{"a/cpu.max", "300000 100000"}, {"a/b/cpu.max", "800000 100000"}}), 3);
}

TEST(Machine, ReadsTheQuotaOfVersion1InAContainer) {
  const std::string groups = "5:cpuset:/other\n4:cpu,cpuacct:/docker/hidden";
  EXPECT_EQ(quota(groups, {{"cpu/cpu.cfs_quota_us", "400000"}, {"cpu/cpu.cfs_period_us", "100000"}}), 4);
  EXPECT_EQ(quota(groups, {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}}), std::nullopt);
}

TEST(Machine, ReadsTheTightestLimitOnMemory) {
  EXPECT_EQ(limit(memory_limit, "0::/a", {{"a/memory.max", "max"}}), std::nullopt);
  EXPECT_EQ(limit(memory_limit, "0::/job/step", {{"job/memory.max", "4096"}, {"job/step/memory.max", "max"}}), 4096);
  EXPECT_EQ(limit(memory_limit, "3:memory:/job", {{"memory/job/memory.limit_in_bytes", "8192"}}), 8192);
}

TEST(DeviceKind, ArmCoresAreNamedByTheirNumbers) {
  const auto name = [](const std::string& info) {
    const test::Scratch root;
    std::filesystem::create_directory(root.path() / "proc");
    std::ofstream(root.path() / "proc/cpuinfo") << info;
    return cpu_name(root.path());
  };
  const auto core = [](const std::string& maker, const std::string& part) {
    return "processor\t: 0\nCPU implementer\t: " + maker + "\nCPU variant\t: 0x0\nCPU part\t: " + part + "\n\n";
  };
  EXPECT_EQ(name("model name\t: AMD EPYC 9654\n"), "AMD EPYC 9654");
  EXPECT_EQ(name(core("0x41", "0xd4f") + core("0x41", "0xd4f")), "Arm Neoverse-V2");
  EXPECT_EQ(name("model name\t: ARMv8 Processor rev 1 (v8l)\n" + core("0x41", "0xd87") + core("0x41", "0xd85")),
            "Arm Cortex-A725 and Arm Cortex-X925");
  EXPECT_EQ(name(core("0xc0", "0xac3")), "Ampere part 0xac3");
  EXPECT_EQ(name(core("0x99", "0x001")), "Arm implementer 0x99 part 0x001");
}

}  // namespace
}  // namespace nqueens
