#include "cli/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <set>

#include "core/text.hpp"
#include "methods/table.hpp"
#include "nqueens/board.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cli {
namespace {

[[noreturn]] void refuse(std::string_view option, std::string_view text, std::string_view allowed) {
  throw InputError(fmt::format("{} cannot be '{}': {}", option, text, allowed));
}

template <typename Value>
std::vector<Value> distinct(std::string_view option, std::vector<Value> values) {
  if (std::set(values.begin(), values.end()).size() == values.size()) return values;
  throw InputError(fmt::format("{} has the same item twice: give each once", option));
}

/// Removes a number such as `12` or `1.5` from the front of `text`.
std::optional<double> take_decimal(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  text.remove_prefix(digits.size());
  double number = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || stop != digits.data() + digits.size()) return std::nullopt;
  return number;
}

std::optional<double> to_seconds(std::string_view text) {
  struct TimeUnit {
    std::string_view name;
    double seconds;
  };
  constexpr std::array<TimeUnit, 5> kUnits = {{{"d", 86400}, {"h", 3600}, {"m", 60}, {"s", 1}, {"ms", 0.001}}};
  double seconds = 0;
  std::span<const TimeUnit> allowed = kUnits;  // each unit once, the larger first
  while (!text.empty()) {
    const std::optional<double> number = take_decimal(text);
    if (!number) return std::nullopt;
    // A bare number is seconds, but the 50 of `3h50` is not.
    if (text.empty() && allowed.size() == kUnits.size()) return number;
    const std::string_view name = text.substr(0, text.find_first_of("0123456789."));
    text.remove_prefix(name.size());
    const auto unit = std::ranges::find(allowed, name, &TimeUnit::name);
    if (unit == allowed.end()) return std::nullopt;
    seconds += *number * unit->seconds;
    allowed = {unit + 1, allowed.end()};
  }
  return seconds;
}

std::optional<double> to_bytes(std::string_view text) {
  const std::optional<double> number = take_decimal(text);
  if (!number) return std::nullopt;
  std::string unit(trimmed(text));
  for (char& letter : unit) letter = lower_case(letter);
  if (unit.empty() || unit == "b") return number;
  const std::size_t power = std::string_view("kmgt").find(unit.front());
  const std::string rest = unit.substr(1);
  if (power == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "ib")) return std::nullopt;
  return std::ldexp(*number, 10 * static_cast<int>(power + 1));
}

}  // namespace

std::uint64_t parse_number(std::string_view option, std::string_view text, std::uint64_t least, std::uint64_t most) {
  const std::optional<std::uint64_t> number = to_number(text);
  if (!number || *number < least || *number > most) {
    refuse(option, text, fmt::format("give a whole number from {} to {}", least, most));
  }
  return *number;
}

int parse_int(std::string_view option, std::string_view text, int least, int most) {
  return static_cast<int>(parse_number(option, text, least, most));
}

SizeRange parse_sizes(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) {
    const int n = parse_int("the board's size", text, 0, kMaxSize);
    return {n, n, false};
  }
  const std::optional<std::uint64_t> first = to_number(text.substr(0, dots));
  const std::optional<std::uint64_t> last = to_number(text.substr(dots + 2));
  if (!first || !last || *first > *last || *last > kMaxSize) {
    refuse("a range", text, fmt::format("give A..B with whole numbers from 0 to {}, the smaller first", kMaxSize));
  }
  return {static_cast<int>(*first), static_cast<int>(*last), true};
}

std::vector<std::string_view> parse_list(std::string_view option, std::string_view text) {
  std::vector<std::string_view> items = split_at(text, ',');
  for (std::string_view& item : items) {
    item = trimmed(item);
    if (item.empty()) refuse(option, text, "give one or more items, with single commas between them");
  }
  return items;
}

std::size_t parse_choice(std::string_view option, std::string_view text, std::span<const std::string_view> choices) {
  const auto choice = std::ranges::find(choices, text);
  if (choice == choices.end()) refuse(option, text, fmt::format("give one of {}", fmt::join(choices, ", ")));
  return choice - choices.begin();
}

std::uint32_t parse_row_set(std::string_view option, std::string_view text) {
  const bool prefixed = text.starts_with("0x") || text.starts_with("0X");
  const std::optional<std::uint64_t> rows = to_number(text.substr(prefixed ? 2 : 0), 16);
  if (!rows || *rows > std::numeric_limits<std::uint32_t>::max()) {
    refuse(option, text, "give a hexadecimal number of at most n bits, with bit i for row i");
  }
  return static_cast<std::uint32_t>(*rows);
}

double parse_duration(std::string_view option, std::string_view text) {
  constexpr double kLongest = 10000 * 86400.0;
  const std::optional<double> seconds = to_seconds(text);
  if (!seconds || *seconds <= 0 || *seconds > kLongest) {
    refuse(option, text, "give a time above 0 and up to 10000d, such as 90s, 45m, 3h50m or 2d");
  }
  return *seconds;
}

std::size_t parse_bytes(std::string_view option, std::string_view text) {
  const std::optional<double> bytes = to_bytes(text);
  if (!bytes || *bytes >= 0x1p60) refuse(option, text, "give a size such as 65536, 512K, 200M or 1.5G");
  return static_cast<std::size_t>(*bytes);
}

Shard parse_shard(std::string_view text) {
  const std::optional<Shard> shard = to_shard(text);
  if (!shard) refuse("--shard", text, "give I/K with I from 0 to K-1, such as 0/8, or several as in 0-3/8 or 1,3/8");
  return *shard;
}

void parse_device(std::string_view text, Options& options) {
  constexpr std::string_view kAllowed = "give auto, cpu, cuda, or GPUs by number as in cuda:0,2";
  constexpr std::string_view kGpus = "cuda:";
  options.cards.clear();
  if (text == "auto" || text == "cpu") {
    options.device = text == "cpu" ? Device::kCpu : Device::kAuto;
    return;
  }
  options.device = Device::kCuda;
  if (text == "cuda") return;
  if (!text.starts_with(kGpus)) refuse("--device", text, kAllowed);
  for (const std::string_view item : split_at(text.substr(kGpus.size()), ',')) {
    const std::optional<std::uint64_t> index = to_number(item);
    if (!index || *index > std::numeric_limits<int>::max()) refuse("--device", text, kAllowed);
    options.cards.push_back(static_cast<int>(*index));
  }
}

Symmetry parse_symmetry(std::string_view option, std::string_view text) {
  return static_cast<Symmetry>(parse_choice(option, text, kSymmetryNames));
}

std::vector<Symmetry> parse_symmetries(std::string_view option, std::string_view text) {
  std::vector<Symmetry> symmetries;
  for (const std::string_view item : parse_list(option, text)) symmetries.push_back(parse_symmetry(option, item));
  return distinct(option, symmetries);
}

std::vector<std::string> parse_names(std::string_view option, std::string_view text) {
  const std::vector<std::string_view> names = distinct(option, parse_list(option, text));
  return {names.begin(), names.end()};
}

std::vector<int> parse_numbers(std::string_view option, std::string_view text, int least, int most) {
  std::vector<int> numbers;
  for (const std::string_view item : parse_list(option, text)) {
    const std::size_t dots = item.find("..");
    const int first = parse_int(option, item.substr(0, dots), least, most);
    const int last = dots == std::string_view::npos ? first : parse_int(option, item.substr(dots + 2), least, most);
    if (last < first) refuse(option, item, "give the smaller number of a range first");
    for (int number = first; number <= last; ++number) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return distinct(option, numbers);
}

}  // namespace nqueens::cli
