// nqueens verify
#include <fmt/core.h>

#include <csignal>
#include <limits>

#include "base/text.hpp"
#include "cli/common_options.hpp"
#include "cli/context.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "cli/values.hpp"
#include "nqueens/runs.hpp"

namespace nqueens::cli {
namespace {

VerifyOptions read_selection(const Arguments& arguments) {
  constexpr std::uint64_t kMost = std::numeric_limits<std::uint64_t>::max();
  VerifyOptions selection;
  if (arguments.has("--all")) {
    if (arguments.has("--sample") || arguments.has("--seed"))
      throw InputError("--all takes neither --sample nor --seed");
    selection.sample.reset();
  }
  if (const auto text = arguments.get("--sample")) selection.sample = parse_number("--sample", *text, 1, kMost);
  if (const auto text = arguments.get("--seed")) selection.seed = parse_number("--seed", *text, 0, kMost);
  if (const auto text = arguments.get("--shard")) selection.shard = parse_shard(*text);
  if (const auto path = arguments.get("--against")) selection.against = *path;
  if (const auto text = arguments.get("--size")) selection.size = parse_int("--size", *text, 0, kMaxSize);
  return selection;
}

Status run_verify(const Arguments& arguments) {
  const VerifyOptions selection = read_selection(arguments);
  const std::filesystem::path path = arguments.at("PATH");
  std::error_code unknown;
  const bool is_file = std::filesystem::exists(path, unknown) && !std::filesystem::is_directory(path, unknown);
  if (!is_file && (selection.size || arguments.has("--run"))) {
    throw InputError(fmt::format("--size and --run go with a file, and {} is none", path.string()));
  }
  Context context(arguments);
  if (const auto folder = arguments.get("--run")) context.options.record = RecordRun{*folder, selection.shard};
  // An audit must outlive whatever reads its log.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  context.console.begin("verify");
  const Findings findings =
      is_file ? verify_file(path, selection, context.options) : verify_run(path, selection, context.options);
  context.console.erase_bar();
  if (arguments.has("--json")) {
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

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Recompute the values of a record run or of a published file",
          .usage = "DIR|FILE [--sample K | --all] [options]",
          .description =
              "Recomputes a sample of the units, and those in dispute, by an independent search where it can. It saves "
              "its values in the run, and --all resumes. A value that differs from a stored one gives status 1, and is "
              "settled if the devices allow it. A FILE is an export, or records of ColorSplit or pnqueens: it is "
              "checked in itself, and then a sample is recomputed.",
          .options =
              {{.name = "PATH", .help = "A run's folder, or a file", .completion = Completion::kFile, .required = true},
               {"--sample", "K", "How many to recompute; 32 by default"},
               {"--all", "", "Recompute everything"},
               {"--seed", "SEED", "Draw the sample by this number, and not at random"},
               {.name = "--against",
                .value = "FILE",
                .help = "Compare a run with another's export, ColorSplit's chunks or pnqueens's row sets",
                .completion = Completion::kFile},
               {"--size", "N", "The board of a file that does not say it"},
               {.name = "--run",
                .value = "DIR",
                .help = "With a file and --all: keep the recomputed values in this folder, to resume",
                .completion = Completion::kFolder},
               shard_option(),
               device_option(),
               threads_option(),
               memory_option(),
               time_limit_option(),
               json_option(),
               quiet_option()},
          .examples = {{"nqueens verify q26", "Recompute a sample of a saved run"},
                       {"nqueens verify q26 --all --shard 0/8", "An eighth of a full audit"},
                       {"nqueens verify q26 --against theirs.csv", "Compare with another run"},
                       {"nqueens verify q26.csv --sample 100 --seed 7", "Audit somebody's export"}},
          .run = run_verify};
}

}  // namespace nqueens::cli
