#include "run/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/machine.hpp"
#include "core/text.hpp"
#include "kernels/runtime/gpus.hpp"
#include "nqueens/devices.hpp"

namespace nqueens {
namespace {

/// Loading the driver and creating a context. Work that the CPU ends sooner never touches CUDA.
constexpr double kGpuStartSeconds = 0.4;

/// An audit prefers the kind of device that did not count, even a slower one, if that needs no longer than this.
constexpr double kLongestAuditSeconds = 4 * 3600;

/// Skips GPUs until one starts, which is enough to prefer them to the CPU. The scheduler starts the rest, and drops
/// those that fail.
std::vector<cuda::Gpu> usable(const std::vector<cuda::Gpu>& gpus, const Options& options) {
  for (auto gpu = gpus.begin(); gpu != gpus.end(); ++gpu) {
    try {
      cuda::start(*gpu);
      return {gpu, gpus.end()};
    } catch (const DeviceError& error) {
      warn(options, fmt::format("passing over {}: {}", name_of(*gpu), error.what()));
    }
  }
  return {};
}

Assignment cpu_assignment(const Work& work, const Options& options) {
  const bool alone = method_of(work.config.method).traits.is_baseline;
  return {work, {.threads = alone ? 1 : options.threads.value_or(default_threads())}};
}

/// The same work on the GPUs if that is `wanted`, and otherwise `cpu`.
Assignment gpus_or(const Assignment& cpu, const Work& work, const Options& options, const auto& wanted) {
  if (method_of(work.config.method).traits.is_baseline) return cpu;
  Devices devices{.gpus = cuda::find_gpus().gpus};
  if (devices.gpus.empty() || !wanted(Assignment(work, devices))) return cpu;
  devices.gpus = usable(devices.gpus, options);
  return devices.gpus.empty() ? cpu : Assignment(work, devices);
}

Assignment soonest(const Assignment& cpu, const Work& work, const Options& options) {
  if (cpu.guessed_seconds() <= kGpuStartSeconds) return cpu;
  return gpus_or(cpu, work, options, [&](const Assignment& gpus) { return gpus_are_sooner(gpus, cpu); });
}

// A batch should take about this long. A killed process loses its unfinished batches, usually one or two for a GPU.
constexpr double kGpuBatchSeconds = 4;
constexpr double kCpuBatchSeconds = 10;

/// The CPU spends this part of a GPU's expected time on the values that check it, within limits.
constexpr double kCheckShare = 0.004;
constexpr double kLongestCheckSeconds = 1;

Worker cpu_worker(const Assignment& assignment, WorkerOptions options) {
  Worker worker{.name = "cpu",
                .device = cpu_name(),
                .engine = assignment.engine(),
                .make_engine =
                    [job = assignment.job, config = assignment.config, threads = assignment.devices.threads] {
                      return method_of(config.method).make_cpu_engine(*job, config, threads);
                    },
                .speed = assignment.speed_of(assignment.devices),
                .likes_neighbours = true,
                .shuffled = options.saved};
  if (options.saved) worker.batch_seconds = kCpuBatchSeconds;
  return worker;
}

/// A task of `split` takes up to 16 s at n=32 on a simulated H100, and older GPUs are several times slower.
constexpr int kFirstBoardWithLongTasks = 30;
constexpr double kLongTaskSeconds = 90;

Worker gpu_worker(const Assignment& assignment, const cuda::Gpu& gpu, WorkerOptions options) {
  Config config = assignment.config;
  if (options.checked) {
    config.check_seconds =
        std::clamp(kCheckShare * assignment.guessed_seconds(), kShortestCheckSeconds, kLongestCheckSeconds);
  }
  return {.name = name_of(gpu),
          .device = device_of(gpu),
          .engine = assignment.engine(),
          .make_engine = [job = assignment.job, config, gpu] { return make_engine(*job, config, gpu); },
          .speed = assignment.speed_of({{gpu}}),
          .batch_seconds = kGpuBatchSeconds,
          .timeout = options.timeout,
          .longest_task = assignment.job->board.size() >= kFirstBoardWithLongTasks ? kLongTaskSeconds : 0,
          .shuffled = options.saved};
}

}  // namespace

std::vector<std::string> Devices::names() const {
  if (gpus.empty()) return {pool != nullptr ? "pool" : "cpu"};
  std::vector<std::string> result(gpus.size());
  std::ranges::transform(gpus, result.begin(), [](const cuda::Gpu& gpu) { return name_of(gpu); });
  return result;
}

std::string Devices::describe() const {
  if (pool != nullptr) return "the pool";
  if (gpus.empty()) return fmt::format("cpu ({})", counted(threads, "thread"));
  std::string text;
  for (const cuda::Gpu& gpu : gpus) text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", name_of(gpu), gpu.name);
  return text;
}

double Devices::speed(Method method) const {
  const CountingMethod::Traits& traits = method_of(method).traits;
  double sum = threads * traits.nodes_per_core_second;
  for (const cuda::Gpu& gpu : gpus) sum += gpu.multiprocessors * traits.nodes_per_sm_second;
  return sum;
}

Work whole_count(const Board& board, const Config& config) {
  const SharedJob job = make_job(board, config);
  return {job, config, job->units};
}

Assignment::Assignment(Work work, Devices chosen) : Work(std::move(work)), devices(std::move(chosen)) {
  if (devices.device_kind() == DeviceKind::kCpu) method_of(config.method).price_for_cpu(*job, units);
}

std::vector<cuda::Gpu> requested_gpus(std::span<const int> indices) {
  const cuda::Inventory inventory = cuda::find_gpus();
  if (inventory.gpus.empty()) throw DeviceError(inventory.why_none);
  if (indices.empty()) return inventory.gpus;
  std::vector<cuda::Gpu> gpus;
  for (const int index : indices) {
    const auto gpu = std::ranges::find(inventory.gpus, index, &cuda::Gpu::index);
    if (gpu == inventory.gpus.end()) {
      const std::string range = inventory.gpus.size() == 1 ? "" : " to " + name_of(inventory.gpus.back());
      throw InputError(fmt::format("there is no GPU cuda:{}: this machine has cuda:0{}", index, range));
    }
    if (std::ranges::count(indices, index) > 1) {
      throw InputError(fmt::format("cuda:{} is named twice: name each GPU once", index));
    }
    gpus.push_back(*gpu);
  }
  return gpus;
}

bool gpus_are_sooner(const Assignment& on_gpus, const Assignment& on_cpu) {
  return kGpuStartSeconds + on_gpus.guessed_seconds() < on_cpu.guessed_seconds();
}

Assignment choose_devices(const Work& work, const Options& options) {
  if (options.pool != nullptr) return {work, {.pool = options.pool, .pool_has_gpus = options.device != Device::kCpu}};
  if (options.device == Device::kCuda) return {work, {.gpus = requested_gpus(options.cards)}};
  if (options.device == Device::kCpu) return cpu_assignment(work, options);
  Assignment chosen = soonest(cpu_assignment(work, options), work, options);
  note(options, "using " + chosen.devices.describe());
  return chosen;
}

Assignment choose_auditors(const Work& work, const Options& options, DeviceKind counted_on) {
  if (options.device != Device::kAuto || options.pool != nullptr) return choose_devices(work, options);
  const Assignment cpu = cpu_assignment(work, options);
  const auto affordable = [](const Assignment& audit) { return audit.guessed_seconds() <= kLongestAuditSeconds; };
  if (counted_on == DeviceKind::kCuda) return affordable(cpu) ? cpu : soonest(cpu, work, options);
  return gpus_or(cpu, work, options,
                 [&](const Assignment& gpus) { return affordable(gpus) || gpus_are_sooner(gpus, cpu); });
}

std::string device_of(const cuda::Gpu& gpu) { return fmt::format("{}, {}", gpu.name, gpu.uuid); }

std::vector<Worker> make_workers(const Assignment& assignment, WorkerOptions options) {
  if (assignment.devices.pool != nullptr) {
    const auto pool = [&assignment](const Hooks& hooks) { return hand_out(assignment, hooks); };
    return {{.name = "pool", .device = "pool", .engine = assignment.engine(), .pool = pool}};
  }
  if (assignment.devices.gpus.empty()) return {cpu_worker(assignment, options)};
  std::vector<Worker> workers;
  workers.reserve(assignment.devices.gpus.size());
  for (const cuda::Gpu& gpu : assignment.devices.gpus) workers.push_back(gpu_worker(assignment, gpu, options));
  return workers;
}

DeviceList list_devices() {
  const cuda::Inventory inventory = cuda::find_gpus();
  DeviceList list{.processor = cpu_name(), .threads = default_threads(), .why_no_cards = inventory.why_none};
  for (const cuda::Gpu& gpu : inventory.gpus) {
    list.cards.push_back({gpu.index, gpu.name, gpu.uuid, gpu.compute_capability, gpu.multiprocessors, gpu.memory_bytes,
                          gpu.drives_display});
    try {
      cuda::start(gpu);
    } catch (const DeviceError& error) {
      list.cards.back().why_unusable = error.what();
    }
  }
  return list;
}

bool has_hung_card() { return has_abandoned_threads(); }

}  // namespace nqueens
