// Counts the ways to place n queens on an n by n board so that none attacks another.
//
//     std::cout << nqueens::count(16);
//
// The library never prints, exits or installs a signal handler, and any number of threads may call it at once.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "nqueens/board.hpp"
#include "nqueens/count.hpp"
#include "nqueens/devices.hpp"
#include "nqueens/errors.hpp"
#include "nqueens/estimate.hpp"
#include "nqueens/options.hpp"
#include "nqueens/parts.hpp"
#include "nqueens/pool.hpp"
#include "nqueens/runs.hpp"
#include "nqueens/solutions.hpp"
#include "nqueens/triples.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// The number of solutions, for n from 0 to kMaxSize. A count is returned only when it is whole. Throws
///  - InputError for a board, an option or a run's folder that is not allowed;
///  - DeviceError if Device::kCuda finds no usable GPU, or every GPU fails;
///  - StorageError if a record run cannot read or save;
///  - MismatchError if the total differs from a confirmed published one, or a record run's values are in dispute;
///  - UnfinishedError after a stop, or if other shards of a record run have work left.
[[nodiscard]] Count count(int n, const Options& options = {});

/// The number of solutions that keep the board's queens and avoid its blocked squares. Throws as above.
[[nodiscard]] Count count(const Board& board, const Options& options = {});

/// How far a count came, and by what means.
struct Result {
  /// Present only when the count is whole.
  std::optional<Count> total;
  /// Whether a stop came before this call had done its share.
  bool stopped = false;
  Method method = Method::kSplit;
  /// Those chosen: "cpu", or "cuda:0" and so on. Empty if there was nothing left to do.
  std::vector<std::string> devices;
  /// 0 unless the CPU was chosen.
  int threads = 0;
  /// The whole call.
  double seconds = 0;
  /// The part of `seconds` outside the search: planning, reading a run's folder, starting the devices.
  double setup_seconds = 0;
  /// Those that this call finished. A record run has saved them.
  std::size_t units_done = 0;
};

/// As count(), but an unfinished count is a result and not an error.
[[nodiscard]] Result try_count(const Board& board, const Options& options = {});

}  // namespace nqueens
#pragma GCC visibility pop
