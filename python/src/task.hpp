// A call of the library on a thread of its own, which never touches the interpreter.
//
// Python polls it between sleeps. So Python's signal handlers run on time, no callback needs the GIL, and the
// interpreter can end while the thread waits for a GPU that hangs.
#pragma once

#include <nanobind/nanobind.h>

#include <any>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "nqueens/nqueens.hpp"

namespace nqueens::python {

/// A value that becomes a Python object only later, on the interpreter's thread.
using Item = std::function<nanobind::object()>;

/// What has happened since the last poll.
struct Events {
  std::optional<Progress> progress;
  /// Each with whether it is a warning.
  std::vector<std::pair<bool, std::string>> messages;
  /// What the call streams: solutions, chunks of triples, or a pool's orders or deliveries.
  std::vector<Item> items;
  bool finished = false;
};

class Task {
 public:
  /// The options that `call` gets report to the task, and stop with it.
  static std::shared_ptr<Task> start(Options options, std::function<std::any(Task&, const Options&)> call);

  /// For the call. Waits while Python has not taken `most_waiting` earlier ones, and returns false after a stop.
  bool add(Item item, std::size_t most_waiting = SIZE_MAX);

  /// For Python. The call gets the value from receive().
  void send(std::any value);
  /// For the call. Takes all that was sent, after waiting at most `patience` for anything.
  std::vector<std::any> receive(std::chrono::milliseconds patience);
  /// Whether the call has yet to take what was sent.
  bool has_mail();

  Events poll();
  bool finished();
  void stop() { stop_.request_stop(); }
  /// Of a finished task. Throws what the call threw.
  [[nodiscard]] const std::any& result() const;

 private:
  void add(bool is_warning, std::string_view text);

  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any polled_;
  std::condition_variable_any sent_;
  std::vector<std::any> mail_;
  Events events_;
  std::any result_;
  std::exception_ptr error_;
};

}  // namespace nqueens::python
