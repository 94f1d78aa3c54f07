// The tests that both `dfs` engines must pass. A program that links them defines these for its engine.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "methods/dfs/dfs.hpp"
#include "oracle.hpp"

namespace nqueens::test {

std::unique_ptr<Engine> make_dfs_engine(const Job& job, const Config& config = {});

/// The completions of each triple, by the search that the engine runs.
std::vector<Count> complete(std::span<const DeepTriple> triples);

/// The least depth at which the engine ends its smallest piece of work in a moment.
int least_quick_depth(int n);

}  // namespace nqueens::test
