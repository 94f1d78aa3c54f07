// Other people's programs: how users name them, and how their answers and times are read.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "bench/series.hpp"

namespace nqueens::bench {

inline constexpr std::string_view kThreadsMark = "{threads}";
inline constexpr std::string_view kCardsMark = "{gpus}";
inline constexpr std::string_view kDepthMark = "{depth}";

/// Reads NAME=COMMAND. Quotes and backslashes group words as in a shell, and nothing else is special but the marks.
/// Throws InputError, also for a program that is not there.
External parse_external(std::string_view text);

/// The program that NAME=... names. Throws InputError.
External& external_named(std::string_view text, std::span<External> externals);

/// These read NAME=PATTERN, and give the pattern to the program of that name. They throw InputError.
void parse_time_pattern(std::string_view text, std::span<External> externals);
void parse_count_pattern(std::string_view text, std::span<External> externals);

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

}  // namespace nqueens::bench
