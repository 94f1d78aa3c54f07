#include "bench/presentation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "bench/environment.hpp"

namespace nqueens::bench {

namespace {

/// A published time may bear the name of a program that is also timed here.
using SeriesKey = std::pair<std::string, bool>;

SeriesKey key_of(const Row& row, Setting without = nullptr) {
  return {title_of(row.series, without), row.citation.has_value()};
}

/// Each of our engines has a pen of its own in every study. Of several series of one engine, that goes to the one with
/// the most threads or GPUs, and the default settings if there is such a one. The others, and other programs, follow.
std::map<SeriesKey, int> choose_pens(std::span<const Row> rows) {
  std::map<SeriesKey, int> pens;
  int pen = 0;
  for (const UsualEngine& engine : usual_engines()) {
    const auto rank = [&](const Row& row) {
      const Series& series = row.series;
      const bool is_ours =
          series.engine == engine.name && (series.kind == Series::Kind::kCpu || series.kind == Series::Kind::kCuda);
      return std::tuple(is_ours, series.threads, series.gpus, !series.depth, series.symmetry == Symmetry::kFull);
    };
    const auto main = std::ranges::max_element(rows, {}, rank);
    if (main != rows.end() && std::get<0>(rank(*main))) pens[key_of(*main)] = pen;
    ++pen;
  }
  // Programs come first, so that a sweep of our engines does not change their pens.
  for (const auto kind : {Series::Kind::kExternal, Series::Kind::kCuda, Series::Kind::kCpu, Series::Kind::kPublished}) {
    for (const Row& row : rows) {
      if (row.series.kind == kind && pens.try_emplace(key_of(row), pen).second) ++pen;
    }
  }
  return pens;
}

}  // namespace

std::vector<Group> group_rows(std::span<const Row> rows, Setting varied) {
  const std::map<SeriesKey, int> pens = choose_pens(rows);
  std::map<SeriesKey, std::size_t> places;
  std::vector<Group> groups;
  for (const Row& row : rows) {
    const int pen = pens.at(key_of(row));
    const auto [place, is_new] = places.try_emplace(key_of(row, varied), groups.size());
    if (is_new) groups.push_back({row.series, pen});
    Group& group = groups[place->second];
    if (varied != nullptr) (group.series.*varied).reset();
    group.pen = std::min(group.pen, pen);
    group.rows.push_back(&row);
  }
  return groups;
}

bool shows_startup(const Results& results) {
  return std::ranges::any_of(results.rows, [](const Row& row) { return row.series.is_whole_process(); });
}

bool reference_has_startup(const Results& results) {
  return shows_startup(results) && !results.reference.empty() && std::ranges::all_of(results.rows, [&](const Row& row) {
           return row.series.is_whole_process() || !row.is_real() || !is_named(row.series, results.reference);
         });
}

std::string speedup_caveat(const Results& results) {
  return shows_startup(results) && !reference_has_startup(results)
             ? "start-up counts only where either side is timed as a whole process"
             : "";
}

bool lacks_startup(const Results& results) {
  return shows_startup(results) &&
         std::ranges::any_of(results.rows, [](const Row& row) { return row.series.method && !row.process_seconds; });
}

std::string caption_of(const Results& results, bool with_startup) {
  std::vector<std::string> parts;
  std::set<std::string_view> states;
  const auto measured = std::ranges::find_if(results.rows, [](const Row& row) { return row.origin.has_value(); });
  if (measured != results.rows.end() && measured->series.machine.empty()) {
    parts.push_back(hardware_of(results.origins[*measured->origin]));
  }
  if (with_startup) parts.emplace_back(lacks_startup(results) ? "our start-up partly left out" : "start-up included");
  if (std::ranges::any_of(results.rows, &Row::disturbed)) parts.emplace_back("some runs disturbed by other load");
  for (const Origin& origin : results.origins) {
    if (origin.state != State::kComplete && states.insert(name_of(origin.state)).second) {
      parts.push_back(fmt::format("study {}", name_of(origin.state)));
    }
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace nqueens::bench
