#include "task_nodes.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "kernels/dfs/kernel.hpp"

namespace nqueens::model {
namespace {

namespace dfs_gpu = cuda::dfs_gpu;
namespace split_gpu = cuda::split_gpu;

constexpr int kPathsPerDfsTask = 16;
/// A leaf of `split` passes through no queue, and so takes about this part of the instructions of another node.
constexpr double kLeafCost = 0.4;

std::uint32_t random_below(std::uint32_t limit) {
  static std::uint64_t draws = 0;
  return (random_bits(draws++, 0) >> 32) * limit >> 32;
}

Mask random_square(Mask squares) { return nth_lowest_bit(squares, static_cast<int>(random_below(size_of(squares)))); }

double sweep_nodes(const split_gpu::Arguments& launch, const split_gpu::TableSpec& spec,
                   const split_gpu::Sweep& sweep) {
  Mask columns = sweep.columns;
  std::uint64_t rising = 0;
  std::uint64_t falling = 0;
  // The bits of the second class lie one column higher than those of the first.
  const auto second = [&](int index) { return index < spec.first_count ? 0 : 1; };
  const auto rising_shift = [&](int index) { return (spec.rows[index] + second(index)) / 2; };
  const auto falling_shift = [&](int index) { return (kMaxSize - spec.rows[index] + second(index)) / 2; };
  const auto safe_squares = [&](int index) {
    const split_gpu::OpenRow open = launch.open[spec.rows[index]];
    return columns & (second(index) == 1 ? open.second : open.first) &
           ~static_cast<Mask>(rising >> rising_shift(index) | falling >> falling_shift(index));
  };

  const int rows = spec.first_count + spec.second_count;
  double nodes = 0;
  double width = 1;
  for (int index = 0; index < rows; ++index) {
    if (index == spec.first_count) columns = full_mask(launch.geometry.columns_in(sweep.windows));
    // In its packed rows the kernel drops a node as soon as any row has no square left.
    const bool packed = second(index) == 1 && rows - index <= split_gpu::kPackedRows;
    for (int later = index; later < (packed ? rows : index + 1); ++later) {
      if (safe_squares(later) == 0) return nodes;
    }
    const Mask squares = safe_squares(index);
    width *= size_of(squares);
    nodes += width * (index == rows - 1 ? kLeafCost : 1);
    const std::uint64_t queen = random_square(squares);
    // The queens of the second class must share a window.
    const std::uint64_t window = bit(launch.geometry.even_columns());
    if (second(index) == 1) columns &= static_cast<Mask>(queen * window - 1) & ~((2 * queen - 1) / window);
    columns -= queen;
    rising |= queen << rising_shift(index);
    falling |= queen << falling_shift(index);
  }
  return nodes;
}

std::vector<double> split_nodes(const split_gpu::Arguments& launch) {
  // Deeper trees need more paths for the same noise.
  const int paths = 48 << std::max(launch.geometry.n - 26, 0) / 2;
  std::vector<double> tasks;
  for (const split_gpu::BlockTask& task : std::span(launch.tasks, launch.task_count)) {
    tasks.push_back(nodes_of(launch, task, paths));
  }
  return tasks;
}

double triple_nodes(dfs::Triple triple, const dfs_gpu::RowPlan& plan) {
  double nodes = 1;
  double width = 1;
  for (int rows = dfs::rows_left(triple); rows > 0; --rows) {
    const dfs::Frame frame = dfs::enter(triple, plan.rows[rows]);
    if (frame.candidates == 0) break;
    width *= size_of(frame.candidates);
    nodes += width;
    triple = dfs::place(frame, random_square(frame.candidates), plan.rows[rows - 1]);
  }
  return nodes;
}

std::vector<double> dfs_nodes(const dfs_gpu::Arguments& launch, unsigned threads) {
  std::vector<double> tasks;
  for (std::uint32_t first = 0; first < launch.task_count; first += threads) {
    const std::uint32_t triples = std::min(threads, launch.task_count - first);
    double nodes = 0;
    for (int path = 0; path < kPathsPerDfsTask; ++path) {
      const dfs_gpu::ThreadTask& task = launch.tasks[first + random_below(triples)];
      nodes += triple_nodes(task.triple, launch.row_plans[task.row_plan]);
    }
    tasks.push_back(nodes * triples / kPathsPerDfsTask);
  }
  return tasks;
}

}  // namespace

double nodes_of(const split_gpu::Arguments& launch, const split_gpu::BlockTask& task, int paths) {
  double nodes = 0;
  const std::uint32_t first_spec = random_below(task.specs);
  for (int path = 0; path < paths; ++path) {
    const split_gpu::TableSpec& spec = launch.specs[task.first_spec + (first_spec + path) % task.specs];
    const split_gpu::Track& track = launch.tracks[task.first_track + random_below(task.tracks)];
    const std::uint32_t* const edges = track.sweep_edges + (spec.black ? 1 : 0);
    const std::uint32_t sweeps = edges[1] - edges[0];
    const split_gpu::Sweep& sweep = launch.sweeps[edges[0] + random_below(sweeps)];
    nodes += sweeps * (sweep_nodes(launch, spec, sweep) + task.cells * sweep.windows);
  }
  return nodes * task.specs * task.tracks / paths;
}

std::vector<double> task_nodes(Method method, const void* arguments, unsigned threads) {
  return method == Method::kSplit ? split_nodes(*static_cast<const split_gpu::Arguments*>(arguments))
                                  : dfs_nodes(*static_cast<const dfs_gpu::Arguments*>(arguments), threads);
}

}  // namespace nqueens::model
