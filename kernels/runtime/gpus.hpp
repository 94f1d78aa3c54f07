// Finds and starts GPUs. A build without CUDA has the same functions, and finds none.
#pragma once

#include <cstddef>
#include <string>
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

}  // namespace nqueens::cuda
