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
  std::string file;  ///< The name of its export in the report's folder.
};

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
  std::vector<std::string> not_confirmed;
  /// With which to check it, from within its folder.
  std::vector<std::string> commands;
};

/// Names the exports, and counts the symmetric solutions with the options. Throws InputError for runs of two boards.
Report make_report(std::vector<ReportedRun> runs, const Options& options);

std::string to_markdown(const Report& report);

}  // namespace nqueens::audit
