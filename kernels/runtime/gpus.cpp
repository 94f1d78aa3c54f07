// Finds and starts GPUs, and explains the errors of CUDA calls.
#include "kernels/runtime/gpus.hpp"

#include <fmt/core.h>

#include <string_view>

#include "kernels/runtime/reduction.hpp"
#include "kernels/runtime/resources.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cuda {
namespace {

constexpr int kToolkitMajor = CUDART_VERSION / 1000;
constexpr int kLeastDriver = kToolkitMajor >= 13 ? 580 : 525;
constexpr int kOldestGpuOfCuda13 = 75;

std::string explain_no_gpus(cudaError_t status, int driver_version) {
  // A missing driver gives the same status as an outdated one; only the version tells them apart.
  if (driver_version == 0 || status == cudaErrorStubLibrary) {
    return fmt::format("no NVIDIA driver was found: install version {} or later", kLeastDriver);
  }
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format(
        "the NVIDIA driver is too old: it runs CUDA {}.{}, and this build needs CUDA {}; update it to version {} or "
        "later{}",
        driver_version / 1000, driver_version % 1000 / 10, kToolkitMajor, kLeastDriver,
        kToolkitMajor > 12 ? ", or build with CUDA 12 (environment.yml)" : "");
  }
  if (status == cudaSuccess || status == cudaErrorNoDevice) {
    return "no NVIDIA GPU is visible: check nvidia-smi and CUDA_VISIBLE_DEVICES";
  }
  return fmt::format("the NVIDIA driver does not work: {} ({}); check nvidia-smi", cudaGetErrorString(status),
                     cudaGetErrorName(status));
}

/// Formats a UUID as nvidia-smi does. CUDA reveals a MIG instance only in its name: "NVIDIA A100-SXM4-40GB MIG 1g.5gb".
std::string format_uuid(const cudaUUID_t& uuid, std::string_view name) {
  std::string text = name.find(" MIG ") == std::string_view::npos ? "GPU" : "MIG";
  for (int index = 0; index < 16; ++index) {
    if (index == 0 || (index >= 4 && index <= 10 && index % 2 == 0)) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(uuid.bytes[index]));
  }
  return text;
}

Gpu describe(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "read a GPU's properties");
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, index), "read a GPU's properties");
    return value;
  };
  return {.index = index,
          .name = properties.name,
          .uuid = format_uuid(properties.uuid, properties.name),
          .compute_capability = 10 * properties.major + properties.minor,
          .multiprocessors = properties.multiProcessorCount,
          .memory_bytes = properties.totalGlobalMem,
          .drives_display = attribute(cudaDevAttrKernelExecTimeout) != 0,
          .exclusive = attribute(cudaDevAttrComputeMode) == cudaComputeModeExclusiveProcess,
          .simulated = std::string_view(properties.name).starts_with("gpusim")};
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // clear the error, or this thread's next launch, on any GPU, would report it
  throw DeviceError(fmt::format("could not {}: {} ({})", action, cudaGetErrorString(status), cudaGetErrorName(status)));
}

Inventory find_gpus() {
  Inventory inventory{.runtime_version = CUDART_VERSION};
  if (cudaDriverGetVersion(&inventory.driver_version) != cudaSuccess) inventory.driver_version = 0;
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    cudaGetLastError();
    inventory.why_none = explain_no_gpus(status, inventory.driver_version);
    return inventory;
  }
  std::string failure;
  for (int index = 0; index < count; ++index) {
    try {
      inventory.gpus.push_back(describe(index));
    } catch (const DeviceError& error) {
      failure = error.what();  // a GPU that has dropped off the bus must not hide the others
    }
  }
  if (inventory.gpus.empty()) inventory.why_none = failure + "; check nvidia-smi";
  return inventory;
}

void start(const Gpu& gpu) {
  check(cudaSetDevice(gpu.index), "start the GPU (nvidia-smi shows whether it is free)");
  const cudaError_t status = load_reduction();
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
      status == cudaErrorUnsupportedPtxVersion) {
    cudaGetLastError();
    throw DeviceError(fmt::format(
        "this build has no code for {}, of compute capability {}.{}: build it with {}-DCMAKE_CUDA_ARCHITECTURES={}",
        gpu.name, gpu.compute_capability / 10, gpu.compute_capability % 10,
        gpu.compute_capability < kOldestGpuOfCuda13 ? "CUDA 12 (environment.yml) and " : "", gpu.compute_capability));
  }
  check(status, "load the kernels");
}

void release(const Gpu& gpu) {
  check(cudaSetDevice(gpu.index), "select the GPU");
  check(cudaDeviceReset(), "release the GPU");
}

}  // namespace nqueens::cuda
