// The `dfs` method on a GPU: expands a batch of starts into triples, one launch's worth at a time.
#pragma once

#include "kernels/dfs/kernel.hpp"
#include "kernels/runtime/pipeline.hpp"
#include "methods/dfs/plan.hpp"

namespace nqueens::cuda::dfs_gpu {

RowPlan row_plan_of(const dfs::Plan& plan);

/// `gpu` must be current.
std::unique_ptr<Feed> make_feed(const Job& job, const Config& config, const Gpu& gpu,
                                const std::optional<Sample>& sample);

}  // namespace nqueens::cuda::dfs_gpu
