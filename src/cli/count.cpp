// The commands that count or that look at the devices: `count`, `estimate`, `part`, `selftest` and `devices`.
#include <fmt/core.h>

#include <csignal>

#include "cli/console.hpp"
#include "core/clock.hpp"
#include "core/text.hpp"
#include "nqueens/nqueens.hpp"
#include "run/saved_run.hpp"
#include "solutions/symmetric.hpp"

namespace nqueens::cli {
namespace {

bool is_range(const Arguments& arguments) { return arguments.sizes && arguments.sizes->is_range; }

/// Prints one board's result, which in a range follows the board's size.
void print_result(const Arguments& arguments, int n, const std::string& text) {
  print_line(is_range(arguments) ? fmt::format("{} {}", n, text) : text);
}

/// Throws InputError unless the options suit every board, so that a range does not fail halfway.
void fit_options(const Arguments& arguments, std::span<const Board> boards, Options& options) {
  const bool is_custom = arguments.board || !arguments.place.empty() || !arguments.block.empty();
  // Only dfs takes these, even if the grid has nothing on it.
  if (is_custom && !options.method && (options.depth || options.symmetry)) options.method = Method::kDfs;
  for (const Board& board : boards) make_config(board, options);
}

/// As soon as the count looks like taking over ten minutes, a note gives the same command with --run.
void advise_saving(const Arguments& arguments, int n, Options& options) {
  options.on_progress = [&arguments, n, show = options.on_progress, note = options.on_note,
                         advised = false](const Progress& progress) mutable {
    // Until the speed has been measured for two seconds, only a far longer count is sure to be long.
    if (!advised && progress.seconds_left > (progress.seconds < 2 ? 3600 : 600)) {
      advised = true;
      note(
          fmt::format("this will take long, and nothing is being saved. This command can stop and resume: nqueens "
                      "count {}{} --run {}{}",
                      n, arguments.typed_options, arguments.options.transposed ? 't' : 'q', n));
    }
    show(progress);
  };
}

/// Prints the count of a board whose total is whole.
void print_count(int n, Result result, const Arguments& arguments, Context& context) {
  std::optional<UniqueCounts> counts;
  if (arguments.unique) {
    const Stopwatch stopwatch;
    context.console.begin(fmt::format("symmetric solutions of {}", n));
    counts = solutions::unique_counts(n, *result.total, context.options);
    context.console.erase_bar();
    result.seconds += stopwatch.seconds();
  }
  const Count count = counts ? counts->unique : *result.total;
  if (arguments.json) print_json(n, count, result, counts);
  else print_result(arguments, n, count.to_string());
}

Status count_symmetric_solutions(const Arguments& arguments, std::span<const Board> boards, Context& context) {
  if (context.options.device == Device::kCuda) throw InputError("--symmetric counts on the CPU only");
  for (const Board& board : boards) {
    const int n = board.size();
    context.console.begin(fmt::format("symmetric solutions of {}", n));
    const SymmetricCounts counts = count_symmetric(n, context.options);
    context.console.erase_bar();
    if (arguments.json) print_json(n, counts);
    else print_result(arguments, n, counts.half_turn.to_string() + ' ' + counts.quarter_turn.to_string());
  }
  return Status::kDone;
}

std::uint32_t parse_item(std::string_view option, std::string_view text) {
  if (option == "--units") return static_cast<std::uint32_t>(parse_number(option, text, 0, UINT32_MAX));
  return option == "--chunk" ? parse_int(option, text, 0, kChunks - 1) : parse_row_set(option, text);
}

std::vector<std::optional<Count>> count_items(int n, std::string_view option, bool plain,
                                              std::span<const std::uint32_t> items, const Options& options) {
  if (option == "--units") return count_units(n, items, options);
  if (option == "--chunk") return count_chunks(n, items, options);
  if (option == "--rings") return count_parts(n, Part::kRing, items, options);
  return count_parts(n, plain ? Part::kPlain : Part::kTerm, items, options);
}

std::string describe(const CardInfo& gpu) {
  return fmt::format("{}, compute capability {}.{}, {}, {:.1f} GiB{}", gpu.model, gpu.compute_capability / 10,
                     gpu.compute_capability % 10, counted(gpu.multiprocessors, "multiprocessor"),
                     static_cast<double>(gpu.memory_bytes) / 0x1p30, gpu.drives_display ? ", drives a display" : "");
}

}  // namespace

Status run_count(const Arguments& arguments) {
  const std::vector<Board> boards = read_boards(arguments);
  Context context(arguments);
  if (arguments.run) {
    if (is_range(arguments))
      throw InputError("--run takes one board, not a range: give each board a folder of its own");
    context.options.record = RecordRun{*arguments.run, arguments.shard};
    // A record run must outlive whatever reads its log.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  }
  if (arguments.symmetric) return count_symmetric_solutions(arguments, boards, context);
  fit_options(arguments, boards, context.options);

  for (const Board& board : boards) {
    context.console.begin(fmt::format(fmt::runtime(board.empty() ? "Q({})" : "board of {}"), board.size()));
    Options options = context.options;
    if (!options.record) advise_saving(arguments, board.size(), options);
    const Result result = try_count(board, options);
    context.console.erase_bar();
    if (result.stopped && arguments.run) throw UnfinishedError(describe_stop(result.units_done));
    if (result.stopped) throw UnfinishedError("stopped before the count was whole; with --run DIR it could resume");
    if (result.total) print_count(board.size(), result, arguments, context);
    else context.console.note("this shard is finished, and other shards have work left");
  }
  return Status::kDone;
}

Status run_estimate(const Arguments& arguments) {
  const std::vector<Board> boards = read_boards(arguments);
  Context context(arguments);
  fit_options(arguments, boards, context.options);
  for (const Board& board : boards) {
    const Estimate time = estimate(board, context.options);
    const std::string gpu_hours = fmt::format("{:.{}f} GPU-hours; ", time.gpu_hours, time.gpu_hours < 1 ? 4 : 1);
    const std::string text = fmt::format("{} (from {} to {}); {}{}, the longest takes {}",
                                         format_duration(time.seconds), format_duration(time.seconds_least),
                                         format_duration(time.seconds_most), time.threads == 0 ? gpu_hours : "",
                                         counted(time.units, "unit"), format_duration(time.longest_unit_seconds));
    if (arguments.json) print_json(board.size(), time);
    else print_result(arguments, board.size(), text);
  }
  return Status::kDone;
}

Status run_part(const Arguments& arguments) {
  const int n = arguments.sizes->first;
  const std::string& option = arguments.items_option;
  if (option.empty()) throw InputError("part needs exactly one of --rings, --rows, --units and --chunk");
  const std::vector<std::string_view> typed = parse_list(option, arguments.items);
  std::vector<std::uint32_t> items;
  items.reserve(typed.size());
  for (const std::string_view text : typed) items.push_back(parse_item(option, text));

  Context context(arguments);
  context.console.begin(fmt::format("part of Q({})", n));
  const std::vector<std::optional<Count>> values = count_items(n, option, arguments.plain, items, context.options);
  context.console.erase_bar();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (const std::optional<Count>& value = values[i]) print_line(fmt::format("{} {}", typed[i], value->to_string()));
  }
  if (!std::ranges::all_of(values, &std::optional<Count>::has_value))
    throw UnfinishedError("stopped before every item had its value");
  return Status::kDone;
}

Status run_selftest(const Arguments& arguments) {
  const Context context(arguments);
  const auto print_result = [](std::string_view device, bool passed) {
    print_line(fmt::format("{} {}", device, passed ? "ok" : "failed"));
  };
  return selftest(context.options, print_result) ? Status::kDone : Status::kFault;
}

Status run_devices(const Arguments& /*arguments*/) {
  const DeviceList list = list_devices();
  print_line(
      fmt::format("cpu     {}, {}, {}", list.processor, counted(list.threads, "thread"), build_info().vector_target));
  for (const CardInfo& gpu : list.cards) {
    print_line(fmt::format("cuda:{:<3}{}{}{}", gpu.index, describe(gpu),
                           gpu.why_unusable.empty() ? "" : ", unusable: ", gpu.why_unusable));
  }
  if (list.cards.empty()) say(list.why_no_cards);
  return Status::kDone;
}

}  // namespace nqueens::cli
