// Puts tasks on the card and launches the kernel on them.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/runtime/pipeline.hpp"
#include "kernels/split/host/catalogue.hpp"
#include "kernels/split/host/tuning.hpp"

namespace nqueens::cuda::split_kernel {

class Launcher {
 public:
  /// Copies the catalogue to the current card.
  Launcher(const Tuning& tuning, const Catalogue& catalogue, bool count_leaves);

  [[nodiscard]] Capacity capacity() const;

  /// Writes a launch's input. `launch` must already have the segments for the tasks' totals.
  void prepare(std::span<const BlockTask> tasks, std::span<const Step> steps, std::span<std::byte> input,
               Launch& launch);

  /// Queues the launch prepared last.
  void enqueue(const LaunchSite& site) const;

 private:
  Tuning tuning_;
  bool count_leaves_;
  DeviceBuffer<OpenRow> open_;
  DeviceBuffer<Track> tracks_;
  DeviceBuffer<Sweep> sweeps_;
  DeviceBuffer<Cell> cells_;
  DeviceBuffer<CellIndex> indexes_;
  std::size_t tasks_ = 0;
};

}  // namespace nqueens::cuda::split_kernel
