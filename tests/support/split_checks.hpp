// Checks any engine of `split` against tests/data.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "core/engine.hpp"
#include "core/mask.hpp"
#include "methods/split/split.hpp"
#include "nqueens/count.hpp"

namespace nqueens::test {

using EngineFactory = std::function<std::unique_ptr<Engine>(const Job&)>;

/// A column of known values in tests/data.
struct KnownColumn {
  const char* table;
  const char* key;
  const char* value;
  Part part;
  bool transposed = false;
};

inline constexpr KnownColumn kRings{"rings", "name", "value", Part::kRing};
inline constexpr KnownColumn kTransposedRings{"transposed", "name", "transposed", Part::kRing, true};
inline constexpr KnownColumn kTerms{"row_sets", "rows", "term", Part::kTerm};
inline constexpr KnownColumn kWideTerms{"wide_row_sets", "rows", "term", Part::kTerm};
inline constexpr KnownColumn kPlainCounts{"row_sets", "rows", "plain", Part::kPlain};

// Each of these fails if it is given no case, or one that the table lacks.
void check_totals(const EngineFactory& make_engine, int first, int last, bool transposed = false);
void check_known(const EngineFactory& make_engine, const KnownColumn& column, const std::set<Mask>& keys);
void check_chunks(const EngineFactory& make_engine, const std::set<int>& chunks);

std::set<Mask> all_keys(const KnownColumn& column);

/// Sets plain(R), for every R, against a row-by-row search of the board.
void check_against_brute_force(const EngineFactory& make_engine, int n);

/// Sets random boards against brute force and `dfs`, and the boards with a queen in the top row, up to size `last`,
/// against their published counts.
void check_boards(const EngineFactory& make_engine, int last);

/// Moves a queen along one row of a wide board: the plain counts of a known row set must add up to the empty board's.
void check_queen_along_row(const EngineFactory& make_engine, Mask rows, int row);

}  // namespace nqueens::test
