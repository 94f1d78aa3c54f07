// The tables that a paper prints: boards down, series across, one unit. They need the package booktabs.
#pragma once

#include <string>

#include "bench/results.hpp"

namespace nqueens::bench {

/// Empty if there is no row.
std::string paper_times(const Results& results);

/// Over Results::reference. Empty if there is none.
std::string paper_speedups(const Results& results);

/// Each GPU's speed-up over all CPU cores. Empty unless one method was timed on both.
std::string paper_gpu_speedups(const Results& results);

}  // namespace nqueens::bench
