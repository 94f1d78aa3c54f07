#include "cli/board_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "base/text.hpp"
#include "board/square.hpp"
#include "cli/output.hpp"
#include "cli/values.hpp"
#include "methods/table.hpp"
#include "nqueens/errors.hpp"
#include "solutions/turns.hpp"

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

/// So that a misreading shows.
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

Boards boards_before_placing(const Arguments& arguments) {
  const std::optional<std::string_view> operand = arguments.get("N");
  const std::optional<std::string_view> path = arguments.get("--board");
  if (!operand && !path) throw InputError("give the board's size N from 0 to 32, or a grid with --board FILE");
  const SizeRange sizes = operand ? parse_sizes(*operand) : SizeRange{};
  Boards boards{.is_range = sizes.is_range};
  if (!path) {
    for (int n = sizes.first; n <= sizes.last; ++n) boards.each.emplace_back(n);
    return boards;
  }
  if (sizes.first != sizes.last) throw InputError(fmt::format("N is {}, but --board gives one board", *operand));
  boards.each.push_back(read_board_file(std::string(*path), operand ? std::optional(sizes.first) : std::nullopt));
  if (!arguments.has("--quiet")) say(describe(boards.each.front()));
  return boards;
}

}  // namespace

Option place_option() {
  return {.name = "--place",
          .value = "SQUARES",
          .help = "Given queens, as b4,d5 (rank 1 is the bottom row) or as row:column from 0 (row 0 is on top)",
          .repeatable = true};
}

Option block_option() {
  return {.name = "--block",
          .value = "SQUARES",
          .help = "Squares on which no queen may stand, written as for --place",
          .repeatable = true};
}

Option board_option() {
  return {
      .name = "--board",
      .value = "FILE",
      .help = "A grid in which . is open, Q a queen and x blocked, FEN, or a solver's instance; - is standard input",
      .completion = Completion::kFile};
}

bool is_custom(const Arguments& arguments) {
  return arguments.has("--place") || arguments.has("--block") || arguments.has("--board");
}

Boards read_boards(const Arguments& arguments) {
  Boards boards = boards_before_placing(arguments);
  for (Board& board : boards.each) {
    if (arguments.has("--block")) board.block_squares(fmt::to_string(fmt::join(arguments.all("--block"), ",")));
    if (arguments.has("--place")) board.place_queens(fmt::to_string(fmt::join(arguments.all("--place"), ",")));
    if (arguments.has("--unique")) solutions::require_symmetric(board);
  }
  return boards;
}

std::uint64_t read_limit(const Arguments& arguments) {
  const std::optional<std::string_view> text = arguments.get("--limit");
  return text ? parse_number("--limit", *text, 1, UINT64_MAX) : UINT64_MAX;
}

void fit_options(const Arguments& arguments, const Boards& boards, Options& options) {
  if (is_custom(arguments) && !options.method && (options.depth || options.symmetry)) {
    // These choose the method even for a grid with nothing on it.
    options.method = make_config(Board(kMaxSize).block({0, 0}), {.symmetry = Symmetry::kFull}).method;
  }
  for (const Board& board : boards.each) make_config(board, options);
}

}  // namespace nqueens::cli
