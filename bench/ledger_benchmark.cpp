// What a record run pays for its ledger, up to the widest board.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "methods/split/split.hpp"
#include "nqueens/runs.hpp"
#include "run/ledger/ledger.hpp"
#include "support/scratch.hpp"

namespace nqueens {
namespace {

/// Made up, and longer than a real unit's value at n=32.
constexpr Count kValue = Count::from_words(1, 0);

ledger::Source source_of(Role role) {
  return {.program = "nqueens 1.0.0 0123456789ab",
          .host = "node-0001.cluster.example",
          .device = "NVIDIA GeForce RTX 5090, GPU-00000000-0000-0000-0000-000000000000",
          .engine = role == Role::kCount ? "split-cuda" : "split-cpu",
          .role = role};
}

/// A whole count and a whole verification, each in a thousand shards.
void write_whole_run(const std::filesystem::path& folder, const Job& job) {
  constexpr std::size_t kShards = 1000;
  for (const Role role : {Role::kCount, Role::kVerify}) {
    for (std::size_t shard = 0; shard < kShards; ++shard) {
      std::vector<UnitValue> values;
      for (std::size_t i = shard; i < job.units.size(); i += kShards) values.push_back({job.units[i], kValue});
      ledger::LedgerWriter(folder, job, source_of(role)).save(values);
    }
  }
}

/// All that `nqueens status` does but print.
void status_of_whole_run(benchmark::State& state) {
  const test::Scratch folder;
  write_whole_run(folder.path(), split::make_job(static_cast<int>(state.range(0))));
  while (state.KeepRunning()) {
    const RunStatus status = run_status(folder.path());
    if (status.units_confirmed != status.units) state.SkipWithError("units are missing");
  }
  double bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder.path()))
    bytes += static_cast<double>(file.file_size());
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["ledger_MB"] = bytes / 1e6;
  state.counters["peak_memory_MB"] = static_cast<double>(usage.ru_maxrss) / 1e3;
}
BENCHMARK(status_of_whole_run)->Arg(32)->Iterations(1)->Unit(benchmark::kSecond);

/// One save, with the wait for the disk. A GPU saves every four seconds, and the CPU every ten seconds.
void save_batch(benchmark::State& state) {
  const test::Scratch folder;
  ledger::LedgerWriter writer(folder.path(), split::make_job(8), source_of(Role::kCount));
  const std::vector<UnitValue> values(state.range(0), {{500000, 1}, kValue});
  while (state.KeepRunning()) writer.save(values);
}
BENCHMARK(save_batch)->Arg(1)->Arg(10000)->Iterations(20)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace nqueens
