#include "devices/workers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/machine.hpp"

namespace nqueens {
namespace {

// A kill loses the batches in hand, which on a GPU are usually one or two.
constexpr double kCardBatchSeconds = 4;
constexpr double kCpuBatchSeconds = 10;

/// The CPU spends this part of a GPU's expected time on the values that check it, within limits.
constexpr double kCheckShare = 0.004;
constexpr double kLongestCheckSeconds = 1;

Worker cpu_worker(const Assignment& assignment, WorkerOptions options) {
  Worker worker{.name = "cpu",
                .device = processor_name(),
                .engine = assignment.engine(),
                .make_engine =
                    [job = assignment.job, config = assignment.config, threads = assignment.devices.threads] {
                      return method_of(config.method).make_cpu_engine(*job, config, threads);
                    },
                .speed = assignment.speed_of(assignment.devices),
                .likes_neighbours = true};
  if (options.saved) worker.batch_seconds = kCpuBatchSeconds;
  return worker;
}

Worker card_worker(const Assignment& assignment, const cuda::Card& card, WorkerOptions options) {
  Config config = assignment.config;
  if (options.checked) {
    config.check_seconds =
        std::clamp(kCheckShare * assignment.guessed_seconds(), kShortestCheckSeconds, kLongestCheckSeconds);
  }
  return {.name = name_of(card),
          .device = device_of(card),
          .engine = assignment.engine(),
          .make_engine = [job = assignment.job, config, card] { return make_engine(*job, config, card); },
          .speed = assignment.speed_of({{card}}),
          .batch_seconds = kCardBatchSeconds,
          .patience = options.patience};
}

}  // namespace

std::string device_of(const cuda::Card& card) { return fmt::format("{}, {}", card.name, card.uuid); }

std::vector<Worker> make_workers(const Assignment& assignment, WorkerOptions options) {
  if (assignment.devices.cards.empty()) return {cpu_worker(assignment, options)};
  std::vector<Worker> workers;
  workers.reserve(assignment.devices.cards.size());
  for (const cuda::Card& card : assignment.devices.cards) workers.push_back(card_worker(assignment, card, options));
  return workers;
}

}  // namespace nqueens
