// What one or two runs of a board show, and what they do not, for publication.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nqueens/runs.hpp"
#include "nqueens/solutions.hpp"
#include "run/published.hpp"

namespace nqueens::audit {

struct ReportedRun {
  RunStatus status;
  RunExport exported;
  std::vector<Count> values;  ///< Of each unit, or 0.
  /// Of the count, in UTC, as 2026-03-14.
  std::string first_day;
  std::string last_day;
  /// What a reader's sample would take on the devices that counted.
  double sample_hours = 0;
  std::string file;  ///< The name of its export in the report's folder.

  /// The time of all its devices, added up.
  [[nodiscard]] double hours(Role role) const;
};

ReportedRun read_run(const std::filesystem::path& folder, const Options& options);

struct Report {
  std::vector<ReportedRun> runs;
  /// Empty if no run is whole, or if two differ.
  std::optional<Count> total;
  /// Whether two different searches gave it: two methods, or a count and its transposed one.
  bool counted_twice = false;
  /// Whether that holds, or two independent opinions gave every unit of one run.
  bool confirmed = false;
  std::optional<UniqueCounts> unique;
  std::optional<Published> published;
  // Whole sentences.
  std::vector<std::string> faults;
  std::vector<std::string> next_steps;
  std::vector<std::string> not_confirmed;
  std::vector<std::string> shared_code;
  /// With which to check it, from within its folder.
  std::vector<std::string> commands;
  std::vector<std::string> authors;
};

/// Counts the symmetric solutions with the options. Throws InputError for runs of two boards.
Report make_report(std::vector<ReportedRun> runs, const Options& options);

/// All but the JSON: the page, the exports, check.cpp and the b-file. Throws StorageError.
void write_files(const Report& report, const std::filesystem::path& folder);

}  // namespace nqueens::audit
