// What the plots show.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bench/results.hpp"

namespace nqueens::bench {

struct Point {
  double x = 0;
  double y = 0;
  /// The fastest and slowest repeat, where they are shown.
  double low = 0;
  double high = 0;
  /// It rests on an extrapolated time.
  bool estimated = false;
};

struct Curve {
  enum class Style : std::uint8_t { kMeasured, kQuoted, kGuide };

  std::string label;
  Style style = Style::kMeasured;
  /// Chooses the colour and the marker. A series has the same in every figure.
  int pen = 0;
  std::vector<Point> points;
  /// It is one value, drawn across the plot.
  bool level = false;
};

struct Figure {
  /// One of kFigureNames.
  std::string name;
  std::string x_label;
  std::string y_label;
  /// The y axis is always logarithmic.
  bool log_x = false;
  bool with_startup = false;
  /// Names the machine.
  std::string caption;
  std::vector<Curve> curves;
};

inline constexpr std::array<std::string_view, 7> kFigureNames = {"time",  "speedup",    "speedup-cpu", "threads",
                                                                 "cards", "phases-cpu", "phases-cuda"};

/// Those that the results have data for.
std::vector<Figure> make_figures(const Results& results);

/// A gnuplot script, with the data in it, that writes NAME.svg and NAME.pdf.
std::string to_gnuplot(const Figure& figure);

}  // namespace nqueens::bench
