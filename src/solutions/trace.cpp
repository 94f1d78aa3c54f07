#include "solutions/trace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/squares.hpp"

namespace nqueens::solutions {
namespace {

TraceState enter_row(Mask row, Mask ld, Mask rd, int n) {
  const Mask cur = complement(row | ld | rd, n);
  return {.row = row, .ld = ld & full_mask(n), .rd = rd, .cur = cur, .pos = lowest_bit(cur)};
}

std::string caption(const Trace& trace) {
  const std::vector<TraceState>& stack = trace.stack;
  const std::size_t row = stack.size() - 1;
  if (trace.at_solution()) {
    std::string text = "solution";
    for (std::size_t above = 0; above < row; ++above) text += fmt::format(" {}", lowest_position(stack[above].pos));
    return text;
  }
  const Mask pos = stack.back().pos;
  const std::string place = fmt::format("{}row {}", trace.stepped_back ? "back to " : "", row);
  if (pos != 0) return fmt::format("{}, try column {}", place, lowest_position(pos));
  return fmt::format("{}, {}", place, trace.stepped_back ? "nothing left to try" : "no safe square");
}

/// The highest column comes first, so that the squares line up with the digits of a mask.
std::string draw_row(const Trace& trace, int row) {
  const std::vector<TraceState>& stack = trace.stack;
  const int queens = static_cast<int>(stack.size()) - 1;
  Mask attacked = row < queens ? full_mask(trace.n) : 0;
  for (int above = 0; above < queens; ++above) {
    attacked |= attacked_by({.row = above, .column = lowest_position(stack[above].pos)}, row);
  }
  std::string text;
  for (int column = trace.n - 1; column >= 0; --column) {
    char mark = contains(attacked, column) ? '*' : '.';
    if (row <= queens && contains(stack[row].pos, column)) mark = row < queens ? 'Q' : '?';
    text += {' ', mark};
  }
  return text;
}

}  // namespace

Trace::Trace(int size) : n(size), stack{enter_row(0, 0, 0, size)} {}

bool Trace::advance() {
  const TraceState state = stack.back();
  if (state.pos == 0 && stack.size() == 1) return false;
  stepped_back = state.pos == 0;
  if (stepped_back) {
    stack.pop_back();
    stack.back().cur ^= stack.back().pos;
    stack.back().pos = lowest_bit(stack.back().cur);
  } else {
    stack.push_back(enter_row(state.row | state.pos, (state.ld | state.pos) << 1, (state.rd | state.pos) >> 1, n));
  }
  return true;
}

std::string trace_legend() {
  return "row: the columns taken. ld, rd: this row's squares on a diagonal going left or right.\n"
         "cur: its safe squares not yet tried. pos: the one tried now.\n"
         "On the board Q is a queen, ? is pos and * is attacked. Column 0 is on the right, as in the masks.\n";
}

std::string draw_step(const Trace& trace, std::uint64_t number) {
  const int n = trace.n;
  const int width = std::max(n, 3) + 2;
  const TraceState& state = trace.stack.back();
  std::string masks;
  for (const Mask mask : {state.row, state.ld, state.rd, state.cur, state.pos}) {
    masks += fmt::format("{:<{}}", fmt::format("{:0{}b}", mask, std::max(n, 1)), width);
  }
  const std::string names = fmt::format("{1:{0}}{2:{0}}{3:{0}}{4:{0}}{5:{0}}", width, "row", "ld", "rd", "cur", "pos");
  const std::vector<std::string> beside{names, masks};

  std::string text = fmt::format("step {}: {}\n", number, caption(trace));
  for (int line = 0; line < std::max(n, 2); ++line) {
    text += fmt::format("{:{}}{}", line < 2 ? beside[line] : "", 5 * width, line < n ? draw_row(trace, line) : "");
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace nqueens::solutions
