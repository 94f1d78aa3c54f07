// Chooses between the CPU and the GPUs, and puts a method's engines on them for the scheduler.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "methods/table.hpp"
#include "nqueens/options.hpp"
#include "run/scheduler.hpp"

namespace nqueens {

/// Either GPUs, or threads, or a pool.
struct Devices {
  std::vector<cuda::Gpu> gpus;
  int threads = 0;
  const Pool* pool = nullptr;
  bool pool_has_gpus = false;

  [[nodiscard]] DeviceKind device_kind() const {
    return gpus.empty() && !pool_has_gpus ? DeviceKind::kCpu : DeviceKind::kCuda;
  }
  /// "cpu", "pool", or "cuda:0" and so on.
  [[nodiscard]] std::vector<std::string> names() const;
  /// For messages: "cpu (8 threads)".
  [[nodiscard]] std::string describe() const;
  /// A guess at the cost that they finish in a second.
  [[nodiscard]] double speed(Method method) const;
};

/// Some units of a job, by rising id, and how to compute them.
struct Work {
  SharedJob job;
  Config config;
  std::vector<Unit> units;
};

/// All the units of the board's job.
Work whole_count(const Board& board, const Config& config);

/// Work, with the devices that will do it. Its units' costs are in proportion to their time on those devices.
struct Assignment : Work {
  Assignment(Work work, Devices chosen);

  [[nodiscard]] std::string engine() const {
    return config.for_audit ? config.for_audit->name : method_of(config.method).usual_engine(devices.device_kind());
  }
  [[nodiscard]] double cost() const { return cost_of(units); }
  /// A guess at the cost that `some` devices finish in a second, with this engine.
  [[nodiscard]] double speed_of(const Devices& some) const {
    return some.speed(config.method) / (config.for_audit ? config.for_audit->slowness : 1);
  }
  [[nodiscard]] double guessed_seconds() const { return cost() / speed_of(devices); }

  Devices devices;
  /// For a pool: see Order::wrong_devices.
  std::vector<std::string> wrong_devices;
};

/// As schedule(), for an assignment to a pool. It is in pool.cpp.
Outcome hand_out(const Assignment& assignment, const Hooks& hooks);

/// Every GPU if `indices` is empty. Throws DeviceError if there is no GPU, and InputError for one that is not among
/// those present.
std::vector<cuda::Gpu> requested_gpus(std::span<const int> indices);

/// Whether the GPUs, their start included, would finish before the CPU.
bool gpus_are_sooner(const Assignment& on_gpus, const Assignment& on_cpu);

/// Gives the work to the devices that the options ask for. It tells their on_note what Device::kAuto chose, and throws
/// as requested_gpus() does.
Assignment choose_devices(const Work& work, const Options& options);

/// As above, for work that checks the values of one kind of device. Device::kAuto then means the other kind, unless
/// that is missing or would take too long.
Assignment choose_auditors(const Work& work, const Options& options, DeviceKind counted_on);

/// Config::check_seconds is at least this, unless the check is off.
inline constexpr double kShortestCheckSeconds = 0.03;

/// For work that people run under profilers and sanitizers, which make a launch hundreds of times as long.
inline constexpr double kLongTimeoutSeconds = 600;

struct WorkerOptions {
  /// Each launch on a GPU must pass a check before its values are used.
  bool checked = true;
  /// Values are saved as they arrive, so the CPU too must hand them in often, and the units are shuffled.
  bool saved = false;
  /// Worker::timeout, for a GPU.
  double timeout = 30;
};

/// For work whose time is wanted, and whose values are not used or are known.
inline constexpr WorkerOptions kOnlyTimed{.checked = false, .timeout = kLongTimeoutSeconds};

/// The GPU's model and UUID, for Worker::device.
std::string device_of(const cuda::Gpu& gpu);

/// One for the CPU or a pool, or one for each GPU. Each call of schedule() with them makes new engines.
std::vector<Worker> make_workers(const Assignment& assignment, WorkerOptions options = {});

}  // namespace nqueens
