// The commands for the folder of a record run: `status`, `verify`, `export` and `report`.
#include <fmt/core.h>

#include <csignal>
#include <fstream>
#include <sstream>

#include "audit/report.hpp"
#include "cli/console.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "run/ledger/format.hpp"
#include "solutions/symmetric.hpp"

namespace nqueens::cli {
namespace {

namespace fs = std::filesystem;

/// As Slurm's --array takes them: "0-3,7".
std::string as_ranges(std::span<const std::uint64_t> numbers) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    text += fmt::format("{}{}", text.empty() ? "" : ",", numbers[first]);
    if (last > first) text += fmt::format("-{}", numbers[last]);
  }
  return text;
}

std::string describe_rate(double share_per_hour) {
  const std::string whole = fmt::format("the whole run in {}", format_duration(3600 / share_per_hour));
  return share_per_hour < 1 ? fmt::format("{:.3g}% an hour, or {}", share_per_hour * 100, whole) : whole;
}

void show_row(std::string_view heading, std::string_view text) { show(fmt::format("{:<11}{}\n", heading, text)); }

void show_disputes(std::string_view heading, std::span<const Dispute> disputes) {
  for (const Dispute& dispute : disputes.first(std::min(disputes.size(), kMostShown))) {
    show_row(heading, (dispute.value ? fmt::format("as {}: ", dispute.value->to_string()) : "") + dispute.testimony);
  }
  if (disputes.size() > kMostShown) show_row(heading, counted(disputes.size(), "unit") + " in all, which --json lists");
}

void show_report(const RunStatus& status) {
  show_row("run", ledger::describe(ledger::name_of({status.board, status.scheme})));
  show_row("done", fmt::format("{} by cost, {} of {}", format_share(status.done), status.units_done,
                               counted(status.units, "unit")));
  show_row("confirmed", counted(status.units_confirmed, "unit") + " by an independent search");
  if (status.units_repeated > 0)
    show_row("repeated", counted(status.units_repeated, "unit") + " by the same search on a second device");
  if (status.done_per_hour) show_row("rate", describe_rate(*status.done_per_hour));
  if (status.units_done < status.units) {
    show_row("time left", status.seconds_left ? format_duration(*status.seconds_left) : "not known yet");
    if (const std::optional<Projection>& total = status.projection) {
      show_row("projected",
               fmt::format("{:.4g} solutions, from {:.4g} to {:.4g}", total->total, total->least, total->most));
    }
    if (status.shards > 1) {
      show_row("unfinished", fmt::format("shards {0} of {1}, which --shard {0}/{1} takes",
                                         as_ranges(status.unfinished_shards), status.shards));
    }
  }
  if (status.expected_total) {
    const std::string own = status.total ? fmt::format(", and the total is {:.4g}", status.total->to_double()) : "";
    show_row("expected", fmt::format("{:.4g} from the trend of smaller boards{}", *status.expected_total, own));
  }
  if (status.units_distrusted > 0)
    show_row("to redo", counted(status.units_distrusted, "unit") + " that only a device that was proved wrong gave");
  show_disputes("in dispute", status.disputed);
  if (!status.disputed.empty()) show_row("", "verify --device cpu settles a dispute");
  show_disputes("settled", status.settled);
  for (const Contribution& part : status.contributions) {
    show_row(part.role == Role::kCount ? "counted" : "verified",
             fmt::format("{} ({}) in {} by {} on {} of {}, {}", format_share(part.share), counted(part.units, "unit"),
                         format_duration(part.seconds), part.engine, part.device, part.host, part.program));
  }
}

/// Whether the report would replace, or be confused with, a file that no earlier report of these runs has written.
bool is_foreign(const fs::path& file, std::span<const audit::ReportedRun> runs) {
  const auto text_of = [](const fs::path& path) { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); };
  const std::string name = file.filename();
  if (name == "report.md") return !text_of(file).starts_with("# The N-Queens count");
  if (name == "report.json") return text_of(file).find("nqueens_report") == std::string::npos;
  if (name == "check.cpp" || name == "b000170.txt")
    return text_of(file.parent_path() / "report.md").find(name) == std::string::npos;
  const auto is_its_export = [&](const audit::ReportedRun& run) {
    const std::string& own = run.exported.text;
    return run.file == name && text_of(file).starts_with(own.substr(0, own.find("# units")));
  };
  return file.extension() == ".csv" && std::ranges::none_of(runs, is_its_export);
}

}  // namespace

Status show_status(const Arguments& arguments) {
  const Context context(arguments);
  const RunStatus status = run_status(arguments.paths.front(), context.options);
  if (!arguments.json && !arguments.quiet) show_report(status);
  if (!status.wrong_total.empty()) throw MismatchError(status.wrong_total);
  if (!status.total && !status.unexpected.empty()) say(status.unexpected);
  if (arguments.json) print_json(status);
  else if (status.total) print_line(status.total->to_string());
  return status.total ? Status::kDone : Status::kUnfinished;
}

Status run_verify(const Arguments& arguments) {
  VerifyOptions selection = arguments.verify;
  selection.shard = arguments.shard;
  if (arguments.all) selection.sample.reset();
  const fs::path& path = arguments.paths.front();
  std::error_code unknown;
  const bool is_file = fs::exists(path, unknown) && !fs::is_directory(path, unknown);
  if (!is_file && (selection.size || arguments.run)) {
    throw InputError(fmt::format("--size and --run go with a file, and {} is none", path.string()));
  }
  Context context(arguments);
  if (arguments.run) context.options.record = RecordRun{*arguments.run, selection.shard};
  // An audit must outlive whatever reads its log.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  context.console.begin("verify");
  const Findings findings =
      is_file ? verify_file(path, selection, context.options) : verify_run(path, selection, context.options);
  context.console.erase_bar();
  if (arguments.json) {
    print_json(findings);
  } else {
    for (const std::string& result : findings.results) print_line(result);
  }
  if (!is_file && !selection.against) {
    say(fmt::format("{} confirmed by an independent search, {} only repeated on a second device, and {} neither",
                    counted(findings.confirmed, "unit"), findings.repeated, findings.gained_nothing));
  }
  if (findings.seed) say(fmt::format("--seed {} draws this sample again", *findings.seed));
  if (!findings.rules_out.empty()) say(findings.rules_out);
  if (!findings.unfinished.empty()) say(findings.unfinished);
  if (findings.mismatches > 0) return Status::kFault;
  if (!findings.wrong_total.empty()) throw MismatchError(findings.wrong_total);
  return findings.passed() ? Status::kDone : Status::kUnfinished;
}

Status run_export(const Arguments& arguments) {
  const Context context(arguments);
  const RunExport exported = export_run(arguments.paths.front(), context.options);
  print(exported.text);
  if (!exported.wrong_total.empty()) throw MismatchError(exported.wrong_total);
  if (exported.missing_units == 0) return Status::kDone;
  say(fmt::format("the run is unfinished: the export lacks {}", counted(exported.missing_units, "unit")));
  return Status::kUnfinished;
}

Status run_report(const Arguments& arguments) {
  const fs::path& out = *arguments.out;
  std::error_code unknown;
  if (out.empty() || (fs::exists(out, unknown) && !fs::is_directory(out, unknown)))
    throw InputError(fmt::format("--out needs a folder, and '{}' is none", out.string()));
  Context context(arguments);
  Options reading = context.options;
  reading.on_note = nullptr;
  std::vector<audit::ReportedRun> runs;
  // The runs' folders are only read, unless one has begun the symmetric counts.
  context.options.record = RecordRun{out};
  for (const fs::path& folder : arguments.paths) {
    runs.push_back(audit::read_run(folder, reading));
    if (solutions::has_symmetric_counts(folder)) context.options.record = RecordRun{folder};
  }
  if (runs.size() == 2 && fs::equivalent(arguments.paths.front(), arguments.paths.back(), unknown))
    throw InputError("both runs are the same folder: give it once");
  if (runs.size() == 2 && runs.back().file == runs.front().file)
    runs.back().file = runs.back().status.scheme + "-2.csv";
  for (const fs::path& file : fs::directory_iterator(out, unknown)) {
    if (is_foreign(file, runs)) throw InputError(file.string() + " is no part of this report: use another folder");
  }
  context.console.begin("symmetric solutions");
  audit::Report report = audit::make_report(std::move(runs), context.options);
  for (const std::string& author : arguments.authors) report.authors.push_back(printable(author));
  context.console.erase_bar();
  fs::create_directories(out, unknown);
  if (unknown) throw InputError(fmt::format("cannot use the folder '{}': {}", out.string(), unknown.message()));
  audit::write_files(report, out);
  write_file(out / "report.json", to_json(report));
  print_line(printable((out / "report.md").string()));
  for (const std::string& fault : report.faults) say(fault);
  for (const std::string& step : report.next_steps) say(step);
  if (!report.faults.empty()) return Status::kFault;
  if (!report.confirmed) say("the total is not confirmed, and the report says so");
  const bool whole =
      std::ranges::all_of(report.runs, [](const audit::ReportedRun& run) { return run.status.total.has_value(); });
  if (!whole) say("a run is unfinished");
  return whole ? Status::kDone : Status::kUnfinished;
}

}  // namespace nqueens::cli
