#include "ledger/writer.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

#include "base/text.hpp"
#include "ledger/folder.hpp"
#include "ledger/sha256.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::ledger {
namespace {

namespace fs = std::filesystem;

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

Source started_now(Source source) {
  static const std::string binary = hash_of_binary();
  source.binary = binary;
  std::random_device entropy;
  source.id = fmt::format("{:08x}{:08x}", entropy(), entropy());
  source.started = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  return source;
}

/// Lets one process at a time into a folder that has no ledger file yet, so that the first file decides whose it is.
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

LedgerWriter::LedgerWriter(const fs::path& folder, const Job& job, Source source)
    : header_(make_header(name_of(job), started_now(std::move(source)))),
      path_(folder / (header_.source.id + std::string(kLedgerExtension))) {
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
  const auto milliseconds = static_cast<std::uint64_t>(std::ceil(stopwatch_.seconds() * 1000));
  std::string text;
  for (const UnitValue& value : values) text += to_text(Record{value.unit.id, value.value, milliseconds}, header_);
  require_saved(put(path_, O_WRONLY | O_APPEND, text), path_);
}

}  // namespace nqueens::ledger
