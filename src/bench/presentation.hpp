// What the plots and the paper's tables have in common.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/results.hpp"

namespace nqueens::bench {

/// The rows of one series, or of several that differ in one setting.
struct Group {
  /// Without that setting.
  Series series;
  /// Tells series apart in a plot. A group has the lowest of its series'.
  int pen = 0;
  std::vector<const Row*> rows;
};

/// In the order of their first rows. With a setting, the series that lack it are groups of their own.
std::vector<Group> group_rows(std::span<const Row> rows, Setting varied = nullptr);

/// Whether some time is that of a whole process, so that those shown beside it must include start-up.
bool shows_startup(const Results& results);

/// Whether the reference is a whole process, so that every speed-up over it includes start-up.
bool reference_has_startup(const Results& results);

/// What a caption must say if only some speed-ups include start-up. Otherwise it is empty.
std::string speedup_caveat(const Results& results);

/// Whether some time is that of a whole process, and our start-up is not known for some row.
bool lacks_startup(const Results& results);

/// Names the machines, unless the series do, and what a reader must know of the runs.
std::string caption_of(const Results& results, bool with_startup);

}  // namespace nqueens::bench
