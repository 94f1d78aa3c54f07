// Tests each device on boards whose counts are known, and with every setting that a count could use.
#include <set>

#include "core/text.hpp"
#include "nqueens/nqueens.hpp"
#include "run/devices.hpp"
#include "run/scheduler.hpp"

namespace nqueens {
namespace {

constexpr int kFirstSize = 9;
constexpr int kLastCpuSize = 15;
/// This board has work for every SM of a large GPU.
constexpr int kLastGpuSize = 20;
/// Smaller boards take any GPU under ten minutes, so their counts try no other settings.
constexpr int kFirstLongSize = 25;
/// A device goes on to the next board while it needs less than this.
constexpr double kMomentSeconds = 0.1;

/// try_count() compares each total with the published one.
void count_growing_boards(int last, Options options) {
  for (const MethodRow& row : method_table()) {
    options.method = row.id;
    for (int n = kFirstSize; n <= last; ++n) {
      const Result result = try_count(Board(n), options);
      if (result.stopped) throw UnfinishedError("the test was stopped");
      if (n > kFirstSize && result.seconds - result.setup_seconds > kMomentSeconds) break;
    }
  }
}

/// Runs the probes with which a count of this job would begin. That goes through the scheduler, so that a GPU which
/// hangs is noticed. The scheduler needs a unit to hand out, so it gets that of the board of n=1.
void check_for(const SharedJob& job, Config config, const cuda::Gpu& gpu, const Options& options) {
  config.check_seconds = kShortestCheckSeconds;
  const Assignment tiny(whole_count(Board(1), config), {{gpu}});
  Worker worker = make_workers(tiny).front();
  worker.make_engine = [=, make_tiny_engine = worker.make_engine] {
    make_engine(*job, config, gpu)->run({}, {});
    return make_tiny_engine();
  };
  if (!schedule(tiny.units, {worker}, make_hooks(options, 1)).finished) {
    throw UnfinishedError("the test was stopped");
  }
}

/// Checks the usual settings of every size that is too large to count here, and once each the others that a long count
/// tries. Boards that are not empty take other paths.
void check_every_tuning(const MethodRow& row, const cuda::Gpu& gpu, const Options& options) {
  const Config config{.method = row.id};
  std::vector<Board> boards{Board(kLastGpuSize).block({1, 3}), Board(kLastGpuSize + 1).block({1, 1})};
  for (int n = kLastGpuSize + 1; n <= kMaxSize; ++n) boards.emplace_back(n);
  std::set<std::string> tested;
  for (const Board& board : boards) {
    const SharedJob job = make_job(board, config);
    const std::vector<std::string> tunings = tunings_for(board, config, gpu);
    cuda::Gpu tuned = gpu;
    for (const std::string& tuning : std::span(tunings).first(board.size() >= kFirstLongSize ? tunings.size() : 1)) {
      tuned.tuning = tuning;
      if (tested.insert(tuning).second || tuning == tunings.front()) check_for(job, config, tuned, options);
    }
  }
}

void test_gpu(const cuda::Gpu& gpu, Options options) {
  options.device = Device::kCuda;
  options.cards = {gpu.index};
  count_growing_boards(kLastGpuSize, options);
  for (const MethodRow& row : method_table()) check_every_tuning(row, gpu, options);
}

std::vector<cuda::Gpu> gpus_to_test(const Options& options) {
  if (options.device == Device::kCpu) return {};
  if (options.device == Device::kCuda) return requested_gpus(options.cards);
  cuda::Inventory inventory = cuda::find_gpus();
  if (inventory.gpus.empty()) warn(options, "testing the CPU alone: " + inventory.why_none);
  return std::move(inventory.gpus);
}

}  // namespace

bool selftest(const Options& options, const std::function<void(std::string_view, bool)>& on_result) {
  const Options own{
      .device = Device::kCpu, .threads = options.threads, .stop = options.stop, .on_warning = options.on_warning};
  bool all_passed = true;
  const auto run = [&](std::string_view device, const std::function<void()>& test) {
    bool passed = false;
    try {
      test();
      passed = true;
    } catch (const UnfinishedError&) {
      throw;
    } catch (const Error& error) {
      warn(options, error.what());
    }
    if (on_result) on_result(device, passed);
    all_passed = all_passed && passed;
  };
  const std::vector<cuda::Gpu> gpus = gpus_to_test(options);
  if (gpus.empty()) run("cpu", [&] { count_growing_boards(kLastCpuSize, own); });
  for (const cuda::Gpu& gpu : gpus) run(name_of(gpu), [&] { test_gpu(gpu, own); });
  return all_passed;
}

}  // namespace nqueens
