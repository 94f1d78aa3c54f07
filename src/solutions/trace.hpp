// The textbook search, one step at a time.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/mask.hpp"

namespace nqueens::solutions {

/// The textbook's variables in one row.
struct TraceState {
  Mask row = 0;  ///< The columns taken.
  Mask ld = 0;   ///< The squares of this row on a diagonal that runs towards the high bits.
  Mask rd = 0;   ///< The same towards the low bits.
  Mask cur = 0;  ///< The safe squares not yet tried.
  Mask pos = 0;  ///< The one tried now, or 0.

  friend bool operator==(const TraceState&, const TraceState&) = default;
};

/// A search that stands still between steps. A step is one look at a row, on the way down or back up.
struct Trace {
  /// Stands at the first step.
  explicit Trace(int size);

  /// Takes the next step, or returns false if the search is over.
  bool advance();

  [[nodiscard]] bool at_solution() const { return std::ssize(stack) > n; }

  int n;
  /// One state for each row down to the current one. The queens on the board are the `pos` of all but the last.
  std::vector<TraceState> stack;
  bool stepped_back = false;
};

/// What the masks and the marks on the board mean.
std::string trace_legend();

/// A caption, and the masks in binary beside the board.
std::string draw_step(const Trace& trace, std::uint64_t number);

}  // namespace nqueens::solutions
