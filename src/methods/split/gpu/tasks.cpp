#include "methods/split/gpu/tasks.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

/// TrackSampler draws this many rings: enough to add little to the error of a sample, and few enough for the host to
/// plan in a moment.
constexpr int kDraws = 2048;
/// Many short tasks make a better sample than a few long ones. With this many nodes, starting one still costs little.
constexpr double kTaskNodes = 2e6;

/// A launch aims at this many tasks for each block: enough that blocks end together, and few enough that their totals
/// cost little to reduce.
constexpr int kTasksPerBlock = 6;
/// A chain that is cut searches one table twice, so it is never cut finer than this.
constexpr int kShortestChain = 5;
/// A launch has at least this many tasks for each block, whatever its budget. With under one, it would take just as
/// long, so the GPU would seem slow and get still smaller launches. With exactly one, the other launches in flight
/// would end before the longest task of a wide board, and the GPU would idle.
constexpr int kLeastTasksPerBlock = 2;
constexpr int kMostHalves = 2;

class TaskFeed final : public Feed {
 public:
  TaskFeed(const Job& job, const split::Settings& settings, const Tuning& tuning, const std::optional<Sample>& sample)
      : context_(job, settings.share_tables, tuning, sample),
        launcher_(tuning, context_.catalogue, make_probes(context_, job.units, settings.check_seconds),
                  settings.count_work) {}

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

bool has_tracks(const Board& board, const Config& config) { return split::has_rings(board) && !config.for_audit; }

std::unique_ptr<Engine> engine_for(const Job& job, const Config& config, const Gpu& gpu,
                                   const std::optional<Sample>& sample) {
  const Tuning tuning = tune(job.board.size(), gpu, has_tracks(job.board, config));
  const split::Settings settings{
      .share_tables = !config.for_audit, .count_work = config.count_work, .check_seconds = config.check_seconds};
  return make_engine(job, settings, gpu, tuning, sample);
}

std::vector<std::string> tunings_for(const Board& board, const Config& config, const Gpu& gpu) {
  return tunings_to_try(board.size(), gpu, has_tracks(board, config));
}

}  // namespace

TrackSampler::TrackSampler(const Job& job, std::span<const Unit> units, const Sample& sample)
    : seed_(sample.seed), tracks_due_(next_fraction()) {
  const double spacing = cost_of(units) / kDraws;
  double to_next = spacing * next_fraction();
  for (const Unit& unit : units) {
    to_next -= unit.cost;
    if (to_next >= 0) continue;
    const std::vector<Mask> items = split::items_of_unit(job, unit.id);
    const auto count = static_cast<double>(items.size());
    const double share = sample.share * count * spacing / unit.cost;
    const double copies = std::ceil(share);
    while (to_next < 0) {
      to_next += spacing;
      if (items.empty()) continue;
      const Mask rows = items.at(static_cast<std::size_t>(count * next_fraction()));
      drawn_.insert(drawn_.end(), static_cast<std::size_t>(copies), {rows, share / copies});
    }
  }
  const int n = job.board.size();
  std::ranges::stable_sort(drawn_, {}, [&](const Drawn& drawn) { return std::abs(2 * size_of(drawn.rows) - n); });
}

std::vector<Mask> TrackSampler::items() const {
  std::vector<Mask> items(drawn_.size());
  std::ranges::transform(drawn_, items.begin(), &Drawn::rows);
  return items;
}

Range TrackSampler::thin(std::size_t item, Range tracks, std::vector<TableSpec>& specs, double& work) {
  // At least two tables, so that there is a product by which to compare two settings.
  const double share = drawn_[item].share;
  const auto all = static_cast<double>(specs.size());
  const double kept = std::min(all, std::max(2.0, std::ceil(all * std::max(share, kTaskNodes / work))));
  if (kept < all) {
    std::ranges::rotate(specs, specs.begin() + static_cast<int>(next_fraction() * all));
    specs.resize(static_cast<std::size_t>(kept));
    work *= kept / all;
  }
  tracks_due_ += share * all / kept * tracks.count;
  const auto count = std::min(static_cast<std::uint32_t>(tracks_due_), tracks.count);
  tracks_due_ -= count;
  return {tracks.first + static_cast<std::uint32_t>(next_fraction() * (tracks.count - count + 1)), count};
}

double TrackSampler::next_fraction() { return random_fraction(draws_++, seed_); }

JobContext::JobContext(const Job& whole_job, bool share, const Tuning& gpu_tuning, const std::optional<Sample>& wanted)
    : job{whole_job.board, whole_job.scheme},
      share_tables(share),
      tuning(gpu_tuning),
      sample(wanted),
      costs(job),
      catalogue(job, share, tuning.geometry),
      passes(lay_out_passes(tuning.geometry)) {}

std::span<const Half> halves_of(Indexing indexing) {
  static constexpr std::array kHalves{Half::kBoth, Half::kWithout, Half::kWith};
  return indexing == Indexing::kHalved ? std::span(kHalves).subspan(1) : std::span(kHalves).first(1);
}

BlockTask make_task(const Catalogue& catalogue, const Chain& chain, const split::Weights& weights, Half half,
                    std::vector<TableSpec>& specs) {
  const Range cells = catalogue.cells_of(chain.slice_size, half);
  const BlockTask task{.weights = weights,
                       .first_spec = static_cast<std::uint32_t>(specs.size()),
                       .first_cell = cells.first,
                       .specs = static_cast<std::uint16_t>(chain.specs.size()),
                       .cells = static_cast<std::uint16_t>(cells.count)};
  if (cells.count == 0) return task;
  // The black queens have the columns that the white ones lack.
  const Half other = half == Half::kBoth ? half : half == Half::kWith ? Half::kWithout : Half::kWith;
  for (const TableSpec& spec : chain.specs) specs.emplace_back(spec).half = spec.black ? other : half;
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
  specs_.clear();
  const double task_work = std::min(budget, work_left_) / (kTasksPerBlock * tuning_.blocks);
  bool more = true;
  while (wants_more(budget, launch) && specs_.size() + kMostHalves * split::Plan::kMaxTables <= tuning_.most_tables) {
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
  cutter_.emplace(context_.passes, plans_.back());
  plans_.pop_back();
  return true;
}

bool TaskWriter::next_chain(Launch& launch) {
  for (;;) {
    while (!cutter_ || cutter_->done()) {
      if (!next_plan()) return false;
    }
    const split::Plan& plan = cutter_->plan();
    const double table_work =
        member_work_ / std::max(1U, context_.catalogue.tracks_of(plan.slice_size, plan.weights).count);
    const double most_tables = tuning_.task_sm_seconds * split::kNodesPerSmSecond / table_work;
    cutter_->cut(static_cast<int>(std::clamp<double>(most_tables, kShortestChain, split::Plan::kMaxTables)), chain_);
    const Range tracks = context_.catalogue.tracks_of(chain_.slice_size, plan.weights);
    if (!chain_.specs.empty() && tracks.count != 0) {
      track_work_ = member_work_ * chain_.members / tracks.count;
      tracks_ = sampler_ ? sampler_->thin(items_.size(), tracks, chain_.specs, track_work_) : tracks;
      if (tracks_.count == 0) continue;
      return true;
    }
    if (!sampler_) launch.cost += member_work_ * chain_.members;
  }
}

void TaskWriter::write_chain(double task_work, double budget, Launch& launch) {
  halves_.clear();
  for (const Half half : halves_of(tuning_.geometry.indexing)) {
    const BlockTask task = make_task(context_.catalogue, chain_, cutter_->plan().weights, half, specs_);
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

std::unique_ptr<Engine> make_engine(const Job& job, const split::Settings& settings, const Gpu& gpu,
                                    const Tuning& tuning, const std::optional<Sample>& sample) {
  return std::make_unique<Pipeline>(gpu, std::make_unique<TaskFeed>(job, settings, tuning, sample),
                                    split::kNodesPerSmSecond);
}

}  // namespace nqueens::cuda::split_gpu

nqueens::GpuMethod nqueens::split::gpu_method() { return {cuda::split_gpu::engine_for, cuda::split_gpu::tunings_for}; }
