// The hot loops of `dfs` on the host: a CPU thread's search, and the expansion that feeds a GPU.
#include <benchmark/benchmark.h>

#include <memory>
#include <vector>

#include "methods/dfs/cpu/search.hpp"
#include "methods/dfs/plan.hpp"

namespace nqueens::dfs {
namespace {

benchmark::Counter per_second(std::uint64_t count) { return {static_cast<double>(count), benchmark::Counter::kIsRate}; }

void cpu_search(benchmark::State& state) {
  const Board board(static_cast<int>(state.range(0)));
  const std::vector<Start> starts = list_starts(board, Symmetry::kFull);
  const Plan plan = Planner(board, depths(board.size(), DeviceKind::kCpu).usual).plan(starts[starts.size() / 2]);
  std::vector<Triple> triples(FrameList::kPass);
  triples.resize(Expansion(plan, plan.root).fill(triples));
  const auto search = std::make_unique<CpuSearch>();
  std::uint64_t nodes = 0;
  for ([[maybe_unused]] auto iteration : state) nodes += search->complete(plan, triples).nodes;
  state.counters["nodes"] = per_second(nodes);
}
BENCHMARK(cpu_search)->Arg(16)->Arg(20)->Arg(28);

/// Plans a start and makes its first million triples, at a GPU's default depth.
void expansion(benchmark::State& state) {
  const Board board(static_cast<int>(state.range(0)));
  const std::vector<Start> starts = list_starts(board, Symmetry::kFull);
  const Planner planner(board, depths(board.size(), DeviceKind::kCuda).usual);
  std::vector<Triple> triples(512);
  std::uint64_t total = 0;
  std::size_t next = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const Plan plan = planner.plan(starts[next++ % starts.size()]);
    Expansion expansion(plan, plan.root);
    for (const std::uint64_t end = total + 1'000'000; total < end && !expansion.done();)
      total += expansion.fill(triples);
  }
  state.counters["triples"] = per_second(total);
}
BENCHMARK(expansion)->Arg(20)->Arg(24)->Arg(28)->Arg(32);

}  // namespace
}  // namespace nqueens::dfs
