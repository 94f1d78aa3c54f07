// The host's side of the split kernel: the layout of its memory, its tuning and its launch.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernels/runtime/gpus.hpp"
#include "kernels/runtime/pipeline.hpp"
#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_gpu {

/// Lays out a table in shared memory, so that a column set finds its cell by one lookup.
struct CellLayout {
  std::vector<CellIndex> indexes;  ///< By index_number.
  int table_cells = 0;             ///< Enough for any of them.

  /// Whether the offsets of a CellIndex can reach all cells. Otherwise the tables must be halved.
  [[nodiscard]] bool usable() const { return 4 * table_cells <= UINT16_MAX; }
};

/// Gives a cell of its own to each set that lies within one window. Uses only geometry.n, halved and windows.
CellLayout lay_out_cells(const Geometry& geometry);

/// SearchSpec::pass_rows, indexed by the table's number of queens.
using PassRows = std::array<std::uint32_t, kMostQueens + 1>;

/// Uses only geometry.n, windows and triple_list_nodes.
PassRows lay_out_passes(const Geometry& geometry);

struct Tuning {
  Geometry geometry{};
  int blocks_per_sm = 0;
  int blocks = 0;  ///< Resident on the whole GPU.
  // The capacity of one launch.
  std::size_t most_tasks = 0;
  std::size_t most_searches = 0;
  /// Chains are cut so that one track of a chain, which is the smallest task, takes a whole SM at most this long.
  double task_sm_seconds = 0;
  int cell_bits = kCellBits;  ///< See BlockTask::cell_bits.
  bool overridden = false;
};

/// Starts the GPU, leaves it current, and raises the kernel's limit on dynamic shared memory. Without `tracks`
/// no table needs room for more than one window.
Tuning tune(int n, const Gpu& gpu, bool tracks = true);

/// Values for Gpu::tuning, the usual one first.
std::vector<std::string> tunings_to_try(int n, const Gpu& gpu, bool tracks);

/// What all tasks of a board refer to. See Arguments.
struct BoardData {
  std::vector<OpenRow> open;
  std::vector<Track> tracks;
  std::vector<Sweep> sweeps;
  std::vector<Cell> cells;
};

/// Enough for the products of two pairs of row sets, and for a ring's table that was kept to be overwritten.
inline constexpr int kProbeSearches = 4;

struct Probe {
  BlockTask task;  ///< Its `first_spec` is not set.
  std::vector<SearchSpec> specs;
  Count value;
};

class Launcher {
 public:
  /// Copies `board` to the current GPU. With no probes, the GPU is not checked.
  Launcher(const Tuning& tuning, const BoardData& board, std::vector<Probe> probes, bool count_leaves);

  [[nodiscard]] Capacity capacity() const;

  /// Adds the probes, and writes a launch's input. `launch` must already have the segments for the tasks' totals.
  void prepare(std::span<const BlockTask> tasks, std::span<const SearchSpec> specs, std::span<std::byte> input,
               Launch& launch);

  /// Queues the launch prepared last.
  void enqueue(const LaunchBuffers& buffers) const;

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

}  // namespace nqueens::cuda::split_gpu
