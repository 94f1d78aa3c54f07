#include "methods/split/gpu/tasks.hpp"

#include <algorithm>
#include <cmath>

namespace nqueens::cuda::split_gpu {
namespace {

/// TrackSampler draws this many groups: enough to add little to the error of a sample, and few enough for the host to
/// plan in a moment.
constexpr int kDraws = 2048;
/// Many short tasks make a better sample than a few long ones. With this many nodes, starting one still costs little.
constexpr double kTaskNodes = 2e6;

/// A launch aims at this many tasks for each block: enough that blocks end together, and few enough that their totals
/// cost little to reduce.
constexpr int kTasksPerBlock = 6;
/// A launch has at least this many tasks for each block, whatever its budget. With under one, it would take just as
/// long, so the GPU would seem slow and get still smaller launches. With exactly one, the other launches in flight
/// would end before the longest task of a wide board, and the GPU would idle.
constexpr int kLeastTasksPerBlock = 2;

class TaskFeed final : public Feed {
 public:
  TaskFeed(const Job& job, const Config& config, const Tuning& tuning, const std::optional<Sample>& sample)
      : context_(job, !config.for_audit, tuning, sample),
        launcher_(tuning, context_.catalogue, make_probes(context_, job.units, config.check_seconds),
                  config.count_work) {}

  [[nodiscard]] Capacity capacity() const override { return launcher_.capacity(); }

  void begin(std::span<const Unit> units) override {
    writer_.emplace(context_, units);
    if (context_.sample) ++context_.sample->seed;
  }

  void prepare(double budget, std::span<std::byte> input, Launch& launch) override {
    TaskWriter& writer = writer_.value();
    writer.write(budget, launch);
    launcher_.prepare(writer.tasks(), writer.specs(), input, launch);
  }

  void enqueue(const LaunchBuffers& buffers) override { launcher_.enqueue(buffers); }

 private:
  JobContext context_;
  Launcher launcher_;
  std::optional<TaskWriter> writer_;
};

bool has_tracks(const Board& board, const Config& config) { return board.empty() && !config.for_audit; }

std::unique_ptr<Engine> engine_for(const Job& job, const Config& config, const Gpu& gpu,
                                   const std::optional<Sample>& sample) {
  return make_engine(job, config, gpu, tune(job.board.size(), gpu, has_tracks(job.board, config)), sample);
}

std::vector<std::string> tunings_for(const Board& board, const Config& config, const Gpu& gpu) {
  return tunings_to_try(board.size(), gpu, has_tracks(board, config));
}

}  // namespace

std::vector<Group> TrackSampler::draw_groups(const JobContext& context, std::span<const Unit> units) {
  std::vector<Group> drawn;
  const double spacing = cost_of(units) / kDraws;
  double to_next = spacing * next_fraction();
  for (const Unit& unit : units) {
    to_next -= unit.cost;
    if (to_next >= 0) continue;
    const std::vector<Group> groups = context.groups_of(unit.id);
    const auto count = static_cast<double>(groups.size());
    const double share = sample_.share * count * spacing / unit.cost;
    const double copies = std::ceil(share);
    while (to_next < 0) {
      to_next += spacing;
      if (groups.empty()) continue;
      Group group = groups.at(static_cast<std::size_t>(count * next_fraction()));
      group.share = share / copies;
      drawn.insert(drawn.end(), static_cast<std::size_t>(copies), group);
    }
  }
  const int n = context.job.board.size();
  std::ranges::stable_sort(drawn, {}, [&](const Group& group) { return std::abs(2 * size_of(group.rows) - n); });
  return drawn;
}

void TrackSampler::thin(double share, Chain& chain) {
  const auto [first, tracks] = chain.tracks;
  if (chain.specs.empty() || tracks == 0) {
    chain = {};
    return;
  }
  const auto all = static_cast<double>(chain.specs.size());
  const double kept = std::min(all, std::ceil(all * std::max(share, kTaskNodes * tracks / chain.cost)));
  if (kept < all) {
    std::ranges::rotate(chain.specs, chain.specs.begin() + static_cast<int>(next_fraction() * all));
    chain.specs.resize(static_cast<std::size_t>(kept));
    chain.incomplete = true;
  }
  tracks_due_ += share * all / kept * tracks;
  const auto count = std::min(static_cast<std::uint32_t>(tracks_due_), tracks);
  tracks_due_ -= count;
  chain.tracks = {first + static_cast<std::uint32_t>(next_fraction() * (tracks - count + 1)), count};
  chain.cost *= kept / all * count / tracks;
}

TaskWriter::TaskWriter(const JobContext& context, std::span<const Unit> units)
    : context_(context), tuning_(context.tuning), units_(units), work_left_(cost_of(units)) {
  if (!context.sample || units.empty()) return;
  // All of a sample goes to the batch's last unit.
  groups_ = sampler_.emplace(*context.sample).draw_groups(context, units);
  next_unit_ = units.size();
  work_left_ *= context.sample->share;
}

void TaskWriter::write(double budget, Launch& launch) {
  tasks_.clear();
  specs_.clear();
  const double task_work = std::min(budget, work_left_) / (kTasksPerBlock * tuning_.blocks);
  bool more = true;
  while (wants_more(budget, launch) && specs_.size() + split::Plan::kMaxTables <= tuning_.most_searches) {
    more = find_chain(launch);
    if (!more) break;
    write_chain(task_work, budget, launch);
  }
  work_left_ -= launch.cost;
  launch.whole_units = more ? next_unit_ - 1 : units_.size();
}

bool TaskWriter::wants_more(double budget, const Launch& launch) const {
  return tasks_.size() < tuning_.most_tasks &&
         (launch.work < budget || std::ssize(tasks_) < kLeastTasksPerBlock * tuning_.blocks);
}

bool TaskWriter::find_chain(Launch& launch) {
  for (;;) {
    for (; !chains_.empty(); chains_.pop_back()) {
      if (!chains_.back().specs.empty() && chains_.back().tracks.count != 0) return true;
      launch.cost += chains_.back().cost;
    }
    while (groups_.empty()) {
      if (next_unit_ == units_.size()) return false;
      groups_ = context_.groups_of(units_[next_unit_++].id);
    }
    chains_ = context_.chains_of(groups_.back());
    for (Chain& chain : chains_) {
      if (sampler_) sampler_->thin(groups_.back().share, chain);
    }
    groups_.pop_back();
  }
}

void TaskWriter::write_chain(double task_work, double budget, Launch& launch) {
  Chain& chain = chains_.back();
  BlockTask task = context_.task_for(chain);
  task.first_spec = specs_.size();
  task.specs = chain.specs.size();
  specs_.insert(specs_.end(), chain.specs.begin(), chain.specs.end());

  const Segment segment{.unit = next_unit_ - 1, .multiplier = static_cast<std::uint64_t>(chain.multiplier)};
  if (launch.segments.empty() || launch.segments.back().unit != segment.unit ||
      launch.segments.back().multiplier != segment.multiplier) {
    launch.segments.push_back(segment);
  }
  const double track_work = chain.cost / chain.tracks.count;
  const auto stride = static_cast<std::uint32_t>(std::clamp<double>(task_work / track_work, 1, chain.tracks.count));
  while (chain.tracks.count != 0 && wants_more(budget, launch)) {
    task.first_track = chain.tracks.first;
    task.tracks = std::min(stride, chain.tracks.count);
    tasks_.push_back(task);
    launch.segments.back().totals += tuning_.geometry.threads;
    chain.tracks = {chain.tracks.first + task.tracks, chain.tracks.count - task.tracks};
    chain.cost = chain.tracks.count * track_work;
    launch.work += task.tracks * track_work;
    launch.cost += task.tracks * track_work;
  }
}

std::unique_ptr<Engine> make_engine(const Job& job, const Config& config, const Gpu& gpu, const Tuning& tuning,
                                    const std::optional<Sample>& sample) {
  return make_pipeline(gpu, std::make_unique<TaskFeed>(job, config, tuning, sample), split::kNodesPerSmSecond);
}

}  // namespace nqueens::cuda::split_gpu

nqueens::GpuMethod nqueens::split::gpu_method() { return {cuda::split_gpu::engine_for, cuda::split_gpu::tunings_for}; }
