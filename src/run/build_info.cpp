#include "methods/split/split.hpp"
#include "nqueens/devices.hpp"
#include "run/commit.hpp"

namespace nqueens {

BuildInfo build_info() { return {NQUEENS_VERSION, NQUEENS_COMMIT, NQUEENS_CUDA_ARCHITECTURES, split::vector_target()}; }

}  // namespace nqueens
