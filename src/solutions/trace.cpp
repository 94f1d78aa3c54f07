#include "solutions/trace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/squares.hpp"

namespace nqueens::solutions {
namespace {

std::string caption(const Trace& trace) {
  const std::vector<TraceState>& stack = trace.stack();
  const std::size_t row = stack.size() - 1;
  if (trace.at_solution()) {
    std::string text = "solution";
    for (std::size_t above = 0; above < row; ++above) text += fmt::format(" {}", lowest_position(stack[above].pos));
    return text;
  }
  const Mask pos = stack.back().pos;
  const std::string place = fmt::format("{}row {}", trace.stepped_back() ? "back to " : "", row);
  if (pos != 0) return fmt::format("{}, try column {}", place, lowest_position(pos));
  return fmt::format("{}, {}", place, trace.stepped_back() ? "nothing left to try" : "no safe square");
}

/// The highest column comes first, so that the squares line up with the digits of a mask.
std::string draw_row(const Trace& trace, int row) {
  const std::vector<TraceState>& stack = trace.stack();
  const int queens = static_cast<int>(stack.size()) - 1;
  Mask attacked = row < queens ? full_mask(trace.size()) : 0;
  for (int above = 0; above < queens; ++above) {
    attacked |= attacked_by({.row = above, .column = lowest_position(stack[above].pos)}, row);
  }
  std::string text;
  for (int column = trace.size() - 1; column >= 0; --column) {
    char mark = contains(attacked, column) ? '*' : '.';
    if (row <= queens && contains(stack[row].pos, column)) mark = row < queens ? 'Q' : '?';
    text += {' ', mark};
  }
  return text;
}

}  // namespace

Trace::Trace(int n) : n_(n) { push(0, 0, 0); }

void Trace::push(Mask row, Mask ld, Mask rd) {
  const Mask cur = complement(row | ld | rd, n_);
  stack_.push_back({.row = row, .ld = ld & full_mask(n_), .rd = rd, .cur = cur, .pos = lowest_bit(cur)});
}

bool Trace::advance() {
  const TraceState state = stack_.back();
  if (state.pos == 0 && stack_.size() == 1) return false;
  stepped_back_ = state.pos == 0;
  if (stepped_back_) {
    stack_.pop_back();
    stack_.back().cur ^= stack_.back().pos;
    stack_.back().pos = lowest_bit(stack_.back().cur);
  } else {
    push(state.row | state.pos, (state.ld | state.pos) << 1, (state.rd | state.pos) >> 1);
  }
  return true;
}

std::string trace_legend() {
  return "row: the columns taken. ld, rd: this row's squares on a diagonal going left or right.\n"
         "cur: its safe squares not yet tried. pos: the one tried now.\n"
         "On the board Q is a queen, ? is pos and * is attacked. Column 0 is on the right, as in the masks.\n";
}

std::string draw_step(const Trace& trace, std::uint64_t number) {
  const int n = trace.size();
  const int width = std::max(n, 3) + 2;
  const TraceState& state = trace.stack().back();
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
