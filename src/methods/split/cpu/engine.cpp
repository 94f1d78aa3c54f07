// The CPU engine: cuts a batch of units into tasks, which its threads draw from one counter. Its forecast is at the
// end.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/clock.hpp"
#include "core/machine.hpp"
#include "core/random.hpp"
#include "core/row_sets.hpp"
#include "methods/split/cost.hpp"
#include "methods/split/cpu/caches.hpp"
#include "methods/split/cpu/slice_batch.hpp"
#include "methods/split/cpu/table.hpp"
#include "methods/split/cpu/time_model.hpp"
#include "methods/split/plan.hpp"
#include "methods/split/split.hpp"

namespace nqueens::split {
namespace {

/// One of `count` equal runs of a plan's slices.
struct Piece {
  std::size_t index = 0;
  std::size_t count = 1;

  [[nodiscard]] std::span<const Mask> of(std::span<const Mask> slices) const {
    return slices.first(slices.size() * (index + 1) / count).subspan(slices.size() * index / count);
  }
};

/// Half the memory goes to the threads' buffers. With under 1 MB a thread could not hold kSlicesPerVector slices of a
/// wide board, and over 128 MB gains nothing.
constexpr std::size_t bytes_per_thread(std::size_t memory, int threads) {
  constexpr std::size_t kLeast = std::size_t{1} << 20;
  constexpr std::size_t kMost = std::size_t{128} << 20;
  return std::clamp(memory / 2 / threads, kLeast, kMost);
}

/// Choosing how to fill a table takes as long as filling a small one, so tables of nearly the same size share a choice.
TableSize rough_size(const TableRequest& request) {
  constexpr int kKeptBits = 4;
  constexpr double kClosenessSteps = 16;
  const auto raised = [](std::size_t count) {
    const std::size_t unit = std::max<std::size_t>(1, std::bit_ceil(count) >> kKeptBits);
    return divide_up(count, unit) * unit;
  };
  const auto& [first, second] = request.classes;
  const double closeness = closeness_of(first.row_set | second.row_set, first.n);
  return {first.queens, second.queens, raised(request.slices.size()), raised(request.wanted),
          std::round(closeness * kClosenessSteps) / kClosenessSteps};
}

/// One thread's part of the CPU engine: it computes plans, batch by batch, and keeps its buffers between them.
class Evaluator {
 public:
  /// Its buffers stay near `bytes`.
  Evaluator(const Settings& settings, SharedCaches& caches, std::size_t bytes)
      : settings_(settings),
        sets_(caches.sets),
        model_(caches.model),
        bytes_(bytes),
        batch_(caches.sets, caches.loops),
        join_(make_join(caches)) {
    if (caches.loops.join_block == nullptr) settings_.filling = Filling::kSearch;
  }

  /// What a piece adds to the plan's value. Reports `cost` to the poller as it goes. Throws Stopped.
  Count evaluate(const Plan& plan, Piece piece, double cost, ProgressPoller& poller) {
    const std::vector<Mask> all_slices = sets_.slices_of(plan);
    const std::span<const Mask> slices = piece.of(all_slices);
    if (slices.empty() || plan.members().empty()) {
      poller.add(cost);
      return 0;
    }
    const std::size_t batches = divide_up(slices.size(), slices_per_batch(plan));
    Count sum;
    for (std::size_t index = 0; index < batches; ++index) {
      batch_.start(plan, Piece{index, batches}.of(slices));
      sum += evaluate_batch(plan, cost / static_cast<double>(batches), poller);
    }
    return sum * plan.multiplier;
  }

  /// The model's time for the plan's first member alone, on so many of its slices.
  [[nodiscard]] double modelled_seconds(const Plan& plan, std::size_t slices) const {
    const int n = plan.weights.n;
    const std::size_t batches = divide_up(slices, slices_per_batch(plan));
    // A colour searches about half of the twins too.
    const std::size_t searched = divide_up(slices * (plan.share_twins ? 3 : 2), 2 * batches);
    const std::size_t cells = sets_.wanted_cells(plan.slice_size + n % 2, plan.weights);
    double seconds = 0;
    for (const std::size_t index : {plan.members()[0].white, plan.members()[0].black}) {
      const Table& table = plan.tables()[index];
      if (!may_fit(table.rows, n)) return 0;
      const TableSize size{size_of(table.first_rows()), size_of(table.second_rows()), searched, cells,
                           closeness_of(table.rows, n)};
      seconds += model_.choose(size, settings_.filling, bytes_ / 2).seconds +
                 kTallySeconds * static_cast<double>(searched * cells);
    }
    return seconds * static_cast<double>(batches);
  }

  /// The leaves tallied since the last call, if the settings count work.
  std::uint64_t take_leaves() { return std::exchange(leaves_, 0); }

 private:
  [[nodiscard]] std::size_t slices_per_batch(const Plan& plan) const {
    const int n = plan.weights.n;
    // A member's two tables, the ring's first table, which its last member needs again, and the weights.
    const std::size_t tallies = sets_.cells[plan.slice_size + n % 2].size() * (3 * sizeof(Tally) + 1);
    const std::size_t list = model_.slice_bytes(std::max(plan.slice_size, n / 2 - plan.slice_size));
    return std::max<std::size_t>(1, bytes_ / 2 / (tallies + list) / (plan.share_twins ? 2 : 1));
  }

  Count evaluate_batch(const Plan& plan, double cost, ProgressPoller& poller) {
    // A stop may have left tables behind.
    for (std::size_t index = 0; index < tables_.size(); ++index) release(index);
    const std::span<const Member> members = plan.members();
    const bool white_is_fuller = 2 * size_of(plan.tables()[members[0].white].rows) >= plan.weights.n;
    Count sum;
    for (std::size_t index = 0; index < members.size(); ++index) {
      const auto [white, black] = members[index];
      // The colour with more queens often has no placement at all, and then the other need not be searched.
      const std::size_t fuller = white_is_fuller ? white : black;
      if (may_fit(plan.tables()[fuller].rows, plan.weights.n) &&
          std::ranges::any_of(table(plan, fuller, poller).tallies, [](Tally tally) { return tally != 0; })) {
        sum += batch_.product(table(plan, white, poller), table(plan, black, poller), poller);
      }
      const std::span<const Member> later = members.subspan(index + 1);
      if (std::ranges::find(later, white, &Member::white) == later.end()) release(white);
      if (std::ranges::find(later, black, &Member::black) == later.end()) release(black);
      poller.add(cost / static_cast<double>(members.size()));
    }
    return sum;
  }

  const BatchTable& table(const Plan& plan, std::size_t index, ProgressPoller& poller) {
    std::unique_ptr<BatchTable>& table = tables_[index];
    if (table) return *table;
    if (spare_tables_.empty()) spare_tables_.push_back(std::make_unique<BatchTable>());
    table = std::move(spare_tables_.back());
    spare_tables_.pop_back();
    fill(batch_.request(plan.tables()[index], *table), poller);
    if (settings_.count_work) leaves_ += batch_.leaves(*table, poller);
    batch_.copy_to_twins(*table);
    return *table;
  }

  void fill(const TableRequest& request, ProgressPoller& poller) {
    const TableSize size = rough_size(request);
    const auto [known, is_new] = choices_.try_emplace(size);
    FillChoice& choice = known->second;
    if (is_new) choice = model_.choose(size, settings_.filling, bytes_ / 2);
    if (choice.join) {
      join_(request, *choice.join, poller);
    } else {
      fill_by_search(request, poller);
    }
  }

  void release(std::size_t index) {
    if (tables_[index]) spare_tables_.push_back(std::move(tables_[index]));
  }

  Settings settings_;
  const ColumnSets& sets_;
  const TableModel& model_;
  std::size_t bytes_;
  std::map<TableSize, FillChoice> choices_;
  SliceBatch batch_;
  Join join_;
  /// By position in the plan: the tables that are filled and still needed.
  std::array<std::unique_ptr<BatchTable>, Plan::kMaxTables> tables_;
  std::vector<std::unique_ptr<BatchTable>> spare_tables_;
  std::uint64_t leaves_ = 0;
};

/// A whole unit, or a piece of one of its items.
struct Task {
  std::size_t unit = 0;
  double cost = 0;
  std::optional<Mask> item;
  Piece piece;
  /// Set when the task is done.
  std::optional<Count> value;
};

class CpuEngine final : public Engine {
 public:
  CpuEngine(const Job& job, const Settings& settings, int threads)
      : job_{job.board, job.scheme},
        settings_(settings),
        threads_(std::max(threads, 1)),
        model_(cpu_costs(job)),
        caches_(job.board, weighting_of(job.board.size(), part_of(job)), settings.memory / 2, is_whole(job)),
        evaluators_(threads_) {}

  BatchResult run(std::span<const Unit> units, const Control& control) override {
    const Stopwatch stopwatch;
    std::vector<Task> tasks = cut(units);
    run_tasks(threads_, tasks.size(), control, [&](int thread, std::size_t index, ProgressPoller& poller) {
      std::unique_ptr<Evaluator>& evaluator = evaluators_[thread];
      if (!evaluator) {
        evaluator = std::make_unique<Evaluator>(settings_, caches_, bytes_per_thread(settings_.memory, threads_));
      }
      Task& task = tasks[index];
      task.value = compute(task, units[task.unit].id, *evaluator, poller);
    });
    BatchResult result = collect(tasks, units.size());
    result.times.kernel = stopwatch.seconds();
    return result;
  }

 private:
  /// The tasks shrink towards the end, so that the threads finish together.
  [[nodiscard]] std::vector<Task> cut(std::span<const Unit> units) const {
    const double total = cost_of(units);
    double left = total;
    std::vector<Task> tasks;
    for (std::size_t index = 0; index < units.size(); ++index) {
      const double cost = units[index].cost;
      const double longest = std::max(left, total / 8) / threads_ / 2;
      if (threads_ == 1 || cost <= longest) {
        tasks.push_back({.unit = index, .cost = cost});
      } else {
        cut_unit(index, units[index], longest, tasks);
      }
      left -= cost;
    }
    return tasks;
  }

  void cut_unit(std::size_t index, const Unit& unit, double longest, std::vector<Task>& tasks) const {
    std::vector<std::pair<double, Mask>> items;
    double modelled = 0;
    for (const Mask item : items_of_unit(job_, unit.id)) {
      modelled += items.emplace_back(model_.cost(item), item).first;
    }
    std::ranges::sort(items, std::greater{});
    for (const auto& [item_cost, item] : items) {
      const double cost = unit.cost * item_cost / modelled;
      // Each piece pays again for the second class, so make no more than there are threads.
      const double pieces = std::clamp<double>(std::ceil(cost / longest), 1, threads_);
      for (Piece piece = {0, static_cast<std::size_t>(pieces)}; piece.index < piece.count; ++piece.index) {
        tasks.push_back({.unit = index, .cost = cost / pieces, .item = item, .piece = piece});
      }
    }
  }

  Count compute(const Task& task, UnitId unit, Evaluator& evaluator, ProgressPoller& poller) const {
    const std::vector<Mask> items = task.item ? std::vector{*task.item} : items_of_unit(job_, unit);
    double modelled = 0;
    for (const Mask item : items) modelled += model_.cost(item);
    Count value;
    for (const Mask item : items) {
      const std::vector<Plan> plans = model_.plans(item, settings_.share_tables);
      const double cost = task.cost * model_.cost(item) / modelled / static_cast<double>(plans.size());
      for (const Plan& plan : plans) value += evaluator.evaluate(plan, task.piece, cost, poller);
    }
    return value;
  }

  BatchResult collect(std::span<const Task> tasks, std::size_t units) {
    BatchResult result;
    result.values.assign(units, Count{});
    for (const Task& task : tasks) {
      std::optional<Count>& value = result.values[task.unit];
      value = value && task.value ? std::optional(*value + *task.value) : std::nullopt;
    }
    for (const std::unique_ptr<Evaluator>& evaluator : evaluators_) {
      if (evaluator) result.work.add(kLeaves, evaluator->take_leaves());
    }
    return result;
  }

  /// Without its units.
  Job job_;
  Settings settings_;
  int threads_;
  CostModel model_;
  SharedCaches caches_;
  std::vector<std::unique_ptr<Evaluator>> evaluators_;
};

// Predicts the CPU's time on a board whose units are too long to time.
//
// Rings differ in time by orders of magnitude, and only a few dozen pieces of them can be timed. So the model of fill
// times prices thousands of members from all over the board, which takes a moment, and the timed pieces only correct
// its scale. The draws are fixed, so that two forecasts differ only as the machine's speed does.

constexpr int kPricedMembers = 8192;
/// A piece is cut to about this length. With fewer slices its time says less about a whole batch's.
constexpr double kPieceSeconds = 0.3;
/// For the model's error between a piece and a whole batch, which no number of pieces shows.
constexpr double kScalingError = 0.25;

/// One member of a ring, as a plan of its own.
struct DrawnMember {
  Plan plan;
  std::size_t slices = 0;
  double running_seconds = 0;  ///< Modelled, for the part of the board that it and all before it stand for.
};

std::vector<DrawnMember> draw_members(const Job& job, const Settings& settings, int threads) {
  const int n = job.board.size();
  const CostModel costs = cpu_costs(job);
  SharedCaches caches(job.board, weighting_of(n, part_of(job)), settings.memory / 2, true);
  const Evaluator evaluator(settings, caches, bytes_per_thread(settings.memory, threads));
  std::uint64_t draws = 0;
  const auto pick = [&](std::size_t count) { return random_bits(draws++, 0) % count; };
  std::vector<DrawnMember> drawn;
  double seconds = 0;
  const double spacing = cost_of(job.units) / kPricedMembers;
  double to_next = spacing / 2;
  for (const Unit& unit : job.units) {
    to_next -= unit.cost;
    if (to_next >= 0) continue;
    const std::vector<Mask> rings = items_of_unit(job, unit.id);
    const double stands_for = static_cast<double>(rings.size()) * spacing / unit.cost;
    while (to_next < 0) {
      to_next += spacing;
      if (rings.empty()) continue;
      for (Plan& plan : costs.plans(rings[pick(rings.size())], settings.share_tables)) {
        const std::size_t slices = caches.sets.slices_of(plan).size();
        if (slices == 0) continue;
        plan.member_slots[0] = plan.member_slots[pick(plan.member_count)];
        plan.member_count = 1;
        seconds += stands_for * plan.table_count / 2 * evaluator.modelled_seconds(plan, slices);
        drawn.push_back({plan, slices, seconds});
      }
    }
  }
  return drawn;
}

/// The measured time over the modelled one, for a piece of the member. Throws Stopped.
double time_piece(const DrawnMember& member, std::uint64_t random, Evaluator& evaluator, ProgressPoller& poller) {
  std::size_t pieces = 1;
  while (2 * pieces <= member.slices && evaluator.modelled_seconds(member.plan, member.slices / pieces) > kPieceSeconds)
    pieces *= 2;
  const Piece piece{random % pieces, pieces};
  const std::size_t slices = member.slices * (piece.index + 1) / pieces - member.slices * piece.index / pieces;
  const Stopwatch stopwatch;
  evaluator.evaluate(member.plan, piece, 0, poller);
  return stopwatch.seconds() / evaluator.modelled_seconds(member.plan, slices);
}

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Settings& settings, int threads) {
  return std::make_unique<CpuEngine>(job, settings, threads);
}

std::optional<Forecast> forecast_on_cpu(const Job& job, const Settings& settings, int threads, double seconds,
                                        const std::stop_token& stop) {
  const int n = job.board.size();
  const std::vector<DrawnMember> drawn = draw_members(job, settings, threads);
  if (drawn.empty() || drawn.back().running_seconds == 0) return std::nullopt;
  const double modelled = drawn.back().running_seconds;

  // A piece finds nothing in the caches, so it is timed and modelled without any.
  SharedCaches caches(job.board, weighting_of(n, part_of(job)), 0, false);
  std::vector<std::optional<Evaluator>> evaluators(threads);
  std::mutex mutex;
  std::vector<double> ratios;
  const Stopwatch stopwatch;
  run_tasks(threads, SIZE_MAX, {stop}, [&](int thread, std::size_t index, ProgressPoller& poller) {
    std::optional<Evaluator>& evaluator = evaluators[thread];
    if (!evaluator) evaluator.emplace(settings, caches, bytes_per_thread(settings.memory, threads));
    const double place = modelled * std::fmod(static_cast<double>(index + 1) * std::numbers::phi, 1);
    const double ratio = time_piece(*std::ranges::upper_bound(drawn, place, {}, &DrawnMember::running_seconds),
                                    random_bits(index, 1), *evaluator, poller);
    const std::scoped_lock lock(mutex);
    ratios.push_back(ratio);
    if (stopwatch.seconds() >= seconds) throw Stopped{};
  });
  if (stop.stop_requested()) return std::nullopt;
  const double mean = std::reduce(ratios.begin(), ratios.end()) / static_cast<double>(ratios.size());
  const double expected = modelled * mean / threads;
  const double factor = 1 + std::hypot(error_of_mean(ratios), kScalingError);
  return Forecast{expected, expected / factor, expected * factor, ratios.size()};
}

}  // namespace nqueens::split
