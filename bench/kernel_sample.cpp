// Runs an even sample of a board's work on the first GPU, with the engine that a count would use.
//
//   kernel_sample launch N SCHEME WORK SEED   searches about WORK nodes in one launch, for a simulator or a
//                                             profiler, and prints the part of the board that this is
//     [QUEENS BLOCKED]                        are squares as for --place and --block, and may be empty
//   kernel_sample settings N SCHEME SECONDS   times the settings that a long count tries, for about that long in all,
//                                             and prints each with the board's seconds and its gain over the first
#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <string>
#include <vector>

#include "run/devices.hpp"
#include "run/tuning.hpp"
#include "split_sample.hpp"

namespace nqueens {
namespace {

void sample(const std::vector<std::string>& words) {
  const bool launches = (words.size() == 5 || words.size() == 7) && words[0] == "launch";
  if (!launches && !(words.size() == 4 && words[0] == "settings")) {
    throw InputError(
        "usage: kernel_sample launch N SCHEME WORK SEED [QUEENS BLOCKED], or kernel_sample settings N SCHEME SECONDS");
  }
  Board board(std::stoi(words[1]));
  if (words.size() == 7 && !words[6].empty()) board.block_squares(words[6]);
  if (words.size() == 7 && !words[5].empty()) board.place_queens(words[5]);
  const Config config = make_config(board, words[2], {.device = Device::kCuda});
  const cuda::Gpu gpu = requested_gpus({}).front();
  const Work work = whole_count(board, config);
  const double amount = std::stod(words[3]);

  if (launches) {
    const double share = std::min(1.0, amount / cost_of(work.units));
    const std::uint64_t seed = std::stoull(words[4]);
    if (config.method == Method::kSplit) {
      fmt::print("{}\n", model::launch_split_sample(*work.job, gpu, share, seed));
      return;
    }
    make_engine(*work.job, config, gpu, Sample{share, seed, true})->run(work.units, {});
    fmt::print("{}\n", share);
    return;
  }
  const TuningLimits limits{.shortest_count = 0, .share_of_count = 100, .most_seconds = amount};
  const std::vector<TimedTuning> timed = time_tunings(gpu, work, {}, limits);
  if (timed.empty())
    throw UnfinishedError("no setting was timed: the time is too short, or NQUEENS_TUNING has chosen one");
  for (const auto& [tuning, seconds] : timed) {
    fmt::print("{} {:.4g} {:.2f}\n", tuning, seconds, timed.front().seconds / seconds);
  }
}

}  // namespace
}  // namespace nqueens

int main(int count, char** words) try {
  nqueens::sample({words + 1, words + count});
  return 0;
} catch (const nqueens::UnfinishedError& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 3;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
