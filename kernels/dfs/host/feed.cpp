#include "kernels/dfs/host/feed.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/lots.hpp"
#include "methods/dfs/cpu_search.hpp"

namespace nqueens::cuda::dfs_kernel {
namespace {

/// Drawing a task leaves a lane idle for about this many steps.
constexpr double kStepsPerTask = 16;
/// A launch ends after the host has placed this many queens, so that a stop is seen even where triples are rare.
constexpr std::uint64_t kMostHostNodes = 1 << 22;

constexpr std::size_t kMostRowPlans = 2048;
constexpr double kSampledStarts = 1024;

constexpr std::size_t kMostProbes = 128;
/// Draws that come to nothing are quick, and on a board with few placements they are nearly all.
constexpr std::size_t kMostProbeDraws = 4 * kMostProbes;

}  // namespace

TripleFeed::TripleFeed(const Job& job, const Config& config, const Card& card, const std::optional<Sample>& sample)
    : starts_(dfs::starts_of(job)),
      planner_(job.board,
               choose_depth(job.board.size(), dfs::depths(job.board.size(), Processor::kCuda), config.depth)),
      variant_{.masked = !job.board.empty(), .count_work = config.count_work},
      // Pinned memory is slow to allocate, so small boards get little. A million tasks are several for each thread of
      // the largest card.
      most_tasks_(std::size_t{1} << std::clamp(job.board.size() + 1, 12, 20)),
      most_row_plans_(std::clamp<std::size_t>(job.units.size(), 1, kMostRowPlans)),
      sample_(sample),
      launcher_(card, variant_),
      probes_(make_probes(config.check_seconds)) {}

std::vector<TripleFeed::Probe> TripleFeed::make_probes(double seconds) const {
  std::vector<Probe> probes;
  const auto search = std::make_unique<dfs::CpuSearch>();
  double nodes_left = seconds * dfs::method().traits.nodes_per_core_second;
  for (std::size_t draw = 0; draw < kMostProbeDraws && probes.size() < kMostProbes && nodes_left > 0; ++draw) {
    const dfs::Plan plan = planner_.plan(starts_[lot_of(draw, 0) % starts_.size()]);
    dfs::Triple triple = plan.root;
    for (int rows = dfs::rows_left(triple); rows > plan.thread_rows; --rows) {
      const dfs::Frame frame = dfs::enter(triple, plan.rows[rows]);
      if (frame.candidates == 0) break;
      const auto choice = static_cast<int>(lot_of(draw, rows) % size_of(frame.candidates));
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

Capacity TripleFeed::capacity() const {
  const std::size_t tasks = most_tasks_ + probes_.among(most_tasks_);
  return {.input_bytes = tasks * sizeof(ThreadTask) + (most_row_plans_ + probes_.all().size()) * sizeof(RowPlan),
          .totals = tasks * (variant_.count_work ? 2 : 1),
          .segments = most_row_plans_ + 2};
}

void TripleFeed::begin(std::span<const Unit> units) {
  units_ = units;
  unit_ = 0;
  expansion_.reset();
  if (!sample_) return;
  // A launch has room for only so many starts, and a few triples from each would not fill the GPU.
  const double stride = std::min(std::ceil(static_cast<double>(units.size()) / kSampledStarts), 1 / sample_->share);
  stride_ = std::max<std::size_t>(static_cast<std::size_t>(stride), 1);
  unit_ = lot_of(units.size(), sample_->seed) % stride_;
  thinning_.emplace(sample_->share * static_cast<double>(stride_), sample_->seed++);
}

void TripleFeed::prepare(double budget, std::span<std::byte> input, Launch& launch) {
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

/// They are drawn last, when the launch has spread over all SMs, and so they also test the stealing of work.
void TripleFeed::add_probes(ThreadTask* tasks, Launch& launch) {
  const auto first_row_plan = static_cast<std::uint32_t>(row_plans_.size());
  for (const Probe& probe : probes_.all()) row_plans_.push_back(probe.row_plan);
  probes_.take(probes_.among(task_count_), 1, launch, [&](const Probe& probe) {
    tasks[task_count_++] = {probe.task.triple, first_row_plan + probe.task.row_plan};
    steps_ += probe.steps;
  });
}

bool TripleFeed::add_tasks(double budget, ThreadTask* tasks, Launch& launch) {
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

void TripleFeed::enqueue(const LaunchSite& site) {
  const auto* const tasks = reinterpret_cast<const ThreadTask*>(site.input);
  launcher_.launch({.next_task = site.next_task,
                    .tasks = tasks,
                    .row_plans = reinterpret_cast<const RowPlan*>(tasks + task_count_),
                    .totals = site.totals,
                    .nodes = variant_.count_work ? site.totals + task_count_ : nullptr,
                    .task_count = static_cast<std::uint32_t>(task_count_)},
                   steps_, site.stream);
}

}  // namespace nqueens::cuda::dfs_kernel
