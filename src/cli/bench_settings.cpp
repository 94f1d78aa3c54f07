#include "cli/bench_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/machine.hpp"
#include "base/text.hpp"
#include "bench/external.hpp"
#include "cli/values.hpp"
#include "methods/table.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cli {
namespace {

constexpr int kMostCards = 1024;
constexpr int kMostStatus = 255;
constexpr int kMostRepeats = 10'000;

template <typename Value>
std::vector<Value> distinct(std::string_view option, std::vector<Value> values) {
  if (std::set(values.begin(), values.end()).size() == values.size()) return values;
  throw InputError(fmt::format("{} has the same item twice: give each once", option));
}

std::vector<std::string_view> items_of(const Arguments& arguments, std::string_view option) {
  return arguments.has(option) ? parse_list(option, arguments.at(option)) : std::vector<std::string_view>{};
}

/// Numbers and ranges, such as 1,2,4..8, in rising order.
std::vector<int> read_numbers(const Arguments& arguments, std::string_view option, int least, int most) {
  std::vector<int> numbers;
  for (const std::string_view item : items_of(arguments, option)) {
    const std::size_t dots = item.find("..");
    const int first = parse_int(option, item.substr(0, dots), least, most);
    const int last = dots == std::string_view::npos ? first : parse_int(option, item.substr(dots + 2), first, most);
    for (int number = first; number <= last; ++number) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return distinct(option, numbers);
}

std::vector<int> read_sizes(const Arguments& arguments) {
  std::vector<int> sizes;
  for (const std::string_view item : items_of(arguments, "SIZES")) {
    const SizeRange range = parse_sizes(item);
    std::ranges::copy(bench::sizes_between(range.first, range.last), std::back_inserter(sizes));
  }
  std::ranges::sort(sizes);
  if (sizes.front() <= bench::Settings::kLastCheckable) return distinct("the list of sizes", sizes);
  throw InputError(
      fmt::format("every timed count is checked, and none is published past n={}: 'nqueens estimate' "
                  "predicts the time of a larger board",
                  bench::Settings::kLastCheckable));
}

std::vector<Symmetry> read_symmetries(const Arguments& arguments) {
  std::vector<Symmetry> symmetries;
  for (const std::string_view item : items_of(arguments, "--symmetry")) {
    symmetries.push_back(static_cast<Symmetry>(parse_choice("--symmetry", item, kSymmetryNames)));
  }
  return distinct("--symmetry", symmetries);
}

/// An external program is always timed, but may be named too, so that it can run alone.
std::vector<std::string> read_engines(const Arguments& arguments, std::span<const bench::External> externals) {
  std::vector<std::string_view> names;
  for (const bench::External& external : externals) names.emplace_back(external.name);
  distinct("--external", names);
  for (const UsualEngine& engine : usual_engines()) names.push_back(engine.name);
  std::vector<std::string> engines;
  for (const std::string_view item : items_of(arguments, "--engines")) {
    engines.emplace_back(names[parse_choice("--engines", item, names)]);
  }
  return distinct("--engines", engines);
}

}  // namespace

bench::Settings read_bench_settings(const Arguments& arguments) {
  bench::Settings settings;
  if (arguments.has("SIZES")) settings.sizes = read_sizes(arguments);
  for (const std::string& text : arguments.all("--external")) settings.externals.push_back(bench::parse_external(text));
  for (const std::string& text : arguments.all("--external-time")) bench::parse_time_pattern(text, settings.externals);
  for (const std::string& text : arguments.all("--external-count")) {
    bench::parse_count_pattern(text, settings.externals);
  }
  for (const std::string& text : arguments.all("--external-status")) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw InputError("--external-status takes NAME=CODE, such as clingo=30");
    const int status = parse_int("--external-status", text.substr(equals + 1), 0, kMostStatus);
    bench::external_named(text, settings.externals).success_statuses.push_back(status);
  }
  settings.engines = read_engines(arguments, settings.externals);
  settings.threads = read_numbers(arguments, "--threads", 1, kMaxThreads);
  settings.depths = read_numbers(arguments, "--depth", 0, kMaxSize);
  settings.gpus = read_numbers(arguments, "--gpus", 1, kMostCards);
  settings.symmetries = read_symmetries(arguments);
  if (const auto text = arguments.get("--repeat")) settings.repeat = parse_int("--repeat", *text, 1, kMostRepeats);
  if (const auto text = arguments.get("--budget")) settings.budget = parse_duration("--budget", *text);
  return settings;
}

}  // namespace nqueens::cli
