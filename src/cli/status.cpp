// nqueens status
#include <fmt/core.h>

#include "base/notes.hpp"
#include "base/text.hpp"
#include "cli/common_options.hpp"
#include "cli/context.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "ledger/job_name.hpp"
#include "nqueens/runs.hpp"

namespace nqueens::cli {
namespace {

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
  for (const Dispute& dispute : disputes.first(std::min(disputes.size(), kMostTold))) {
    show_row(heading, (dispute.value ? fmt::format("as {}: ", dispute.value->to_string()) : "") + dispute.testimony);
  }
  if (disputes.size() > kMostTold) show_row(heading, counted(disputes.size(), "unit") + " in all, which --json lists");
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
    if (status.shards > 1) {
      show_row("unfinished", fmt::format("shards {0} of {1}, as numbered in --shard I/{1}",
                                         as_ranges(status.unfinished_shards), status.shards));
    }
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

Status show_status(const Arguments& arguments) {
  const Context context(arguments);
  const RunStatus status = run_status(arguments.at("DIR"), context.options);
  if (!arguments.has("--json") && !arguments.has("--quiet")) show_report(status);
  if (!status.wrong_total.empty()) throw MismatchError(status.wrong_total);
  if (arguments.has("--json")) print_json(status);
  else if (status.total) print_line(status.total->to_string());
  return status.total ? Status::kDone : Status::kUnfinished;
}

}  // namespace

Command status_command() {
  return {.name = "status",
          .summary = "Show how far a record run has come",
          .usage = "DIR [--json] [--quiet]",
          .description =
              "Shows the share done, the rate, the time left, the unfinished shards and who did what, on standard "
              "error. Standard output is the total when the run is whole; otherwise it is empty and the status is 3.",
          .options = {folder_operand(), json_option(), quiet_option()},
          .examples = {{"nqueens status q26", "How far a saved run has come"}},
          .run = show_status};
}

}  // namespace nqueens::cli
