#include "kernels/split/host/launcher.hpp"

#include <algorithm>

#include "kernels/split/host/cell_index.hpp"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_kernel {
namespace {

// A launch's input is the task counter, the tasks and the steps.
constexpr std::size_t kTasksOffset = alignof(BlockTask);
constexpr std::size_t steps_offset(std::size_t tasks) { return kTasksOffset + tasks * sizeof(BlockTask); }

}  // namespace

Launcher::Launcher(const Tuning& tuning, const Catalogue& catalogue, bool count_leaves)
    : tuning_(tuning),
      count_leaves_(count_leaves),
      open_(upload(std::span(catalogue.open()))),
      tracks_(upload(std::span(catalogue.tracks()))),
      sweeps_(upload(std::span(catalogue.sweeps()))),
      cells_(upload(std::span(catalogue.cells()))),
      indexes_(upload<CellIndex>(lay_out_cells(tuning.geometry).indexes)) {}

Capacity Launcher::capacity() const {
  return {.input_bytes = steps_offset(tuning_.most_tasks) + tuning_.most_steps * sizeof(Step),
          .scratch_bytes = tuning_.blocks * tuning_.geometry.scratch_entries() * sizeof(uint4),
          .totals = tuning_.most_tasks * tuning_.geometry.threads * (count_leaves_ ? 2 : 1),
          .segments = tuning_.most_tasks + 1};
}

void Launcher::prepare(std::span<const BlockTask> tasks, std::span<const Step> steps, std::span<std::byte> input,
                       Launch& launch) {
  tasks_ = tasks.size();
  if (tasks.empty()) return;
  std::ranges::fill(input.first(kTasksOffset), std::byte{0});
  std::ranges::copy(std::as_bytes(tasks), &input[kTasksOffset]);
  std::ranges::copy(std::as_bytes(steps), &input[steps_offset(tasks_)]);
  launch.input_bytes = steps_offset(tasks_) + steps.size_bytes();
  if (count_leaves_) launch.segments.push_back({.totals = tasks_ * tuning_.geometry.threads, .counter = kLeaves});
}

void Launcher::enqueue(const LaunchSite& site) const {
  const Geometry& geometry = tuning_.geometry;
  Arguments arguments{.geometry = geometry,
                      .open = open_.get(),
                      .tracks = tracks_.get(),
                      .sweeps = sweeps_.get(),
                      .cells = cells_.get(),
                      .indexes = indexes_.get(),
                      .steps = reinterpret_cast<const Step*>(site.input + steps_offset(tasks_)),
                      .tasks = reinterpret_cast<const BlockTask*>(site.input + kTasksOffset),
                      .task_count = static_cast<std::uint32_t>(tasks_),
                      .next_task = reinterpret_cast<std::uint32_t*>(site.input),
                      .scratch = reinterpret_cast<uint4*>(site.scratch),
                      .totals = site.totals,
                      .leaves = count_leaves_ ? site.totals + tasks_ * geometry.threads : nullptr};
  void* parameter = &arguments;
  const unsigned blocks = std::min<unsigned>(tuning_.blocks, arguments.task_count);
  check(cudaLaunchKernel(kernel_for(geometry.indexing), blocks, geometry.threads, &parameter, geometry.shared_bytes(),
                         site.stream),
        "launch the split kernel");
}

}  // namespace nqueens::cuda::split_kernel
