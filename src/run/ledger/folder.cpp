// Reads the ledger files of a run's folder, and adds new ones.
#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

#include "core/machine.hpp"
#include "core/text.hpp"
#include "nqueens/devices.hpp"
#include "run/ledger/ledger.hpp"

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

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_and_sync(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(file, text.data(), text.size());
    if (written < 0 && errno != EINTR) return last_error();
    if (written > 0) text.remove_prefix(written);
  }
  // Some file systems cannot sync at all.
  if (fsync(file) != 0 && errno != EINVAL && errno != ENOTSUP) return last_error();
  return {};
}

std::error_code put(const fs::path& path, int flags, std::string_view text) {
  const int file = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (file < 0) return last_error();
  std::error_code error = write_and_sync(file, text);
  // NFS may tell of a full disk only now.
  if (close(file) != 0 && !error) error = last_error();
  return error;
}

void require_saved(const std::error_code& error, const fs::path& path) {
  if (!error) return;
  const bool gone = error == std::errc::no_such_file_or_directory;
  throw StorageError(
      fmt::format("cannot save to {}: {}. {}", printable(path.string()), error.message(),
                  gone ? "The folder or the file is gone: the same command redoes whatever was lost with it"
                       : "What was saved before is intact, and the same command resumes"));
}

/// Of the executable or the shared library that this code is in. Empty if that cannot be read.
std::string hash_of_binary() {
  Dl_info info{};
  link_map* object = nullptr;
  if (dladdr1(reinterpret_cast<void*>(&hash_of_binary), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0)
    return "";
  std::ostringstream bytes;
  bytes << std::ifstream(*object->l_name != '\0' ? object->l_name : "/proc/self/exe", std::ios::binary).rdbuf();
  return bytes ? sha256(bytes.view()) : "";
}

Source started(Source source, double seconds_ago) {
  std::random_device entropy;
  source.id = fmt::format("{:08x}{:08x}", entropy(), entropy());
  source.started = static_cast<std::uint64_t>(
      (std::chrono::system_clock::now().time_since_epoch() - Seconds(seconds_ago)) / std::chrono::milliseconds(1));
  return source;
}

/// Lets one process at a time into a folder that has no ledger file yet, so that two jobs cannot both claim it.
/// Making a folder is atomic on every file system, where locks are not.
class FirstWriter {
 public:
  explicit FirstWriter(const fs::path& folder) : marker_(folder / ".starting") {
    // A marker that lasts this long was left by a process that was killed.
    constexpr double kPatienceSeconds = 3;
    const Stopwatch waited;
    std::error_code error;
    while (!find_job(folder) && !fs::create_directory(marker_, error) && waited.seconds() < kPatienceSeconds) {
      pause(0.01, {});
    }
  }
  FirstWriter(const FirstWriter&) = delete;
  FirstWriter& operator=(const FirstWriter&) = delete;
  ~FirstWriter() { rmdir(marker_.c_str()); }

 private:
  fs::path marker_;
};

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

Source local_source(const std::string& device, const std::string& engine) {
  static const std::string binary = hash_of_binary();
  const BuildInfo build = build_info();
  return {.program = fmt::format("nqueens {} {}", build.version, build.commit),
          .binary = binary,
          .host = host_name(),
          .device = device,
          .engine = engine};
}

LedgerWriter::LedgerWriter(const fs::path& folder, const Job& job, Source source, double head_start)
    : header_(make_header(name_of(job), started(std::move(source), head_start))),
      path_(folder / (header_.source.id + std::string(kLedgerExtension))),
      head_start_(head_start) {
  std::error_code error;
  fs::create_directories(folder, error);
  require_saved(error, folder);
  const FirstWriter turn(folder);
  require_own(folder, header_.job);
  // The file gets its name only when its header is whole, so that no reader takes it for damaged.
  const fs::path draft = folder / fmt::format(".{}", header_.source.id);
  error = put(draft, O_WRONLY | O_CREAT | O_EXCL, to_text(header_));
  if (!error) fs::rename(draft, path_, error);
  if (error) unlink(draft.c_str());
  require_saved(error, folder);
  // The name must survive a power cut too, but not every file system lets a folder be synced.
  [[maybe_unused]] const std::error_code unsynced = put(folder, O_RDONLY | O_DIRECTORY, "");
}

void LedgerWriter::save(std::span<const UnitValue> values) {
  const auto milliseconds = static_cast<std::uint64_t>(std::ceil((head_start_ + stopwatch_.seconds()) * 1000));
  std::string text;
  for (const UnitValue& value : values) text += to_text(Record{value.unit.id, value.value, milliseconds}, header_);
  require_saved(put(path_, O_WRONLY | O_APPEND, text), path_);
}

}  // namespace nqueens::ledger
