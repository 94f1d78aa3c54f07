#include "kernels/split/launch.hpp"

#include <algorithm>

namespace nqueens::cuda::split_gpu {

Launcher::Launcher(const Tuning& tuning, const BoardData& board, std::vector<Probe> probes, bool count_leaves)
    : tuning_(tuning),
      probes_(std::move(probes)),
      count_leaves_(count_leaves),
      open_(upload(std::span(board.open))),
      tracks_(upload(std::span(board.tracks))),
      sweeps_(upload(std::span(board.sweeps))),
      cells_(upload(std::span(board.cells))),
      indexes_(upload<CellIndex>(lay_out_cells(tuning.geometry).indexes)) {}

Capacity Launcher::capacity() const {
  const std::size_t probes = probes_.all().size() + tuning_.blocks;
  const std::size_t tasks = tuning_.most_tasks + probes;
  return {
      .input_bytes = tasks * sizeof(BlockTask) + (tuning_.most_searches + probes * kProbeSearches) * sizeof(SearchSpec),
      .scratch_bytes = tuning_.blocks * tuning_.geometry.scratch_entries() * sizeof(uint4),
      .totals = tasks * tuning_.geometry.threads * (count_leaves_ ? 2 : 1),
      .segments = tuning_.most_tasks + 2};
}

/// The input is an array of BlockTask and then one of SearchSpec. In both, the probes' entries come last.
void Launcher::prepare(std::span<const BlockTask> tasks, std::span<const SearchSpec> specs, std::span<std::byte> input,
                       Launch& launch) {
  drawn_tasks_ = tasks.size() + probes_.unused();
  blocks_ = std::min<std::size_t>(tuning_.blocks, drawn_tasks_);
  all_tasks_ = drawn_tasks_ + (probes_.all().empty() ? 0 : blocks_);
  if (all_tasks_ == 0) return;

  auto* const first_task = reinterpret_cast<BlockTask*>(input.data());
  auto* const first_spec = reinterpret_cast<SearchSpec*>(first_task + all_tasks_);
  BlockTask* task = std::ranges::copy(tasks, first_task).out;
  SearchSpec* spec = std::ranges::copy(specs, first_spec).out;
  const std::size_t threads = tuning_.geometry.threads;
  probes_.take(all_tasks_ - tasks.size(), threads, launch, [&](const Probe& probe) {
    *task = probe.task;
    task++->first_spec = spec - first_spec;
    spec = std::ranges::copy(probe.specs, spec).out;
  });
  launch.input_bytes = reinterpret_cast<std::byte*>(spec) - input.data();
  if (count_leaves_) launch.segments.push_back({.totals = tasks.size() * threads, .counter = kLeaves});
}

void Launcher::enqueue(const LaunchBuffers& buffers) const {
  const Geometry& geometry = tuning_.geometry;
  const auto* const tasks = reinterpret_cast<const BlockTask*>(buffers.input);
  Arguments arguments{.geometry = geometry,
                      .open = open_.get(),
                      .tracks = tracks_.get(),
                      .sweeps = sweeps_.get(),
                      .cells = cells_.get(),
                      .indexes = indexes_.get(),
                      .specs = reinterpret_cast<const SearchSpec*>(tasks + all_tasks_),
                      .tasks = tasks,
                      .task_count = static_cast<std::uint32_t>(drawn_tasks_),
                      .checked = all_tasks_ > drawn_tasks_,
                      .next_task = buffers.next_task,
                      .scratch = reinterpret_cast<uint4*>(buffers.scratch),
                      .totals = buffers.totals,
                      .leaves = count_leaves_ ? buffers.totals + all_tasks_ * geometry.threads : nullptr};
  void* parameter = &arguments;
  check(
      cudaLaunchKernel(search_kernel(), blocks_, geometry.threads, &parameter, geometry.shared_bytes(), buffers.stream),
      "launch the split kernel");
}

}  // namespace nqueens::cuda::split_gpu
