// nqueens report
#include "audit/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit/symmetric.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/common_options.hpp"
#include "cli/context.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"

namespace nqueens::cli {
namespace {

namespace fs = std::filesystem;

void write_folder(const fs::path& out, const audit::Report& report) {
  std::error_code error;
  fs::create_directories(out, error);
  if (error) throw InputError(fmt::format("cannot use the folder '{}': {}", out.string(), error.message()));
  for (const fs::directory_entry& entry : fs::directory_iterator(out)) {
    const fs::path name = entry.path().filename();
    if (name.extension() != ".csv" || std::ranges::count(report.runs, name.string(), &audit::ReportedRun::file) > 0)
      continue;
    throw InputError(
        fmt::format("{} is no part of this report: give the report a folder of its own", entry.path().string()));
  }
  for (const audit::ReportedRun& run : report.runs) write_file(out / run.file, run.exported.text);
  write_file(out / "report.json", to_json(report));
  write_file(out / "report.md", audit::to_markdown(report));
}

Status run_report(const Arguments& arguments) {
  const fs::path out = arguments.at("--out");
  std::error_code unknown;
  if (out.empty() || (fs::exists(out, unknown) && !fs::is_directory(out, unknown)))
    throw InputError(fmt::format("--out needs a folder, and '{}' is none", out.string()));
  Context context(arguments);
  Options reading = context.options;
  reading.on_note = nullptr;
  std::vector<audit::ReportedRun> runs;
  // The runs' folders are only read, unless one has begun the symmetric counts.
  context.options.record = RecordRun{out};
  for (const std::string_view operand : {"DIR", "DIR2"}) {
    for (const std::string& folder : arguments.all(operand)) {
      runs.push_back({run_status(folder, reading), export_run(folder)});
      if (audit::has_symmetric_counts(folder)) context.options.record = RecordRun{folder};
    }
  }
  if (runs.size() == 2 && fs::equivalent(arguments.at("DIR"), arguments.at("DIR2"), unknown))
    throw InputError("both runs are the same folder: give it once");
  context.console.begin("symmetric solutions");
  const audit::Report report = audit::make_report(std::move(runs), context.options);
  context.console.erase_bar();
  write_folder(out, report);
  print_line(printable((out / "report.md").string()));
  for (const std::string& fault : report.faults) say(fault);
  if (!report.faults.empty()) return Status::kFault;
  if (!report.confirmed) say("the total is not confirmed, and the report says so");
  const bool whole =
      std::ranges::all_of(report.runs, [](const audit::ReportedRun& run) { return run.status.total.has_value(); });
  if (!whole) say("a run is unfinished");
  return whole ? Status::kDone : Status::kUnfinished;
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .summary = "Write a record's evidence, fit to publish",
      .usage = "DIR [DIR2] --out FOLDER [options]",
      .description =
          "Writes a page, its JSON and the runs' exports: the totals, the unique count, which devices and binaries did "
          "what, what was verified, what is not confirmed, and how to check it. Totals that differ give status 1.",
      .options = {folder_operand(),
                  {.name = "DIR2",
                   .help = "A second run of the board, such as its transposed one",
                   .completion = Completion::kFolder},
                  {.name = "--out",
                   .value = "FOLDER",
                   .help = "Where to write",
                   .completion = Completion::kFolder,
                   .required = true},
                  threads_option(),
                  quiet_option()},
      .examples = {{"nqueens report q26 t26 --out record26", "A count and its confirmation"}},
      .run = run_report};
}

}  // namespace nqueens::cli
