// Writes one new file of a ledger.
#pragma once

#include <filesystem>
#include <span>

#include "base/clock.hpp"
#include "ledger/format.hpp"
#include "schedule/scheduler.hpp"

namespace nqueens::ledger {

/// Nobody else writes to its file, so it needs no lock. The file only grows, and is closed between saves, because
/// synced drives and NFS may show nothing of a file that is still open. Every failure throws StorageError.
class LedgerWriter {
 public:
  /// Creates the folder if need be. The source gets its id, its binary and its start here. Throws InputError as
  /// require_own() does, even if the other job starts at the same moment.
  LedgerWriter(const std::filesystem::path& folder, const Job& job, Source source);

  /// Returns once the values are on the disk.
  void save(std::span<const UnitValue> values);

 private:
  Header header_;
  std::filesystem::path path_;
  Stopwatch stopwatch_;
};

}  // namespace nqueens::ledger
