// Reads the values of options. Each function throws InputError with the cause and what is allowed, and `option` is the
// name to blame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nqueens/options.hpp"

namespace nqueens::cli {

/// Decimal digits only, so `010` is ten.
std::uint64_t parse_number(std::string_view option, std::string_view text, std::uint64_t least, std::uint64_t most);

int parse_int(std::string_view option, std::string_view text, int least, int most);

struct SizeRange {
  int first = 0;
  int last = 0;
  /// Whether it was typed as A..B, even if they are equal.
  bool is_range = false;
};

/// N or A..B.
SizeRange parse_sizes(std::string_view text);

/// The items between commas, none of which may be empty.
std::vector<std::string_view> parse_list(std::string_view option, std::string_view text);

/// The position of `text` among the choices.
std::size_t parse_choice(std::string_view option, std::string_view text, std::span<const std::string_view> choices);

/// Hexadecimal, with or without `0x`.
std::uint32_t parse_row_set(std::string_view option, std::string_view text);

/// Seconds above 0, from `90`, `1.5h` or `3h50m`. The units are d, h, m, s and ms.
double parse_duration(std::string_view option, std::string_view text);

/// Bytes, from `4096`, `512M` or `1.5GB`. The prefixes are powers of 1024.
std::size_t parse_bytes(std::string_view option, std::string_view text);

/// See to_shard().
Shard parse_shard(std::string_view text);

/// auto, cpu, cuda or cuda:I,J. Sets `device` and `gpus`.
void parse_device(std::string_view text, Options& options);

Symmetry parse_symmetry(std::string_view option, std::string_view text);

// Lists with commas between their items, none of which may come twice.

std::vector<Symmetry> parse_symmetries(std::string_view option, std::string_view text);
std::vector<std::string> parse_names(std::string_view option, std::string_view text);
/// Numbers and ranges, such as 1,2,4..8. The result rises.
std::vector<int> parse_numbers(std::string_view option, std::string_view text, int least, int most);

}  // namespace nqueens::cli
