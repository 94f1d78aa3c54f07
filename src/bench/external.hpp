// Other people's programs: how users name them, how they are run, and how their counts and times are read.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "bench/results.hpp"

namespace nqueens::bench {

inline constexpr std::string_view kThreadsMark = "{threads}";
inline constexpr std::string_view kGpusMark = "{gpus}";
inline constexpr std::string_view kDepthMark = "{depth}";

// Each of these reads the value of one option, and throws InputError.

/// NAME=COMMAND. Quotes and backslashes group words as in a shell, and nothing else is special but the marks. The
/// program must exist.
void add_external(std::string_view text, std::vector<External>& externals);
/// NAME=PATTERN or NAME=CODE, for the program of that name.
void add_time_pattern(std::string_view text, std::span<External> externals);
void add_count_pattern(std::string_view text, std::span<External> externals);
void add_success_status(std::string_view text, std::span<External> externals);

bool has_mark(const External& external, std::string_view mark);

/// The series' program, with the board and the settings in place of the marks.
External filled_in(const Series& series, int n);

/// The seconds at the last place where the pattern fits: its words, with a number for its {s}, {ms} or {us}.
std::optional<double> stated_time(std::string_view output, std::string_view pattern);

/// The count that a filled-in program printed for board n, if it printed one: the last that fits its pattern, or else
/// the only possible one. The published count plays no part, since a wrong program may print that too. Throws
/// InputError, which suggests patterns, if several are possible.
std::optional<std::string> stated_count(std::string_view output, const External& program, int n);

/// The text without the escape sequences that colour it on a terminal, and with plain spaces and quotes.
std::string plain_output(std::string_view text);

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
