// Reads the boards that a command is given. Also `list`, `trace` and `triples`, which stream their results.
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <fstream>
#include <iostream>

#include "cli/console.hpp"
#include "core/squares.hpp"
#include "core/text.hpp"
#include "notation/write_solutions.hpp"
#include "solutions/symmetric.hpp"
#include "solutions/trace.hpp"

namespace nqueens::cli {
namespace {

Board read_board_file(const std::string& path, std::optional<int> size) {
  try {
    if (path == "-") return read_board(std::cin, size);
    std::ifstream file(path, std::ios::binary);
    file.peek();  // a folder opens, and fails only here
    if (file.fail()) throw InputError("cannot be read: " + std::generic_category().message(errno));
    return read_board(file, size);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path == "-" ? "standard input" : path, error.what()));
  }
}

/// Shown to the user, who can then see if the file was misread.
std::string describe(const Board& board) {
  std::vector<std::string> queens;
  std::size_t blocked = 0;
  for (Square square; square.row < board.size(); ++square.row) {
    for (square.column = 0; square.column < board.size(); ++square.column) {
      if (board.has_queen(square)) queens.push_back(square_name(square, board));
      blocked += board.is_blocked(square) ? 1 : 0;
    }
  }
  return fmt::format("read a board of {0} by {0}, with {1}{2}{3} and {4}", board.size(),
                     counted(queens.size(), "queen"), queens.empty() ? "" : " on ", fmt::join(queens, ", "),
                     counted(blocked, "blocked square"));
}

/// A picture states its size before its content, so it cannot be streamed. This is room for all of n=12.
constexpr std::size_t kMostOnSheet = 20'000;

void stream_text(const Board& board, const ListOptions& options, std::string_view format, std::uint64_t limit,
                 Stream& stream) {
  std::string text;
  std::uint64_t listed = 0;
  const auto write = [&](Solution solution) {
    text.clear();
    if (format == "board") {
      if (listed > 0) text += '\n';
      append_grid(text, solution, board);
    } else {
      (format == "json" ? append_json : append_columns)(text, solution);
    }
    return stream.write(text) && ++listed < limit;
  };
  list(board, write, options);
}

void write_sheet(const Board& board, const ListOptions& options, std::uint64_t limit, Stream& stream) {
  std::vector<std::vector<int>> found;
  const auto keep = [&](Solution solution) {
    if (found.size() == kMostOnSheet) {
      throw InputError(
          fmt::format("there are too many solutions for one sheet: give a --limit up to {}", kMostOnSheet));
    }
    found.emplace_back(solution.begin(), solution.end());
    return found.size() < limit;
  };
  list(board, keep, options);
  if (!found.empty()) stream.write(draw_sheet(board, found));
}

}  // namespace

std::vector<Board> read_boards(const Arguments& arguments) {
  const std::optional<SizeRange>& sizes = arguments.sizes;
  std::vector<Board> boards;
  if (arguments.board) {
    if (sizes && sizes->first != sizes->last) {
      throw InputError(fmt::format("N is {}..{}, but --board gives one board", sizes->first, sizes->last));
    }
    boards.push_back(read_board_file(*arguments.board, sizes ? std::optional(sizes->first) : std::nullopt));
    if (!arguments.quiet) say(describe(boards.front()));
  } else {
    if (!sizes) throw InputError("give the board's size N from 0 to 32, or a grid with --board FILE");
    for (int n = sizes->first; n <= sizes->last; ++n) boards.emplace_back(n);
  }
  for (Board& board : boards) {
    if (!arguments.block.empty()) board.block_squares(fmt::to_string(fmt::join(arguments.block, ",")));
    if (!arguments.place.empty()) board.place_queens(fmt::to_string(fmt::join(arguments.place, ",")));
    if (arguments.unique) solutions::require_symmetric(board);
  }
  return boards;
}

Status run_list(const Arguments& arguments) {
  const Board board = read_boards(arguments).front();
  Stream stream;
  // Without a limit, a signal ends a listing as it ends any filter.
  std::optional<Interrupt> interrupt;
  if (arguments.time_limit) interrupt.emplace(arguments.time_limit);
  std::stop_source stop;
  const auto request_stop = [&] { stop.request_stop(); };
  const std::stop_callback on_close(stream.closed(), request_stop);
  const std::stop_callback on_interrupt(interrupt ? interrupt->token() : std::stop_token(), request_stop);
  const ListOptions options{.unique = arguments.unique, .stop = stop.get_token()};
  if (arguments.format == "svg") write_sheet(board, options, arguments.limit, stream);
  else stream_text(board, options, arguments.format, arguments.limit, stream);
  stream.finish();
  if (!stop.stop_requested() || stream.closed().stop_requested()) return Status::kDone;
  say("stopped before the list was whole");
  return Status::kUnfinished;
}

Status run_trace(const Arguments& arguments) {
  solutions::Trace trace(arguments.sizes->first);
  std::uint64_t found = 0;
  Stream stream;
  stream.write(solutions::trace_legend());
  for (std::uint64_t step = 1; step <= arguments.limit && stream.write('\n' + solutions::draw_step(trace, step));
       ++step) {
    if (trace.at_solution()) ++found;
    if (trace.advance()) continue;
    stream.write(fmt::format("\n{} in {}\n", counted(found, "solution"), counted(step, "step")));
    break;
  }
  stream.finish();
  return Status::kDone;
}

Status run_triples(const Arguments& arguments) {
  Options options = arguments.options;
  if (options.symmetry == Symmetry::kFull) throw InputError("--symmetry cannot be 'full' here: give none or mirror");
  const TripleOptions selection{*options.depth, options.symmetry == Symmetry::kMirror,
                                arguments.completions || arguments.nodes, arguments.shard, arguments.limit};
  Stream stream;
  options.stop = stream.closed();
  options.on_warning = say;
  // The heading waits for the first triples, so that bad input prints nothing.
  std::string text = fmt::format("row,ld,rd,weight{}{}\n", arguments.completions ? ",completions" : "",
                                 arguments.nodes ? ",nodes" : "");
  const auto write = [&](std::span<const ListedTriple> triples) {
    for (const ListedTriple& triple : triples) {
      std::array<char, 128> line;  // NOLINT(*-member-init): only what is written is read
      char* end = line.data();
      const auto put = [&](auto number) {
        end = std::to_chars(end, &line.back(), number).ptr;
        *end++ = ',';
      };
      for (const Mask field : {triple.row, triple.ld, triple.rd, triple.weight}) put(field);
      if (arguments.completions) put(triple.completions);
      if (arguments.nodes) put(triple.nodes);
      end[-1] = '\n';
      text.append(line.data(), end - line.data());
    }
    const bool open = stream.write(text);
    text.clear();
    return open;
  };
  list_triples(arguments.sizes->first, selection, write, options);
  stream.write(text);
  stream.finish();
  return Status::kDone;
}

}  // namespace nqueens::cli
