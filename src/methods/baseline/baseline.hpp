// The `baseline` method: the textbook search on three masks, without symmetry. It shares no search code with the
// others.
#pragma once

#include <memory>

#include "methods/method.hpp"

namespace nqueens::baseline {

const CountingMethod& method();

/// Only a build with CUDA defines it.
GpuMethod gpu_method();

/// Unit c holds the solutions whose top queen stands in column c. The board of n=0 is one unit.
Job make_job(const Board& board);

std::unique_ptr<Engine> make_cpu_engine(const Job& job, bool count_work = false);

/// The host always places the top queen, so a depth of 0 acts as 1.
Depths gpu_depths(int n);

}  // namespace nqueens::baseline
