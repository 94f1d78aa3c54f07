// The hot loops of split's CPU engine, each on the tables for which the engine picks it.
#include <benchmark/benchmark.h>

#include <vector>

#include "split/cpu/commons.hpp"
#include "split/cpu/join.hpp"
#include "split/cpu/search.hpp"
#include "split/cpu/slice_batch.hpp"

namespace nqueens::split {
namespace {

constexpr int kSize = 24;
/// Rows of 12 and of 14 queens, from tests/data/row_sets.tsv.
constexpr Mask kEvenShare = 0x272ccd;
constexpr Mask kFuller = 0x3f8772;

/// The white table of a plain count, with nothing cached.
struct Workload {
  explicit Workload(Mask rows) : plan(make_plan(kSize, Part::kPlain, rows, false)) {
    batch.start(plan, commons.sets.slices_of(plan));
  }

  TableRequest request() { return batch.request(plan.tables()[0], table); }

  void report_leaves(benchmark::State& state) {
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(batch.leaves(table, pulse)));
  }

  Plan plan;
  Commons commons{kSize, Weighting::kNone, 0, false};
  SliceBatch batch{commons.sets, commons.loops};
  BatchTable table;
  Pulse pulse;
};

bool has_vectors(benchmark::State& state) {
  state.SetLabel(vector_target());
  if (vector_loops().join_block == nullptr) state.SkipWithError("this processor has no vectors");
  return vector_loops().join_block != nullptr;
}

/// Items are leaves.
void search(benchmark::State& state, Mask rows) {
  Workload work(rows);
  SliceSearch search;
  for ([[maybe_unused]] auto round : state) search.fill(work.request(), work.pulse);
  work.report_leaves(state);
}
BENCHMARK_CAPTURE(search, 12_queens, kEvenShare)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(search, 14_queens, kFuller)->Unit(benchmark::kMillisecond);

/// Items are leaves.
void join(benchmark::State& state, Mask rows, JoinShape shape) {
  if (!has_vectors(state)) return;
  Workload work(rows);
  SliceJoin join(work.commons);
  for ([[maybe_unused]] auto round : state) join.fill(work.request(), shape, work.pulse);
  work.report_leaves(state);
}
BENCHMARK_CAPTURE(join, dense_12_queens, kEvenShare, {Layout::kDense, 0, 2})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(join, dense_14_queens, kFuller, {Layout::kDense, 0, 2})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(join, sparse_14_queens, kFuller, {Layout::kSparse, 1, 2})->Unit(benchmark::kMillisecond);

/// Items are placements of the first class, each set against the 512 bits of one block.
void join_one_block(benchmark::State& state) {
  if (!has_vectors(state)) return;
  Workload work(kEvenShare);
  const TableRequest request = work.request();
  FirstClass first(work.commons);
  first.list(request, {}, work.pulse);
  SheetMaker maker(work.commons);
  maker.start(request.classes.second, {}, request.cells);
  const std::span<const Line> sheet = maker.make({});
  std::vector<Line> pair_tables(kAllPairTableLines);
  std::vector<Probe> probes(first.codes(0).size() + kOverrun);
  work.commons.loops.make_probes(first.codes(0), probes.data());
  const SquareClass& squares = request.classes.first;
  const DenseInput input = {
      &request, {squares.rows_from(0), squares.columns}, probes.data(), first.bounds(0), pair_tables.data()};
  for ([[maybe_unused]] auto round : state) work.commons.loops.join_block(input, sheet.data(), {});
  state.SetItemsProcessed(state.iterations() * std::ssize(first.codes(0)));
}
BENCHMARK(join_one_block)->Unit(benchmark::kMicrosecond);

/// Items are placements read.
void filter_by_one_queen(benchmark::State& state) {
  if (!has_vectors(state)) return;
  Workload work(kEvenShare);
  const TableRequest request = work.request();
  FirstClass first(work.commons);
  first.list(request, {.second_depth = 1}, work.pulse);
  for ([[maybe_unused]] auto round : state) first.enter({.queens = 1, .code = kSize / 4});
  state.SetItemsProcessed(state.iterations() * std::ssize(first.codes(0)));
}
BENCHMARK(filter_by_one_queen)->Unit(benchmark::kMicrosecond);

/// Items are placements listed.
void list_a_class(benchmark::State& state) {
  if (!has_vectors(state)) return;
  Workload work(kEvenShare);
  const TableRequest request = work.request();
  FirstClass first(work.commons);
  for ([[maybe_unused]] auto round : state) first.list(request, {}, work.pulse);
  state.SetItemsProcessed(state.iterations() * std::ssize(first.codes(0)));
}
BENCHMARK(list_a_class)->Unit(benchmark::kMicrosecond);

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
