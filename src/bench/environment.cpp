// Starts the GPUs for a study, and records what a reader needs to repeat it.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>

#include <array>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <set>

#include "bench/built_in.hpp"
#include "bench/results.hpp"
#include "bench/study.hpp"
#include "core/clock.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"
#include "nqueens/devices.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

std::string date_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

std::string system_release() {
  utsname names{};
  uname(&names);
  return fmt::format("{} {} {}", names.sysname, names.release, names.machine);
}

std::string list_gpus(std::span<const cuda::Gpu> gpus) {
  std::vector<std::string> lines;
  for (const cuda::Gpu& gpu : gpus) {
    lines.push_back(fmt::format("{} {} (compute capability {}.{}, {} SMs, {} MiB{})", name_of(gpu), gpu.name,
                                gpu.compute_capability / 10, gpu.compute_capability % 10, gpu.multiprocessors,
                                gpu.memory_bytes >> 20, gpu.simulated ? ", simulated" : ""));
  }
  return fmt::to_string(fmt::join(lines, "; "));
}

std::string describe_driver(const cuda::Inventory& inventory) {
  if (inventory.gpus.empty()) return "";
  std::string release;
  std::getline(std::ifstream("/sys/module/nvidia/version"), release);
  const auto version = [](int number) { return fmt::format("{}.{}", number / 1000, number % 1000 / 10); };
  return fmt::format("{}{}CUDA {}, runtime {}", release, release.empty() ? "" : " for ",
                     version(inventory.driver_version), version(inventory.runtime_version));
}

std::string list_variables() {
  std::vector<std::string> settings;
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "NQUEENS_TUNING"}) {
    if (const char* value = std::getenv(name)) settings.push_back(fmt::format("{}={}", name, value));
  }
  return fmt::to_string(fmt::join(settings, " "));
}

}  // namespace

cuda::Inventory start_gpus(const Settings& settings, Results& results) {
  const bool demanded = demands_gpus(settings);
  // Other programs start their own GPUs.
  if (!demanded && !settings.engines.empty()) return settings.externals.empty() ? cuda::Inventory{} : cuda::find_gpus();
  const Stopwatch stopwatch;
  cuda::Inventory inventory = cuda::find_gpus();
  if (inventory.gpus.empty()) {
    if (demanded) throw DeviceError(inventory.why_none);
    results.remarks.push_back("no CUDA engine is timed: " + inventory.why_none);
  }
  std::erase_if(inventory.gpus, [&](const cuda::Gpu& gpu) {
    try {
      cuda::start(gpu);
      return false;
    } catch (const DeviceError& error) {
      if (demanded) throw;
      results.remarks.push_back(fmt::format("{} is left out: {}", name_of(gpu), error.what()));
      return true;
    }
  });
  if (!inventory.gpus.empty()) results.origins.front().startup_seconds = stopwatch.seconds();
  return inventory;
}

std::map<std::string, std::string> gather_facts(const Settings& settings, const cuda::Inventory& inventory,
                                                const std::string& command) {
  const BuildInfo build = build_info();
  std::map<std::string, std::string> facts{{"version", build.version},
                                           {"commit", build.commit},
                                           {"compiler", kCxxCompiler},
                                           {"flags", kCxxFlags},
                                           {"cuda_compiler", kCudaCompiler},
                                           {"cuda_flags", kCudaFlags},
                                           {"cuda_architectures", build.cuda_architectures},
                                           {"host", host_name()},
                                           {"system", system_release()},
                                           {"processor", cpu_name()},
                                           {"cores", std::to_string(default_threads())},
                                           {"vector_target", build.vector_target},
                                           {"cards", list_gpus(inventory.gpus)},
                                           {"driver", describe_driver(inventory)},
                                           {"date", date_now()},
                                           {"command", command},
                                           {"variables", list_variables()},
                                           {"repeat", std::to_string(settings.repeat)},
                                           {"budget", fmt::format("{}s", settings.budget)}};
  for (auto& fact : facts) fact.second = printable(fact.second);
  return facts;
}

std::string gpu_models(const Origin& origin) {
  const std::string gpus = origin.fact("cards");
  std::set<std::string_view> models;
  for (std::string_view gpu : split_at(gpus, ';')) {
    gpu = trimmed(gpu.substr(0, gpu.find(" (compute capability")));
    if (!gpu.empty()) models.insert(gpu.substr(gpu.find(' ') + 1));  // after cuda:0
  }
  return fmt::to_string(fmt::join(models, "; "));
}

std::string hardware_of(const Origin& origin) {
  const std::string gpus = gpu_models(origin);
  return origin.fact("processor") + (gpus.empty() ? "" : "; " + gpus);
}

}  // namespace nqueens::bench
