#include "bench/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "bench/presentation.hpp"

namespace nqueens::bench {
namespace {

constexpr std::size_t kLongestAxisName = 30;

using Rows = std::vector<const Row*>;

/// The rows of the largest board that has the most values of the setting, by rising value.
Rows widest_sweep(const Group& group, Setting setting) {
  std::map<int, Rows> by_size;
  for (const Row* row : group.rows) {
    if (row->series.*setting) by_size[row->n].push_back(row);
  }
  Rows widest;
  for (const auto& [n, rows] : by_size) {
    if (rows.size() >= widest.size()) widest = rows;
  }
  std::ranges::sort(widest, {}, [&](const Row* row) { return row->series.*setting; });
  return widest;
}

Point time_point(double x, const Row& row, bool with_startup = false) {
  const double time = row.time(with_startup);
  if (row.samples.empty()) return {.x = x, .y = time};
  const auto [low, high] = std::ranges::minmax(row.samples);
  return {.x = x, .y = time, .low = low + (time - row.seconds), .high = high + (time - row.seconds)};
}

struct Axis {
  /// Null for the board's size.
  Setting setting = nullptr;
  std::string label = "Board size n";
  bool logarithmic = false;
  double least = 0;
  double most = 0;
};

/// The board's size. But a study of one board would stack all its points, so that takes a setting that it sweeps.
Axis choose_axis(std::span<const Row> rows) {
  if (rows.empty() || rows.front().n != rows.back().n) return {};
  for (Axis axis :
       {Axis{&Series::depth, "Depth"}, {&Series::threads, "Threads", true}, {&Series::gpus, "Cards", true}}) {
    std::set<int> values;
    for (const Group& group : group_rows(rows, axis.setting)) {
      const Rows sweep = widest_sweep(group, axis.setting);
      if (sweep.size() > 1)
        values.insert({*(sweep.front()->series.*axis.setting), *(sweep.back()->series.*axis.setting)});
    }
    if (values.empty()) continue;
    for (const Row& row : rows) values.insert((row.series.*axis.setting).value_or(*values.begin()));
    return {axis.setting, fmt::format("{} (n={})", axis.label, rows.front().n), axis.logarithmic,
            static_cast<double>(*values.begin()), static_cast<double>(*values.rbegin())};
  }
  return {};
}

/// A curve for each series. One that lacks the setting of the x axis is a level line.
Figure overview(const char* name, const std::string& y_label, std::span<const Row> rows, bool with_startup,
                const std::function<std::optional<Point>(const Row&)>& point_of) {
  const Axis axis = choose_axis(rows);
  Figure figure{
      .name = name, .x_label = axis.label, .y_label = y_label, .log_x = axis.logarithmic, .with_startup = with_startup};
  for (const Group& group : group_rows(rows, axis.setting)) {
    Curve curve{.label = title_of(group.series), .pen = group.pen};
    if (const std::optional<Citation>& citation = group.rows.front()->citation) {
      curve.label += fmt::format(", {} (authors' {} time)", citation->card, group.series.timing());
      curve.style = Curve::Style::kQuoted;
    } else if (group.series.kernel_timed && !with_startup) {
      curve.label += " (own kernel time)";
    }
    for (const Row* row : group.rows) {
      std::optional<Point> point = point_of(*row);
      if (!point) continue;
      const std::optional<int> x = axis.setting != nullptr ? row->series.*axis.setting : row->n;
      point->x = x ? *x : axis.least;
      curve.points.push_back(*point);
      if (!x) curve.points.emplace_back(*point).x = axis.most;
      curve.level = !x;
    }
    std::ranges::stable_sort(curve.points, {}, &Point::x);
    if (!curve.points.empty()) figure.curves.push_back(curve);
  }
  return figure;
}

Figure times(const Results& results) {
  const bool with_startup = shows_startup(results);
  return overview("time", "Time (s)", results.rows, with_startup,
                  [&](const Row& row) { return time_point(0, row, with_startup); });
}

Figure speedups(const Results& results) {
  if (results.reference.empty()) {
    return overview("speedup", "Speed-up over the baseline", results.rows, false, [](const Row& row) {
      const Point point{.y = row.over_baseline.value_or(0), .estimated = row.baseline_extrapolated};
      return row.over_baseline && !row.series.is_baseline() ? std::optional(point) : std::nullopt;
    });
  }
  // A long name would not fit beside the axis.
  const bool fits = results.reference.size() <= kLongestAxisName;
  Figure figure = overview("speedup", "Speed-up over " + (fits ? results.reference : "the reference"), results.rows,
                           reference_has_startup(results), [&](const Row& row) {
                             const bool shown = row.over_reference && !is_named(row.series, results.reference);
                             return shown ? std::optional(Point{.y = *row.over_reference}) : std::nullopt;
                           });
  if (!fits) figure.caption = "Reference: " + results.reference;
  return figure;
}

std::optional<Point> over_cpu_point(const Row& row) {
  if (!row.over_cpu || row.series.kind != Series::Kind::kCuda) return std::nullopt;
  return Point{.y = *row.over_cpu};
}

/// The speed-up over the fewest threads or cards. Simulated cards have none, so their times are shown.
Figure scaling(const char* name, const char* x_label, std::span<const Row> rows, Setting setting) {
  Figure figure{.name = name, .x_label = x_label, .y_label = "Time (s)", .log_x = true};
  const bool simulated =
      std::ranges::any_of(rows, [&](const Row& row) { return row.series.simulated && row.series.*setting; });
  Curve ideal{.label = "ideal", .style = Curve::Style::kGuide};
  for (const Group& group : group_rows(rows, setting)) {
    const Rows sweep = widest_sweep(group, setting);
    if (sweep.size() < 2) continue;
    const auto amount = [&](const Row* row) { return static_cast<double>(*(row->series.*setting)); };
    Curve curve{.label = fmt::format("{}, n={}", title_of(group.series), sweep[0]->n), .pen = group.pen};
    for (const Row* row : sweep) {
      const Point speedup{.x = amount(row), .y = sweep[0]->seconds / row->seconds};
      curve.points.push_back(simulated ? time_point(amount(row), *row) : speedup);
    }
    figure.curves.push_back(curve);
    if (simulated) continue;
    figure.y_label = "Speed-up";
    ideal.points = {{.x = amount(sweep[0]), .y = 1},
                    {.x = amount(sweep.back()), .y = amount(sweep.back()) / amount(sweep[0])}};
  }
  if (!ideal.points.empty()) figure.curves.push_back(ideal);
  return figure;
}

/// Of the last series on this kind of device that sweeps the depth, which has the most threads or cards if those rise.
Figure phases(const char* name, std::span<const Row> rows, Series::Kind kind) {
  Figure figure{.name = name, .y_label = "Time (s)"};
  for (const Group& group : group_rows(rows, &Series::depth)) {
    const Rows sweep = widest_sweep(group, &Series::depth);
    if (group.series.kind != kind || sweep.size() < 2) continue;
    figure.x_label = fmt::format("Depth ({}, n={})", title_of(group.series), sweep[0]->n);
    // The total is the series itself, and the phases take no engine's pen.
    figure.curves = {{.label = "total", .pen = group.pen}};
    int pen = std::max(group.pen + 1, static_cast<int>(usual_engines().size()));
    for (const char* phase : {"host expansion", "copies", "kernel", "reduction"}) {
      figure.curves.push_back({.label = phase, .pen = pen++});
    }
    for (const Row* row : sweep) {
      const double depth = *row->series.depth;
      const PhaseTimes each = row->phases.value_or(PhaseTimes{});
      const std::array seconds{each.expansion, each.copies, each.kernel, each.reduction};
      figure.curves[0].points.push_back(time_point(depth, *row));
      for (std::size_t phase = 0; phase < seconds.size(); ++phase) {
        if (seconds[phase] > 0) figure.curves[phase + 1].points.push_back({.x = depth, .y = seconds[phase]});
      }
    }
    std::erase_if(figure.curves, [](const Curve& curve) { return curve.points.empty(); });
  }
  return figure;
}

}  // namespace

std::vector<Figure> make_figures(const Results& results) {
  const std::span<const Row> rows = results.rows;
  std::vector<Figure> figures{
      times(results),
      speedups(results),
      overview("speedup-cpu", "Speed-up over the same method on all CPU cores", rows, false, over_cpu_point),
      scaling("threads", "Threads", rows, &Series::threads),
      scaling("cards", "Cards", rows, &Series::gpus),
      phases("phases-cpu", rows, Series::Kind::kCpu),
      phases("phases-cuda", rows, Series::Kind::kCuda)};
  std::erase_if(figures, [](const Figure& figure) { return figure.curves.empty(); });
  for (Figure& figure : figures) {
    const std::string caveat = figure.name == "speedup" ? speedup_caveat(results) : "";
    for (const std::string& part : {caveat, caption_of(results, figure.with_startup)}) {
      figure.caption += (figure.caption.empty() || part.empty() ? "" : "; ") + part;
    }
  }
  return figures;
}

}  // namespace nqueens::bench
