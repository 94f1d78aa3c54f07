// Finds and reads the files of a run's folder. Nothing here changes it.
#pragma once

#include <filesystem>

#include "ledger/ledger.hpp"

namespace nqueens::ledger {

/// Reads every ledger file in the folder. A folder that does not exist is an empty ledger.
/// Throws InputError as Facts::add_file() does, and StorageError if a file cannot be read.
Ledger read_ledger(const std::filesystem::path& folder, const Job& job);

/// The same, and tells the options' on_warning of damaged files and of devices that were proved wrong.
Ledger load_ledger(const std::filesystem::path& folder, const Job& job, const Options& options);

void warn_of_wrong_devices(const Ledger& ledger, const Options& options);

/// Throws InputError if the folder belongs to another job, or the symmetric counts in its subfolders to another board.
/// A name without a scheme stands for any job of its board.
void require_own(const std::filesystem::path& folder, const JobName& job);

/// The job that the folder belongs to, if it has a sound file.
std::optional<JobName> find_job(const std::filesystem::path& folder);

/// The same. Throws InputError if it holds no ledger file, and UnfinishedError if it holds
/// only damaged ones.
JobName identify_ledger(const std::filesystem::path& folder);

}  // namespace nqueens::ledger
