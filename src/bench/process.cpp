// Runs another program, without a shell.
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "bench/external.hpp"
#include "core/clock.hpp"
#include "core/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

constexpr std::size_t kOutputKept = std::size_t{1} << 20;
constexpr int kPollMilliseconds = 20;

/// Both ends of a pipe, which no child inherits unless it is given one.
struct Pipe {
  Pipe() {
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw Error("cannot make a pipe: " + std::generic_category().message(errno));
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { std::ranges::for_each(ends, close); }

  std::array<int, 2> ends{};
};

/// A process that leads a group of its own, with its standard output on a pipe.
class Child {
 public:
  Child(std::span<const std::string> words, const std::filesystem::path& folder, const Pipe* input = nullptr) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output_.ends[1], STDOUT_FILENO);
    if (input != nullptr) posix_spawn_file_actions_adddup2(&actions, input->ends[0], STDIN_FILENO);
    else posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawnp(&id_, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(std::exchange(output_.ends[1], -1));
    if (error != 0) throw Error(fmt::format("cannot run {}: {}", words[0], std::generic_category().message(error)));
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    kill_group();
    waitpid(id_, nullptr, 0);
  }

  [[nodiscard]] pid_t id() const { return id_; }

  void kill_group() const { kill(-id_, SIGKILL); }

  /// Leaves the process unreaped, so that its id cannot pass to another before the destructor has used it.
  [[nodiscard]] siginfo_t wait() const {
    siginfo_t info{};
    while (waitid(P_PID, id_, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) {}
    return info;
  }

  /// Appends what arrives within `milliseconds`, and returns whether anything did.
  bool read_into(std::string& text, int milliseconds) const {
    pollfd pipe{.fd = output_.ends[0], .events = POLLIN};
    std::array<char, 65536> block{};
    const ssize_t size = poll(&pipe, 1, milliseconds) > 0 ? read(pipe.fd, block.data(), block.size()) : 0;
    if (size <= 0) return false;
    text.append(block.data(), size);
    if (text.size() > 2 * kOutputKept) text.erase(0, text.size() - kOutputKept);
    return true;
  }

 private:
  pid_t id_ = 0;
  Pipe output_;
};

/// Kills a child's group if this process dies, as by SIGKILL, with no chance to do so itself. Linux's PR_SET_PDEATHSIG
/// would reach only the child, and not what a script has started. So a shell waits for the end of a pipe that only this
/// process can write to.
constexpr const char* kWatchdog = R"(echo; read -r group && { read -r _; kill -s KILL -- "-$group" 2>/dev/null; })";
constexpr int kWatchdogStartMilliseconds = 1000;

}  // namespace

bool can_run(const std::string& program) {
  const auto is_executable = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
  };
  if (program.find('/') != std::string::npos) return is_executable(program);
  const char* const path = std::getenv("PATH");
  return std::ranges::any_of(split_at(path != nullptr ? path : "/bin:/usr/bin", ':'), [&](std::string_view folder) {
    return is_executable(std::filesystem::path(folder) / program);
  });
}

Exit run_process(std::span<const std::string> words, const std::function<bool()>& give_up,
                 const std::filesystem::path& folder) {
  Exit exit;
  const Pipe lifeline;
  const Child watchdog(std::array<std::string, 3>{"/bin/sh", "-c", kWatchdog}, {}, &lifeline);
  // The shell prints a line once it is waiting, so that its start is no part of the child's time.
  std::string ready;
  watchdog.read_into(ready, kWatchdogStartMilliseconds);

  const Stopwatch stopwatch;
  const Child child(words, folder);
  dprintf(lifeline.ends[1], "%d\n", child.id());  // an empty pipe with a reader takes it whole
  {
    // This thread blocks in wait(), so that the time is exact. Another keeps the pipe from filling.
    const std::jthread minder([&](const std::stop_token& over) {
      while (!over.stop_requested() && !exit.killed) {
        // poll() returns at once on a closed pipe, so this loop would spin.
        if (!child.read_into(exit.output, kPollMilliseconds)) pause(1e-3, over);
        exit.killed = give_up();
      }
      child.kill_group();
    });
    const siginfo_t ending = child.wait();
    exit.seconds = stopwatch.seconds();
    if (ending.si_code == CLD_EXITED) exit.status = ending.si_status;
    if (exit.status != 0)
      exit.fault = fmt::format("{} {}", exit.status ? "exited with status" : "was ended by signal", ending.si_status);
  }
  child.read_into(exit.output, 0);  // a pipe holds no more than one read takes
  return exit;
}

}  // namespace nqueens::bench
