// What the user typed, as commands.cpp has read it, and the function that carries out each command.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/results.hpp"
#include "cli/values.hpp"
#include "nqueens/runs.hpp"

namespace nqueens::cli {

enum class Status : std::uint8_t { kDone = 0, kFault = 1, kBadInput = 2, kUnfinished = 3 };

/// A command fills only the fields of its own options.
struct Arguments {
  /// As they would be typed again, each with a space in front.
  std::string typed_operands;
  std::string typed_options;

  std::optional<SizeRange> sizes;
  std::optional<std::string> board;
  std::vector<std::string> place;
  std::vector<std::string> block;
  bool unique = false;
  bool symmetric = false;

  Options options;
  std::optional<std::filesystem::path> run;
  Shard shard;
  std::optional<double> time_limit;

  bool json = false;
  bool quiet = false;
  std::string format;
  std::uint64_t limit = UINT64_MAX;
  std::optional<std::filesystem::path> out;

  /// The runs or files to read.
  std::vector<std::filesystem::path> paths;
  std::optional<std::filesystem::path> against;
  VerifyOptions verify;
  bool all = false;
  std::vector<std::string> authors;

  /// For `part`: the option that lists the items, and the list.
  std::string items_option;
  std::string items;
  bool plain = false;

  /// For `triples`: the further columns.
  bool completions = false;
  bool nodes = false;

  bench::Settings bench;
  std::string reference;
  bool published = false;
};

/// The boards of N, --board, --place and --block. Throws InputError, also for one that --unique does not apply to.
std::vector<Board> read_boards(const Arguments& arguments);

// Each of these throws InputError for bad input, and any other Error for a fault.

/// Runs the command that the words name, or else `count`.
Status run_command(std::span<const std::string> words);

// In count.cpp.
Status run_count(const Arguments& arguments);
Status run_estimate(const Arguments& arguments);
Status run_part(const Arguments& arguments);
Status run_selftest(const Arguments& arguments);
Status run_devices(const Arguments& arguments);
// In boards.cpp.
Status run_list(const Arguments& arguments);
Status run_trace(const Arguments& arguments);
Status run_triples(const Arguments& arguments);
// In runs.cpp.
Status show_status(const Arguments& arguments);
Status run_verify(const Arguments& arguments);
Status run_export(const Arguments& arguments);
Status run_report(const Arguments& arguments);
// In bench.cpp.
Status run_bench(const Arguments& arguments);

}  // namespace nqueens::cli
