// Threads draw tasks from one atomic counter. A task names a unit and the columns of its first few queens, so
// any number of threads can share one unit, and each expands and searches its task alone.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>

#include "core/machine.hpp"
#include "methods/baseline/baseline.hpp"
#include "methods/dfs/cpu/search.hpp"
#include "methods/dfs/dfs.hpp"
#include "methods/dfs/plan.hpp"

namespace nqueens::dfs {
namespace {

using Clock = std::chrono::steady_clock;

/// Enough that the last task keeps the other threads waiting for about a hundredth of the batch.
constexpr std::size_t kTasksPerThread = 256;
constexpr int kMostTaskRows = 4;
constexpr double kStepsBetweenPolls = 4e6;
constexpr auto kReportInterval = std::chrono::milliseconds(20);
/// A batch gets one more thread for each this many nodes: less work is not worth starting a thread for.
constexpr double kNodesPerThread = 2e6;

double seconds(Clock::duration duration) { return std::chrono::duration<double>(duration).count(); }

/// What all threads of one batch share.
struct Batch {
  std::span<const Unit> units;
  const Control& control;
  int task_rows = 0;
  std::size_t tasks_per_unit = 1;  ///< n to the power of task_rows.
  std::atomic<std::size_t> next_task = 0;
};

/// One thread's part of one unit.
struct Share {
  std::size_t unit = 0;  ///< The unit's index in the batch.
  std::size_t tasks = 0;
  Count value;
};

/// One thread's part of one batch.
struct alignas(64) ThreadResult {
  std::vector<Share> shares;
  std::uint64_t triples = 0;
  std::uint64_t nodes = 0;
  PhaseTimes times;
};

class Searcher {
 public:
  Searcher(Batch& batch, int n, const std::stop_token& stop, ThreadResult& result)
      : batch_(batch), n_(n), stop_(stop), result_(result) {}

  void run(const Planner& planner, std::span<const Start> starts) {
    while (!stop_.stop_requested()) {
      const std::size_t task = batch_.next_task.fetch_add(1, std::memory_order_relaxed);
      const std::size_t unit = task / batch_.tasks_per_unit;
      if (unit >= batch_.units.size()) break;
      const Start& start = starts[batch_.units[unit].id];
      if (result_.shares.empty() || result_.shares.back().unit != unit) {
        result_.shares.push_back({unit});
        plan_ = planner.plan(start);
      }
      const std::optional<Count> completions = run_task(task % batch_.tasks_per_unit, batch_.units[unit].cost);
      if (!completions) break;
      result_.shares.back().value += *completions * start.weight;
      ++result_.shares.back().tasks;
    }
    batch_.control.advance(unreported_);
  }

 private:
  /// Digit i of `task`, in base n, picks a candidate in the i-th row. If there is no such candidate, the task is empty.
  std::optional<Count> run_task(std::size_t task, double cost) {
    Triple root = plan_.root;
    const int last = std::max(plan_.thread_rows, rows_left(root) - batch_.task_rows);
    for (int rows = rows_left(root); rows > last; --rows, task /= n_) {
      const Frame frame = enter(root, plan_.rows[rows]);
      if (frame.candidates == 0 && task == 0) unreported_ += cost;
      const Mask queen = nth_lowest_bit(frame.candidates, static_cast<int>(task % n_));
      if (queen == 0) return 0;
      root = place(frame, queen, plan_.rows[rows - 1]);
      cost /= size_of(frame.candidates);
      if (task < n_) ++result_.nodes;  // only the first task under this node counts it
    }
    return task == 0 ? search(root, cost) : 0;
  }

  std::optional<Count> search(const Triple& root, double cost) {
    const double fitting = std::clamp<double>(kStepsBetweenPolls / plan_.steps_per_triple, 1, triples_.size());
    const std::span room = std::span(triples_).first(static_cast<std::size_t>(fitting));
    Expansion expansion(plan_, root);
    Count completions;
    while (!expansion.done()) {
      if (stop_.stop_requested()) return std::nullopt;
      const std::size_t count = expansion.fill(room);
      result_.times.expansion += lap();
      const SearchCounts counts = search_->complete(plan_, room.first(count));
      result_.times.kernel += lap();
      completions += counts.completions;
      result_.triples += count;
      result_.nodes += counts.nodes;
      report(cost * expansion.take_progress());
    }
    result_.nodes += expansion.take_nodes();
    return completions;
  }

  double lap() {
    const Clock::time_point before = std::exchange(now_, Clock::now());
    return seconds(now_ - before);
  }

  void report(double cost) {
    unreported_ += cost;
    if (now_ - last_report_ < kReportInterval) return;
    last_report_ = now_;
    batch_.control.advance(std::exchange(unreported_, 0));
  }

  Batch& batch_;
  std::size_t n_;
  const std::stop_token& stop_;
  ThreadResult& result_;
  Plan plan_;
  std::array<Triple, FrameList::kPass> triples_;
  std::unique_ptr<CpuSearch> search_ = std::make_unique<CpuSearch>();  // too large for a thread's stack
  double unreported_ = 0;
  Clock::time_point now_ = Clock::now();
  Clock::time_point last_report_ = now_;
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
    const int threads = threads_for(units);
    Batch batch{units, control};
    // About half of each digit's values make empty tasks.
    while (threads > 1 && batch.task_rows < kMostTaskRows &&
           (units.size() * batch.tasks_per_unit >> batch.task_rows) < kTasksPerThread * threads) {
      ++batch.task_rows;
      batch.tasks_per_unit *= std::max(n_, 1);
    }
    std::vector<ThreadResult> parts(threads);
    run_team(threads, control.stop, [&](int thread, const std::stop_token& stop) {
      Searcher(batch, n_, stop, parts[thread]).run(planner_, starts_);
    });
    return gather(batch, parts);
  }

 private:
  [[nodiscard]] int threads_for(std::span<const Unit> units) const {
    return static_cast<int>(std::min<double>(threads_, 1 + cost_of(units) / kNodesPerThread));
  }

  [[nodiscard]] BatchResult gather(const Batch& batch, std::span<const ThreadResult> parts) const {
    BatchResult result;
    std::vector<Share> sums(batch.units.size());
    for (const ThreadResult& part : parts) {
      for (const Share& share : part.shares) {
        sums[share.unit].tasks += share.tasks;
        sums[share.unit].value += share.value;
      }
      result.work.add(kTriples, part.triples);
      if (count_work_) result.work.add(kNodes, part.nodes);
      result.times.expansion += part.times.expansion / static_cast<double>(parts.size());
      result.times.kernel += part.times.kernel / static_cast<double>(parts.size());
    }
    for (const Share& sum : sums) {
      result.values.push_back(sum.tasks == batch.tasks_per_unit ? std::optional(sum.value) : std::nullopt);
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
    std::atomic<std::size_t> next = 0;
    run_team(threads_, control.stop, [&](int /*thread*/, const std::stop_token& stop) {
      for (std::size_t index = next++; index < units.size() && !stop.stop_requested(); index = next++) {
        result.values[index] = value_of(units[index], {stop, control.advance});
      }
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
