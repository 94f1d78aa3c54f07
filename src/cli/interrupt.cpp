#include "cli/interrupt.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include "base/clock.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"

namespace nqueens::cli {
namespace {

// Schedulers send the last three as warnings before they kill.
constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU};
constexpr double kPollSeconds = 0.05;
constexpr double kLastResortSeconds = 4.5;

std::atomic<bool> signalled = false;

void raise_flag(int /*signal*/) { signalled = true; }

void catch_signal(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  // That is how nohup keeps a run alive.
  if (signal == SIGHUP && action.sa_handler == SIG_IGN) return;
  action.sa_handler = raise_flag;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

void watch(const std::stop_token& over, std::stop_source& stop, std::optional<double> time_limit) {
  const Stopwatch stopwatch;
  while (!signalled && !(time_limit && stopwatch.seconds() >= *time_limit)) {
    if (!pause(kPollSeconds, over)) return;
  }
  stop.request_stop();
  if (!pause(kLastResortSeconds, over)) return;
  // Values are written as they arrive, so this loses only what was in hand.
  say("stopped without waiting for the work in hand");
  std::_Exit(static_cast<int>(Status::kUnfinished));
}

}  // namespace

Interrupt::Interrupt(std::optional<double> time_limit) {
  for (const int signal : kSignals) catch_signal(signal);
  watcher_ = std::jthread([this, time_limit](const std::stop_token& over) { watch(over, stop_, time_limit); });
}

}  // namespace nqueens::cli
