#include "cli/console.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "core/clock.hpp"
#include "core/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cli {
namespace {

constexpr double kFirstBarSeconds = 1;
constexpr double kRedrawSeconds = 0.2;
// The gaps between the lines of a log double, from the first to the longest.
constexpr double kFirstLineSeconds = 10;
constexpr double kLongestGapSeconds = 600;

constexpr std::string_view kEraseLine = "\r\x1b[K";

bool is_terminal() {
  const char* const kind = std::getenv("TERM");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

int terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/// What a pipe holds.
constexpr std::size_t kBlockBytes = 65536;
constexpr double kLongestDelaySeconds = 0.05;

/// The events on standard output, after waiting up to `milliseconds` for those asked for. -1 waits for ever.
int poll_output(short events, int milliseconds) {
  pollfd output{.fd = STDOUT_FILENO, .events = events};
  return poll(&output, 1, milliseconds) > 0 ? output.revents : 0;
}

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

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void print_line(std::string_view line) { print(std::string(line) + '\n'); }

void show(std::string_view text) { static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr)); }

void say(std::string_view message) { show("nqueens: " + printable(message) + '\n'); }

Console::Console(bool quiet) : quiet_(quiet), terminal_(is_terminal()) { begin(""); }

void Console::begin(std::string label) {
  label_ = std::move(label);
  next_update_ = terminal_ ? kFirstBarSeconds : kFirstLineSeconds;
}

void Console::progress(const Progress& progress) {
  // Work in several stages counts its seconds from the start of each.
  if (progress.seconds < std::exchange(last_seconds_, progress.seconds)) begin(label_);
  if (quiet_ || progress.seconds < next_update_) return;
  if (terminal_) {
    draw_bar(progress);
    next_update_ = progress.seconds + kRedrawSeconds;
  } else {
    say(fmt::format("{}: {} done after {}{}", label_, format_share(progress.done), format_duration(progress.seconds),
                    progress.steady ? ", about " + format_duration(progress.seconds_left) + " left" : ""));
    next_update_ = progress.seconds + std::min(progress.seconds, kLongestGapSeconds);
  }
}

void Console::draw_bar(const Progress& progress) {
  constexpr int kRoomForText = 32;
  const int width = terminal_width();
  const int cells = std::clamp(width - static_cast<int>(label_.size()) - kRoomForText, 0, 40);
  std::string bar(static_cast<std::size_t>(progress.done * cells), '#');
  bar.resize(cells, '-');
  const std::string line = fmt::format("{} [{}] {:>6}  {}", label_, bar, format_share(progress.done),
                                       progress.steady ? format_duration(progress.seconds_left) + " left" : "");
  // A line that wraps could not be erased.
  show(std::string(kEraseLine) + line.substr(0, width - 1));
  bar_shown_ = true;
}

void Console::note(std::string_view text) {
  if (quiet_ || text == last_note_) return;
  last_note_ = text;
  warn(text);
}

void Console::warn(std::string_view text) {
  erase_bar();
  say(text);
}

void Console::erase_bar() {
  if (bar_shown_) show(kEraseLine);
  bar_shown_ = false;
}

Stream::Stream() {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  watcher_ = std::jthread([this](const std::stop_token& over) { watch(over); });
}

bool Stream::write(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  buffer_ += text;
  if (buffer_.size() >= kBlockBytes) flush();
  return !closed_.stop_requested();
}

void Stream::finish() {
  const std::scoped_lock lock(mutex_);
  flush();
  if (error_ == 0 || error_ == EPIPE) return;
  throw Error("cannot write to standard output: " + std::generic_category().message(error_));
}

void Stream::flush() {
  for (std::string_view rest = buffer_; !rest.empty() && error_ == 0;) {
    const ssize_t written = ::write(STDOUT_FILENO, rest.data(), rest.size());
    if (written >= 0) {
      rest.remove_prefix(written);
    } else if (errno == EAGAIN) {
      poll_output(POLLOUT, -1);
    } else if (errno != EINTR) {
      error_ = errno;
      closed_.request_stop();
    }
  }
  buffer_.clear();
}

void Stream::watch(const std::stop_token& over) {
  while (pause(kLongestDelaySeconds, over)) {
    const std::scoped_lock lock(mutex_);
    flush();
    if ((poll_output(0, 0) & POLLERR) != 0) closed_.request_stop();
  }
}

Interrupt::Interrupt(std::optional<double> time_limit) {
  for (const int signal : kSignals) catch_signal(signal);
  watcher_ = std::jthread([this, time_limit](const std::stop_token& over) { watch(over, stop_, time_limit); });
}

Context::Context(const Arguments& arguments)
    : options(arguments.options), console(arguments.quiet), interrupt(arguments.time_limit) {
  options.stop = interrupt.token();
  options.on_progress = [this](const Progress& progress) { console.progress(progress); };
  options.on_note = [this](std::string_view text) { console.note(text); };
  options.on_warning = [this](std::string_view text) { console.warn(text); };
}

}  // namespace nqueens::cli
