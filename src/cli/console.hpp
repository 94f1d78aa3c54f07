// How a command meets its terminal. Standard output carries results. Standard error shows progress, notes and warnings.
// Signals and the time limit become a stop token.
#pragma once

#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include "audit/report.hpp"
#include "cli/arguments.hpp"
#include "nqueens/nqueens.hpp"
#include "nqueens/options.hpp"

namespace nqueens::cli {

/// Writes to standard output at once. Throws Error if that fails, so that a lost result never ends in status 0.
void print(std::string_view text);

void print_line(std::string_view line);

/// Writes to standard error. A failure is ignored: a closed terminal must not end a run.
void show(std::string_view text);

/// Shows one line, after the program's name.
void say(std::string_view message);

/// On a terminal progress is a bar, which makes way for other lines. In a log it is an occasional plain line.
class Console {
 public:
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { erase_bar(); }

  /// Names the work whose progress follows.
  void begin(std::string label);
  void progress(const Progress& progress);
  /// Not shown if quiet, nor twice in a row.
  void note(std::string_view text);
  void warn(std::string_view text);
  /// To be called before a result is printed.
  void erase_bar();

 private:
  void draw_bar(const Progress& progress);

  bool quiet_;
  bool terminal_;
  bool bar_shown_ = false;
  std::string label_;
  std::string last_note_;
  double last_seconds_ = 0;
  double next_update_ = 0;
};

/// Standard output for results without end, which a reader may stop reading. It writes in large blocks, yet holds
/// nothing back for more than a moment. A closed pipe ends it without an error.
class Stream {
 public:
  Stream();

  /// Returns false once nothing more can be written.
  bool write(std::string_view text);
  /// Fires at the same time, also while nothing is being written.
  [[nodiscard]] std::stop_token closed() const { return closed_.get_token(); }
  /// Writes what is left. Throws Error if any write failed for another cause than a closed pipe.
  void finish();

 private:
  void flush();
  void watch(const std::stop_token& over);

  std::mutex mutex_;
  std::string buffer_;
  int error_ = 0;
  std::stop_source closed_;
  std::jthread watcher_;
};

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

/// The library's options as the user gave them, wired to the console, the signals and --time-limit.
struct Context {
  explicit Context(const Arguments& arguments);

  Options options;
  Console console;
  Interrupt interrupt;
};

// What --json prints: one object on a line.

/// `count` is the result's total, or with `unique` the count up to symmetry.
void print_json(int n, Count count, const Result& result, const std::optional<UniqueCounts>& unique);

void print_json(int n, const Estimate& estimate);

void print_json(int n, const SymmetricCounts& counts);

void print_json(const RunStatus& status);

void print_json(const Findings& findings);

/// Over several lines, for a file.
std::string to_json(const audit::Report& report);

}  // namespace nqueens::cli
