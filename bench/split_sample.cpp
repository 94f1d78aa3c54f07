// The tasks of a wide board differ in length by orders of magnitude, and a simulator can run only a few dozen, so their
// time alone says little. But the time for a node varies far less, and Knuth's estimate counts nodes quickly. So this
// counts the nodes of the whole board, from the tasks that a count would have, and those of the few that it runs.
#include "split_sample.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/random.hpp"
#include "methods/split/gpu/tasks.hpp"
#include "task_nodes.hpp"

namespace nqueens::model {
namespace {

using cuda::split_gpu::Arguments;
using cuda::split_gpu::BlockTask;
using cuda::split_gpu::JobContext;
using cuda::split_gpu::SearchSpec;
using cuda::split_gpu::Sweep;
using cuda::split_gpu::Track;

constexpr int kUnitsToDraw = 512;
constexpr int kPathsForTheBoard = 2'000'000;
constexpr int kPathsForTheLaunch = 1'000'000;

/// Real tasks, and how many of the board's each stands for.
struct Population {
  struct Entry {
    BlockTask task;
    double weight;

    /// The tables that it stands for, each on one track.
    [[nodiscard]] double tables() const { return weight * task.specs * task.tracks; }
  };

  std::vector<Entry> entries;
  std::vector<SearchSpec> specs;
  double tables = 0;

  /// Calls `visit` on the tasks of `count` evenly spaced tables, of which the first lies at `start`, from 0 to 1.
  void draw(int count, double start, const auto& visit) const {
    double due = start;
    for (const Entry& entry : entries) {
      due += entry.tables() * count / tables;
      const auto draws = static_cast<int>(due);
      due -= draws;
      for (int draw = 0; draw < draws; ++draw) visit(entry.task);
    }
  }
};

/// The tasks of units that are drawn by their cost. They are sorted by table size, so that evenly spaced picks cover
/// all sizes.
Population draw_tasks(const JobContext& context, std::span<const Unit> units, double start) {
  Population population;
  const double spacing = cost_of(units) / kUnitsToDraw;
  double due = start;
  for (const Unit& unit : units) {
    due += unit.cost / spacing;
    const double draws = std::floor(due);
    if (draws == 0) continue;
    due -= draws;
    cuda::split_gpu::TaskWriter writer(context, {&unit, 1});
    for (cuda::Launch launch; launch.whole_units == 0;) {
      writer.write(INFINITY, launch = {});
      for (BlockTask task : writer.tasks()) {
        task.first_spec += population.specs.size();
        population.tables += population.entries.emplace_back(task, draws * spacing / unit.cost).tables();
      }
      population.specs.insert(population.specs.end(), writer.specs().begin(), writer.specs().end());
    }
  }
  std::ranges::stable_sort(population.entries, {}, [&](const Population::Entry& entry) {
    return std::abs(4 * population.specs[entry.task.first_spec].first_count - context.tuning.geometry.n);
  });
  return population;
}

Arguments on_host(const JobContext& context, const Population& population) {
  return {.geometry = context.tuning.geometry,
          .open = context.catalogue.open.data(),
          .tracks = context.catalogue.tracks.data(),
          .sweeps = context.catalogue.sweeps.data(),
          .specs = population.specs.data()};
}

void run_alone(const JobContext& context, std::span<const BlockTask> tasks, std::span<const SearchSpec> specs) {
  cuda::split_gpu::Tuning tuning = context.tuning;
  tuning.most_tasks = tasks.size();
  tuning.most_searches = specs.size();
  cuda::split_gpu::Launcher launcher(tuning, context.catalogue, {}, false);
  const cuda::Capacity capacity = launcher.capacity();
  std::vector<std::byte> host_input(capacity.input_bytes);
  cuda::Launch launch;
  launcher.prepare(tasks, specs, host_input, launch);

  const auto input = cuda::upload<std::byte>(host_input);
  const auto next_task = cuda::upload<std::uint32_t>(std::vector{0U});
  const auto scratch = cuda::make_device_buffer<std::byte>(capacity.scratch_bytes);
  const auto totals = cuda::make_device_buffer<std::uint64_t>(capacity.totals);
  const cuda::Stream stream = cuda::make_stream();
  launcher.enqueue({input.get(), next_task.get(), scratch.get(), totals.get(), stream.get()});
  cuda::wait_for(stream.get());
}

}  // namespace

double launch_split_sample(const Job& job, const cuda::Gpu& gpu, double share, std::uint64_t seed) {
  std::uint64_t draws = 0;
  const auto fraction = [&] { return random_fraction(draws++, seed); };
  const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(fraction() * limit); };
  const int n = job.board.size();
  JobContext context(job, true, cuda::split_gpu::tune(n, gpu, job.board.empty()));
  const Population population = draw_tasks(context, job.units, fraction());

  double board_nodes = 0;
  population.draw(kPathsForTheBoard, fraction(), [&, launch = on_host(context, population)](const BlockTask& task) {
    board_nodes += nodes_of(launch, task, 1) / (task.specs * task.tracks) * population.tables / kPathsForTheBoard;
  });

  // Many short tasks make a better sample than a few long ones. These are as short as they can be while starting one
  // costs next to nothing: a few tables on one track, or on the widest boards one sweep of one table.
  const std::uint16_t most_tables = n < 28 ? 4 : 1;
  const bool one_sweep = n >= 30;
  std::vector<Track>& tracks = context.catalogue.tracks;
  std::vector<Sweep>& sweeps = context.catalogue.sweeps;
  const double tasks_per_table =
      one_sweep ? static_cast<double>(sweeps.size()) / static_cast<double>(2 * tracks.size()) : 1.0 / most_tables;
  std::vector<BlockTask> tasks;
  std::vector<SearchSpec> specs;
  const double count = share * population.tables * tasks_per_table;
  population.draw(static_cast<int>(std::ceil(count)), fraction(), [&](BlockTask task) {
    const std::uint32_t first = below(task.specs);
    const std::span chain = std::span(population.specs).subspan(task.first_spec, task.specs);
    task.first_spec = specs.size();
    task.specs = std::min(task.specs, most_tables);
    for (std::uint32_t index = 0; index < task.specs; ++index) specs.push_back(chain[(first + index) % chain.size()]);
    task.first_track += below(std::exchange(task.tracks, 1));
    if (one_sweep) {
      Track track = tracks[std::exchange(task.first_track, tracks.size())];
      std::uint32_t* const edges = track.sweep_edges + (specs.back().black ? 1 : 0);
      Sweep sweep = sweeps[edges[0] + below(edges[1] - edges[0])];
      sweep.resumed_windows = 0;
      edges[0] = sweeps.size();
      edges[1] = edges[0] + 1;
      sweeps.push_back(sweep);
      tracks.push_back(track);
    }
    tasks.push_back(task);
  });
  // The SM would otherwise have tables of one size at a time, which a count has not.
  for (std::size_t index = 1; index < tasks.size(); ++index) std::swap(tasks[index], tasks[below(index + 1)]);

  Arguments launch = on_host(context, population);
  launch.specs = specs.data();
  const int paths = std::max(kPathsForTheLaunch / static_cast<int>(tasks.size()), 1);
  double sample_nodes = 0;
  for (const BlockTask& task : tasks) sample_nodes += nodes_of(launch, task, paths);
  run_alone(context, tasks, specs);
  return sample_nodes / board_nodes;
}

}  // namespace nqueens::model
