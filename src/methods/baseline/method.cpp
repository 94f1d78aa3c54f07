// The jobs and the CPU engines of `baseline`. Its usual engine is the textbook recursion, on one thread.
#include <algorithm>
#include <cstdlib>

#include "core/clock.hpp"
#include "core/mask.hpp"
#include "core/squares.hpp"
#include "kernels/baseline/kernel.hpp"
#include "methods/baseline/baseline.hpp"

namespace nqueens::baseline {
namespace {

/// The last rows are searched without a look at the stop token. They take a few milliseconds at most.
constexpr int kUnwatchedRows = 12;

/// The textbook recursion. Its 64-bit total cannot overflow, as kUnwatchedRows rows have at most 12! placements.
std::uint64_t textbook(Mask all, Mask columns, Mask left, Mask right) {
  if (columns == all) return 1;
  std::uint64_t total = 0;
  for (Mask rest = all & ~(columns | left | right); rest != 0; rest = without_lowest(rest)) {
    const Mask queen = lowest_bit(rest);
    total += textbook(all, columns | queen, (left | queen) << 1, (right | queen) >> 1);
  }
  return total;
}

/// The same with a mask of open squares for each row, and a count of the queens placed.
std::uint64_t textbook(std::span<const Mask> open, Mask columns, Mask left, Mask right, std::uint64_t& nodes) {
  if (open.empty()) return 1;
  std::uint64_t total = 0;
  for (Mask rest = open.front() & ~(columns | left | right); rest != 0; rest = without_lowest(rest)) {
    const Mask queen = lowest_bit(rest);
    ++nodes;
    total += textbook(open.subspan(1), columns | queen, (left | queen) << 1, (right | queen) >> 1, nodes);
  }
  return total;
}

class CpuEngine final : public Engine {
 public:
  CpuEngine(const Board& board, bool count_work)
      : n_(board.size()), open_(open_squares(board)), plain_(board.empty() && !count_work), count_work_(count_work) {}

  BatchResult run(std::span<const Unit> units, const Control& control) override {
    const Stopwatch stopwatch;
    BatchResult result;
    nodes_ = 0;
    for (const Unit& unit : units) {
      RowMasks open = open_;
      open[0] &= bit(static_cast<int>(unit.id));
      result.values.push_back(watch(std::span(open).first(n_), 0, 0, 0, unit.cost, control));
    }
    if (count_work_) result.work.add(kNodes, nodes_);
    result.times.kernel = stopwatch.seconds();
    return result;
  }

 private:
  /// The recursion over the first rows, which also shares out `cost` as progress and gives up at a stop.
  std::optional<Count> watch(std::span<const Mask> open, Mask columns, Mask left, Mask right, double cost,
                             const Control& control) {
    if (control.stop.stop_requested()) return std::nullopt;
    if (open.empty() || (columns != 0 && open.size() <= kUnwatchedRows)) {
      const Count total =
          plain_ ? textbook(full_mask(n_), columns, left, right) : textbook(open, columns, left, right, nodes_);
      control.advance(cost);
      return total;
    }
    const Mask candidates = open.front() & ~(columns | left | right);
    if (candidates == 0) control.advance(cost);
    Count total;
    for (Mask rest = candidates; rest != 0; rest = without_lowest(rest)) {
      const Mask queen = lowest_bit(rest);
      ++nodes_;
      const std::optional<Count> part = watch(open.subspan(1), columns | queen, (left | queen) << 1,
                                              (right | queen) >> 1, cost / size_of(candidates), control);
      if (!part) return std::nullopt;
      total += *part;
    }
    return total;
  }

  int n_;
  RowMasks open_;
  bool plain_;
  bool count_work_;
  std::uint64_t nodes_ = 0;
};

/// The audit engine. It uses no masks, but tests each queen against every one above it.
class PairwiseEngine final : public Engine {
 public:
  explicit PairwiseEngine(const Board& board) : n_(board.size()), open_(open_squares(board)) {}

  BatchResult run(std::span<const Unit> units, const Control& control) override {
    BatchResult result;
    for (const Unit& unit : units) {
      const std::uint64_t total = n_ == 0 ? 1 : with_queen(0, static_cast<int>(unit.id), control.stop);
      result.values.push_back(control.stop.stop_requested() ? std::nullopt : std::optional<Count>(total));
      if (result.values.back()) control.advance(unit.cost);
    }
    return result;
  }

 private:
  /// The solutions that keep the queens above this one. Adding them one by one cannot reach 2^64.
  std::uint64_t with_queen(int row, int column, const std::stop_token& stop) {
    if (!contains(open_[row], column)) return 0;
    for (int above = 0; above < row; ++above) {
      if (columns_[above] == column || std::abs(columns_[above] - column) == row - above) return 0;
    }
    if (row == n_ - 1) return 1;
    columns_[row] = column;
    std::uint64_t total = 0;
    for (int next = 0; next < n_ && !stop.stop_requested(); ++next) total += with_queen(row + 1, next, stop);
    return total;
  }

  int n_;
  RowMasks open_;
  std::array<int, kMaxSize> columns_{};
};

constexpr std::string_view kScheme = "baseline";

class BaselineMethod final : public CountingMethod {
 public:
  BaselineMethod()
      : CountingMethod({.name = "baseline",
                        .summary = "the textbook search, on one CPU thread unless GPUs are asked for",
                        .cpu_engine = "baseline",
                        .cuda_engine = "baseline-cuda",
                        .schemes = {{kScheme}},
                        .is_baseline = true,
                        .nodes_per_core_second = 1.25e8,
                        .nodes_per_sm_second = 1e9}) {}

  [[nodiscard]] Job make_job(const Board& board, const Config& /*config*/) const override {
    return baseline::make_job(board);
  }

  [[nodiscard]] std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Config& config,
                                                        int /*threads*/) const override {
    if (config.for_audit) return std::make_unique<PairwiseEngine>(job.board);
    return baseline::make_cpu_engine(job, config.count_work);
  }

  [[nodiscard]] std::vector<AuditEngine> audit_engines(const Board& /*board*/, DeviceKind device_kind) const override {
    if (device_kind == DeviceKind::kCuda) return {};
    return {{"baseline-pairwise", 20}};
  }

  [[nodiscard]] std::optional<Depths> depths(int n, DeviceKind device_kind) const override {
    return device_kind == DeviceKind::kCuda ? std::optional(gpu_depths(n)) : std::nullopt;
  }
};

}  // namespace

const CountingMethod& method() {
  static const BaselineMethod instance;
  return instance;
}

std::unique_ptr<Engine> make_cpu_engine(const Job& job, bool count_work) {
  return std::make_unique<CpuEngine>(job.board, count_work);
}

Job make_job(const Board& board) {
  const int n = board.size();
  const int units = std::max(n, 1);
  const double cost = Remainder(open_squares(board), n).estimate_nodes() / units;
  Job job{board, std::string(kScheme), {}};
  for (int column = 0; column < units; ++column) job.units.push_back({static_cast<UnitId>(column), cost});
  return job;
}

Depths gpu_depths(int n) {
  using cuda::baseline_gpu::kMostThreadRows;
  // With under four queens placed, a thread's tree on these boards is too large, even if its rows would fit the stack.
  const int least = n < kMostThreadRows ? 0 : std::max(4, n - kMostThreadRows);
  // Six rows give a million triples from n=15 on.
  return {.least = least, .usual = std::min(n, std::max(6, n - kMostThreadRows + 1)), .most = n};
}

}  // namespace nqueens::baseline
