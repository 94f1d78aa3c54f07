// Solvers' instances. Whatever their punctuation, they give names to numbers: the size n, and lists of squares.
//
// Those of CSPLib's problems 079 and 080, by Gent, Jefferson and Nightingale, have one or more of:
//
//   blocks   squares as [row, column] from 1
//   init     queens as [row, column] from 0
//   diags    blocked diagonals: [row + column, 1] or [row - column + n - 1, 0], with `numdiags` for their number
//
// ASP has the facts num(1) to num(n), and block(row, column) from 1. MiniZinc has the lists `row` and `col` from 1,
// with `m` for their length. JSON has `blocks`, from 0 as PyCSP3 writes it, or from 1 as a converted CSPLib instance
// has it.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "core/squares.hpp"
#include "core/text.hpp"
#include "notation/lines.hpp"

namespace nqueens {
namespace {

constexpr std::array<std::string_view, 5> kLists = {"blocks", "init", "diags", "block", "row"};

/// What follows a name, wherever that stands.
struct Parameter {
  int line = 0;
  std::vector<int> numbers;
  std::string shape;  ///< Its brackets and other signs, without separators, and with a 0 for each number.
};

using Parameters = std::map<std::string, Parameter, std::less<>>;

std::string_view take_while(std::string_view& text, bool (*belongs)(char)) {
  const std::string_view taken = text.substr(0, std::ranges::find_if_not(text, belongs) - text.begin());
  text.remove_prefix(taken.size());
  return taken;
}

Parameters parameters_of(const SourceLines& lines) {
  Parameters parameters;
  Parameter* latest = &parameters[""];
  for (const auto& [number, whole] : significant(lines)) {
    std::string_view text = std::string_view(whole).substr(0, whole.find_first_of("$%"));
    if (trimmed(text).starts_with("language ")) continue;
    while (!text.empty()) {
      if (const std::string_view word = take_while(text, is_letter); !word.empty()) {
        if (word == "letting") continue;
        if (word != "be") latest = &parameters[std::string(word)];
        if (latest->line == 0) latest->line = number;
        if (word == "be") latest->shape += '=';
      } else if (const std::string_view digits = take_while(text, is_digit); !digits.empty()) {
        latest->numbers.push_back(number_of(digits));
        latest->shape += '0';
      } else {
        const bool ends_fact = text[0] == '.' && latest->shape.ends_with(')');
        if (!ends_fact && !is_in(" \t,;\"{}", text[0])) latest->shape += text[0];
        if (latest->line == 0 && !latest->shape.empty()) latest->line = number;
        text.remove_prefix(1);
      }
    }
  }
  if (parameters[""].shape.empty()) parameters.erase("");
  return parameters;
}

/// Whether it is a list, or a series of facts, whose items all have this shape.
bool is_list_of(const Parameter& parameter, std::string_view item) {
  std::string items;
  for (auto left = std::ssize(parameter.numbers); left > 0; left -= std::ranges::count(item, '0')) items += item;
  if (item.starts_with('(')) return parameter.shape == items;
  return parameter.shape == "=[" + items + ']' || parameter.shape == ":[" + items + ']';
}

/// The rows and the columns in turn, as a list of pairs has them.
std::vector<int> interleaved(const Parameter& rows, const Parameter& columns) {
  if (!is_list_of(rows, "0") || !is_list_of(columns, "0") || rows.numbers.size() != columns.numbers.size()) {
    throw InputError("row and col must be given once, as lists of numbers that are equally long");
  }
  std::vector<int> numbers;
  for (const int row : rows.numbers) numbers.insert(numbers.end(), {row, columns.numbers[numbers.size() / 2]});
  return numbers;
}

int take_size(Parameters& parameters) {
  if (const auto n = parameters.extract("n")) {
    const Parameter& size = n.mapped();
    if ((size.shape == "=0" || size.shape == ":0") && size.numbers[0] <= kMaxSize) return size.numbers[0];
    throw error_at(size.line, fmt::format("n must be given once, as a number from 0 to {}", kMaxSize));
  }
  const Parameter facts = parameters.extract("num").mapped();
  const std::set numbers(facts.numbers.begin(), facts.numbers.end());
  const bool is_whole =
      facts.shape == "(0..0)" || (is_list_of(facts, "(0)") && std::ssize(numbers) == *numbers.rbegin());
  if (is_whole && *numbers.begin() == 1 && *numbers.rbegin() <= kMaxSize) return *numbers.rbegin();
  throw error_at(facts.line, fmt::format("num must hold every number from 1 to n, which is at most {}", kMaxSize));
}

/// The number of the first row and column.
int origin_of(std::string_view name, const Parameter& parameter, int n) {
  if (name != "blocks" || !parameter.shape.starts_with(':')) return name == "init" ? 0 : 1;
  if (std::ranges::count(parameter.numbers, 0) > 0) return 0;
  if (parameter.numbers.empty() || std::ranges::count(parameter.numbers, n) > 0) return 1;
  throw InputError(
      "blocks may count from 0 or from 1, since no square has a 0 or n: write `n = 8` and `blocks = [[1, 2]]`, which "
      "counts from 1");
}

void block_diagonal(Board& board, int diagonal, int kind) {
  const int n = board.size();
  if (kind > 1 || diagonal > 2 * n - 2) throw InputError(fmt::format("[{}, {}] is no diagonal", diagonal, kind));
  for (int row = 0; row < n; ++row) {
    const int column = kind == 1 ? diagonal - row : row + n - 1 - diagonal;
    if (column >= 0 && column < n) board.block({row, column});
  }
}

/// Adds one list to the board. Only the list `row` needs `columns`.
void add(Board& board, const std::string& name, const Parameter& list, const Parameter& columns) {
  if (name == "block" && !is_list_of(list, "(00)")) throw InputError("each block must be a fact such as block(1,2).");
  if (name != "block" && name != "row" && !is_list_of(list, "[00]")) {
    throw InputError(name + " must be given once, as a list of pairs such as [[1, 2]]");
  }
  const std::vector<int> numbers = name == "row" ? interleaved(list, columns) : list.numbers;
  const int origin = origin_of(name, list, board.size());
  for (std::size_t index = 0; index < numbers.size(); index += 2) {
    const int first = numbers[index];
    const int second = numbers[index + 1];
    if (name == "diags") {
      block_diagonal(board, first, second);
    } else if (std::min(first, second) < origin || std::max(first, second) - origin >= board.size()) {
      throw InputError(fmt::format("[{}, {}] is off the board: {} counts from {}", first, second, name, origin));
    } else if (name == "init") {
      board.place({first, second});
    } else {
      board.block({first - origin, second - origin});
    }
  }
}

}  // namespace

std::optional<Board> read_instance(const SourceLines& lines) {
  Parameters parameters = parameters_of(lines);
  const auto is_known = [](std::string_view name) { return std::ranges::count(kLists, name) > 0; };
  // Pairs under another name are refused below, or they might pass for a matrix of 2 by 2.
  const bool has_list = std::ranges::any_of(parameters, [&](const auto& named) {
    const std::string& shape = named.second.shape;
    return (is_known(named.first) && (shape.find('[') == 1 || shape.starts_with("(00)"))) || shape.find("[[00]") == 1;
  });
  const bool has_facts = parameters.contains("num") && parameters["num"].shape.starts_with("(0");
  if (!has_facts && !(has_list && parameters.contains("n"))) return std::nullopt;

  Board board(take_size(parameters));
  for (const auto& [name, list, numbers_each] : {std::tuple("numdiags", "diags", 2), {"m", "row", 1}}) {
    const auto stated = parameters.extract(name);
    if (!stated) continue;
    const std::vector listed{
        parameters.contains(list) ? static_cast<int>(parameters[list].numbers.size()) / numbers_each : 0};
    if (stated.mapped().shape.size() != 2 || stated.mapped().numbers != listed) {
      throw error_at(stated.mapped().line, fmt::format("{} is not {}, the length of {}", name, listed[0], list));
    }
  }
  const auto columns = parameters.contains("row") ? parameters.extract("col") : Parameters::node_type();
  for (const auto& [name, parameter] : parameters) {
    if (!is_known(name)) {
      throw error_at(parameter.line,
                     fmt::format("an instance has blocks, init, diags, block, or row and col, but this has {:?}",
                                 (name.empty() ? parameter.shape : name).substr(0, 20)));
    }
    try {
      add(board, name, parameter, columns ? columns.mapped() : Parameter());
    } catch (const InputError& error) {
      throw error_at(parameter.line, error.what());
    }
  }
  return board;
}

}  // namespace nqueens
