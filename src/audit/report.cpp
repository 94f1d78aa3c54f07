#include "audit/report.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <set>
#include <utility>

#include "audit/check_source.hpp"
#include "core/text.hpp"
#include "run/saved_run.hpp"
#include "solutions/symmetric.hpp"

namespace nqueens::audit {
namespace {

constexpr int kReadersSample = 100;

ledger::JobName job_of(const ReportedRun& run) { return ledger::name_of({run.status.board, run.status.scheme}); }

void judge_run(const ReportedRun& run, Report& report) {
  const RunStatus& status = run.status;
  if (!status.wrong_total.empty())
    report.faults.push_back(fmt::format("In the run by {}, {}.", status.scheme, status.wrong_total));
  if (!status.disputed.empty())
    report.faults.push_back(
        fmt::format("The run by {} has {} in dispute.", status.scheme, counted(status.disputed.size(), "unit")));
  if (!status.unexpected.empty())
    report.not_confirmed.push_back(fmt::format("In the run by {}, {}.", status.scheme, status.unexpected));
  if (status.units_done < status.units) {
    report.not_confirmed.push_back(fmt::format("The run by {} is unfinished, with {} of {}.", status.scheme,
                                               status.units_done, counted(status.units, "unit")));
  }
  for (const std::string& device : status.wrong_devices) {
    report.not_confirmed.push_back(fmt::format(
        "In the run by {}, {} was proved wrong, and no value rests on its word alone.", status.scheme, device));
  }
  if (status.units_confirmed < status.units_done) {
    report.not_confirmed.push_back(fmt::format("In the run by {}, {} of {} were not recomputed by other code.",
                                               status.scheme, status.units_done - status.units_confirmed,
                                               counted(status.units, "unit")));
  }
  report.commands.push_back(fmt::format("head -n -1 {} | sha256sum", run.file));
  report.commands.push_back(fmt::format("nqueens verify {} --sample {}", run.file, kReadersSample));
  // Outside the report's folder, whose files a reader must not trust.
  report.commands.push_back(
      fmt::format("nqueens verify {} --all --run ~/audit-{}", run.file, run.exported.digest.substr(0, 16)));
}

/// The part of a whole run's total that lies in units to which the other run gives the same value.
double share_in_common(const ReportedRun& one, const ReportedRun& other) {
  Count common;
  for (std::size_t unit = 0; unit < one.values.size(); ++unit) {
    if (one.values[unit] == other.values.at(unit)) common += one.values[unit];
  }
  return one.status.total == 0 ? 1 : common.to_double() / one.status.total.value().to_double();
}

/// Why two whole runs are not two independent computations. Empty if they are.
std::string why_dependent(const ReportedRun& one, const ReportedRun& other) {
  for (const ReportedRun* run : {&one, &other}) {
    for (const Contribution& part : run->status.contributions) {
      if (ledger::opinion_of(part.engine, run->status.scheme) != 0) continue;
      return fmt::format("The engine '{}' is unknown, so its run may repeat the other's computation.", part.engine);
    }
  }
  const Config first = make_config(one.status.board, one.status.scheme, {});
  const Config second = make_config(other.status.board, other.status.scheme, {});
  if (first.method != second.method) return "";
  // The schemes of one method may differ only in name, and then one bug would give both the same wrong total.
  if (first.transposed == second.transposed) return "Both runs come from the same search.";
  // Transposing moves nearly every solution to another unit, so a copy shows even if some of it was changed.
  return share_in_common(one, other) > 0.5
             ? "The run and the transposed run give their units the same values, so they count as one computation."
             : "";
}

/// What two agreeing totals do not test against each other.
std::vector<std::string> shared_code(const RunStatus& one, const RunStatus& other) {
  std::set<std::string> engines;
  bool same_binary = false;
  for (const Contribution& ours : one.contributions) {
    for (const Contribution& theirs : other.contributions) {
      if (ours.role != Role::kCount || theirs.role != Role::kCount) continue;
      if (ours.engine == theirs.engine) engines.insert(ours.engine);
      same_binary = same_binary || (!ours.binary.empty() && ours.binary == theirs.binary);
    }
  }
  std::vector<std::string> sentences{
      fmt::format("Both runs come from nqueens{}, and share its scheduler, its ledger and its 128-bit sums.",
                  same_binary ? ", in part or wholly from the same binary" : "")};
  if (!engines.empty())
    sentences.push_back(fmt::format("Both used the search code of {}.", fmt::join(engines, " and ")));
  if (one.scheme.starts_with("split") && other.scheme.starts_with("split")) {
    sentences.emplace_back(
        "Both rest on the colour split, with the same symmetries and the same rules for sharing tables. check.cpp "
        "shares no code with nqueens, and no tables between row sets.");
  }
  return sentences;
}

void judge_totals(Report& report) {
  const RunStatus& first = report.runs.front().status;
  const RunStatus& last = report.runs.back().status;
  if (first.total && last.total && first.total != last.total) {
    report.faults.push_back(fmt::format("The totals differ: {} by {}, and {} by {}.", first.total->to_string(),
                                        first.scheme, last.total->to_string(), last.scheme));
    report.next_steps = {
        "First run 'nqueens verify DIR --sample 1000' on both runs, on other devices than counted them. That finds a "
        "device which errs often.",
        "If both pass, run 'nqueens verify DIR --all' on both at once. Nothing in the values shows which unit is "
        "wrong, so only recomputing can find it. Each names a wrong unit as soon as it meets one.",
        "Settle that unit by 'nqueens verify DIR --device cpu --sample 1', finish the run by 'nqueens count' if "
        "status asks for it, and write the report again. Once the totals agree, the audits can stop."};
  }
  if (report.runs.size() == 2) report.shared_code = shared_code(first, last);
  if (!report.faults.empty()) return;
  report.total = first.total ? first.total : last.total;
  const std::string one_computation =
      report.runs.size() == 2 && first.total && last.total
          ? why_dependent(report.runs.front(), report.runs.back())
          : "No different search, such as the transposed count or another method, has reached this total.";
  report.counted_twice = one_computation.empty();
  const auto wholly_verified = [](const RunStatus& status) {
    return status.total && status.units_confirmed == status.units;
  };
  report.confirmed = report.counted_twice || wholly_verified(first) || wholly_verified(last);
  if (report.total && !report.counted_twice) report.not_confirmed.insert(report.not_confirmed.begin(), one_computation);
  if (report.total && report.published && report.published->total != report.total) {
    report.not_confirmed.emplace_back("The total differs from the one published count, which nobody has confirmed.");
  }
}

// A report as a page for people.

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
  if (const std::optional<double>& expected = report.runs.front().status.expected_total) {
    const std::string gap = report.total ? fmt::format(", from which the total differs by {:+.2f}%",
                                                       (report.total->to_double() / *expected - 1) * 100)
                                         : "";
    row("Expected from the trend of smaller boards", fmt::format("{:.4g}{}", *expected, gap));
  }
  if (report.unique) {
    row(fmt::format("Q({0}), term {0} of OEIS A000170: see [the b-file](b000170.txt)",
                    report.runs.front().status.board.size()),
        report.unique->total.to_string());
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
      "It was counted from {8} to {9} (UTC), in {10:.2f} device-hours, and verified in {11:.2f} more. A device is one "
      "GPU, or the CPU of one process. "
      "Recomputing a sample of {12} units would take a reader about {13} on one such device.\n\n"
      "| Role | Units | Time | Engine | Device | Host | Program | SHA-256 of its binary |\n"
      "|---|--:|--:|---|---|---|---|---|\n",
      status.scheme, run.file, run.exported.digest, counted(status.units, "unit"), status.units_done,
      status.units_confirmed, status.units_repeated, status.settled.size(), run.first_day, run.last_day,
      run.hours(Role::kCount), run.hours(Role::kVerify), kReadersSample, format_duration(run.sample_hours * 3600));
  for (const Contribution& part : status.contributions) {
    text += fmt::format("| {} | {} | {} | {} | {} | {} | {} | {} |\n",
                        part.role == Role::kCount ? "Counted" : "Verified", part.units, format_duration(part.seconds),
                        markdown_text(part.engine), markdown_text(part.device), markdown_text(part.host),
                        markdown_text(part.program), part.binary.empty() ? "Not recorded" : markdown_text(part.binary));
  }
  return text;
}

std::string to_markdown(const Report& report) {
  const Board& board = report.runs.front().status.board;
  std::string text = fmt::format("# The N-Queens count for n={}\n\n", board.size());
  if (!report.authors.empty()) text += markdown_text(fmt::format("By {}.", fmt::join(report.authors, ", "))) + "\n\n";
  if (!board.empty())
    text +=
        fmt::format("Some squares are closed. The exports name the board as `{}`.\n\n", ledger::name_of({board}).board);
  text += fmt::format("{}\n\n{}", verdict(report), figures(report));
  text += section("Faults", report.faults) + section("What to do next", report.next_steps) +
          section("Limits of this evidence", report.not_confirmed) +
          section("What the two runs share", report.shared_code);
  for (const ReportedRun& run : report.runs) text += describe_run(run);
  text +=
      "\n## How to check it\n\nThe devices and the verifications above are as the runs' own files state them. These "
      "commands, run in this\n"
      "folder, trust only what they recompute. A sample shows that wrong units are rare, and only `--all` that there "
      "is none.\n\n```sh\n";
  for (const std::string& command : report.commands) text += command + '\n';
  return text +
         "```\n\n[check.cpp](check.cpp) computes any one unit of `split` or `split-transposed` without nqueens. It is "
         "short enough to read, and its first lines say how to run it.\n";
}

/// The terms of A000170 up to this board's, as the OEIS takes them. The earlier ones are the published ones.
std::string b_file(const Report& report, Count total) {
  const int last = report.runs.front().status.board.size();
  std::string text =
      fmt::format("# A000170. The terms before a({0}) are the published ones. a({0}) is from nqueens, and is {1}.\n",
                  last, report.confirmed ? "confirmed" : "not confirmed");
  if (!report.authors.empty()) text += fmt::format("# Counted by {}.\n", fmt::join(report.authors, ", "));
  for (int n = 0; n < last; ++n) {
    const std::optional<Published> term = published_total(n);
    text += term ? fmt::format("{} {}\n", n, term->total.to_string())
                 : fmt::format("# Put a({}) here before you submit this file: nqueens does not know it.\n", n);
  }
  return text + fmt::format("{} {}\n", last, total.to_string());
}

}  // namespace

double ReportedRun::hours(Role role) const {
  double seconds = 0;
  for (const Contribution& part : status.contributions) seconds += part.role == role ? part.seconds : 0;
  return seconds / 3600;
}

ReportedRun read_run(const std::filesystem::path& folder, const Options& options) {
  const SavedRun saved(folder, options);
  ReportedRun run{.status = saved.status(options), .exported = saved.exported({}), .file = saved.job->scheme + ".csv"};
  // A draw favours the costly units, about in proportion to their cost.
  double share_of_a_draw = 0;
  const double cost = cost_of(saved.units);
  for (const Unit& unit : saved.units) {
    share_of_a_draw += unit.cost / cost * unit.cost / cost;
    run.values.push_back(saved.ledger.value(run.values.size()).value_or(0));
  }
  if (run.status.done > 0)
    run.sample_hours = std::min(1.0, kReadersSample * share_of_a_draw) * run.hours(Role::kCount) / run.status.done;
  std::set<std::string> days;
  for (const ledger::Attempt& attempt : saved.ledger.attempts()) {
    if (attempt.source.role != Role::kCount || attempt.units == 0) continue;
    for (const std::uint64_t time : {attempt.source.started, attempt.source.started + attempt.milliseconds})
      days.insert(fmt::format("{:%F}", fmt::gmtime(static_cast<std::time_t>(time / 1000))));
  }
  run.first_day = days.empty() ? "?" : *days.begin();
  run.last_day = days.empty() ? "?" : *days.rbegin();
  return run;
}

Report make_report(std::vector<ReportedRun> runs, const Options& options) {
  if (job_of(runs.front()).board != job_of(runs.back()).board) {
    throw InputError(fmt::format("one run is {} and the other {}: give two runs of one board",
                                 ledger::describe(job_of(runs.front())), ledger::describe(job_of(runs.back()))));
  }
  Report report{.runs = std::move(runs)};
  const Board& board = report.runs.front().status.board;
  if (board.empty()) report.published = published_total(board.size());
  for (const ReportedRun& run : report.runs) judge_run(run, report);
  judge_totals(report);
  if (report.total && board.empty()) {
    try {
      report.unique = solutions::unique_counts(board.size(), *report.total, options);
      report.not_confirmed.emplace_back(
          "The unique count also rests on the two symmetric counts, which were computed once.");
      report.commands.push_back(fmt::format("nqueens count {} --symmetric", board.size()));
    } catch (const MismatchError& error) {
      report.faults.push_back(fmt::format("By Burnside's lemma, {}.", error.what()));
      report.total.reset();
      report.confirmed = false;
    }
  }
  if (report.total && !report.published)
    report.not_confirmed.emplace_back("nqueens knows of no published count of this board.");
  return report;
}

void write_files(const Report& report, const std::filesystem::path& folder) {
  for (const ReportedRun& run : report.runs) write_file(folder / run.file, run.exported.text);
  write_file(folder / "check.cpp", kCheckSource);
  // An earlier report's b-file must not outlive its total.
  if (report.unique) write_file(folder / "b000170.txt", b_file(report, report.unique->total));
  else std::filesystem::remove(folder / "b000170.txt");
  write_file(folder / "report.md", to_markdown(report));
}

}  // namespace nqueens::audit
