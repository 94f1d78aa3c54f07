// The lengths of a launch's tasks, by Knuth's estimate: the products of the numbers of children along random paths. It
// walks the task's own trees, and so knows nothing of the cost model by which the host has sized the task. Its noise
// makes tasks seem more uneven than they are, which errs towards an idle GPU.
#include <algorithm>

#include "base/lots.hpp"
#include "device_model.hpp"
#include "kernels/dfs/work.hpp"
#include "kernels/split/work.hpp"

namespace nqueens::model {
namespace {

namespace dfs_kernel = cuda::dfs_kernel;
namespace split_kernel = cuda::split_kernel;

constexpr int kPathsPerDfsTask = 16;

std::uint32_t random_below(std::uint32_t limit) {
  static std::uint64_t draws = 0;
  return (lot_of(draws++, 0) >> 32) * limit >> 32;
}

Mask random_square(Mask squares) { return nth_lowest_bit(squares, static_cast<int>(random_below(size_of(squares)))); }

double sweep_nodes(const split_kernel::Arguments& launch, const split_kernel::Step& step,
                   const split_kernel::Sweep& sweep) {
  Mask columns = sweep.columns;
  std::uint64_t rising = 0;
  std::uint64_t falling = 0;
  // The bits of the second class lie one column higher than those of the first.
  const auto second = [&](int index) { return index < step.first_count ? 0 : 1; };
  const auto rising_shift = [&](int index) { return (step.rows[index] + second(index)) / 2; };
  const auto falling_shift = [&](int index) { return (kMaxSize - step.rows[index] + second(index)) / 2; };
  const auto safe_squares = [&](int index) {
    const split_kernel::OpenRow open = launch.open[step.rows[index]];
    return columns & (second(index) == 1 ? open.second : open.first) &
           ~static_cast<Mask>(rising >> rising_shift(index) | falling >> falling_shift(index));
  };

  const int rows = step.first_count + step.second_count;
  double nodes = 0;
  double width = 1;
  for (int index = 0; index < rows; ++index) {
    if (index == step.first_count) columns = full_mask(launch.geometry.columns_in(sweep.windows));
    // In its packed rows the kernel drops a node as soon as any row has no square left.
    const bool packed = second(index) == 1 && rows - index <= split_kernel::kPackedRows;
    for (int later = index; later < (packed ? rows : index + 1); ++later) {
      if (safe_squares(later) == 0) return nodes;
    }
    const Mask squares = safe_squares(index);
    width *= size_of(squares);
    nodes += width;
    const std::uint64_t queen = random_square(squares);
    columns -= queen;
    rising |= queen << rising_shift(index);
    falling |= queen << falling_shift(index);
  }
  return nodes;
}

std::vector<double> split_nodes(const split_kernel::Arguments& launch) {
  // Deeper trees need more paths for the same noise.
  const int paths = 48 << std::max(launch.geometry.n - 26, 0) / 2;
  std::vector<double> tasks;
  for (const split_kernel::BlockTask& task : std::span(launch.tasks, launch.task_count)) {
    double nodes = 0;
    const std::uint32_t first_step = random_below(task.steps);
    for (int path = 0; path < paths; ++path) {
      const split_kernel::Step& step = launch.steps[task.first_step + (first_step + path) % task.steps];
      const split_kernel::Track& track = launch.tracks[task.first_track + random_below(task.tracks)];
      const std::uint32_t* const edges = track.sweep_edges + (step.black ? 1 : 0);
      const std::uint32_t sweeps = edges[1] - edges[0];
      const split_kernel::Sweep& sweep = launch.sweeps[edges[0] + random_below(sweeps)];
      nodes += sweeps * (sweep_nodes(launch, step, sweep) + task.cells * sweep.windows);
    }
    tasks.push_back(nodes * task.steps * task.tracks / paths);
  }
  return tasks;
}

double triple_nodes(dfs::Triple triple, const dfs_kernel::RowPlan& plan) {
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

std::vector<double> dfs_nodes(const dfs_kernel::Arguments& launch, unsigned threads) {
  std::vector<double> tasks;
  for (std::uint32_t first = 0; first < launch.task_count; first += threads) {
    const std::uint32_t triples = std::min(threads, launch.task_count - first);
    double nodes = 0;
    for (int path = 0; path < kPathsPerDfsTask; ++path) {
      const dfs_kernel::ThreadTask& task = launch.tasks[first + random_below(triples)];
      nodes += triple_nodes(task.triple, launch.row_plans[task.row_plan]);
    }
    tasks.push_back(nodes * triples / kPathsPerDfsTask);
  }
  return tasks;
}

}  // namespace

std::vector<double> task_nodes(Method method, const void* arguments, unsigned threads) {
  return method == Method::kSplit ? split_nodes(*static_cast<const split_kernel::Arguments*>(arguments))
                                  : dfs_nodes(*static_cast<const dfs_kernel::Arguments*>(arguments), threads);
}

}  // namespace nqueens::model
