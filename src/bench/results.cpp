// Names series, merges studies, and sets their rows against each other and against earlier and published times.
#include "bench/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "bench/built_in.hpp"
#include "core/text.hpp"
#include "run/published.hpp"

namespace nqueens::bench {
namespace {

/// How much a series' title must say about its machine, to differ from all others.
enum class Detail : std::uint8_t { kNone, kDevice, kHost, kStudy };

std::string machine_of(const Row& row, const Origin& origin, Detail detail) {
  if (detail == Detail::kNone) return "";
  std::string name = row.series.kind == Series::Kind::kCpu    ? origin.fact("processor")
                     : row.series.kind == Series::Kind::kCuda ? gpu_models(origin)
                                                              : hardware_of(origin);
  if (detail >= Detail::kHost) name += ", " + origin.fact("host");
  return detail == Detail::kStudy ? fmt::format("{}, study {}", name, *row.origin + 1) : name;
}

/// Rows share a series only if they are of one label on one kind of device, and of different boards.
void name_machines(Results& results) {
  for (const Detail detail : {Detail::kNone, Detail::kDevice, Detail::kHost, Detail::kStudy}) {
    std::set<std::pair<std::string, int>> points;
    std::set<std::string> hardware;
    bool distinct = true;
    for (Row& row : results.rows) {
      if (!row.origin) continue;
      row.series.machine = machine_of(row, results.origins[*row.origin], detail);
      distinct = points.emplace(title_of(row.series), row.n).second && distinct;
      hardware.insert(hardware_of(results.origins[*row.origin]));
    }
    if (results.origins.size() == 1 || (distinct && (detail != Detail::kNone || hardware.size() <= 1))) return;
  }
}

/// On smaller boards the baseline's time is mostly overhead, and the counts are too irregular to scale by.
constexpr int kLeastExtrapolated = 11;

/// Two runs on one quiet machine differ by this much even when each is steady in itself.
constexpr double kLeastNoise = 0.05;
constexpr double kLeastNoiseSeconds = 0.001;

/// If one time is that of a whole process, the other must include start-up too.
double speedup(const Row& row, const Row& over) {
  const bool with_startup = row.series.is_whole_process() || over.series.is_whole_process();
  return over.time(with_startup) / row.time(with_startup);
}

int shared_settings(const Series& one, const Series& other) {
  const auto shares = [&](auto setting) { return one.*setting && one.*setting == other.*setting ? 1 : 0; };
  return shares(&Series::symmetry) + shares(&Series::threads) + shares(&Series::gpus) + shares(&Series::depth);
}

/// The baseline's steps per solution rise with n, so scaling by the solutions understates its time and the speed-up.
void add_over_baseline(Row& row, const Results& results) {
  const Row* nearest = results.baseline_warm_up ? &*results.baseline_warm_up : nullptr;
  for (const Row& other : results.rows) {
    if (other.series.is_baseline() && other.n <= row.n) nearest = &other;
  }
  if (nearest == nullptr || (nearest->n < row.n && nearest->n < kLeastExtrapolated)) return;
  row.baseline_extrapolated = nearest->n < row.n;
  Row baseline = *nearest;
  if (row.baseline_extrapolated) {
    const auto solutions = [](int n) { return published_total(n).value().total.to_double(); };
    baseline.seconds *= solutions(row.n) / solutions(nearest->n);
    baseline.process_seconds = baseline.seconds + (nearest->time(true) - nearest->seconds);
  }
  row.over_baseline = speedup(row, baseline);
}

/// A GPU is compared with the CPU at the CPU's best depth.
void add_over_cpu(Row& row, std::span<const Row> rows, int all_threads) {
  if (!row.series.method || method_of(*row.series.method).traits.is_baseline) return;
  for (const Row& other : rows) {
    if (other.n != row.n || other.series.threads != all_threads || other.series.method != row.series.method ||
        other.series.symmetry != row.series.symmetry) {
      continue;
    }
    row.over_cpu = std::min(speedup(row, other), row.over_cpu.value_or(HUGE_VAL));
  }
}

}  // namespace

std::string settings_of(const Series& series) {
  std::vector<std::string> parts;
  if (series.threads) parts.push_back(counted(*series.threads, "thread"));
  if (series.gpus) parts.push_back(counted(*series.gpus, "card"));
  if (series.depth) parts.push_back(fmt::format("depth {}", *series.depth));
  if (series.symmetry && series.symmetry != Symmetry::kFull) {
    parts.push_back(fmt::format("symmetry {}", name_of(*series.symmetry)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string label_of(const Series& series) {
  const std::string settings = settings_of(series);
  return series.engine + (settings.empty() ? "" : ", " + settings) + (series.simulated ? " (simulated)" : "");
}

std::string title_of(Series series, Setting without) {
  if (without != nullptr) (series.*without).reset();
  return label_of(series) + (series.machine.empty() ? "" : " on " + series.machine);
}

bool is_named(const Series& series, std::string_view name) {
  return series.engine == name || label_of(series) == name || title_of(series) == name;
}

Results merge(std::span<const Results> all) {
  Results merged{.origins = {}};
  std::set<std::pair<std::map<std::string, std::string>, std::vector<double>>> studies;
  std::set<std::pair<std::string, int>> published;
  std::vector<std::pair<std::string, std::string>> remarks;  // each after its host
  for (const Results& results : all) {
    std::vector<std::vector<double>> times(results.origins.size());
    for (const Row& row : results.rows) {
      if (row.origin) times[*row.origin].push_back(row.seconds);
    }
    std::vector<std::optional<std::size_t>> places(times.size());
    for (std::size_t index = 0; index < times.size(); ++index) {
      if (!studies.emplace(results.origins[index].facts, times[index]).second) continue;
      places[index] = merged.origins.size();
      merged.origins.push_back(results.origins[index]);
    }
    for (const Row& row : results.rows) {
      if (row.origin ? !places[*row.origin] : !published.emplace(row.series.engine, row.n).second) continue;
      merged.rows.push_back(row);
      if (row.origin) merged.rows.back().origin = places[*row.origin];
    }
    const std::string host = times.size() == 1 ? results.origins[0].fact("host") + ": " : "";
    for (const std::string& remark : results.remarks) remarks.emplace_back(host, remark);
    if (merged.reference.empty()) merged.reference = results.reference;
  }
  std::set<std::string> said;
  for (const auto& [host, remark] : remarks) {
    const std::string line = merged.origins.size() > 1 ? host + remark : remark;
    if (said.insert(line).second) merged.remarks.push_back(line);
  }
  std::ranges::stable_sort(merged.rows, {}, [](const Row& row) { return std::pair(row.n, !row.origin); });
  name_machines(merged);
  return merged;
}

void add_speedups(Results& results, int all_threads) {
  for (Row& row : results.rows) {
    if (!row.is_real()) continue;
    add_over_baseline(row, results);
    add_over_cpu(row, results.rows, all_threads);
  }
}

void add_over_reference(Results& results) {
  std::vector<std::string> hardware(results.origins.size());
  std::ranges::transform(results.origins, hardware.begin(), hardware_of);
  std::map<int, std::vector<const Row*>> references;
  for (const Row& row : results.rows) {
    if (row.is_real() && is_named(row.series, results.reference)) references[row.n].push_back(&row);
  }
  for (Row& row : results.rows) {
    row.over_reference.reset();
    if (!row.is_real() || !references.contains(row.n)) continue;
    // Of several references, take the one that is most like this row, and then the fastest.
    const auto likeness = [&](const Row* other) {
      return std::tuple(other == &row, hardware[*other->origin] == hardware[*row.origin],
                        shared_settings(row.series, other->series), other->origin == row.origin, -other->seconds);
    };
    row.over_reference = speedup(row, *std::ranges::max(references[row.n], {}, likeness));
  }
}

void add_efficiencies(Results& results) {
  for (Row& row : results.rows) row.efficiency.reset();
  for (const Setting setting : {&Series::threads, &Series::gpus}) {
    std::map<std::pair<int, std::string>, std::vector<Row*>> sweeps;
    for (Row& row : results.rows) {
      if (row.is_real() && row.series.*setting) sweeps[{row.n, title_of(row.series, setting)}].push_back(&row);
    }
    const auto amount = [&](const Row* row) { return *(row->series.*setting); };
    for (const auto& [name, sweep] : sweeps) {
      if (sweep.size() < 2) continue;
      const Row* fewest = std::ranges::min(sweep, {}, amount);
      for (Row* row : sweep) row->efficiency = speedup(*row, *fewest) * amount(fewest) / amount(row);
    }
  }
}

void add_earlier(Results& results, const Results& earlier) {
  std::map<std::pair<int, std::string>, std::vector<const Row*>> earlier_rows;
  for (const Row& row : earlier.rows) {
    if (!row.citation) earlier_rows[{row.n, label_of(row.series)}].push_back(&row);
  }
  bool matched = false;
  for (Row& row : results.rows) {
    row.earlier_seconds.reset();
    row.changed.reset();
    const auto found = earlier_rows.find({row.n, label_of(row.series)});
    if (!row.is_real() || found == earlier_rows.end()) continue;
    const Row& match = *std::ranges::max(found->second, {}, [&](const Row* other) {
      return earlier.origins[*other->origin].fact("host") == results.origins[*row.origin].fact("host");
    });
    if (match.series.kernel_timed != row.series.kernel_timed) continue;
    const double ranges = row.spread.value_or(0) * row.seconds + match.spread.value_or(0) * match.seconds;
    const double noise = std::max({ranges, kLeastNoise * match.seconds, kLeastNoiseSeconds});
    row.earlier_seconds = match.seconds;
    row.changed = std::abs(row.seconds - match.seconds) > noise;
    matched = true;
  }
  std::erase_if(results.remarks,
                [](const std::string& remark) { return remark.find("earlier: commit") < remark.size(); });
  for (const Origin& origin : earlier.origins) {
    results.remarks.push_back(fmt::format("earlier: commit {} on {} at {}{}", origin.fact("commit"),
                                          origin.fact("host"), origin.fact("date"),
                                          matched ? "" : ", which has none of these rows"));
  }
}

void add_published_times(std::vector<Row>& rows, int first, int last) {
  for (const std::string_view line : words_of(kPublishedTimes, "\n")) {
    if (line.starts_with('#') || line.starts_with("program\t")) continue;
    const std::vector<std::string_view> cells = split_at(line, '\t');
    const auto cell = [&](std::size_t column) { return std::string(cells.at(column)); };
    const int n = std::stoi(cell(1));
    const auto is_same = [&](const Row& row) { return row.citation && row.n == n && row.series.engine == cell(0); };
    if (n < first || n > last || std::ranges::any_of(rows, is_same)) continue;
    const Series series{.kind = Series::Kind::kPublished, .engine = cell(0), .kernel_timed = cell(3) == "kernel"};
    rows.push_back({.series = series, .n = n, .seconds = std::stod(cell(2)), .origin = std::nullopt});
    rows.back().citation = {.gpu = cell(4), .source = cell(5)};
  }
  std::ranges::stable_sort(rows, {}, &Row::n);
}

}  // namespace nqueens::bench
