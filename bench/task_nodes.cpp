#include "task_nodes.hpp"

#include <algorithm>
#include <array>

#include "core/random.hpp"
#include "kernels/dfs/kernel.hpp"

namespace nqueens::model {
namespace {

namespace dfs_gpu = cuda::dfs_gpu;
namespace split_gpu = cuda::split_gpu;

constexpr int kPathsPerDfsTask = 16;
// Nodes of `split` count by the time that they take, relative to one in the middle of the leaf pass. Any weights would
// do, but true ones make a sample's time for a node vary least.
constexpr double kListedNodeCost = 3;  ///< For one that is written to a list or read from one.
constexpr double kLeafStepCost = 1.4;  ///< For a queen in the last row but one, and up to two leaves.
constexpr double kCellCost = 2;

std::uint32_t random_below(std::uint32_t limit) {
  static std::uint64_t draws = 0;
  return (random_bits(draws++, 0) >> 32) * limit >> 32;
}

Mask random_square(Mask squares) { return nth_lowest_bit(squares, static_cast<int>(random_below(size_of(squares)))); }

/// With Half::kWith it follows one of the searches, drawn at random.
double sweep_nodes(const split_gpu::Arguments& launch, const split_gpu::SearchSpec& spec,
                   const split_gpu::Sweep& sweep) {
  struct Row {
    Mask open;
    int rising;  ///< The numbers of the two diagonals through the square of bit 0.
    int falling;
  };
  const int count = spec.first_count + spec.second_count;
  const Mask last_column = sweep.half == split_gpu::Half::kBoth ? 0 : launch.geometry.last_even_column();
  std::array<Row, split_gpu::kMostQueens + 1> rows{};  // with a pair's other last row at the end
  for (int index = 0; index < count + (spec.paired ? 1 : 0); ++index) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): a row may be negative
    const int row = spec.rows[index];
    const int second = index < spec.first_count ? 0 : 1;  // its bits lie one column higher than the first class's
    const split_gpu::OpenRow open = launch.open[row & (kMaxSize - 1)];
    rows[index] = {second == 1 ? open.second & ~last_column : open.first, (kMaxSize + row + second) / 2,
                   (2 * kMaxSize - row + second) / 2};
  }
  double width = 1;
  if (sweep.half == split_gpu::Half::kWith) {
    width = spec.second_count + (spec.paired ? 1 : 0);
    const int pinned = spec.first_count + static_cast<int>(random_below(static_cast<std::uint32_t>(width)));
    std::rotate(&rows[spec.first_count], &rows[pinned], &rows[pinned] + 1);
    rows[spec.first_count].open = last_column;
    if (pinned >= count - 1) rows[count].open = 0;
  }

  Mask columns = sweep.columns;
  std::uint64_t rising = 0;
  std::uint64_t falling = 0;
  const auto safe_in = [&](const Row& row) {
    return columns & row.open & ~static_cast<Mask>(rising >> row.rising | falling >> row.falling);
  };
  const auto safe_squares = [&](int index) {
    return safe_in(rows[index]) | (index == count - 1 ? safe_in(rows[count]) : 0);
  };
  double nodes = 0;
  for (int index = 0; index < count; ++index) {
    const bool second = index >= spec.first_count;
    if (index == spec.first_count) columns = launch.geometry.columns_of(sweep);
    // In its packed rows the kernel drops a node as soon as any row has no square left.
    const bool packed = second && count - index <= split_gpu::kPackedRows;
    for (int later = index; later < (packed ? count : index + 1); ++later) {
      if (safe_squares(later) == 0) return nodes;
    }
    const Mask squares = safe_squares(index);
    const int rows_left = count - index;
    if (rows_left == 1) return nodes + width * kLeafStepCost * ((size_of(squares) - 1) >> 1);
    width *= size_of(squares);
    nodes += width * (rows_left == 2 ? kLeafStepCost : rows_left < split_gpu::kLeafPassRows ? 1 : kListedNodeCost);
    const std::uint64_t queen = random_square(squares);
    // The queens of the second class must share a window.
    const std::uint64_t window = bit(launch.geometry.even_columns());
    if (second) columns &= static_cast<Mask>(queen * window - 1) & ~((2 * queen - 1) / window);
    columns -= queen;
    rising |= queen << rows[index].rising;
    falling |= queen << rows[index].falling;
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
    const split_gpu::SearchSpec& spec = launch.specs[task.first_spec + (first_spec + path) % task.specs];
    const split_gpu::Track& track = launch.tracks[task.first_track + random_below(task.tracks)];
    const std::uint32_t* const edges = track.sweep_edges + (spec.black ? 1 : 0);
    const std::uint32_t sweeps = edges[1] - edges[0];
    const split_gpu::Sweep& sweep = launch.sweeps[edges[0] + random_below(sweeps)];
    nodes += sweeps * (sweep_nodes(launch, spec, sweep) + kCellCost * task.cells * sweep.windows);
  }
  return nodes * task.specs * task.tracks / paths;
}

std::vector<double> task_nodes(Method method, const void* arguments, unsigned threads) {
  return method == Method::kSplit ? split_nodes(*static_cast<const split_gpu::Arguments*>(arguments))
                                  : dfs_nodes(*static_cast<const dfs_gpu::Arguments*>(arguments), threads);
}

}  // namespace nqueens::model
