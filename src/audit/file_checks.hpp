// All that can be checked of another run's or program's file without a search.
#pragma once

#include <filesystem>
#include <string>

#include "audit/foreign_values.hpp"
#include "ledger/job_name.hpp"
#include "methods/table.hpp"
#include "nqueens/runs.hpp"

namespace nqueens::audit {

class CheckedFile {
 public:
  /// Reads the file, and tells the options' on_warning of each fault that it adds to `findings`. `size` is the n that
  /// the file must be for, if that is known. Throws InputError for a file that cannot be used.
  CheckedFile(const std::filesystem::path& path, std::optional<int> size, const Options& options, Findings& findings);

  /// "unit", "chunk" or "row set".
  [[nodiscard]] std::string_view noun() const;
  /// "chunk 7 is 40 on line 3 of FILE".
  [[nodiscard]] std::string describe(const ForeignValue& value) const;
  /// Adds a mismatch to the findings, and tells of it unless there have been very many.
  void report(std::string_view fault) const;
  [[noreturn]] void refuse(std::string_view cause) const;

  const std::string name;
  /// Its values rise by item, and each item is there once.
  ForeignFile content;
  int n = 0;

  // Of an export.
  Config config;
  SharedJob job;
  bool fits_digest = true;

 private:
  void read(const std::filesystem::path& path, std::optional<int> size);
  void check_digest();
  void merge_repeats();
  /// Returns the sum of the items, and whether they are all that the board has.
  std::pair<Count, bool> check_items();
  void check_total(Count sum, bool whole);

  const Options& options_;
  Findings& findings_;
};

}  // namespace nqueens::audit
