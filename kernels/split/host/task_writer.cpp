#include "kernels/split/host/task_writer.hpp"

#include <algorithm>
#include <cmath>

namespace nqueens::cuda::split_kernel {
namespace {

/// Enough that blocks end together, and few enough that their totals cost little to reduce.
constexpr int kTasksPerBlock = 6;
/// No other launch fills the tail of a sample's only one, so its tasks are shorter.
constexpr int kTasksPerBlockAlone = 48;
/// A chain that is cut searches one table twice, so it is never cut finer than this.
constexpr int kShortestChain = 5;
/// Whatever the budget. With under one, a launch would take just as long, so the GPU would seem slow and be given still
/// less. With just one, the launches in flight would not outlast the longest task of a wide board.
constexpr int kLeastTasksPerBlock = 2;
constexpr int kMostHalves = 2;

}  // namespace

JobContext::JobContext(const Job& whole_job, bool share, const Tuning& card_tuning, const std::optional<Sample>& wanted)
    : job{whole_job.board, whole_job.scheme},
      share_tables(share),
      tuning(card_tuning),
      sample(wanted),
      costs(job),
      catalogue(job, share, tuning.geometry),
      steps(tuning.geometry) {}

std::span<const Half> halves_of(Indexing indexing) {
  static constexpr std::array kHalves{Half::kBoth, Half::kWithout, Half::kWith};
  return indexing == Indexing::kHalved ? std::span(kHalves).subspan(1) : std::span(kHalves).first(1);
}

BlockTask make_task(const Catalogue& catalogue, const Chain& chain, const split::Weights& weights, Half half,
                    std::vector<Step>& steps) {
  const Range cells = catalogue.cells_of(chain.slice_size, half);
  const BlockTask task{.weights = weights,
                       .first_step = static_cast<std::uint32_t>(steps.size()),
                       .first_cell = cells.first,
                       .steps = static_cast<std::uint16_t>(chain.steps.size()),
                       .cells = static_cast<std::uint16_t>(cells.count)};
  if (cells.count == 0) return task;
  // The black queens have the columns that the white ones lack.
  const Half other = half == Half::kBoth ? half : half == Half::kWith ? Half::kWithout : Half::kWith;
  for (const Step& step : chain.steps) steps.emplace_back(step).half = step.black ? other : half;
  return task;
}

TaskWriter::TaskWriter(const JobContext& context, std::span<const Unit> units)
    : context_(context), tuning_(context.tuning), units_(units), work_left_(cost_of(units)) {
  if (!context.sample || units.empty()) return;
  // All of a sample goes to the batch's last unit.
  items_ = sampler_.emplace(context.job, units, *context.sample).items();
  next_unit_ = units.size();
  work_left_ *= context.sample->share;
}

void TaskWriter::write(double budget, Launch& launch) {
  tasks_.clear();
  steps_.clear();
  const bool alone = context_.sample && context_.sample->one_launch;
  if (alone) budget = INFINITY;
  const int tasks_per_block = alone ? kTasksPerBlockAlone : kTasksPerBlock;
  const double task_work = std::min(budget, work_left_) / (tasks_per_block * tuning_.blocks);
  bool more = true;
  while (wants_more(budget, launch) && steps_.size() + kMostHalves * split::Plan::kMaxTables <= tuning_.most_steps) {
    more = tracks_.count != 0 || next_chain(launch);
    if (!more) break;
    write_chain(task_work, budget, launch);
  }
  work_left_ -= launch.cost;
  launch.whole_units = more ? next_unit_ - 1 : units_.size();
}

bool TaskWriter::wants_more(double budget, const Launch& launch) const {
  return tasks_.size() + kMostHalves <= tuning_.most_tasks &&
         (launch.work < budget || std::ssize(tasks_) < kLeastTasksPerBlock * tuning_.blocks);
}

bool TaskWriter::next_plan() {
  if (plans_.empty()) {
    while (items_.empty()) {
      if (next_unit_ == units_.size()) return false;
      items_ = split::items_of_unit(context_.job, units_[next_unit_++].id);
    }
    plans_ = context_.costs.plans(items_.back(), context_.share_tables);
    const int members = static_cast<int>(plans_.size()) * std::max(1, plans_.front().member_count);
    member_work_ = context_.costs.cost(items_.back()) / members;
    items_.pop_back();
  }
  cutter_.emplace(context_.steps, plans_.back());
  plans_.pop_back();
  return true;
}

bool TaskWriter::next_chain(Launch& launch) {
  for (;;) {
    while (!cutter_ || cutter_->done()) {
      if (!next_plan()) return false;
    }
    const split::Plan& plan = cutter_->plan();
    const double step_work =
        member_work_ / std::max(1U, context_.catalogue.tracks_of(plan.slice_size, plan.weights).count);
    cutter_->cut(
        static_cast<int>(std::clamp<double>(tuning_.chain_work / step_work, kShortestChain, split::Plan::kMaxTables)),
        chain_);
    const Range tracks = context_.catalogue.tracks_of(chain_.slice_size, plan.weights);
    if (!chain_.steps.empty() && tracks.count != 0) {
      track_work_ = member_work_ * chain_.members / tracks.count;
      tracks_ = sampler_ ? sampler_->thin(items_.size(), tracks, chain_.steps, track_work_) : tracks;
      if (tracks_.count == 0) continue;
      return true;
    }
    if (!sampler_) launch.cost += member_work_ * chain_.members;
  }
}

void TaskWriter::write_chain(double task_work, double budget, Launch& launch) {
  halves_.clear();
  for (const Half half : halves_of(tuning_.geometry.indexing)) {
    const BlockTask task = make_task(context_.catalogue, chain_, cutter_->plan().weights, half, steps_);
    if (task.cells != 0) halves_.push_back(task);
  }

  const Segment segment{.unit = next_unit_ - 1, .multiplier = static_cast<std::uint64_t>(cutter_->plan().multiplier)};
  if (launch.segments.empty() || launch.segments.back().unit != segment.unit ||
      launch.segments.back().multiplier != segment.multiplier) {
    launch.segments.push_back(segment);
  }
  const auto stride = static_cast<std::uint32_t>(std::clamp<double>(task_work / track_work_, 1, tracks_.count));
  while (tracks_.count != 0 && wants_more(budget, launch)) {
    const auto tracks = static_cast<std::uint16_t>(std::min(stride, tracks_.count));
    for (BlockTask task : halves_) {
      task.first_track = tracks_.first;
      task.tracks = tracks;
      tasks_.push_back(task);
      launch.segments.back().totals += tuning_.geometry.threads;
    }
    tracks_ = {tracks_.first + tracks, tracks_.count - tracks};
    launch.work += tracks * track_work_;
    launch.cost += tracks * track_work_;
  }
}

}  // namespace nqueens::cuda::split_kernel
