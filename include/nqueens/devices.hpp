// What this machine and this build can count on.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "nqueens/options.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

struct BuildInfo {
  std::string version;
  std::string commit;
  /// "none" in a build without CUDA.
  std::string cuda_architectures;
  /// The instruction set that the CPU engines use on this machine.
  std::string vector_target;
};

[[nodiscard]] BuildInfo build_info();

struct CardInfo {
  /// As Options::cards takes it.
  int index = 0;
  std::string model;
  std::string uuid;
  /// 90 for 9.0.
  int compute_capability = 0;
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  bool drives_display = false;
  /// Empty unless the GPU is busy or broken, or this build has no code for it.
  std::string why_unusable;
};

struct DeviceList {
  std::string processor;
  /// Those that a count on the CPU uses by default.
  int threads = 0;
  std::vector<CardInfo> cards;
  /// Where there is no GPU: the cause, and what to do.
  std::string why_no_cards;
};

/// Works without a driver. It starts every GPU as a count would, since only that shows whether one can be used.
[[nodiscard]] DeviceList list_devices();

/// Tests each GPU that the options allow, or else the CPU, and returns whether all passed. A GPU runs every kernel
/// and block size that some count would use on it. `on_result` gets "cpu" or "cuda:0" and so on as each test ends, and
/// the options' on_warning gets the cause of a failure. Throws InputError and DeviceError for GPUs that are not there,
/// and UnfinishedError after a stop.
[[nodiscard]] bool selftest(const Options& options = {},
                            const std::function<void(std::string_view device, bool passed)>& on_result = {});

/// Whether a call has left a thread behind in a GPU that hangs. CUDA's exit handlers could wait for that GPU for
/// ever, so a program should then flush its files and end by std::_Exit.
[[nodiscard]] bool has_hung_card();

}  // namespace nqueens
#pragma GCC visibility pop
