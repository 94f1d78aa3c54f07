// The hot loops of split's CPU engine, each on the tables for which the engine picks it.
#include <benchmark/benchmark.h>

#include <vector>

#include "methods/split/cpu/caches.hpp"
#include "methods/split/cpu/slice_batch.hpp"
#include "methods/split/cpu/table.hpp"
#include "support/reference.hpp"

namespace nqueens::split {
namespace {

constexpr int kSize = 24;
/// Rows of 12 and of 14 queens, from tests/data/row_sets.tsv.
constexpr Mask kEvenShare = 0x272ccd;
constexpr Mask kFuller = 0x3f8772;

/// The white table of a plain count, with nothing cached.
struct Workload {
  explicit Workload(Mask rows) : plan(make_plan(kSize, Part::kPlain, rows, false)) {
    batch.start(plan, caches.sets.slices_of(plan));
  }

  TableRequest request() { return batch.request(plan.tables()[0], table); }

  void report_leaves(benchmark::State& state) {
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(batch.leaves(table, poller)));
  }

  Plan plan;
  SharedCaches caches{Board(kSize), Weighting::kNone, 0, false};
  SliceBatch batch{caches.sets, caches.loops};
  BatchTable table;
  ProgressPoller poller;
};

bool has_vectors(benchmark::State& state) {
  state.SetLabel(vector_target());
  if (vector_loops().join_block == nullptr) state.SkipWithError("this CPU has no vectors");
  return vector_loops().join_block != nullptr;
}

/// Items are leaves.
void search(benchmark::State& state, Mask rows) {
  Workload work(rows);
  for ([[maybe_unused]] auto round : state) fill_by_search(work.request(), work.poller);
  work.report_leaves(state);
}
BENCHMARK_CAPTURE(search, 12_queens, kEvenShare)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(search, 14_queens, kFuller)->Unit(benchmark::kMillisecond);

/// Items are leaves.
void join(benchmark::State& state, Mask rows, JoinShape shape) {
  if (!has_vectors(state)) return;
  Workload work(rows);
  const Join join = make_join(work.caches);
  for ([[maybe_unused]] auto round : state) join(work.request(), shape, work.poller);
  work.report_leaves(state);
}
BENCHMARK_CAPTURE(join, dense_12_queens, kEvenShare, {Layout::kDense, 0, 2})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(join, dense_14_queens, kFuller, {Layout::kDense, 0, 2})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(join, sparse_14_queens, kFuller, {Layout::kSparse, 1, 2})->Unit(benchmark::kMillisecond);

/// The sample rings of a board, each from cold caches: by the scalar search alone, or by the engine as it ships.
void sample_rings(benchmark::State& state, Filling filling) {
  const auto n = static_cast<int>(state.range(0));
  for ([[maybe_unused]] auto round : state) {
    for (const test::Record& ring : test::read_table("rings")) {
      if (ring.integer("n") != n || !ring.has("scale")) continue;
      const Job job = make_part_job(n, Part::kRing, std::array{ring.mask("name")});
      const Count value = test::total_of(job, *make_cpu_engine(job, {.filling = filling}, 1));
      if (value != ring.count("value")) state.SkipWithError("a ring's value is wrong");
    }
  }
}
BENCHMARK_CAPTURE(sample_rings, search, Filling::kSearch)->Arg(24)->Arg(25)->Arg(28)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(sample_rings, engine, Filling::kCheapest)->Arg(24)->Arg(25)->Arg(28)->Unit(benchmark::kSecond);

/// Items are row sets that need a search.
void plan_a_ring(benchmark::State& state) {
  Plan plan;
  for ([[maybe_unused]] auto round : state)
    benchmark::DoNotOptimize(plan = make_plan(kSize, Part::kRing, 0x8e5b7, true));
  state.SetItemsProcessed(state.iterations() * plan.member_count);
}
BENCHMARK(plan_a_ring);

}  // namespace
}  // namespace nqueens::split
