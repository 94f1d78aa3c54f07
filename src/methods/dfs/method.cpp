// What the rest of the program asks of `dfs`: its jobs, its depths, and the time that a board will take.
#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "core/random.hpp"
#include "core/squares.hpp"
#include "kernels/dfs/step.hpp"
#include "methods/dfs/dfs.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::dfs {
namespace {

/// Planning one start takes about as long as searching this many nodes.
constexpr double kNodesPerStart = 5000;

std::string_view scheme_name(const Board& board, Symmetry symmetry) {
  return kSchemes.at((board.empty() ? 0 : kSchemes.size() / 2) + static_cast<std::size_t>(symmetry)).name;
}

double nodes_of(const Start& start, const RowMasks& open, int n) {
  if (start.weight == 0) return kNodesPerStart;
  Remainder remainder(open, n);
  for (const Square queen : start.queens) remainder.place(queen);
  return kNodesPerStart + remainder.estimate_nodes();
}

// Knuth's estimate of a search tree: the products of the numbers of children along random paths.

constexpr int kPaths = 256;
/// One node of these paths takes the engine as long as this many of its own. The paths always fill the tightest row,
/// which prunes more than the engine's fixed order of rows. On random boards of 16 to 22 this puts the choice of method
/// near the tie.
constexpr double kEngineNodes = 2;

double nodes_by_one_path(Remainder remainder, std::uint64_t seed) {
  double nodes = 0;
  for (double width = 1; remainder.rows != 0; nodes += width) {
    const int row = remainder.tightest_row();
    const Mask open = remainder.open[row];
    if (open == 0) break;
    width *= size_of(open);
    const auto choice = static_cast<int>(random_bits(row, seed) % size_of(open));
    remainder.place({row, lowest_position(nth_lowest_bit(open, choice))});
  }
  return nodes;
}

// These row counts grow with n: for the same rows left, a wider board has more queens placed, and so smaller trees.

/// A thread cannot be interrupted, so its tree must stay near a million steps: 50 ms on a busy GPU.
int most_thread_rows(int n) { return n <= 21 ? 14 : n <= 26 ? 15 : kMaxThreadRows; }

/// Trees of 40,000 steps or more, so that one core makes triples faster than a GPU searches them.
int usual_gpu_rows(int n) { return n <= 20 ? 13 : n <= 25 ? 14 : 15; }

/// Deep enough that every thread worth starting gets a triple: 19,000 triples at n=16, and 200,000 at n=17.
int least_usual_gpu_depth(int n) { return n <= 16 ? 5 : 6; }

/// A CPU thread makes its own triples, so a tree need only be large enough to be worth that. Small trees let threads
/// share a unit.
int usual_cpu_rows(int n) { return n <= 16 ? 10 : n <= 20 ? 11 : 12; }

class DfsMethod final : public CountingMethod {
 public:
  DfsMethod()
      : CountingMethod({.name = "dfs",
                        .summary = "a depth-first search, the fastest when many squares are closed",
                        .cpu_engine = "dfs-cpu",
                        .cuda_engine = "dfs-cuda",
                        .schemes = {kSchemes.begin(), kSchemes.end()},
                        .takes_symmetry = true,
                        .nodes_per_core_second = 1.8e9,
                        .nodes_per_sm_second = kNodesPerSmSecond}) {}

  [[nodiscard]] Job make_job(const Board& board, const Config& config) const override {
    return dfs::make_job(board, config.symmetry);
  }

  [[nodiscard]] std::optional<double> sampled_nodes(const Board& board) const override {
    const int n = board.size();
    const RowMasks open = squares_to_search(board);
    const auto symmetries =
        std::ranges::count(kTransforms, open, [&](Transform any) { return transformed(open, any, n); });
    double nodes = 0;
    for (int path = 0; path < kPaths; ++path) nodes += nodes_by_one_path({open, n}, random_bits(path, 0));
    return kEngineNodes * nodes / kPaths / static_cast<double>(symmetries);
  }

  [[nodiscard]] std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Config& config,
                                                        int threads) const override {
    return dfs::make_cpu_engine(job, config, threads);
  }

  [[nodiscard]] std::vector<AuditEngine> audit_engines(const Board& /*board*/, DeviceKind device_kind) const override {
    if (device_kind == DeviceKind::kCuda) return {};
    return {{"dfs-cpu-textbook", 25}};
  }

  [[nodiscard]] std::optional<Depths> depths(int n, DeviceKind device_kind) const override {
    return dfs::depths(n, device_kind);
  }
};

}  // namespace

Job make_job(const Board& board, Symmetry symmetry) {
  const RowMasks open = squares_to_search(board);
  Job job{board, std::string(scheme_name(board, symmetry)), {}};
  for (const Start& start : list_starts(board, symmetry)) {
    job.units.push_back({job.units.size(), nodes_of(start, open, board.size())});
  }
  return job;
}

std::vector<Start> starts_of(const Job& job) {
  for (const Symmetry symmetry : {Symmetry::kNone, Symmetry::kMirror, Symmetry::kFull}) {
    if (job.scheme == scheme_name(job.board, symmetry)) return list_starts(job.board, symmetry);
  }
  throw InputError(fmt::format("dfs cannot compute the scheme '{}' on this board", job.scheme));
}

Depths depths(int n, DeviceKind device_kind) {
  const int least = n - most_thread_rows(n);
  const int usual = device_kind == DeviceKind::kCpu ? n - usual_cpu_rows(n)
                                                    : std::max(n - usual_gpu_rows(n), least_usual_gpu_depth(n));
  // If depth 3 is allowed, so is any lower depth: on such a board a start has at least three queens anyway.
  return {.least = least <= 3 ? 0 : least, .usual = std::clamp(usual, 0, n), .most = n};
}

const CountingMethod& method() {
  static const DfsMethod instance;
  return instance;
}

}  // namespace nqueens::dfs
