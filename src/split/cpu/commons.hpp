// What the threads of one CPU engine share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "split/cpu/code.hpp"
#include "split/cpu/column_sets.hpp"
#include "split/cpu/groups.hpp"
#include "split/cpu/join_shape.hpp"
#include "split/cpu/list_cache.hpp"
#include "split/cpu/table_model.hpp"
#include "split/cpu/vector_loops.hpp"

namespace nqueens::split {

/// Groups depend only on the number of columns and on how far each row is from the first: six bits for each.
using GroupsKey = std::uint64_t;

/// The sheet of each prefix of a second class, in the order of for_each_prefix, by its rows and the join's shape.
using Sheets = std::vector<std::vector<Line>>;
using SheetsKey = std::uint64_t;

constexpr SheetsKey key_of_sheets(Mask rows, const JoinShape& shape) {
  return SheetsKey{rows} << 8 | shape.second_depth << 1 | static_cast<int>(shape.layout);
}

struct Commons {
  /// `whole` says whether the job is a whole count.
  Commons(int n, Weighting weighting, std::size_t cache_bytes, bool whole)
      : sets(n, weighting), model(n, whole ? cache_bytes : 0), groups(cache_bytes / 4), sheets(cache_bytes / 4 * 3) {}

  const VectorLoops& loops = vector_loops();
  const ColumnSets sets;
  const TableModel model;
  ListCache<GroupsKey, Groups> groups;
  ListCache<SheetsKey, Sheets> sheets;
};

}  // namespace nqueens::split
