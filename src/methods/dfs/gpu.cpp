#include "methods/dfs/gpu.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "kernels/runtime/gpus.hpp"
#include "methods/dfs/cpu/search.hpp"

namespace nqueens::cuda::dfs_gpu {
namespace {

/// Drawing a task leaves a lane idle for about this many steps.
constexpr double kStepsPerTask = 16;
/// A launch ends after the host has placed this many queens, so that a stop is seen even where triples are rare.
constexpr std::uint64_t kMostHostNodes = 1 << 22;

constexpr std::size_t kMostRowPlans = 2048;
constexpr double kSampledStarts = 1024;

constexpr std::size_t kMostProbes = 128;
/// Most draws hit a dead end on a board with few placements. Those are quick, so many more draws than probes are
/// allowed.
constexpr std::size_t kMostProbeDraws = 4 * kMostProbes;

/// A launch's input is an array of tasks and then one of row plans. In both, the probes' entries come last.
class TripleFeed final : public Feed {
 public:
  /// `gpu` must be current.
  TripleFeed(const Job& job, const Config& config, const Gpu& gpu, const std::optional<Sample>& sample)
      : starts_(dfs::starts_of(job)),
        planner_(job.board,
                 choose_depth(job.board.size(), dfs::depths(job.board.size(), DeviceKind::kCuda), config.depth)),
        variant_{.masked = !job.board.empty(), .count_work = config.count_work},
        // Pinned memory is slow to allocate, so small boards get little. A million tasks are several for each thread of
        // the largest GPU.
        most_tasks_(std::size_t{1} << std::clamp(job.board.size() + 1, 12, 20)),
        most_row_plans_(std::clamp<std::size_t>(job.units.size(), 1, kMostRowPlans)),
        sample_(sample),
        launcher_(gpu, variant_),
        probes_(make_probes(config.check_seconds)) {}

  [[nodiscard]] Capacity capacity() const override {
    const std::size_t tasks = most_tasks_ + probes_.among(most_tasks_);
    return {.input_bytes = tasks * sizeof(ThreadTask) + (most_row_plans_ + probes_.all().size()) * sizeof(RowPlan),
            .totals = tasks * (variant_.count_work ? 2 : 1),
            .segments = most_row_plans_ + 2};
  }

  void begin(std::span<const Unit> units) override {
    units_ = units;
    unit_ = 0;
    expansion_.reset();
    if (!sample_) return;
    // A launch has room for only so many starts, and a few triples from each would not fill the GPU.
    const double stride = std::min(std::ceil(static_cast<double>(units.size()) / kSampledStarts), 1 / sample_->share);
    stride_ = std::max<std::size_t>(static_cast<std::size_t>(stride), 1);
    unit_ = random_bits(units.size(), sample_->seed) % stride_;
    thinning_.emplace(sample_->share * static_cast<double>(stride_), sample_->seed++);
  }

  void prepare(double budget, std::span<std::byte> input, Launch& launch) override {
    auto* const tasks = reinterpret_cast<ThreadTask*>(input.data());
    row_plans_.clear();
    task_count_ = 0;
    host_nodes_ = 0;
    if (sample_ && sample_->one_launch) budget = INFINITY;
    for (; unit_ < units_.size() && row_plans_.size() < most_row_plans_; unit_ += stride_) {
      if (!add_tasks(budget, tasks, launch)) break;
      expansion_.reset();
    }
    const std::size_t triples = task_count_;
    steps_ = launch.work;
    launch.whole_units = std::min(unit_, units_.size());
    launch.host_work.add(kTriples, triples);
    if (variant_.count_work) launch.host_work.add(kNodes, host_nodes_);
    add_probes(tasks, launch);
    if (task_count_ == 0) return;
    if (variant_.count_work) launch.segments.push_back({.totals = triples, .counter = kNodes});
    const std::span row_plans = std::as_bytes(std::span(row_plans_));
    std::memcpy(tasks + task_count_, row_plans.data(), row_plans.size());
    launch.input_bytes = task_count_ * sizeof(ThreadTask) + row_plans.size();
  }

  void enqueue(const LaunchBuffers& buffers) override {
    const auto* const tasks = reinterpret_cast<const ThreadTask*>(buffers.input);
    launcher_.launch({.next_task = buffers.next_task,
                      .tasks = tasks,
                      .row_plans = reinterpret_cast<const RowPlan*>(tasks + task_count_),
                      .totals = buffers.totals,
                      .nodes = variant_.count_work ? buffers.totals + task_count_ : nullptr,
                      .task_count = static_cast<std::uint32_t>(task_count_)},
                     steps_, buffers.stream);
  }

 private:
  /// A random triple of the job, at the same depth as the real tasks.
  struct Probe {
    ThreadTask task;  ///< Its row plan is numbered among those of the probes.
    RowPlan row_plan;
    double steps;
    Count value;
  };

  [[nodiscard]] std::vector<Probe> make_probes(double seconds) const {
    std::vector<Probe> probes;
    const auto search = std::make_unique<dfs::CpuSearch>();
    double nodes_left = seconds * dfs::method().traits.nodes_per_core_second;
    for (std::size_t draw = 0; draw < kMostProbeDraws && probes.size() < kMostProbes && nodes_left > 0; ++draw) {
      const dfs::Plan plan = planner_.plan(starts_[random_bits(draw, 0) % starts_.size()]);
      dfs::Triple triple = plan.root;
      for (int rows = dfs::rows_left(triple); rows > plan.thread_rows; --rows) {
        const dfs::Frame frame = dfs::enter(triple, plan.rows[rows]);
        if (frame.candidates == 0) break;
        const auto choice = static_cast<int>(random_bits(draw, rows) % size_of(frame.candidates));
        triple = dfs::place(frame, nth_lowest_bit(frame.candidates, choice), plan.rows[rows - 1]);
      }
      if (dfs::rows_left(triple) > plan.thread_rows) continue;
      const dfs::SearchCounts counts = search->complete(plan, {&triple, 1});
      nodes_left -= static_cast<double>(counts.nodes);
      probes.push_back({.task = {triple, static_cast<std::uint32_t>(probes.size())},
                        .row_plan = row_plan_of(plan),
                        .steps = plan.steps_per_triple + kStepsPerTask,
                        .value = counts.completions});
    }
    return probes;
  }

  /// Adds tasks of the current unit. Returns false if the launch is full before the unit is finished.
  bool add_tasks(double budget, ThreadTask* tasks, Launch& launch) {
    const dfs::Start& start = starts_.at(units_[unit_].id);
    if (!expansion_) {
      plan_ = planner_.plan(start);
      expansion_.emplace(plan_, plan_.root, thinning_ ? &*thinning_ : nullptr);
    }
    const double steps = plan_.steps_per_triple + kStepsPerTask;
    budget = std::max(budget, launcher_.steps_to_fill(steps));
    const std::size_t first = task_count_;
    std::array<dfs::Triple, 512> triples;
    while (!expansion_->done() && launch.work < budget && task_count_ < most_tasks_ && host_nodes_ < kMostHostNodes) {
      const auto room = static_cast<double>(std::min(triples.size(), most_tasks_ - task_count_));
      const double affordable = std::min(std::ceil((budget - launch.work) / steps), room);
      const std::size_t count = expansion_->fill(std::span(triples).first(static_cast<std::size_t>(affordable)));
      const auto row_plan = static_cast<std::uint32_t>(row_plans_.size());
      for (const dfs::Triple& triple : std::span(triples).first(count)) tasks[task_count_++] = {triple, row_plan};
      host_nodes_ += expansion_->take_nodes();
      launch.work += steps * static_cast<double>(count);
    }
    if (task_count_ > first) {
      row_plans_.push_back(row_plan_of(plan_));
      launch.segments.push_back({unit_, task_count_ - first, static_cast<std::uint64_t>(start.weight)});
    }
    launch.cost += units_[unit_].cost * expansion_->take_progress();
    return expansion_->done();
  }

  /// The probes are drawn last, when the launch has spread over all SMs, and so they also test the stealing of work.
  void add_probes(ThreadTask* tasks, Launch& launch) {
    const auto first_row_plan = static_cast<std::uint32_t>(row_plans_.size());
    for (const Probe& probe : probes_.all()) row_plans_.push_back(probe.row_plan);
    probes_.take(probes_.among(task_count_), 1, launch, [&](const Probe& probe) {
      tasks[task_count_++] = {probe.task.triple, first_row_plan + probe.task.row_plan};
      steps_ += probe.steps;
    });
  }

  std::vector<dfs::Start> starts_;
  dfs::Planner planner_;
  Variant variant_;
  std::size_t most_tasks_;  ///< In one launch, without the probes.
  std::size_t most_row_plans_;
  std::optional<Sample> sample_;
  Launcher launcher_;
  Probes<Probe> probes_;

  std::span<const Unit> units_;
  std::size_t unit_ = 0;
  std::size_t stride_ = 1;  ///< From one unit to the next. A sample skips some.
  dfs::Plan plan_;
  std::optional<Thinning> thinning_;
  std::optional<dfs::Expansion> expansion_;

  // These describe the launch prepared last.
  std::vector<RowPlan> row_plans_;
  std::size_t task_count_ = 0;
  double steps_ = 0;
  std::uint64_t host_nodes_ = 0;
};

std::unique_ptr<Engine> engine_for(const Job& job, const Config& config, const Gpu& gpu,
                                   const std::optional<Sample>& sample) {
  start(gpu);
  return make_pipeline(gpu, make_feed(job, config, gpu, sample), dfs::kNodesPerSmSecond * dfs::kStepsPerNode);
}

std::vector<std::string> tunings_for(const Board& /*board*/, const Config& /*config*/, const Gpu& gpu) {
  return tunings_to_try(gpu);
}

}  // namespace

RowPlan row_plan_of(const dfs::Plan& plan) {
  RowPlan row_plan{};
  row_plan.start_left = plan.diagonals.left;
  row_plan.start_right = plan.diagonals.right;
  row_plan.entry_rows = std::min(plan.thread_rows, kInnerRows);
  std::copy_n(plan.rows.begin(), row_plan.rows.size(), row_plan.rows.begin());
  for (int rows = kInnerRows; rows >= 1; --rows)
    row_plan.gaps = row_plan.gaps << kBitsPerGap | plan.rows[rows].gap_below;
  return row_plan;
}

std::unique_ptr<Feed> make_feed(const Job& job, const Config& config, const Gpu& gpu,
                                const std::optional<Sample>& sample) {
  return std::make_unique<TripleFeed>(job, config, gpu, sample);
}

}  // namespace nqueens::cuda::dfs_gpu

nqueens::GpuMethod nqueens::dfs::gpu_method() { return {cuda::dfs_gpu::engine_for, cuda::dfs_gpu::tunings_for}; }
