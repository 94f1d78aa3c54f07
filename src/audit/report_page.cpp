// A report as a page for people.
#include <fmt/core.h>

#include "audit/report.hpp"
#include "base/text.hpp"
#include "ledger/job_name.hpp"

namespace nqueens::audit {
namespace {

std::string section(std::string_view title, const std::vector<std::string>& sentences) {
  std::string text = sentences.empty() ? "" : fmt::format("\n## {}\n\n", title);
  for (const std::string& sentence : sentences) text += fmt::format("- {}\n", markdown_text(sentence));
  return text;
}

std::string verdict(const Report& report) {
  if (!report.faults.empty()) return "**There is no result.** The runs have faults.";
  if (!report.total) return "**There is no result yet.** No run is whole.";
  const std::string_view standing = !report.confirmed ? "It is **not confirmed**: a single wrong unit would go unseen."
                                    : report.counted_twice
                                        ? "It is **confirmed**: two different searches agree."
                                        : "It is **confirmed**: two independent searches gave the value of every unit.";
  return fmt::format("The board has **{}** solutions. {}", report.total->to_string(), standing);
}

std::string figures(const Report& report) {
  std::string text = "| Figure | Value |\n|---|---|\n";
  const auto row = [&](std::string_view name, std::string_view value) {
    text += fmt::format("| {} | {} |\n", name, value);
  };
  for (const ReportedRun& run : report.runs) {
    row(fmt::format("The total by `{}`", run.status.scheme), run.status.total ? run.status.total->to_string()
                                                             : run.status.wrong_total.empty()
                                                                 ? "None yet"
                                                                 : "Wrong: see the faults");
  }
  if (const std::optional<Published>& published = report.published) {
    const std::string_view relation = !report.total                      ? ""
                                      : report.total == published->total ? ", which is equal"
                                                                         : ", which **differs**";
    row(published->confirmed ? "The published total" : "The published total, from one run",
        published->total.to_string() + std::string(relation));
  }
  if (report.unique) {
    row("Up to rotation and reflection (OEIS A002562)", report.unique->unique.to_string());
    row("Unchanged by a half turn (A032522)", report.unique->half_turn.to_string());
    row("Unchanged by a quarter turn (A033148)", report.unique->quarter_turn.to_string());
  }
  return text;
}

std::string describe_run(const ReportedRun& run) {
  const RunStatus& status = run.status;
  std::string text = fmt::format(
      "\n## The run by `{0}`\n\nIts values are in [{1}]({1}), whose digest is `{2}`.\n\nOf its {3}, {4} have a value. "
      "An independent search confirmed {5}, and a second device repeated {6} more. Disputes that were settled: {7}.\n\n"
      "| Role | Units | Time | Engine | Device | Host | Program | SHA-256 of its binary |\n"
      "|---|--:|--:|---|---|---|---|---|\n",
      status.scheme, run.file, run.exported.digest, counted(status.units, "unit"), status.units_done,
      status.units_confirmed, status.units_repeated, status.settled.size());
  for (const Contribution& part : status.contributions) {
    text += fmt::format("| {} | {} | {} | {} | {} | {} | {} | {} |\n",
                        part.role == Role::kCount ? "Counted" : "Verified", part.units, format_duration(part.seconds),
                        markdown_text(part.engine), markdown_text(part.device), markdown_text(part.host),
                        markdown_text(part.program), part.binary.empty() ? "Not recorded" : markdown_text(part.binary));
  }
  return text;
}

}  // namespace

std::string to_markdown(const Report& report) {
  const Board& board = report.runs.front().status.board;
  std::string text = fmt::format("# The N-Queens count for n={}\n\n", board.size());
  if (!board.empty())
    text +=
        fmt::format("Some squares are closed. The exports name the board as `{}`.\n\n", ledger::name_of({board}).board);
  text += fmt::format("{}\n\n{}", verdict(report), figures(report));
  text += section("Faults", report.faults) + section("What is not confirmed", report.not_confirmed);
  for (const ReportedRun& run : report.runs) text += describe_run(run);
  text +=
      "\n## How to check it\n\nThe devices and the verifications above are as the runs' own files state them. These "
      "commands, run in this\n"
      "folder, trust only what they recompute. A sample shows that wrong units are rare, and only `--all` that there "
      "is none.\n\n```sh\n";
  for (const std::string& command : report.commands) text += command + '\n';
  return text + "```\n";
}

}  // namespace nqueens::audit
