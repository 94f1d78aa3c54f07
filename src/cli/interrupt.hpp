// Turns signals and a time limit into a stop token.
#pragma once

#include <optional>
#include <stop_token>
#include <thread>

namespace nqueens::cli {

/// While one exists, SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU and the time limit request a stop. If it still
/// exists four and a half seconds later, the process ends with status 3, whatever it is stuck in. Keep it until the
/// command ends: the handlers stay, so that a repeated signal cannot kill a process that is ending well.
class Interrupt {
 public:
  explicit Interrupt(std::optional<double> time_limit = {});
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

 private:
  std::stop_source stop_;
  std::jthread watcher_;
};

}  // namespace nqueens::cli
