// Puts tasks on the card and launches the kernel on them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernels/runtime/pipeline.hpp"
#include "kernels/split/host/probes.hpp"

namespace nqueens::cuda::split_kernel {

class Launcher {
 public:
  /// Copies the catalogue to the current card. With no probes, the card is not checked.
  Launcher(const Tuning& tuning, const Catalogue& catalogue, std::vector<Probe> probes, bool count_leaves);

  [[nodiscard]] Capacity capacity() const;

  /// Adds the probes, and writes a launch's input. `launch` must already have the segments for the tasks' totals.
  void prepare(std::span<const BlockTask> tasks, std::span<const Step> steps, std::span<std::byte> input,
               Launch& launch);

  /// Queues the launch prepared last.
  void enqueue(const LaunchSite& site) const;

 private:
  Tuning tuning_;
  Probes<Probe> probes_;
  bool count_leaves_;
  DeviceBuffer<OpenRow> open_;
  DeviceBuffer<Track> tracks_;
  DeviceBuffer<Sweep> sweeps_;
  DeviceBuffer<Cell> cells_;
  DeviceBuffer<CellIndex> indexes_;

  // These describe the launch prepared last.
  std::size_t blocks_ = 0;
  std::size_t drawn_tasks_ = 0;
  std::size_t all_tasks_ = 0;  ///< With the probe that ends each block.
};

}  // namespace nqueens::cuda::split_kernel
