#include "ledger/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/notes.hpp"
#include "base/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::ledger {
namespace {

namespace fs = std::filesystem;

std::string shown(const fs::path& path) { return printable(path.string()); }

[[noreturn]] void cannot_read(const fs::path& path, const std::error_code& error) {
  throw StorageError(fmt::format("cannot read {}: {}", shown(path), error.message()));
}

/// Hidden files are left out: those are drafts, ours or rsync's.
std::vector<fs::path> ledger_files(const fs::path& folder) {
  if (folder.empty()) throw InputError("a run's folder needs a name");
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    std::error_code unknown;
    if (name.ends_with(kLedgerExtension) && !name.starts_with('.') && entry->is_regular_file(unknown)) {
      files.push_back(entry->path());
    }
  }
  if (error == std::errc::not_a_directory) {
    throw InputError(fmt::format("{} is not a folder: a run is kept in a folder of ledger files", shown(folder)));
  }
  if (error && error != std::errc::no_such_file_or_directory) cannot_read(folder, error);
  std::ranges::sort(files);
  return files;
}

void read_file(const fs::path& path, const auto& read) {
  std::ifstream stream(path, std::ios::binary);
  try {
    if (stream) read(stream);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot use {}: {}", shown(path), error.what()));
  }
  if (!stream.is_open() || stream.bad()) cannot_read(path, {errno, std::generic_category()});
}

}  // namespace

Ledger read_ledger(const fs::path& folder, const Job& job) {
  Facts facts(job);
  for (const fs::path& path : ledger_files(folder)) {
    read_file(path, [&](std::istream& stream) { facts.add_file(stream, printable(path.filename().string())); });
  }
  return Ledger(std::move(facts));
}

Ledger load_ledger(const fs::path& folder, const Job& job, const Options& options) {
  Ledger ledger = read_ledger(folder, job);
  warn_of_some(options, ledger.damage(), "damaged file");
  warn_of_wrong_devices(ledger, options);
  return ledger;
}

void warn_of_wrong_devices(const Ledger& ledger, const Options& options) {
  std::vector<std::string> devices = ledger.wrong_devices();
  for (std::string& device : devices) device += " was proved wrong: what it alone gave must be counted again";
  warn_of_some(options, devices, "such device");
}

void require_own(const fs::path& folder, const JobName& job) {
  for (const std::string_view subfolder : {"", "half-turn", "quarter-turn"}) {
    const std::optional<JobName> found = find_job(subfolder.empty() ? folder : folder / subfolder);
    const bool any_scheme = !subfolder.empty() || job.scheme.empty();
    if (!found || *found == job || (any_scheme && found->board == job.board)) continue;
    throw InputError(fmt::format("cannot use {}: {}", shown(folder), describe_clash(*found, job)));
  }
}

std::optional<JobName> find_job(const fs::path& folder) {
  for (const fs::path& path : ledger_files(folder)) {
    std::optional<Header> header;
    read_file(path, [&](std::istream& stream) { header = LedgerParser(stream).read_header(); });
    if (header) return header->job;
  }
  return std::nullopt;
}

JobName identify_ledger(const fs::path& folder) {
  if (const std::optional<JobName> job = find_job(folder)) return *job;
  if (ledger_files(folder).empty()) {
    throw InputError(fmt::format("there is no run in {}: give a folder that count --run has written", shown(folder)));
  }
  throw UnfinishedError(fmt::format("every file in {} has a damaged header, and counts for nothing", shown(folder)));
}

}  // namespace nqueens::ledger
