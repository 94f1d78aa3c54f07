// Finds and starts GPUs, and reads their settings. A build without CUDA has the same functions, and finds none.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nqueens::cuda {

struct Gpu {
  int index = 0;  ///< As numbered after CUDA_VISIBLE_DEVICES.
  std::string name;
  std::string uuid;
  int compute_capability = 0;  ///< 90 for 9.0.
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  bool drives_display = false;  ///< A watchdog limits its launches.
  bool exclusive = false;       ///< One process at a time may use it.
  bool simulated = false;       ///< True under gpusim. It only labels output, and changes no code path.
  /// Settings for its engines, written as in NQUEENS_TUNING. Empty: the usual ones.
  std::string tuning;
};

/// As users name it: `cuda:0`.
inline std::string name_of(const Gpu& gpu) { return "cuda:" + std::to_string(gpu.index); }

struct Inventory {
  std::vector<Gpu> gpus;
  /// Where there are no GPUs: the cause (no CUDA in this build, no driver, an old driver, no GPU) and what to do.
  std::string why_none;
  int driver_version = 0;  ///< 13000 for CUDA 13.0; 0 without a driver.
  int runtime_version = 0;
};

/// Creates no context, and works without a driver.
Inventory find_gpus();

/// Creates the GPU's context. Throws DeviceError, with what to do, if that fails or this build has no code for it.
void start(const Gpu& gpu);

/// Gives up the context of a GPU that has no engine left, so that another process can have the GPU.
void release(const Gpu& gpu);

// NQUEENS_TUNING="dfs.block=128,split.block=256" overrides a kernel's usual settings. They change speed only, never a
// value.

/// A number that may be overridden, and the values that it allows.
struct Tunable {
  std::string_view name;
  int* value = nullptr;
  int least = 0;
  int most = 0;
  int step = 1;  ///< Values are least, least + step and so on.
};

/// Throws InputError if NQUEENS_TUNING has settings for a method that is not in `methods`.
void require_known_methods(std::span<const std::string_view> methods);

/// Applies this method's METHOD.NAME=NUMBER entries from NQUEENS_TUNING and then from Gpu::tuning, and returns whether
/// there were any. Throws InputError for bad syntax, an unknown setting of this method, or a value that is not allowed.
bool apply_overrides(std::string_view method, std::initializer_list<Tunable> tunables, const Gpu& gpu);

}  // namespace nqueens::cuda
