// The command `bench`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "bench/output.hpp"
#include "bench/results.hpp"
#include "bench/study.hpp"
#include "cli/console.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"
#include "methods/table.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cli {
namespace {

std::string render(const bench::Results& results, std::string_view format) {
  if (format == "csv") return bench::to_csv(results);
  if (format == "json") return bench::to_json(results);
  if (format == "markdown") return bench::to_markdown(results);
  return format == "latex" ? bench::to_latex(results) : bench::to_text(results);
}

void check_settings(const bench::Settings& settings) {
  if (settings.sizes.front() > bench::Settings::kLastCheckable) {
    throw InputError(
        fmt::format("every timed count is checked, and none is published past n={}: 'nqueens estimate' "
                    "predicts the time of a larger board",
                    bench::Settings::kLastCheckable));
  }
  // An external program is always timed, but --engines may name it too, so that it can run alone.
  std::vector<std::string_view> names(settings.externals.size());
  std::ranges::transform(settings.externals, names.begin(), &bench::External::name);
  for (const UsualEngine& engine : usual_engines()) names.push_back(engine.name);
  for (const std::string& engine : settings.engines) parse_choice("--engines", engine, names);
}

/// Throws InputError unless the series of --reference, if that is given, is among these.
void check_reference(const Arguments& arguments, std::span<const bench::Series> all) {
  const std::string reference = printable(arguments.reference);
  if (reference.empty()) return;
  std::set<std::string> titles;
  for (const bench::Series& series : all) {
    if (series.kind == bench::Series::Kind::kPublished) continue;
    if (is_named(series, reference)) return;
    titles.insert("'" + title_of(series) + "'");
  }
  throw InputError(fmt::format("--reference takes an engine, a program or a series, and '{}' is none of these: {}",
                               reference, fmt::join(titles, ", ")));
}

/// Adds what --reference, --against and --published ask for. The boards run from `first` to `last`.
bench::Results compared(bench::Results results, const Arguments& arguments, const bench::Results& earlier, int first,
                        int last) {
  if (!arguments.reference.empty()) results.reference = printable(arguments.reference);
  bench::add_over_reference(results);
  bench::add_efficiencies(results);
  if (arguments.against) bench::add_earlier(results, earlier);
  if (arguments.published) bench::add_published_times(results.rows, first, last);
  return results;
}

/// The files come first, as a closed pipe ends the process. But a full disk must not cost the table.
void publish(const bench::Results& results, std::string_view format, const std::optional<bench::Folder>& folder) {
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

/// Opens the folder of --out, if there is one and it is not open yet.
void open_folder(const Arguments& arguments, const bench::Results& results, std::optional<bench::Folder>& folder) {
  if (arguments.out && !folder) folder.emplace(*arguments.out, results, say);
}

Status show_saved(const Arguments& arguments, const bench::Results& earlier) {
  std::vector<bench::Results> saved(arguments.paths.size());
  std::ranges::transform(arguments.paths, saved.begin(), bench::read_results);
  const bench::Results merged = bench::merge(saved);
  if (merged.rows.empty()) throw InputError("the saved results have no rows");
  std::vector<bench::Series> series(merged.rows.size());
  std::ranges::transform(merged.rows, series.begin(), &bench::Row::series);
  check_reference(arguments, series);
  const bench::Results results = compared(merged, arguments, earlier, merged.rows.front().n, merged.rows.back().n);
  std::optional<bench::Folder> folder;
  open_folder(arguments, results, folder);
  publish(results, arguments.format, folder);
  return Status::kDone;
}

Status time_engines(const Arguments& arguments, const bench::Results& earlier) {
  const bench::Settings& settings = arguments.bench;
  check_settings(settings);
  const Interrupt interrupt;
  bench::Results results;
  bench::Origin& origin = results.origins.front();
  const cuda::Inventory inventory = bench::start_gpus(settings, results);
  const std::vector<bench::Series> series = bench::list_series(settings, inventory.gpus, default_threads());
  check_reference(arguments, series);
  origin.facts =
      bench::gather_facts(settings, inventory, "nqueens bench" + arguments.typed_operands + arguments.typed_options);
  std::optional<bench::Folder> folder;

  Console console(arguments.quiet);
  const auto report = [&] {
    bench::Results so_far = results;
    bench::add_speedups(so_far, default_threads());
    return compared(so_far, arguments, earlier, settings.sizes.front(), settings.sizes.back());
  };
  bench::StudyHooks hooks{.stop = interrupt.token(), .on_note = [&](std::string_view text) { console.note(text); }};
  hooks.on_rows = [&] {
    if (folder) folder->save(report());
    open_folder(arguments, results, folder);
  };
  const auto rig = bench::make_machine_rig(inventory.gpus, origin.startup_seconds.has_value(), interrupt.token());
  bench::run_study(settings, series, *rig, hooks, results);

  open_folder(arguments, results, folder);  // a program may have failed before the study began
  publish(report(), arguments.format, folder);
  if (origin.state == bench::State::kFailed) throw Error(origin.failure);
  if (origin.state == bench::State::kInterrupted) throw UnfinishedError("the benchmark was interrupted");
  if (results.rows.empty()) throw UnfinishedError("no board fits the budget: give smaller boards or a larger --budget");
  return Status::kDone;
}

}  // namespace

Status run_bench(const Arguments& arguments) {
  const bench::Results earlier = arguments.against ? bench::read_results(*arguments.against) : bench::Results();
  return arguments.paths.empty() ? time_engines(arguments, earlier) : show_saved(arguments, earlier);
}

}  // namespace nqueens::cli
