// The lengths of tasks, by Knuth's estimate: the products of the numbers of children along random paths. It walks a
// task's own trees, and so knows nothing of the cost model by which the host has sized the task.
#pragma once

#include <vector>

#include "kernels/split/work.hpp"
#include "nqueens/options.hpp"

namespace nqueens::model {

/// The search nodes of one task of `split`, from so many paths. The arrays of `launch` must be in host memory.
double nodes_of(const cuda::split_gpu::Arguments& launch, const cuda::split_gpu::BlockTask& task, int paths);

/// The search nodes of each task of a launch, in the order in which blocks draw them. A task of `dfs` is here one
/// triple for each thread of a block. `arguments` is the kernel's parameter. The noise of these quick estimates makes
/// tasks seem more uneven than they are, which errs towards an idle GPU.
std::vector<double> task_nodes(Method method, const void* arguments, unsigned threads);

}  // namespace nqueens::model
