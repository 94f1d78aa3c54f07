// What plots and tables have in common, and the folder that they are written to.
#include "bench/output.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "bench/external.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "nqueens/errors.hpp"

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

namespace fs = std::filesystem;

using TableFile = std::pair<const char*, std::string (*)(const Results&)>;
constexpr std::array<TableFile, 3> kTableFiles{
    {{"table.tex", paper_times}, {"table-speedup.tex", paper_speedups}, {"table-speedup-cpu.tex", paper_gpu_speedups}}};

/// Those of the files that a study may write which are there already.
std::vector<std::string> earlier_files(const fs::path& folder) {
  std::vector<std::string> names{"results.json", "results.csv"};
  for (const TableFile& table : kTableFiles) names.emplace_back(table.first);
  for (const std::string_view name : kFigureNames) {
    for (const char* ending : {".svg", ".pdf", ".gp"}) names.push_back(std::string(name) + ending);
  }
  std::erase_if(names, [&](const std::string& name) { return !fs::exists(fs::symlink_status(folder / name)); });
  return names;
}

/// Always a new one, also for two studies within a second.
fs::path make_dated_folder(const fs::path& parent) {
  const std::string name = fmt::format("earlier-{:%Y-%m-%d-%H%M%S}", fmt::gmtime(std::time(nullptr)));
  fs::path folder = parent / name;
  for (int number = 2; !fs::create_directory(folder); ++number) folder = parent / fmt::format("{}-{}", name, number);
  return folder;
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

Folder::Folder(fs::path path, const Results& results, const std::function<void(std::string_view)>& tell)
    : path_(std::move(path)) {
  try {
    fs::create_directories(path_);
    handle_.reset(opendir(path_.c_str()));
    // Some network file systems have no locks, which is no reason to refuse the folder.
    if (handle_ && flock(dirfd(handle_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw InputError(fmt::format("another bench is writing to '{}': give each its own --out", path_.string()));
    }
    if (const std::vector<std::string> names = earlier_files(path_); !names.empty()) {
      const fs::path earlier = make_dated_folder(path_);
      for (const std::string& name : names) fs::rename(path_ / name, earlier / name);
      tell(fmt::format("moved {} of an earlier study to {}", counted(names.size(), "file"), earlier.string()));
    }
    save(results);
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("cannot use the folder '{}': {}", path_.string(), error.code().message()));
  } catch (const StorageError& error) {
    throw InputError(error.what());
  }
}

void Folder::save(const Results& results) const {
  write_file(path_ / "results.json", to_json(results));
  write_file(path_ / "results.csv", to_csv(results));
  for (const auto& [name, make_table] : kTableFiles) {
    if (const std::string table = make_table(results); !table.empty()) write_file(path_ / name, table);
  }
}

bool Folder::plot(const Results& results) const {
  const bool has_gnuplot = can_run("gnuplot");
  for (const Figure& figure : make_figures(results)) {
    const std::string script = figure.name + ".gp";
    write_file(path_ / script, to_gnuplot(figure));
    if (!has_gnuplot) continue;
    const std::array<std::string, 3> words{"gnuplot", "--default-settings", script};
    const Exit exit = run_process(words, [] { return false; }, path_);
    if (exit.fault.empty()) continue;
    for (const char* ending : {".svg", ".pdf"}) fs::remove(path_ / (figure.name + ending));
    throw Error(fmt::format("gnuplot {} on {}; the data is saved", exit.fault, (path_ / script).string()));
  }
  return has_gnuplot;
}

}  // namespace nqueens::bench
