// How the plots look.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "bench/figures.hpp"

namespace nqueens::bench {
namespace {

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

std::string x_axis(const Figure& figure) {
  std::set<double> ticks;
  for (const Curve& curve : figure.curves) {
    for (const Point& point : curve.points) ticks.insert(point.x);
  }
  const double least = *ticks.begin();
  const double most = *ticks.rbegin();
  if (!figure.log_x) return fmt::format("set xrange [{}:{}]\nset xtics 1\n", least - 0.5, most + 0.5);
  // Labels that would crowd each other are left out.
  std::vector<double> labelled;
  for (const double tick : ticks) {
    if (labelled.empty() || tick / labelled.back() > std::pow(most / least, 0.04)) labelled.push_back(tick);
  }
  return fmt::format("set logscale x 2\nset xrange [{:.4g}:{:.4g}]\nset xtics ({})\n", least / 1.1, most * 1.1,
                     fmt::join(labelled, ", "));
}

/// Powers of ten over a wide range, and the steps 1, 2, 5 or finer over a narrow one.
std::string y_axis(const Figure& figure) {
  double least = HUGE_VAL;
  double most = 0;
  for (const Curve& curve : figure.curves) {
    for (const Point& point : curve.points) {
      least = std::min(least, point.low > 0 ? point.low : point.y);
      most = std::max({most, point.y, point.high});
    }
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
  const std::string_view dashes = kDashes[curve.pen / kMarkers.size() % kDashes.size()];
  const auto add = [&](const std::string& how) { plots.push_back(fmt::format("$curve{} using {}", index, how)); };
  if (curve.style == Curve::Style::kGuide) return add("1:2 with lines dt 3 lw 1.5 lc rgb '#777777' " + title);
  if (curve.level)
    return add(fmt::format("1:2 with linespoints dt 4 lw 1.5 pt {} ps 0.7 {} {}", marker, colour, title));
  if (curve.style == Curve::Style::kQuoted) {
    return add(fmt::format("1:2 with linespoints dt 3 lw 1.5 pt {} ps 0.7 {} {}", hollow, colour, title));
  }
  if (std::ranges::any_of(curve.points, &Point::estimated)) {
    add(fmt::format("1:2 with linespoints dt 2 lw 1.5 pt {} ps 0.7 {} notitle", hollow, colour));
  }
  add(fmt::format("1:($5 > 0 ? NaN : $2) with linespoints dt {} lw 1.5 pt {} ps 0.7 {} {}", dashes, marker, colour,
                  title));
  if (curve.points.front().high > 0)
    add(fmt::format("1:3:(0):($4 - $3) with vectors nohead lw 1.5 {} notitle", colour));
}

/// In pixels.
struct Canvas {
  int width = 0;
  int height = 0;
  int key_rows = 0;
};

/// The key stands below the plot, where it hides nothing, and the picture grows until all its text fits.
Canvas canvas_for(const Figure& figure, std::size_t entries) {
  std::size_t longest = 0;
  for (const Curve& curve : figure.curves) longest = std::max(longest, curve.label.size());
  const int entry_width = 70 + 8 * static_cast<int>(longest);
  const int width = std::max({640, entry_width, 90 + 6 * static_cast<int>(figure.caption.size()),
                              90 + 7 * static_cast<int>(figure.x_label.size())});
  const int columns = std::min(width / entry_width, 2);
  const int rows = (static_cast<int>(entries) + columns - 1) / columns;
  return {.width = width, .height = 460 + 21 * rows, .key_rows = rows};
}

}  // namespace

std::string to_gnuplot(const Figure& figure) {
  using fmt::literals::operator""_a;
  std::string data;
  std::vector<std::string> plots;
  bool estimated = false;
  for (std::size_t index = 0; index < figure.curves.size(); ++index) {
    const Curve& curve = figure.curves[index];
    data += data_block(curve, index);
    add_plots(curve, index, plots);
    estimated = estimated || std::ranges::any_of(curve.points, &Point::estimated);
  }
  if (estimated) {
    plots.emplace_back(
        "keyentry with linespoints dt 2 lw 1.5 pt 6 ps 0.7 lc rgb '#777777' title 'baseline extrapolated'");
  }
  const Canvas canvas = canvas_for(figure, figure.curves.size() + (estimated ? 1 : 0));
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
                     "name"_a = figure.name, "data"_a = data, "width"_a = canvas.width, "height"_a = canvas.height,
                     "caption"_a = gnuplot_string(figure.caption), "x_label"_a = gnuplot_string(figure.x_label),
                     "y_label"_a = gnuplot_string(figure.y_label), "axes"_a = x_axis(figure) + y_axis(figure),
                     "plot_bottom"_a = 1 - 380.0 / canvas.height, "key_top"_a = 1 - 444.0 / canvas.height,
                     "key_rows"_a = canvas.key_rows, "plots"_a = fmt::join(plots, ", \\\n     "),
                     "pdf_width"_a = canvas.width / kPixelsPerInch, "pdf_height"_a = canvas.height / kPixelsPerInch);
}

}  // namespace nqueens::bench
