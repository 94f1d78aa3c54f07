// The solutions of the empty board that a turn leaves unchanged, and from them the count up to symmetry.
#pragma once

#include <memory>

#include "core/engine.hpp"
#include "core/squares.hpp"
#include "nqueens/count.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens::solutions {

/// Its units add up to the solutions that `turn`, which is kHalfTurn or kQuarterTurn, leaves unchanged. Ledgers store
/// them under the schemes `half-turn` and `quarter-turn`, so their order never changes.
Job make_turn_job(int n, Transform turn);

std::unique_ptr<Engine> make_turn_engine(int n, Transform turn, int threads);

/// Throws InputError unless the board is empty. No other is sure to keep its solutions under all eight symmetries.
void require_symmetric(const Board& board);

/// The count up to rotation and reflection. Throws MismatchError if the three counts cannot belong together.
Count count_orbits(int n, Count total, Count half_turn, Count quarter_turn);

/// Whether a run's folder has any values of the symmetric counts.
bool has_symmetric_counts(const std::filesystem::path& folder);

/// Calls count_symmetric(). Also throws MismatchError, if the total cannot go with those counts.
UniqueCounts unique_counts(int n, Count total, const Options& options);

}  // namespace nqueens::solutions
