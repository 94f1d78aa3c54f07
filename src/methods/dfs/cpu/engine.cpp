// Threads draw tasks from one atomic counter. A task names a unit and the columns of its first few queens, so
// any number of threads can share one unit, and each expands and searches its task alone.
#include <algorithm>

#include "core/clock.hpp"
#include "core/machine.hpp"
#include "methods/baseline/baseline.hpp"
#include "methods/dfs/cpu/search.hpp"
#include "methods/dfs/dfs.hpp"
#include "methods/dfs/plan.hpp"

namespace nqueens::dfs {
namespace {

/// Enough that the last task keeps the other threads waiting for about a hundredth of the batch.
constexpr std::size_t kTasksPerThread = 256;
constexpr int kMostTaskRows = 4;
constexpr double kStepsBetweenPolls = 4e6;
/// A batch gets one more thread for each this many nodes: less work is not worth starting a thread for.
constexpr double kNodesPerThread = 2e6;

/// One thread's part of one unit.
struct Share {
  std::size_t unit = 0;  ///< The unit's index in the batch.
  std::size_t tasks = 0;
  Count value;
};

/// One thread's part of one batch. It is too large for a thread's stack.
struct Searcher {
  /// Digit i of `task`, in base n, picks a candidate in the i-th of `task_rows` rows. If there is no such candidate,
  /// the task is empty. `cost` is that of the whole unit. Throws Stopped.
  Count run_task(std::size_t task, std::size_t n, int task_rows, double cost, ProgressPoller& poller) {
    Triple root = plan.root;
    const int last = std::max(plan.thread_rows, rows_left(root) - task_rows);
    for (int rows = rows_left(root); rows > last; --rows, task /= n) {
      const Frame frame = enter(root, plan.rows[rows]);
      if (frame.candidates == 0 && task == 0) poller.add(cost);
      const Mask queen = nth_lowest_bit(frame.candidates, static_cast<int>(task % n));
      if (queen == 0) return 0;
      root = place(frame, queen, plan.rows[rows - 1]);
      cost /= size_of(frame.candidates);
      if (task < n) ++nodes;  // only the first task under this node counts it
    }
    return task == 0 ? complete(root, cost, poller) : 0;
  }

  Count complete(const Triple& root, double cost, ProgressPoller& poller) {
    const double fitting = std::clamp<double>(kStepsBetweenPolls / plan.steps_per_triple, 1, buffer.size());
    const std::span room = std::span(buffer).first(static_cast<std::size_t>(fitting));
    Expansion expansion(plan, root);
    Count completions;
    while (!expansion.done()) {
      const std::size_t count = expansion.fill(room);
      times.expansion += stopwatch.lap();
      const SearchCounts counts = search.complete(plan, room.first(count));
      times.kernel += stopwatch.lap();
      completions += counts.completions;
      triples += count;
      nodes += counts.nodes;
      poller.add(cost * expansion.take_progress());
    }
    nodes += expansion.take_nodes();
    return completions;
  }

  CpuSearch search;
  std::array<Triple, FrameList::kPass> buffer;
  std::vector<Share> shares;
  Plan plan;  ///< Of the last share's unit.
  std::uint64_t triples = 0;
  std::uint64_t nodes = 0;
  PhaseTimes times;
  Stopwatch stopwatch;
};

class CpuEngine final : public Engine {
 public:
  CpuEngine(const Job& job, const Config& config, int threads)
      : n_(job.board.size()),
        threads_(threads),
        count_work_(config.count_work),
        starts_(starts_of(job)),
        planner_(job.board, choose_depth(n_, depths(n_, DeviceKind::kCpu), config.depth)) {}

  BatchResult run(std::span<const Unit> units, const Control& control) override {
    const auto threads = static_cast<int>(std::min<double>(threads_, 1 + cost_of(units) / kNodesPerThread));
    int task_rows = 0;
    std::size_t tasks_per_unit = 1;
    // About half of each digit's values make empty tasks.
    while (threads > 1 && task_rows < kMostTaskRows &&
           (units.size() * tasks_per_unit >> task_rows) < kTasksPerThread * threads) {
      ++task_rows;
      tasks_per_unit *= std::max(n_, 1);
    }
    std::vector<std::unique_ptr<Searcher>> searchers(threads);
    const std::size_t tasks = units.size() * tasks_per_unit;
    run_tasks(threads, tasks, control, [&](int thread, std::size_t task, ProgressPoller& poller) {
      if (!searchers[thread]) searchers[thread] = std::make_unique<Searcher>();
      Searcher& searcher = *searchers[thread];
      const std::size_t unit = task / tasks_per_unit;
      const Start& start = starts_[units[unit].id];
      if (searcher.shares.empty() || searcher.shares.back().unit != unit) {
        searcher.shares.push_back({unit});
        searcher.plan = planner_.plan(start);
      }
      Share& share = searcher.shares.back();
      share.value += searcher.run_task(task % tasks_per_unit, n_, task_rows, units[unit].cost, poller) * start.weight;
      ++share.tasks;
    });
    return gather(searchers, units.size(), tasks_per_unit);
  }

 private:
  /// A unit has a value only if all its tasks were finished.
  [[nodiscard]] BatchResult gather(std::span<const std::unique_ptr<Searcher>> searchers, std::size_t units,
                                   std::size_t tasks_per_unit) const {
    BatchResult result;
    std::vector<Share> sums(units);
    for (const std::unique_ptr<Searcher>& searcher : searchers) {
      if (!searcher) continue;
      for (const Share& share : searcher->shares) {
        sums[share.unit].tasks += share.tasks;
        sums[share.unit].value += share.value;
      }
      result.work.add(kTriples, searcher->triples);
      if (count_work_) result.work.add(kNodes, searcher->nodes);
      result.times.expansion += searcher->times.expansion / static_cast<double>(searchers.size());
      result.times.kernel += searcher->times.kernel / static_cast<double>(searchers.size());
    }
    for (const Share& sum : sums) {
      result.values.push_back(sum.tasks == tasks_per_unit ? std::optional(sum.value) : std::nullopt);
    }
    return result;
  }

  int n_;
  int threads_;
  bool count_work_;
  std::vector<Start> starts_;
  Planner planner_;
};

/// The audit engine of `dfs` on the CPU. It hands each start to `baseline` as a board with given queens, and so shares
/// only the list of starts with the usual engines.
class TextbookEngine final : public Engine {
 public:
  TextbookEngine(const Job& job, int threads) : board_(job.board), starts_(starts_of(job)), threads_(threads) {}

  BatchResult run(std::span<const Unit> units, const Control& control) override {
    BatchResult result;
    result.values.resize(units.size());
    run_tasks(threads_, units.size(), control, [&](int /*thread*/, std::size_t index, ProgressPoller& poller) {
      result.values[index] = value_of(units[index], {poller.stop(), control.advance});
    });
    return result;
  }

 private:
  [[nodiscard]] std::optional<Count> value_of(const Unit& unit, const Control& control) const {
    const Start& start = starts_.at(unit.id);
    if (start.weight == 0) return 0;
    Board board = board_;
    for (const Square queen : start.queens) {
      if (!board.has_queen(queen)) board.place(queen);
    }
    Job job = baseline::make_job(board);
    for (Unit& column : job.units) column.cost = unit.cost / static_cast<double>(job.units.size());
    Count completions;
    const BatchResult by_column = baseline::make_cpu_engine(job)->run(job.units, control);
    for (const std::optional<Count>& value : by_column.values) {
      if (!value) return std::nullopt;
      completions += *value;
    }
    return completions * start.weight;
  }

  Board board_;
  std::vector<Start> starts_;
  int threads_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Config& config, int threads) {
  if (config.for_audit) return std::make_unique<TextbookEngine>(job, threads);
  return std::make_unique<CpuEngine>(job, config, threads);
}

}  // namespace nqueens::dfs
