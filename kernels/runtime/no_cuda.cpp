// gpus.hpp in a build without CUDA.
#include "kernels/runtime/gpus.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cuda {
namespace {

constexpr const char* kNoCuda = "this nqueens was built without CUDA: install CUDA 12 or 13 and build it again";

}  // namespace

Inventory find_gpus() { return {.why_none = kNoCuda}; }

void start(const Gpu& /*gpu*/) { throw DeviceError(kNoCuda); }

void release(const Gpu& /*gpu*/) {}

}  // namespace nqueens::cuda
