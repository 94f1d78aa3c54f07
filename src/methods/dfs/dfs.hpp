// The `dfs` method: its jobs and its CPU engine.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "methods/method.hpp"

namespace nqueens::dfs {

const CountingMethod& method();

/// Only a build with CUDA defines it.
GpuMethod gpu_method();

/// For the empty board and then for any other, each in the order of Symmetry.
inline constexpr std::array<Scheme, 6> kSchemes = {{{"dfs-none", Symmetry::kNone},
                                                    {"dfs-mirror", Symmetry::kMirror},
                                                    {"dfs", Symmetry::kFull},
                                                    {"dfs-board-none", Symmetry::kNone},
                                                    {"dfs-board-mirror", Symmetry::kMirror},
                                                    {"dfs-board", Symmetry::kFull}}};

/// A GPU's 32 lanes take a step in about eight cycles, and a step stands for two nodes of a plain search.
inline constexpr double kNodesPerSmSecond = 1.6e10;

/// Only symmetries that the board really has are used.
Job make_job(const Board& board, Symmetry symmetry = Symmetry::kFull);

/// Throws InputError for a depth that is not allowed.
std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Config& config, int threads);

/// The depth is how many queens stand on the board when a thread takes over from the host. The allowed range is the
/// same on every device; only the usual depth differs. A depth below a start's own number of queens acts as that
/// number.
Depths depths(int n, DeviceKind device_kind);

/// The first few queens of a search, and a unit of a `dfs` job. Ledgers store a start by its position in list_starts(),
/// so neither those lists nor their order may ever change.
struct Start {
  std::vector<Square> queens;
  /// The size of its orbit, by which its completions are multiplied. 0 on a board found to have no solution.
  int weight = 1;
};

/// On the empty board, the starts are the ways to cover the rows and columns a = (n - 2) / 2 and n - 1 - a with queens.
/// Each is a sorted list of squares, the least of its orbit, and they come in lexicographic order. Below n=4 the empty
/// start is the only one.
///
/// Other boards begin the same way if they have one of the symmetries asked for, and otherwise with the empty start.
/// While there are fewer than 1,024 starts, each is replaced by its children, which add a queen in the first free row
/// with the fewest open squares.
std::vector<Start> list_starts(const Board& board, Symmetry symmetry);

/// The starts of a job from make_job(), by unit number. Throws InputError for another method's job.
std::vector<Start> starts_of(const Job& job);

}  // namespace nqueens::dfs
