// nqueens bench
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <set>

#include "base/machine.hpp"
#include "base/text.hpp"
#include "bench/cards.hpp"
#include "bench/comparison.hpp"
#include "bench/environment.hpp"
#include "bench/folder.hpp"
#include "bench/json.hpp"
#include "bench/merge.hpp"
#include "bench/published_times.hpp"
#include "bench/records.hpp"
#include "bench/study.hpp"
#include "bench/table.hpp"
#include "cli/bench_settings.hpp"
#include "cli/common_options.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/output.hpp"
#include "cli/values.hpp"
#include "methods/table.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cli {
namespace {

enum class BenchFormat : std::uint8_t { kTable, kCsv, kJson, kMarkdown, kLatex };
constexpr std::array<std::string_view, 5> kBenchFormats = {"table", "csv", "json", "markdown", "latex"};

std::string render(const bench::Results& results, BenchFormat format) {
  if (format == BenchFormat::kCsv) return bench::to_csv(results);
  if (format == BenchFormat::kJson) return bench::to_json(results);
  const bench::Table table = bench::make_table(results);
  if (format == BenchFormat::kMarkdown) return bench::to_markdown(table);
  return format == BenchFormat::kLatex ? bench::to_latex(table) : bench::to_text(table);
}

/// What rows are set beside.
class Comparisons {
 public:
  explicit Comparisons(const Arguments& arguments)
      : reference_(bench::as_utf8(printable(arguments.get("--reference").value_or("")))),
        published_(arguments.has("--published")) {
    if (const auto path = arguments.get("--against")) earlier_ = bench::read_results(*path);
  }

  /// Throws InputError unless the reference, if there is one, is among these.
  void check(std::span<const bench::Series> all) const {
    std::set<std::string> titles;
    for (const bench::Series& series : all) {
      if (series.kind == bench::Series::Kind::kPublished) continue;
      if (is_named(series, reference_)) return;
      titles.insert("'" + title_of(series) + "'");
    }
    if (reference_.empty()) return;
    throw InputError(fmt::format("--reference takes an engine, a program or a series, and '{}' is none of these: {}",
                                 reference_, fmt::join(titles, ", ")));
  }

  [[nodiscard]] bench::Results added_to(bench::Results results, int first, int last) const {
    if (!reference_.empty()) results.reference = reference_;
    bench::add_over_reference(results);
    bench::add_efficiencies(results);
    if (earlier_) bench::add_earlier(results, *earlier_);
    if (published_) bench::add_published_times(results.rows, first, last);
    return results;
  }

 private:
  std::string reference_;
  bool published_;
  std::optional<bench::Results> earlier_;
};

/// The files come first, as a closed pipe ends the process. But a full disk must not cost the table.
void publish(const bench::Results& results, BenchFormat format, const std::optional<bench::Folder>& folder) {
  try {
    if (folder) folder->save(results);
    if (folder && !folder->plot(results))
      say("gnuplot is not installed: the data and scripts are written, but no plots");
  } catch (const Error&) {
    print(render(results, format));
    throw;
  }
  print(render(results, format));
}

Status status_of(const bench::Results& results) {
  const bench::Origin& origin = results.origins.front();
  if (origin.state == bench::State::kFailed) throw Error(origin.failure);
  if (origin.state == bench::State::kInterrupted) throw UnfinishedError("the benchmark was interrupted");
  if (results.rows.empty()) throw UnfinishedError("no board fits the budget: give smaller boards or a larger --budget");
  return Status::kDone;
}

/// Opens the folder of --out, if there is one and it is not open yet.
void open_folder(const Arguments& arguments, const bench::Results& results, std::optional<bench::Folder>& folder) {
  if (arguments.has("--out") && !folder) folder.emplace(arguments.at("--out"), results, say);
}

Status show_saved(const Arguments& arguments, BenchFormat format) {
  for (const std::string_view name : kTimingOptions) {
    if (!arguments.has(name)) continue;
    throw InputError(fmt::format("--from times nothing, so it takes no {}", name == "SIZES" ? "boards" : name));
  }
  const Comparisons comparisons(arguments);
  std::vector<bench::Results> saved;
  for (const std::string& path : arguments.all("--from")) saved.push_back(bench::read_results(path));
  const bench::Results merged = bench::merge(saved);
  if (merged.rows.empty()) throw InputError("the saved results have no rows");
  std::vector<bench::Series> series(merged.rows.size());
  std::ranges::transform(merged.rows, series.begin(), &bench::Row::series);
  comparisons.check(series);
  const bench::Results results = comparisons.added_to(merged, merged.rows.front().n, merged.rows.back().n);
  std::optional<bench::Folder> folder;
  open_folder(arguments, results, folder);
  publish(results, format, folder);
  return Status::kDone;
}

Status time_engines(const Arguments& arguments, BenchFormat format) {
  const bench::Settings settings = read_bench_settings(arguments);
  const Comparisons comparisons(arguments);
  const Interrupt interrupt;
  bench::Results results;
  bench::Origin& origin = results.origins.front();
  const cuda::Inventory inventory = bench::start_cards(settings, results);
  const std::vector<bench::Series> series = bench::list_series(settings, inventory.cards, default_threads());
  comparisons.check(series);
  origin.facts = bench::gather_facts(settings, inventory, command_line(bench_command(), arguments));
  std::optional<bench::Folder> folder;

  Console console(arguments.has("--quiet"));
  const auto report = [&] {
    bench::Results so_far = results;
    bench::add_speedups(so_far, default_threads());
    return comparisons.added_to(so_far, settings.sizes.front(), settings.sizes.back());
  };
  bench::StudyHooks hooks{.stop = interrupt.token(), .on_note = [&](std::string_view text) { console.note(text); }};
  hooks.on_rows = [&] {
    if (folder) folder->save(report());
    open_folder(arguments, results, folder);
  };
  bench::MachineRig rig(inventory.cards, origin.startup_seconds.has_value(), interrupt.token());
  bench::run_study(settings, series, rig, hooks, results);

  open_folder(arguments, results, folder);  // a program may have failed before the study began
  publish(report(), format, folder);
  return status_of(results);
}

Status run_bench(const Arguments& arguments) {
  const auto format =
      static_cast<BenchFormat>(parse_choice("--format", arguments.get("--format").value_or("table"), kBenchFormats));
  return arguments.has("--from") ? show_saved(arguments, format) : time_engines(arguments, format);
}

}  // namespace

Command bench_command() {
  std::vector<std::string_view> engines;
  for (const UsualEngine& engine : usual_engines()) engines.push_back(engine.name);
  return {
      .name = "bench",
      .summary = "Time the engines against each other, with tables and plots",
      .usage = "[SIZES] [options]",
      .description =
          "Times every engine that the machine has on growing boards, checks each count, and prints the median, the "
          "spread and the speed-ups. An engine drops out when its next board would pass the budget. A LIST has commas "
          "between its items, and one of numbers may hold ranges: 1,2,4..8.",
      .options =
          {{.name = "SIZES",
            .help = "The boards, such as 12..16 or 12,14,16; by default from 12 up as far as the budget goes"},
           {"--engines", "LIST", fmt::format("Of {}; by default all that can run", listed(engines)), engines},
           {"--threads", "LIST", "Numbers of CPU threads; by default all"},
           {"--depth", "LIST",
            fmt::format("Depths for {}; by default the one that suits the board and the device",
                        engines_that(&UsualEngine::takes_depth))},
           {"--gpus", "LIST", "Numbers of cards; by default all"},
           {"--symmetry",
            "LIST",
            fmt::format("What {} exploit: none, mirror or full (the default)",
                        engines_that(&UsualEngine::takes_symmetry)),
            {kSymmetryNames.begin(), kSymmetryNames.end()}},
           {.name = "--external",
            .value = "NAME=COMMAND",
            .help = "Also time this program, without a shell; it must print the count. {n} stands for the board, "
                    "and {threads}, {gpus} and {depth} for those settings",
            .repeatable = true},
           {.name = "--external-count",
            .value = "NAME=PATTERN",
            .help = "Where that program's output has its count, if several numbers could be it: its words, "
                    "with {count} for the number",
            .repeatable = true},
           {.name = "--external-status",
            .value = "NAME=CODE",
            .help = "An exit status of that program which means success, besides 0",
            .repeatable = true},
           {.name = "--external-time",
            .value = "NAME=PATTERN",
            .help = "Take that program's own time from its output: its words, with {s}, {ms} or {us} for the number",
            .repeatable = true},
           {"--repeat", "R", "Timed runs for each row; 5 by default"},
           {"--budget", "TIME", "For the whole study, such as 10m; a minute by default"},
           {.name = "--from",
            .value = "FILE...",
            .help = "Time nothing, and merge these saved JSON results",
            .completion = Completion::kFile,
            .repeatable = true},
           {"--reference", "NAME", "Give every speed-up over this engine, program or series", engines},
           {.name = "--against",
            .value = "FILE",
            .help = "Compare with an earlier JSON result",
            .completion = Completion::kFile},
           {"--published", "", "Show the times that the authors of other programs have published"},
           {"--format",
            "FORMAT",
            "table (the default), csv, json, markdown or latex",
            {kBenchFormats.begin(), kBenchFormats.end()}},
           {.name = "--out",
            .value = "DIR",
            .help = "Also write CSV, JSON, a table for a paper and plots there; earlier ones move to a dated subfolder",
            .completion = Completion::kFolder},
           quiet_option()},
      .examples = {{"nqueens bench --out study", "Everything, in about a minute"},
                   {"nqueens bench 16 --engines dfs-cpu --threads 1,2,4,8", "Scaling with threads"},
                   {"nqueens bench 12..16 --symmetry mirror --external mine='./queens {n}'",
                    "Your program beside ours"},
                   {"nqueens bench --from a100 h100 --reference dfs-cuda --out paper", "Saved studies, merged"}},
      .run = run_bench};
}

}  // namespace nqueens::cli
