// Runs another program, without a shell.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace nqueens::bench {

/// Whether `program` is an executable file, or the name of one on the PATH.
bool can_run(const std::string& program);

struct Exit {
  /// Empty after status 0, and otherwise such as "exited with status 1".
  std::string fault;
  /// Empty if a signal ended it.
  std::optional<int> status;
  /// The end of its standard output. Its standard error is ours.
  std::string output;
  double seconds = 0;
  /// Whether it was killed because `give_up` said so.
  bool killed = false;
};

/// Runs the program that `words` name, in `folder` if one is given, and leaves none of its processes behind, even
/// if this process is killed. `give_up` is polled on another thread. Throws Error if the program cannot be started.
Exit run_process(std::span<const std::string> words, const std::function<bool()>& give_up,
                 const std::filesystem::path& folder = {});

}  // namespace nqueens::bench
