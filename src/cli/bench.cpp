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

/// What --reference, --against and --published ask the rows to be compared with.
class Comparisons {
 public:
  explicit Comparisons(const Arguments& arguments)
      : reference_(printable(arguments.reference)), published_(arguments.published) {
    if (arguments.against) earlier_ = bench::read_results(*arguments.against);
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

Status status_of(const bench::Results& results) {
  const bench::Origin& origin = results.origins.front();
  if (origin.state == bench::State::kFailed) throw Error(origin.failure);
  if (origin.state == bench::State::kInterrupted) throw UnfinishedError("the benchmark was interrupted");
  if (results.rows.empty()) throw UnfinishedError("no board fits the budget: give smaller boards or a larger --budget");
  return Status::kDone;
}

/// Opens the folder of --out, if there is one and it is not open yet.
void open_folder(const Arguments& arguments, const bench::Results& results, std::optional<bench::Folder>& folder) {
  if (arguments.out && !folder) folder.emplace(*arguments.out, results, say);
}

Status show_saved(const Arguments& arguments) {
  const Comparisons comparisons(arguments);
  std::vector<bench::Results> saved(arguments.paths.size());
  std::ranges::transform(arguments.paths, saved.begin(), bench::read_results);
  const bench::Results merged = bench::merge(saved);
  if (merged.rows.empty()) throw InputError("the saved results have no rows");
  std::vector<bench::Series> series(merged.rows.size());
  std::ranges::transform(merged.rows, series.begin(), &bench::Row::series);
  comparisons.check(series);
  const bench::Results results = comparisons.added_to(merged, merged.rows.front().n, merged.rows.back().n);
  std::optional<bench::Folder> folder;
  open_folder(arguments, results, folder);
  publish(results, arguments.format, folder);
  return Status::kDone;
}

Status time_engines(const Arguments& arguments) {
  const bench::Settings& settings = arguments.bench;
  check_settings(settings);
  const Comparisons comparisons(arguments);
  const Interrupt interrupt;
  bench::Results results;
  bench::Origin& origin = results.origins.front();
  const cuda::Inventory inventory = bench::start_gpus(settings, results);
  const std::vector<bench::Series> series = bench::list_series(settings, inventory.gpus, default_threads());
  comparisons.check(series);
  origin.facts =
      bench::gather_facts(settings, inventory, "nqueens bench" + arguments.typed_operands + arguments.typed_options);
  std::optional<bench::Folder> folder;

  Console console(arguments.quiet);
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
  const auto rig = bench::make_machine_rig(inventory.gpus, origin.startup_seconds.has_value(), interrupt.token());
  bench::run_study(settings, series, *rig, hooks, results);

  open_folder(arguments, results, folder);  // a program may have failed before the study began
  publish(report(), arguments.format, folder);
  return status_of(results);
}

}  // namespace

Status run_bench(const Arguments& arguments) {
  return arguments.paths.empty() ? time_engines(arguments) : show_saved(arguments);
}

}  // namespace nqueens::cli
