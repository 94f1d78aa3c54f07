// What a study writes: JSON and CSV, which have the same fields, a table for people to read, plots and LaTeX tables for
// a paper, and the folder that holds them.
#pragma once

#include <dirent.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/results.hpp"

namespace nqueens::bench {

std::string to_json(const Results& results);

/// One line for each row, which also holds its study's state and environment.
std::string to_csv(const Results& results);

/// Takes the file, or the folder of `--out`. Throws InputError unless it holds what to_json() of some release wrote.
Results read_results(std::filesystem::path path);

/// Of the table of all rows. It is plain text, which each format escapes in its own way.
struct Column {
  std::string heading;
  bool numeric = true;
  std::vector<std::string> cells;
  std::string footnote;
};

/// "12.3 ms" or "1.23 s".
std::string time_text(double seconds);

/// Only those that have something in them.
std::vector<Column> columns_of(const Results& results);

std::string to_text(const Results& results);
std::string to_markdown(const Results& results);
/// A `table*` environment that needs no package.
std::string to_latex(const Results& results);

/// The rows of one series, or of several that differ in one setting.
struct Group {
  /// Without that setting.
  Series series;
  /// Tells series apart in a plot. A group has the lowest of its series'.
  int pen = 0;
  std::vector<const Row*> rows;
};

/// In the order of their first rows. With a setting, the series that lack it are groups of their own.
std::vector<Group> group_rows(std::span<const Row> rows, Setting varied = nullptr);

/// Whether some time is that of a whole process, so that those shown beside it must include start-up.
bool shows_startup(const Results& results);

/// Whether the reference is a whole process, so that every speed-up over it includes start-up.
bool reference_has_startup(const Results& results);

/// What a caption must say if only some speed-ups include start-up. Otherwise it is empty.
std::string speedup_caveat(const Results& results);

/// Whether some time is that of a whole process, and our start-up is not known for some row.
bool lacks_startup(const Results& results);

/// Names the machines, unless the series do, and what a reader must know of the runs.
std::string caption_of(const Results& results, bool with_startup);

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

// The tables that a paper prints: boards down, series across, one unit. They need the package booktabs.

/// Empty if there is no row.
std::string paper_times(const Results& results);

/// Over Results::reference. Empty if there is none.
std::string paper_speedups(const Results& results);

/// Each GPU's speed-up over all CPU cores. Empty unless one method was timed on both.
std::string paper_gpu_speedups(const Results& results);

class Folder {
 public:
  /// Creates the folder and holds it against other studies. Files with the names that a study writes move to a dated
  /// subfolder, so that none is lost or can pass for this study's, and `tell` is told where. Other files stay. Throws
  /// InputError if the folder is in use or cannot be written.
  Folder(std::filesystem::path path, const Results& results, const std::function<void(std::string_view)>& tell);

  /// Replaces the CSV, the JSON and the paper's tables, each in one step. Throws StorageError.
  void save(const Results& results) const;

  /// Writes the gnuplot scripts and runs them. Returns false if there is no gnuplot. Throws Error if it fails.
  [[nodiscard]] bool plot(const Results& results) const;

 private:
  std::filesystem::path path_;
  /// Open for as long as its lock is needed.
  std::unique_ptr<DIR, int (*)(DIR*)> handle_{nullptr, closedir};
};

}  // namespace nqueens::bench
