// The `baseline` method: the textbook search on three masks, without symmetry. It shares no search code with the
// others.
#pragma once

#include <memory>

#include "methods/method.hpp"

namespace nqueens::baseline {

const CountingMethod& method();

/// Defined in kernels/baseline.
const cuda::Kernels& kernels();

/// Unit c holds the solutions whose top queen stands in column c. The board of n=0 is one unit.
Job make_job(const Board& board);

std::unique_ptr<Engine> make_cpu_engine(const Job& job, bool count_work = false);

/// The audit engine. It uses no masks, but sets each queen against every one above it.
std::unique_ptr<Engine> make_pairwise_engine(const Job& job);

/// The most rows that a card's thread is left with, and so the size of its stack. A thread cannot be interrupted, and
/// with these it takes up to about a million steps.
inline constexpr int kMostThreadRows = 14;

/// The host always places the top queen, so a depth of 0 acts as 1.
Depths card_depths(int n);

}  // namespace nqueens::baseline
