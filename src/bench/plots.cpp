// What the plots show, and their gnuplot scripts.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "bench/output.hpp"
#include "core/text.hpp"

namespace nqueens::bench {
namespace {

constexpr std::size_t kLongestAxisName = 30;

/// The groups that sweep the setting. Each keeps the rows of its largest board with the most values, by rising value.
std::vector<Group> sweeps_of(std::span<const Row> rows, Setting setting) {
  std::vector<Group> sweeps = group_rows(rows, setting);
  for (Group& sweep : sweeps) {
    std::map<int, std::vector<const Row*>> by_size;
    for (const Row* row : std::exchange(sweep.rows, {})) {
      if (row->series.*setting) by_size[row->n].push_back(row);
    }
    for (const auto& [n, of_board] : by_size) {
      if (of_board.size() >= sweep.rows.size()) sweep.rows = of_board;
    }
    std::ranges::sort(sweep.rows, {}, [&](const Row* row) { return row->series.*setting; });
  }
  std::erase_if(sweeps, [](const Group& sweep) { return sweep.rows.size() < 2; });
  return sweeps;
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
  std::set<int> values;
};

/// The board's size. But a study of one board would stack all its points, so that takes a setting that it sweeps.
Axis choose_axis(std::span<const Row> rows) {
  if (rows.empty() || rows.front().n != rows.back().n) return {};
  for (Axis axis :
       {Axis{&Series::depth, "Depth"}, {&Series::threads, "Threads", true}, {&Series::gpus, "GPUs", true}}) {
    if (sweeps_of(rows, axis.setting).empty()) continue;
    for (const Row& row : rows) {
      if (const std::optional<int> value = row.series.*axis.setting) axis.values.insert(*value);
    }
    axis.label += fmt::format(" (n={})", rows.front().n);
    return axis;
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
      curve.label += fmt::format(", {} (authors' {} time)", citation->gpu, group.series.timing());
      curve.style = Curve::Style::kQuoted;
    } else if (group.series.kernel_timed && !with_startup) {
      curve.label += " (by its own clock)";
    }
    for (const Row* row : group.rows) {
      std::optional<Point> point = point_of(*row);
      if (!point) continue;
      const std::optional<int> x = axis.setting != nullptr ? row->series.*axis.setting : row->n;
      point->x = x ? *x : *axis.values.begin();
      curve.points.push_back(*point);
      if (!x) curve.points.emplace_back(*point).x = *axis.values.rbegin();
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

/// The speed-up over the fewest threads or GPUs. Simulated GPUs have none, so their times are shown.
Figure scaling(const char* name, const char* x_label, std::span<const Row> rows, Setting setting) {
  Figure figure{.name = name, .x_label = x_label, .y_label = "Time (s)", .log_x = true};
  const bool simulated =
      std::ranges::any_of(rows, [&](const Row& row) { return row.series.simulated && row.series.*setting; });
  Curve ideal{.label = "ideal", .style = Curve::Style::kGuide};
  for (const auto& [series, pen, sweep] : sweeps_of(rows, setting)) {
    const auto amount = [&](const Row* row) { return static_cast<double>(*(row->series.*setting)); };
    Curve curve{.label = fmt::format("{}, n={}", title_of(series), sweep[0]->n), .pen = pen};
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

/// Of the last series on this kind of device that sweeps the depth, which has the most threads or GPUs if those rise.
Figure phases(const char* name, std::span<const Row> rows, Series::Kind kind) {
  Figure figure{.name = name, .y_label = "Time (s)"};
  for (const auto& [series, pen, sweep] : sweeps_of(rows, &Series::depth)) {
    if (series.kind != kind) continue;
    figure.x_label = fmt::format("Depth ({}, n={})", title_of(series), sweep[0]->n);
    // The total is the series itself, and the phases take no engine's pen.
    figure.curves = {{.label = "total", .pen = pen}};
    for (const Row* row : sweep) figure.curves[0].points.push_back(time_point(*row->series.depth, *row));
    int next_pen = std::max(pen + 1, static_cast<int>(usual_engines().size()));
    for (const auto& [label, phase] : kPhases) {
      Curve& curve = figure.curves.emplace_back(Curve{.label = label, .pen = next_pen++});
      for (const Row* row : sweep) {
        const double seconds = row->phases.value_or(PhaseTimes{}).*phase;
        if (seconds > 0) curve.points.push_back({.x = static_cast<double>(*row->series.depth), .y = seconds});
      }
    }
    std::erase_if(figure.curves, [](const Curve& curve) { return curve.points.empty(); });
  }
  return figure;
}

// How the plots look.

/// Okabe and Ito's colours, which the colour-blind can tell apart. The markers differ too, for print in grey.
constexpr std::array<std::string_view, 7> kColours = {"#000000", "#0072b2", "#d55e00", "#009e73",
                                                      "#cc79a7", "#e69f00", "#56b4e9"};
/// gnuplot's filled markers, each with the same shape hollow, and its three crosses, which have only one form.
constexpr std::array<std::pair<int, int>, 9> kMarkers{
    {{5, 4}, {7, 6}, {9, 8}, {13, 12}, {11, 10}, {15, 14}, {2, 2}, {1, 1}, {3, 3}}};
/// Once the markers are used up, they come again on another kind of line.
constexpr std::array<std::string_view, 4> kDashes = {"solid", "(16,6)", "(12,5,2,5)", "(2,4)"};

/// At which text has the same size in the PDF as in the SVG.
constexpr double kPixelsPerInch = 108;

/// gnuplot misreads some doubled single quotes, so this uses double ones, with all that it could expand in octal.
/// Versions 5 and 6 read a different number of digits after a leading 0, so the quote, which is 042, has an escape of
/// its own.
std::string gnuplot_string(std::string_view text) {
  std::string quoted;
  for (const char character : printable(text)) {
    if (character == '"') quoted += R"(\")";
    else if (character == '\\' || character == '`' || character == '@')
      quoted += fmt::format("\\{:o}", static_cast<int>(character));
    else quoted += character;
  }
  return '"' + quoted + '"';
}

std::string x_axis(bool logarithmic, std::span<const Point> points) {
  std::set<double> ticks;
  for (const Point& point : points) ticks.insert(point.x);
  const double least = *ticks.begin();
  const double most = *ticks.rbegin();
  if (!logarithmic) return fmt::format("set xrange [{}:{}]\nset xtics 1\n", least - 0.5, most + 0.5);
  // Labels that would crowd each other are left out.
  std::vector<double> labelled;
  for (const double tick : ticks) {
    if (labelled.empty() || tick / labelled.back() > std::pow(most / least, 0.04)) labelled.push_back(tick);
  }
  return fmt::format("set logscale x 2\nset xrange [{:.4g}:{:.4g}]\nset xtics ({})\n", least / 1.1, most * 1.1,
                     fmt::join(labelled, ", "));
}

/// Powers of ten over a wide range, and the steps 1, 2, 5 or finer over a narrow one.
std::string y_axis(std::span<const Point> points) {
  double least = HUGE_VAL;
  double most = 0;
  for (const Point& point : points) {
    least = std::min(least, point.low > 0 ? point.low : point.y);
    most = std::max({most, point.y, point.high});
  }
  const double margin = std::max(1.15, std::pow(most / least, 0.05));
  least /= margin;
  most *= margin;
  std::vector<double> steps{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8};
  if (most / least > 8) steps = {1, 2, 5};
  if (most / least > 500) steps = {1};
  std::vector<std::string> ticks;
  for (int power = static_cast<int>(std::floor(std::log10(least))); std::pow(10, power) < most; ++power) {
    for (const double step : steps) {
      const double tick = step * std::pow(10, power);
      ticks.push_back(fmt::format("'{0:.{1}f}' {0:g}", tick, std::max(0, (step == std::floor(step) ? 0 : 1) - power)));
    }
  }
  return fmt::format("set logscale y\nset yrange [{:.4g}:{:.4g}]\nset ytics ({})\n", least, most,
                     fmt::join(ticks, ", "));
}

std::string data_block(const Curve& curve, std::size_t index) {
  std::string text = fmt::format("$curve{} << END\n", index);
  for (const Point& point : curve.points) {
    text += fmt::format("{:g} {:g} {:g} {:g} {:d}\n", point.x, point.y, point.low > 0 ? point.low : point.y,
                        point.high > 0 ? point.high : point.y, static_cast<int>(point.estimated));
  }
  return text + "END\n";
}

void add_plots(const Curve& curve, std::size_t index, std::vector<std::string>& plots) {
  const std::string title = "title " + gnuplot_string(curve.label);
  const std::string colour = fmt::format("lc rgb '{}'", kColours[curve.pen % kColours.size()]);
  const auto [marker, hollow] = kMarkers[curve.pen % kMarkers.size()];
  const auto add = [&](const std::string& how) { plots.push_back(fmt::format("$curve{} using {}", index, how)); };
  const auto line = [&](std::string_view dashes, int point) {
    return fmt::format(" with linespoints dt {} lw 1.5 pt {} ps 0.7 {} ", dashes, point, colour);
  };
  if (curve.style == Curve::Style::kGuide) return add("1:2 with lines dt 3 lw 1.5 lc rgb '#777777' " + title);
  if (curve.level) return add("1:2" + line("4", marker) + title);
  if (curve.style == Curve::Style::kQuoted) return add("1:2" + line("3", hollow) + title);
  if (std::ranges::any_of(curve.points, &Point::estimated)) add("1:2" + line("2", hollow) + "notitle");
  add("1:($5 > 0 ? NaN : $2)" + line(kDashes[curve.pen / kMarkers.size() % kDashes.size()], marker) + title);
  if (curve.points.front().high > 0) add("1:3:(0):($4 - $3) with vectors nohead lw 1.5 " + colour + " notitle");
}

}  // namespace

std::vector<Figure> make_figures(const Results& results) {
  const std::span<const Row> rows = results.rows;
  std::vector<Figure> figures{
      times(results),
      speedups(results),
      overview("speedup-cpu", "Speed-up over the same method on all CPU cores", rows, false, over_cpu_point),
      scaling("threads", "Threads", rows, &Series::threads),
      scaling("cards", "GPUs", rows, &Series::gpus),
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

std::string to_gnuplot(const Figure& figure) {
  using fmt::literals::operator""_a;
  std::string data;
  std::vector<std::string> plots;
  std::vector<Point> points;
  std::size_t longest_label = 0;
  for (std::size_t index = 0; index < figure.curves.size(); ++index) {
    const Curve& curve = figure.curves[index];
    data += data_block(curve, index);
    add_plots(curve, index, plots);
    longest_label = std::max(longest_label, curve.label.size());
    points.insert(points.end(), curve.points.begin(), curve.points.end());
  }
  const bool estimated = std::ranges::any_of(points, &Point::estimated);
  if (estimated) {
    plots.emplace_back(
        "keyentry with linespoints dt 2 lw 1.5 pt 6 ps 0.7 lc rgb '#777777' title 'baseline extrapolated'");
  }
  // The key stands below the plot, where it hides nothing, and the picture grows until all its text fits, in pixels.
  const std::size_t entry_width = 70 + 8 * longest_label;
  const auto width =
      std::max<std::size_t>({640, entry_width, 90 + 6 * figure.caption.size(), 90 + 7 * figure.x_label.size()});
  const std::size_t key_columns = width >= 2 * entry_width ? 2 : 1;
  const std::size_t key_rows = (figure.curves.size() + (estimated ? 1 : 0) + key_columns - 1) / key_columns;
  const std::size_t height = 460 + 21 * key_rows;
  return fmt::format(R"(# Edit freely, and run `gnuplot {name}.gp` to draw {name}.svg and {name}.pdf again.
# The columns are x, y, the least and the most y, and 1 where the baseline is extrapolated.
{data}
set encoding utf8
set terminal svg size {width},{height} font 'Helvetica,14' noenhanced background rgb 'white'
set output '{name}.svg'
set title {caption} offset 0,-0.6 font ',11' textcolor rgb '#555555'
set xlabel {x_label} offset 0,0.7
set ylabel {y_label}
{axes}set tics nomirror out scale 0.6
set xtics offset 0,0.4
set border 3
set grid ytics lt 1 lc rgb '#e4e4e4'
set bmargin at screen {plot_bottom:.3f}
set key at screen 0.5, screen {key_top:.3f} center top vertical maxrows {key_rows} Left reverse font ',12' spacing 1.1
plot {plots}
if (!strstrt(GPVAL_TERMINALS, 'pdfcairo')) {{ exit }}
set terminal pdfcairo size {pdf_width:.2f}in,{pdf_height:.2f}in font 'Helvetica,14' noenhanced
set output '{name}.pdf'
replot
)",
                     "name"_a = figure.name, "data"_a = data, "width"_a = width, "height"_a = height,
                     "caption"_a = gnuplot_string(figure.caption), "x_label"_a = gnuplot_string(figure.x_label),
                     "y_label"_a = gnuplot_string(figure.y_label),
                     "axes"_a = x_axis(figure.log_x, points) + y_axis(points), "plot_bottom"_a = 1 - 380.0 / height,
                     "key_top"_a = 1 - 444.0 / height, "key_rows"_a = key_rows,
                     "plots"_a = fmt::join(plots, ", \\\n     "), "pdf_width"_a = width / kPixelsPerInch,
                     "pdf_height"_a = height / kPixelsPerInch);
}

}  // namespace nqueens::bench
