#include <set>

#include "base/notes.hpp"
#include "devices/choice.hpp"
#include "devices/workers.hpp"
#include "nqueens/nqueens.hpp"
#include "schedule/progress.hpp"

namespace nqueens {
namespace {

constexpr int kFirstSize = 9;
constexpr int kLastCpuSize = 15;
/// It gives every multiprocessor of a large card work.
constexpr int kLastCardSize = 20;
/// The fastest method takes no card ten minutes for a smaller board.
constexpr int kFirstLongSize = 25;
/// A device goes on to the next board while it needs less than this.
constexpr double kMomentSeconds = 0.1;

/// Counting compares a total with the published one.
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

/// Runs the probes with which a count of this job would begin. It goes through the scheduler, which notices a GPU that
/// hangs, and which needs a unit to hand out.
void check_for(const SharedJob& job, Config config, const cuda::Card& card, const Options& options) {
  config.check_seconds = kShortestCheckSeconds;
  const Assignment trifle(whole_count(Board(1), config), {{card}});
  Worker worker = make_workers(trifle).front();
  worker.make_engine = [=, make_trifle_engine = worker.make_engine] {
    make_engine(*job, config, card)->run({}, {});
    return make_trifle_engine();
  };
  if (!schedule(trifle.units, {worker}, make_hooks(options, 1)).finished) {
    throw UnfinishedError("the test was stopped");
  }
}

/// Checks the usual settings of every size that is too large to count here, and once each the others that a long count
/// tries. Boards that are not empty take other paths.
void check_every_tuning(const MethodRow& row, const cuda::Card& card, const Options& options) {
  const Config config{.method = row.id};
  std::vector<Board> boards{Board(kLastCardSize).block({1, 3}), Board(kLastCardSize + 1).block({1, 1})};
  for (int n = kLastCardSize + 1; n <= kMaxSize; ++n) boards.emplace_back(n);
  std::set<std::string> tested;
  for (const Board& board : boards) {
    const SharedJob job = make_job(board, config);
    const std::vector<std::string> tunings = tunings_for(board, config, card);
    cuda::Card tuned = card;
    for (const std::string& tuning : std::span(tunings).first(board.size() >= kFirstLongSize ? tunings.size() : 1)) {
      tuned.tuning = tuning;
      if (tested.insert(tuning).second || tuning == tunings.front()) check_for(job, config, tuned, options);
    }
  }
}

void test_cpu(Options options) {
  options.device = Device::kCpu;
  count_growing_boards(kLastCpuSize, options);
}

void test_card(const cuda::Card& card, Options options) {
  options.device = Device::kCuda;
  options.cards = {card.index};
  count_growing_boards(kLastCardSize, options);
  for (const MethodRow& row : method_table()) check_every_tuning(row, card, options);
}

std::vector<cuda::Card> cards_to_test(const Options& options) {
  if (options.device == Device::kCpu) return {};
  if (options.device == Device::kCuda) return requested_cards(options.cards);
  cuda::Inventory inventory = cuda::find_cards();
  if (inventory.cards.empty()) warn(options, "testing the CPU alone: " + inventory.why_none);
  return std::move(inventory.cards);
}

bool passes(const std::function<void()>& test, const Options& options) {
  try {
    test();
    return true;
  } catch (const UnfinishedError&) {
    throw;
  } catch (const Error& error) {
    warn(options, error.what());
    return false;
  }
}

}  // namespace

bool selftest(const Options& options, const std::function<void(std::string_view, bool)>& on_result) {
  const Options own{.threads = options.threads, .stop = options.stop, .on_warning = options.on_warning};
  bool all_passed = true;
  const auto run = [&](std::string_view device, const std::function<void()>& test) {
    const bool passed = passes(test, options);
    if (on_result) on_result(device, passed);
    all_passed = all_passed && passed;
  };
  const std::vector<cuda::Card> cards = cards_to_test(options);
  if (cards.empty()) run("cpu", [&] { test_cpu(own); });
  for (const cuda::Card& card : cards) run(name_of(card), [&] { test_card(card, own); });
  return all_passed;
}

}  // namespace nqueens
