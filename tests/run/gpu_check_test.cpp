// A sound GPU passes every check, and every launch has one. tests/kernels/mutation_test.py shows that others fail.
#include <gtest/gtest.h>

#include <algorithm>

#include "kernels/runtime/pipeline.hpp"
#include "run/devices.hpp"
#include "run/tuning.hpp"

namespace nqueens {
namespace {

/// The probes that an engine runs before any work. Throws DeviceError if the GPU and the CPU differ.
std::uint64_t first_probes(const Board& board, Config config, const std::string& tuning = "") {
  cuda::Gpu gpu = cuda::find_gpus().gpus.at(0);
  gpu.tuning = tuning;
  config.check_seconds = kShortestCheckSeconds;
  return make_engine(*make_job(board, config), config, gpu)->run({}, {}).work.of(cuda::kProbes);
}

TEST(Probes, EverySchemeOfEveryMethodHasSome) {
  for (const MethodRow& row : method_table()) {
    for (const Scheme& scheme : row.method->traits.schemes) {
      for (const Board& board : {Board(12), Board(17)}) {
        const Config config{
            .method = row.id, .symmetry = scheme.symmetry.value_or(Symmetry::kFull), .transposed = scheme.transposed};
        EXPECT_GT(first_probes(board, config), 0) << scheme.name << " at n=" << board.size();
      }
    }
    EXPECT_GT(first_probes(Board(18).place({4, 2}), {.method = row.id}), 0) << row.method->traits.name;
  }
}

TEST(Probes, ThoseOfWideBoardsAgreeWithTheKernel) {
  for (const int n : {25, 28, 29, 30}) EXPECT_GT(first_probes(Board(n), {.method = Method::kSplit}), 4) << n;
  EXPECT_GT(first_probes(Board(26), {.method = Method::kSplit, .transposed = true}), 4);
  EXPECT_GT(first_probes(Board(26), {.method = Method::kSplit, .for_audit = AuditEngine()}), 4);
  for (const char* tuning : {"split.windows=2", "split.halves=1,split.block=96"}) {
    EXPECT_GT(first_probes(Board(26), {.method = Method::kSplit}, tuning), 4) << tuning;
  }
}

TEST(Probes, LaterLaunchesHaveThemToo) {
  for (const MethodRow& row : method_table()) {
    const Assignment count(whole_count(Board(9), {.method = row.id}), {{cuda::find_gpus().gpus.at(0)}});
    const std::unique_ptr<Engine> engine = make_workers(count).front().make_engine();
    engine->run(count.units, {});
    EXPECT_GT(engine->run(count.units, {}).work.of(cuda::kProbes), 0) << row.method->traits.name;
  }
}

TEST(TuneGpus, EachMethodTriesItsSettingsAndSaysWhichItTook) {
  for (const Method method : {Method::kSplit, Method::kDfs}) {
    const Config config{.method = method};
    std::vector<std::string> notes;
    const Options options{.on_note = [&](std::string_view text) { notes.emplace_back(text); }};
    const cuda::Gpu gpu = cuda::find_gpus().gpus.at(0);
    Assignment assignment(whole_count(Board(12), config), {{gpu, gpu}});
    const Devices& devices = assignment.devices;
    tune_gpus(assignment, options);
    EXPECT_TRUE(notes.empty() && devices.gpus[0].tuning.empty());

    tune_gpus(assignment, options, {.shortest_count = 0, .share_of_count = 1e9, .most_seconds = 1e3});
    const std::vector<std::string> tunings = tunings_for(Board(12), config, gpu);
    EXPECT_EQ(std::ranges::count(tunings, devices.gpus[0].tuning), 1);
    EXPECT_EQ(devices.gpus[1].tuning, devices.gpus[0].tuning);
    ASSERT_EQ(notes.size(), 1);
    const std::string told =
        "tried " + std::to_string(tunings.size()) + " settings and takes " + devices.gpus[0].tuning;
    EXPECT_NE(notes[0].find(told), std::string::npos) << notes[0];
  }
}

}  // namespace
}  // namespace nqueens
