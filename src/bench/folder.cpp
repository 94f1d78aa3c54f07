#include "bench/folder.hpp"

#include <fmt/chrono.h>
#include <sys/file.h>

#include <array>
#include <cerrno>
#include <ctime>
#include <utility>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "bench/figures.hpp"
#include "bench/paper.hpp"
#include "bench/process.hpp"
#include "bench/records.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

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
