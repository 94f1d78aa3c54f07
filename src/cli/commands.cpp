// Every command and option that a user can type.
#include "cli/commands.hpp"

#include <fmt/core.h>

#include "bench/external.hpp"
#include "cli/console.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"
#include "nqueens/devices.hpp"

namespace nqueens::cli {

CLI::Option* Command::flag(const std::string& name, const std::string& help, bool& target) {
  CLI::Option* const added = add_flag(name, help);
  offers[added] = {};
  return added->each([name, &target](const std::string& value) {
    if (value != "true") throw InputError(name + " takes no value");
    target = true;
  });
}

CLI::Option* Command::option(std::string_view syntax, const std::string& help, const Store& store,
                             std::vector<std::string_view> words) {
  const std::vector<std::string_view> parts = split_at(syntax, ' ');
  const std::string name(parts.front());
  CLI::Option* const added = add_option(name, CLI::callback_t(), help)->expected(1);
  if (parts.size() > 1) added->option_text(std::string(parts.back()));
  offers[added] = std::move(words);
  return added->each([=](const std::string& value) {
    if (added->count() > 1 && !is_repeatable(*added)) throw InputError(name + " may be given only once");
    // CLI11 takes the next option for a missing value.
    if (value.starts_with("--")) throw InputError(fmt::format("{} needs a value before {}", name, value));
    store(name, value);
  });
}

namespace {

constexpr int kMostGpus = 1024;
constexpr int kMostRepeats = 10'000;

Command::Store text(auto& target) {
  return [&target](const std::string& /*name*/, const std::string& value) { target = value; };
}

Command::Store appended(auto& target) {
  return [&target](const std::string& /*name*/, const std::string& value) { target.emplace_back(value); };
}

/// `parse` is one of values.hpp, and `limits` are its further arguments.
Command::Store parsed(auto& target, auto parse, auto... limits) {
  return [&target, parse = std::move(parse), limits...](const std::string& name, const std::string& value) {
    target = parse(name, value, limits...);
  };
}

void add_format(Command& command, const char* help, const std::vector<std::string_view>& formats) {
  const auto store = [&command, formats](const std::string& name, const std::string& value) {
    command.arguments.format = formats[parse_choice(name, value, formats)];
  };
  command.option("--format FORMAT", help, store, formats);
}

CLI::Option* add_size(Command& command) {
  return command.option("N", "The board's size, from 0 to 32", [&command](const auto&, const std::string& value) {
    command.arguments.sizes = parse_sizes(value);
    if (command.arguments.sizes->is_range)
      throw InputError(command.get_name() + " takes one board: give N, not a range");
  });
}

void add_squares(Command& command) {
  Arguments& to = command.arguments;
  command
      .option("--place SQUARES",
              "Given queens, as b4,d5 (rank 1 is the bottom row) or as row:column from 0 (row 0 is on top)",
              appended(to.place))
      ->take_all();
  command.option("--block SQUARES", "Squares on which no queen may stand, written as for --place", appended(to.block))
      ->take_all();
  command.option("--board FILE",
                 "A grid in which . is open, Q a queen and x blocked, FEN, or a solver's instance; - is standard input",
                 text(to.board));
}

void add_boards(Command& command) {
  command.option("N", "The board's size from 0 to 32, or a range A..B",
                 [&command](const auto&, const std::string& value) { command.arguments.sizes = parse_sizes(value); });
  add_squares(command);
}

void add_transposed(Command& command) {
  command.flag("--transposed",
               "For split: count each solution in the other orientation, which confirms the usual count",
               command.arguments.options.transposed);
}

void add_method(Command& command) {
  Options& options = command.arguments.options;
  std::vector<std::string_view> names;
  std::string help;
  for (const MethodRow& row : method_table()) {
    names.push_back(row.method->traits.name);
    help += fmt::format("{}{} ({})", help.empty() ? "" : ", ", names.back(), row.method->traits.summary);
  }
  const auto method = [=](const auto& name, const auto& value) {
    return method_table()[parse_choice(name, value, names)].id;
  };
  command.option("--method METHOD", help, parsed(options.method, method), names);
  add_transposed(command);
  command.option("--depth D",
                 fmt::format("For {}: the queens on the board when a thread takes over; the default suits the device",
                             engines_that(&UsualEngine::takes_depth)),
                 parsed(options.depth, parse_int, 0, kMaxSize));
  command.option("--symmetry KIND",
                 fmt::format("For {}: the symmetry that they use, none, mirror or full (the default)",
                             engines_that(&UsualEngine::takes_symmetry)),
                 parsed(options.symmetry, parse_symmetry), {kSymmetryNames.begin(), kSymmetryNames.end()});
}

void add_threads(Command& command) {
  command.option("--threads T", "CPU threads; by default, all that this process may use",
                 parsed(command.arguments.options.threads, parse_int, 1, kMaxThreads));
}

CLI::Option* add_devices(Command& command) {
  CLI::Option* const device = command.option(
      "--device DEVICE",
      "auto (the default: the GPUs if they would finish sooner), cpu, cuda (every visible GPU), or cuda:I,J",
      [&command](const auto&, const std::string& value) { parse_device(value, command.arguments.options); },
      {"auto", "cpu", "cuda"});
  add_threads(command);
  return device;
}

void add_memory(Command& command) {
  command.option(
      "--memory SIZE",
      "The most that caches may hold, such as 200M; 1G by default, and never over half of a container's or job's limit",
      parsed(command.arguments.options.memory, parse_bytes));
}

CLI::Option* add_shard(Command& command) {
  return command.option(
      "--shard I/K", "Take only share I of K, with I from 0, or several as in 0-3/8 or 1,3/8",
      [&command](const auto&, const std::string& value) { command.arguments.shard = parse_shard(value); });
}

void add_time_limit(Command& command) {
  command.option("--time-limit TIME", "Stop with status 3 after this long, such as 3h50m",
                 parsed(command.arguments.time_limit, parse_duration));
}

void add_folder(Command& command) {
  command.option("DIR", "The run's folder", appended(command.arguments.paths))->required();
}

void add_quiet(Command& command) {
  command.flag("--quiet", "Show no progress and no notes, only warnings and errors", command.arguments.quiet);
}

void add_json_and_quiet(Command& command) {
  command.flag("--json", "Print one JSON object a line, with counts as strings", command.arguments.json);
  add_quiet(command);
}

void declare_count(Command& command, Arguments& to) {
  add_boards(command);
  command.flag("--unique", "Count up to rotation and reflection", to.unique);
  CLI::Option* const symmetric =
      command.flag("--symmetric", "Print only the solutions that a half turn, and that a quarter turn, leave unchanged",
                   to.symmetric);
  add_method(command);
  add_devices(command);
  add_memory(command);
  command.option("--run DIR", "Save values in this folder as they arrive; the same command resumes", text(to.run));
  add_shard(command)->needs("--run");
  add_time_limit(command);
  add_json_and_quiet(command);
  symmetric->excludes("--place", "--block", "--board", "--unique", "--method", "--transposed", "--depth", "--symmetry",
                      "--shard");
  command.examples = {{"nqueens 16", "Count one board"},
                      {"nqueens 4..14 --json", "A range, with devices and times"},
                      {"nqueens 8 --place b4,d5", "The completions of two given queens"},
                      {"nqueens 18 --method dfs --device cuda", "The depth-first search on every GPU"},
                      {"nqueens 26 --run q26 --shard 0/4", "A quarter of a record run"},
                      {"nqueens 26 --transposed --run t26", "A second count, to confirm the first"}};
}

void declare_list(Command& command, Arguments& to) {
  add_size(command);
  add_squares(command);
  command.flag("--unique", "Leave out rotations and reflections of earlier solutions", to.unique);
  command.option("--limit K", "Stop after K solutions", parsed(to.limit, parse_number, 1, UINT64_MAX));
  add_format(command, "columns (the default), board (a grid that --board reads), json, or svg (a sheet of boards)",
             {"columns", "board", "json", "svg"});
  add_time_limit(command);
  add_quiet(command);
  command.examples = {{"nqueens list 8 --place b4,d5 --format board", "Nauck's puzzle of 1850"},
                      {"nqueens list 32 --limit 1", "One solution of the widest board"},
                      {"nqueens list 8 --unique --format svg > eight.svg", "A picture of the twelve"}};
}

void declare_trace(Command& command, Arguments& to) {
  add_size(command)->required();
  command.option("--limit K", "Stop after K steps", parsed(to.limit, parse_number, 1, UINT64_MAX));
  command.examples = {{"nqueens trace 4", "A whole search"},
                      {"nqueens trace 6 --limit 7", "Up to the first step back"}};
}

void declare_triples(Command& command, Arguments& to) {
  add_size(command)->required();
  command
      .option("--depth D", "The rows that are filled, from 0 to N", parsed(to.options.depth, parse_int, 0, kMaxSize))
      ->required();
  command.option("--symmetry KIND", "none (the default), or mirror, which halves the list and doubles the weights",
                 parsed(to.options.symmetry, parse_symmetry), {"none", "mirror"});
  command.flag("--completions", "Add a column with the number of each triple's solutions", to.completions);
  command.flag("--nodes", "Add a column with the number of queens that the search places below it", to.nodes);
  command.option("--limit K", "Stop after K triples", parsed(to.limit, parse_number, 1, UINT64_MAX));
  add_shard(command);
  add_devices(command)->description("Where those columns are computed: cpu (the default), cuda, or cuda:I,J");
  command.examples = {{"nqueens triples 16 --depth 6 > work.csv", "A work list for a kernel of your own"},
                      {"nqueens triples 14 --depth 4 --completions --nodes", "With answers, and the work in each"}};
}

void declare_part(Command& command, Arguments& to) {
  const auto items = [&to](const std::string& name, const std::string& value) {
    if (!to.items_option.empty())
      throw InputError(fmt::format("part takes exactly one of {} and {}", to.items_option, name));
    to.items_option = name;
    to.items = value;
  };
  add_size(command)->required();
  command.option("--rings HEX,...", "Rings by their names", items);
  command.option("--rows HEX,...", "Canonical row sets, for their terms", items);
  command.flag("--plain", "With --rows: the solutions whose white queens stand on exactly those rows", to.plain)
      ->needs("--rows");
  command.option("--units K,...", "Units by their numbers, as in a record run's export", items);
  command.option("--chunk K,...", "ColorSplit's chunks, from 0 to 4095, for n of 12 or more", items);
  add_transposed(command);
  add_devices(command);
  add_memory(command);
  add_quiet(command);
  command.examples = {{"nqueens part 26 --chunk 2046", "A partial sum to set beside ColorSplit's"},
                      {"nqueens part 20 --rings 3bdf,66b7", "Two rings"},
                      {"nqueens part 24 --rows 392181 --plain", "A row set's plain count"}};
}

/// The options that say what `bench` is to time.
void add_bench_settings(Command& command, bench::Settings& to, const std::vector<std::string_view>& engines) {
  const auto external = [&to](auto read) {
    return [&to, read](const std::string& /*name*/, const std::string& value) { read(value, to.externals); };
  };
  command.option("SIZES", "The boards, such as 12..16 or 12,14,16; by default from 12 up as far as the budget goes",
                 parsed(to.sizes, parse_numbers, 0, kMaxSize));
  command.option("--engines LIST", fmt::format("Of {}; by default all that can run", listed(engines)),
                 parsed(to.engines, parse_names), engines);
  command.option("--threads LIST", "Numbers of CPU threads; by default all",
                 parsed(to.threads, parse_numbers, 1, kMaxThreads));
  command.option("--depth LIST",
                 fmt::format("Depths for {}; by default the one that suits the board and the device",
                             engines_that(&UsualEngine::takes_depth)),
                 parsed(to.depths, parse_numbers, 0, kMaxSize));
  command.option("--gpus LIST", "Numbers of GPUs; by default all", parsed(to.gpus, parse_numbers, 1, kMostGpus));
  command.option("--symmetry LIST",
                 fmt::format("The symmetry that {} use: none, mirror or full (the default)",
                             engines_that(&UsualEngine::takes_symmetry)),
                 parsed(to.symmetries, parse_symmetries), {kSymmetryNames.begin(), kSymmetryNames.end()});
  command
      .option("--external NAME=COMMAND",
              "Also time this program, without a shell; it must print the count. {n} stands for the board, "
              "and {threads}, {gpus} and {depth} for those settings",
              external(bench::add_external))
      ->take_all();
  command
      .option("--external-count NAME=PATTERN",
              "Where that program's output has its count, if several numbers could be it: its words, "
              "with {count} for the number",
              external(bench::add_count_pattern))
      ->take_all();
  command
      .option("--external-status NAME=CODE", "An exit status of that program which means success, besides 0",
              external(bench::add_success_status))
      ->take_all();
  command
      .option("--external-time NAME=PATTERN",
              "Take that program's own time from its output: its words, with {s}, {ms} or {us} for the number",
              external(bench::add_time_pattern))
      ->take_all();
  command.option("--repeat R", "Timed runs for each row; 5 by default", parsed(to.repeat, parse_int, 1, kMostRepeats));
  command.option("--budget TIME", "For the whole study, such as 10m; a minute by default",
                 parsed(to.budget, parse_duration));
}

void declare_bench(Command& command, Arguments& to) {
  std::vector<std::string_view> engines;
  for (const UsualEngine& engine : usual_engines()) engines.push_back(engine.name);
  add_bench_settings(command, to.bench, engines);
  const std::vector<CLI::Option*> settings = command.get_options();
  CLI::Option* const from =
      command.option("--from FILE...", "Time nothing, and merge these saved JSON results", appended(to.paths));
  from->take_all()->allow_extra_args();
  for (CLI::Option* const setting : settings) from->excludes(setting);
  command.option("--reference NAME", "Give every speed-up over this engine, program or series", text(to.reference),
                 engines);
  command.option("--against FILE", "Compare with an earlier JSON result", text(to.against));
  command.flag("--published", "Show the times that the authors of other programs have published", to.published);
  add_format(command, "table (the default), csv, json, markdown or latex; for a paper, see --out",
             {"table", "csv", "json", "markdown", "latex"});
  command.option("--out DIR",
                 "Also write CSV, JSON, a table for a paper and plots there; earlier ones move to a dated subfolder",
                 text(to.out));
  add_quiet(command);
  command.examples = {
      {"nqueens bench --out study", "Everything, in about a minute"},
      {"nqueens bench 16 --engines dfs-cpu --threads 1,2,4,8", "Scaling with threads"},
      {"nqueens bench 12..16 --symmetry mirror --external mine='./queens {n}'", "Your program beside ours"},
      {"nqueens bench --from a100 h100 --reference dfs-cuda --out paper", "Saved studies, merged"}};
}

void declare_estimate(Command& command, Arguments& /*to*/) {
  add_boards(command);
  add_method(command);
  add_devices(command);
  add_memory(command);
  add_json_and_quiet(command);
  command.examples = {{"nqueens estimate 26", "How long Q(26) would take here"}};
}

void declare_status(Command& command, Arguments& /*to*/) {
  add_folder(command);
  add_json_and_quiet(command);
  command.examples = {{"nqueens status q26", "How far a saved run has come"}};
}

void declare_verify(Command& command, Arguments& to) {
  command.option("PATH", "A run's folder, or a file", appended(to.paths))->required();
  command.option("--sample K", "How many to recompute; 32 by default",
                 parsed(to.verify.sample, parse_number, 1, UINT64_MAX));
  command.option("--seed SEED", "Draw the sample by this number, and not at random",
                 parsed(to.verify.seed, parse_number, 0, UINT64_MAX));
  command.flag("--all", "Recompute everything", to.all)->excludes("--sample", "--seed");
  command.option("--against FILE", "Compare a run with another's export, ColorSplit's chunks or pnqueens's row sets",
                 text(to.verify.against));
  command.option("--size N", "The board of a file that does not say it",
                 parsed(to.verify.size, parse_int, 0, kMaxSize));
  command.option("--run DIR", "With a file and --all: keep the recomputed values in this folder, to resume",
                 text(to.run));
  add_shard(command);
  add_devices(command)->description("auto (the default: the other kind than counted, if that is quick), cpu or cuda");
  add_memory(command);
  add_time_limit(command);
  add_json_and_quiet(command);
  command.examples = {{"nqueens verify q26", "Recompute a sample of a saved run"},
                      {"nqueens verify q26 --all --shard 0/8", "An eighth of a full audit"},
                      {"nqueens verify q26 --against theirs.csv", "Compare with another run"},
                      {"nqueens verify q26.csv --sample 100 --seed 7", "Audit somebody's export"}};
}

void declare_export(Command& command, Arguments& /*to*/) {
  add_folder(command);
  command.examples = {{"nqueens export q26 > q26.csv", "The values, to publish"}};
}

void declare_report(Command& command, Arguments& to) {
  add_folder(command);
  command.option("DIR2", "A second run of the board, such as its transposed one", appended(to.paths));
  command.option("--out FOLDER", "Where to write", text(to.out))->required();
  command.option("--author NAME", "Who made the count; may be repeated", appended(to.authors))->take_all();
  add_threads(command);
  add_quiet(command);
  command.examples = {{"nqueens report q26 t26 --out record26", "A count and its confirmation"}};
}

void declare_selftest(Command& command, Arguments& /*to*/) {
  add_devices(command);
  add_quiet(command);
  command.examples = {{"nqueens selftest --device cuda", "The first thing to run on a new machine"}};
}

void declare_devices(Command& command, Arguments& /*to*/) {
  command.examples = {{"nqueens devices", "See what this machine has"}};
}

}  // namespace

std::list<Command> make_commands() {
  std::list<Command> commands;
  const auto add = [&](const char* name, auto declare, auto run, const char* synopsis, const char* summary,
                       const char* description) {
    Command& command = commands.emplace_back(name, description);
    // This removes CLI11's --help. run_command looks for it first, so that it wins over any error in the other words.
    command.set_help_flag();
    command.run = run;
    command.synopsis = synopsis;
    command.summary = summary;
    declare(command, command.arguments);
  };
  add("count", declare_count, run_count, "[N|A..B] [options]", "Count the solutions of a board (the default command)",
      "Prints the number of ways to place N queens on an N by N board so that none attacks another, or an 'n count' "
      "line for each board of a range. A count is printed only when it is whole.");
  add("list", declare_list, run_list, "[N] [options]", "Print the solutions of a board",
      "Streams the solutions in a fixed order, which is lexicographic up to N=24. By default each is one line, with "
      "the column of each row's queen from 0, top row first. With no solution it prints nothing.");
  add("trace", declare_trace, run_trace, "N [--limit K]", "Show the textbook search step by step",
      "Shows the masks row, ld, rd, cur and pos in binary at each step down and each step back, beside the board with "
      "its attacked squares marked.");
  add("triples", declare_triples, run_triples, "N --depth D [options]",
      "Print the textbook search's subproblems as CSV",
      "Streams the masks row, ld and rd after the first D rows of the textbook search, in decimal and as trace shows "
      "them, with a weight. The completions of all triples, each times its weight, add up to the count.");
  add("part", declare_part, run_part,
      "N (--rings HEX,... | --rows HEX,... [--plain] | --units K,... | --chunk K,...) [options]",
      "Compute rings, row sets, units or chunks of a split count",
      "Prints an 'item value' line for each item, as typed and in that order. It runs the same engines as count, but "
      "only on the items asked for. Bit i of a row set is row i.");
  add("bench", declare_bench, run_bench, "[SIZES] [options]",
      "Time the engines against each other, with tables and plots",
      "Times every engine that the machine has on growing boards, checks each count, and prints the median, the spread "
      "and the speed-ups. An engine drops out when its next board would pass the budget. A LIST has commas between its "
      "items, and one of numbers may hold ranges: 1,2,4..8.");
  add("estimate", declare_estimate, run_estimate, "[N|A..B] [options]", "Predict how long a count would take",
      "Samples the count for a few seconds, and prints its time on these devices with an interval that holds the true "
      "time about 19 times in 20.");
  add("status", declare_status, show_status, "DIR [--json] [--quiet]", "Show how far a record run has come",
      "Shows the share done, the rate, the time left, the unfinished shards and who did what, on standard error. "
      "Standard output is the total when the run is whole; otherwise it is empty and the status is 3.");
  add("verify", declare_verify, run_verify, "DIR|FILE [--sample K | --all] [options]",
      "Recompute the values of a record run or of a published file",
      "Recomputes a sample of the units, and those in dispute, by an independent search where it can. It saves its "
      "values in the run, and --all resumes. A value that differs from a stored one gives status 1, and is settled if "
      "the devices allow it. A FILE is an export, or records of ColorSplit or pnqueens: it is checked in itself, and "
      "then a sample is recomputed.");
  add("export", declare_export, run_export, "DIR", "Write a record run's values as CSV",
      "Writes each unit's value in a fixed order, with a SHA-256 digest. The text is the same whatever devices did the "
      "work. On an unfinished run it writes the values so far, and the status is 3.");
  add("report", declare_report, run_report, "DIR [DIR2] --out FOLDER [options]",
      "Write a record's evidence, fit to publish",
      "Writes a page, its JSON and the runs' exports: the totals, the unique count, which devices and binaries did "
      "what, what was verified, what is not confirmed, and how to check it. Totals that differ give status 1.");
  add("selftest", declare_selftest, run_selftest, "[options]", "Check that the GPUs calculate correctly",
      "Has each GPU run every kernel and block size that some count would use on it, on small jobs whose values the "
      "CPU and the published counts check, and prints 'ok' or 'failed' for each. With no GPU, it tests the CPU.");
  add("devices", declare_devices, run_devices, "", "List the CPU and the visible GPUs",
      "Lists the devices by the names that --device takes. It says why there is no GPU, or why one cannot be used.");
  return commands;
}

namespace {

constexpr std::size_t kWidth = 80;

/// The text in lines that start at column `indent`. The first line starts with `lead`.
std::string wrapped(std::string lead, std::string_view text, std::size_t indent) {
  std::string result;
  std::string line = std::move(lead);
  const auto end_line = [&] { result += std::exchange(line, {}) + '\n'; };
  if (!line.empty() && line.size() + 2 > indent) end_line();
  for (const std::string_view word : split_at(text, ' ')) {
    if (line.size() > indent && line.size() + 1 + word.size() > kWidth) end_line();
    line.resize(line.size() > indent ? line.size() + 1 : indent, ' ');
    line += word;
  }
  end_line();
  return result;
}

std::string example_text(const Example& example) {
  return wrapped(fmt::format("  {}", example.command), example.meaning, 42);
}

std::string overview(const std::list<Command>& commands) {
  std::string text = "Counts the solutions of the N-Queens puzzle on NVIDIA GPUs and CPUs.\n\n";
  text += "Usage: nqueens N|A..B [options]\n       nqueens COMMAND [options]\n\nCommands:\n";
  for (const Command& command : commands) text += wrapped("  " + command.get_name(), command.summary, 12);
  text += "\nExamples:\n";
  for (const Command& command : commands) text += example_text(command.examples.front());
  return text +
         "\n'nqueens COMMAND --help' has the options, and 'nqueens --version' names the build.\n"
         "Exit status: 0 done, 1 a fault, 2 bad input, 3 unfinished.\n";
}

/// CLI11's own help does not wrap its lines.
std::string help_for(const Command& command) {
  std::string text = wrapped("Usage:", trimmed(fmt::format("nqueens {} {}", command.get_name(), command.synopsis)), 8);
  text += '\n' + wrapped("", command.get_description(), 0);
  if (!command.get_options().empty()) text += "\nOptions:\n";
  for (const CLI::Option* option : command.get_options()) {
    text += wrapped(fmt::format("  {}", trimmed(option->get_name() + ' ' + value_name(*option))),
                    option->get_description(), 22);
  }
  text += "\nExamples:\n";
  for (const Example& example : command.examples) text += example_text(example);
  return text;
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char character) {
    return is_letter(character) || is_digit(character) ||
           std::string_view("-_.,:/=").find(character) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted;
  for (const char character : word) quoted += character == '\'' ? R"('\'')" : std::string(1, character);
  return '\'' + quoted + '\'';
}

void parse(Command& command, std::span<const std::string> words) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{}: see 'nqueens {} --help'", cause, command.get_name()));
  };
  try {
    command.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ArgumentMismatch&) {
    throw refusal(words.back() + " needs a value");
  } catch (const CLI::ParseError& error) {
    throw refusal(error.what());
  }
  for (const CLI::Option* option : command.get_options()) {
    std::string& typed = option->get_positional() ? command.arguments.typed_operands : command.arguments.typed_options;
    for (const std::string& value : option->results()) {
      if (!option->get_positional()) typed += ' ' + option->get_name();
      // Standard input has been read, and would not be there for the next command.
      if (!is_flag(*option))
        typed += ' ' + (value == "-" && value_name(*option) == "FILE" ? "FILE" : shell_word(value));
    }
  }
}

}  // namespace

Status run_command(std::span<const std::string> words) {
  if (words.empty()) throw InputError("give a board's size, as in 'nqueens 8', or see 'nqueens --help'");
  const auto has_word = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  const bool wants_help = words.front() == "help" || has_word("--help") || has_word("-h");
  if (words.front() == "help") words = words.subspan(1);

  std::list<Command> commands = make_commands();
  const std::string first = words.empty() ? "" : words.front();
  const auto named = std::ranges::find(commands, first, &Command::get_name);
  if (named == commands.end() && is_letter(first[0])) {
    std::string names;
    for (const Command& command : commands) names += ", " + command.get_name();
    throw InputError(fmt::format("there is no command '{}': give a board's size from 0 to 32{}", first, names));
  }
  Command& command = named != commands.end() ? *named : commands.front();

  if (wants_help) {
    print(named != commands.end() || words.size() > 1 ? help_for(command) : overview(commands));
  } else if (has_word("--version")) {
    const BuildInfo build = build_info();
    print(fmt::format("nqueens {}\ncommit: {}\nCUDA architectures: {}\nvector target: {}\n", build.version,
                      build.commit, build.cuda_architectures, build.vector_target));
  } else {
    parse(command, words.subspan(named != commands.end() ? 1 : 0));
    return command.run(command.arguments);
  }
  return Status::kDone;
}

}  // namespace nqueens::cli
