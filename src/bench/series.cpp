// Lists the series of a study, and names them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "bench/external.hpp"
#include "bench/results.hpp"
#include "core/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

using Kind = Series::Kind;

Series engine_series(const UsualEngine& engine, std::span<const cuda::Gpu> gpus, int all_threads) {
  Series series{.engine = std::string(engine.name), .method = engine.method};
  if (engine.takes_symmetry()) series.symmetry = Symmetry::kFull;
  if (engine.takes_gpus()) {
    series.kind = Kind::kCuda;
    series.gpus = static_cast<int>(gpus.size());
    series.simulated = std::ranges::any_of(gpus, &cuda::Gpu::simulated);
  } else {
    series.threads = engine.takes_threads() ? all_threads : 1;
  }
  return series;
}

/// Those that the settings name, or else all.
std::vector<UsualEngine> chosen_engines(const Settings& settings) {
  std::vector<UsualEngine> engines = usual_engines();
  std::erase_if(engines, [&](const UsualEngine& engine) {
    return !settings.engines.empty() && std::ranges::count(settings.engines, engine.name) == 0;
  });
  return engines;
}

Series external_series(const External& external, const Settings& settings, std::span<const cuda::Gpu> gpus,
                       int all_threads) {
  Series series{.kind = Kind::kExternal,
                .engine = external.name,
                .kernel_timed = !external.time_pattern.empty(),
                .program = external};
  if (has_mark(external, kThreadsMark)) series.threads = all_threads;
  if (has_mark(external, kGpusMark)) {
    if (gpus.empty() && settings.gpus.empty()) {
      throw InputError(fmt::format("{} has {}, and no GPU is visible: give --gpus", external.name, kGpusMark));
    }
    series.gpus = static_cast<int>(gpus.size());
    series.simulated = std::ranges::any_of(gpus, &cuda::Gpu::simulated);
  }
  if (has_mark(external, kDepthMark) && settings.depths.empty()) {
    throw InputError(fmt::format("{} has {}: give --depth", external.name, kDepthMark));
  }
  return series;
}

/// Replaces each series that has the setting by one for each of its values. A program has it if it has the mark.
template <typename Value>
void sweep(std::vector<Series>& all, std::optional<Value> Series::* setting, const std::vector<Value>& values,
           bool (UsualEngine::*takes)() const, std::string_view belongs, std::string_view mark = "") {
  if (values.empty()) return;
  const auto has_setting = [&](const Series& series) {
    if (!series.method) return !mark.empty() && has_mark(series.program, mark);
    return (UsualEngine{series.engine, *series.method, series.device_kind()}.*takes)();
  };
  if (std::ranges::none_of(all, has_setting)) {
    throw InputError(fmt::format("{} to {}, and no such engine is chosen{}{}", belongs, engines_that(takes),
                                 mark.empty() ? "" : ", nor a program that has ", mark));
  }
  std::vector<Series> swept;
  for (const Series& series : all) {
    if (!has_setting(series)) {
      swept.push_back(series);
      continue;
    }
    for (const Value value : values) swept.emplace_back(series).*setting = value;
  }
  all = swept;
}

std::optional<Depths> depths_of(const Series& series, int n) {
  return series.method ? method_of(*series.method).depths(n, series.device_kind()) : std::nullopt;
}

void check_depth(int depth, std::span<const Series> all, const Settings& settings) {
  Depths widest{.least = kMaxSize};
  for (const Series& series : all) {
    if (series.depth != depth) continue;
    for (const int n : settings.sizes) {
      if (suits(series, n)) return;
      const Depths allowed = depths_of(series, n).value();
      widest = {.least = std::min(widest.least, allowed.least), .most = std::max(widest.most, allowed.most)};
    }
  }
  throw InputError(fmt::format("no board of the range allows depth {}: these allow from {} to {}", depth, widest.least,
                               widest.most));
}

}  // namespace

std::vector<int> sizes_between(int first, int last) {
  std::vector<int> sizes(last - first + 1);
  std::iota(sizes.begin(), sizes.end(), first);
  return sizes;
}

bool demands_gpus(const Settings& settings) {
  if (settings.engines.empty()) return !settings.gpus.empty();
  return std::ranges::any_of(chosen_engines(settings), &UsualEngine::takes_gpus);
}

std::vector<Series> list_series(const Settings& settings, std::span<const cuda::Gpu> gpus, int all_threads) {
  std::vector<Series> all;
  for (const UsualEngine& engine : chosen_engines(settings)) {
    if (!engine.takes_gpus() || !gpus.empty()) all.push_back(engine_series(engine, gpus, all_threads));
  }
  for (const External& external : settings.externals) {
    all.push_back(external_series(external, settings, gpus, all_threads));
  }
  sweep(all, &Series::symmetry, settings.symmetries, &UsualEngine::takes_symmetry, "a symmetry belongs");
  sweep(all, &Series::threads, settings.threads, &UsualEngine::takes_threads, "threads belong", kThreadsMark);
  sweep(all, &Series::gpus, settings.gpus, &UsualEngine::takes_gpus, "GPUs belong", kGpusMark);
  sweep(all, &Series::depth, settings.depths, &UsualEngine::takes_depth, "a depth belongs", kDepthMark);
  for (const int depth : settings.depths) check_depth(depth, all, settings);
  // Another program may see GPUs that this build cannot.
  for (const Series& series : all) {
    if (series.kind != Kind::kCuda || series.gpus <= std::ssize(gpus)) continue;
    throw InputError(fmt::format("cannot use {} GPUs: this machine has {}", *series.gpus, gpus.size()));
  }
  return all;
}

bool suits(const Series& series, int n) {
  if (!series.method || !series.depth) return true;
  const std::optional<Depths> allowed = depths_of(series, n);
  return allowed && *series.depth >= allowed->least && *series.depth <= allowed->most;
}

std::optional<int> depth_at(const Series& series, int n) {
  const std::optional<Depths> allowed = depths_of(series, n);
  return allowed ? choose_depth(n, *allowed, series.depth) : series.depth;
}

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

}  // namespace nqueens::bench
