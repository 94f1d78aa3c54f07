// Errors of CUDA calls, and owners of streams, events and memory. All are made on the current GPU.
// Releasing one ignores errors: after a fault every call fails, and that fault has been reported already.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

namespace nqueens::cuda {

/// CUDA's warpSize is not a compile-time constant, which the strides of stacks and queues need.
inline constexpr int kWarpSize = 32;

/// The mask for a warp intrinsic in which all lanes take part.
inline constexpr unsigned kAllLanes = 0xffffffff;

/// A stop sets a launch's task counter to this. It is far past the last task, and far from wrapping however many
/// threads still draw.
inline constexpr std::uint32_t kNoMoreTasks = 1U << 31;

/// Throws DeviceError unless `status` is success. `action` completes "could not ...".
/// After a launch, pass cudaGetLastError(): nothing else shows that it never began.
void check(cudaError_t status, const char* action);

template <auto Release>
struct Releaser {
  template <typename T>
  void operator()(T* handle) const noexcept {
    if (Release(handle) != cudaSuccess) cudaGetLastError();
  }
};

using Stream = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;

// NOLINTBEGIN(modernize-avoid-c-arrays): unique_ptr's way to own an array
template <typename T>
using DeviceBuffer = std::unique_ptr<T[], Releaser<cudaFree>>;
template <typename T>
using PinnedBuffer = std::unique_ptr<T[], Releaser<cudaFreeHost>>;
// NOLINTEND(modernize-avoid-c-arrays)

/// The blocks of an urgent stream start before waiting blocks of the others.
enum class Priority : std::uint8_t { kUsual, kUrgent };

/// The stream does not synchronise with the default stream.
inline Stream make_stream(Priority priority = Priority::kUsual) {
  int usual = 0;
  int urgent = 0;
  check(cudaDeviceGetStreamPriorityRange(&usual, &urgent), "read the stream priorities");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority == Priority::kUrgent ? urgent : usual),
        "create a stream");
  return Stream(stream);
}

/// The event records time, and a thread that waits for it sleeps instead of spinning.
inline Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync), "create an event");
  return Event(event);
}

inline void record(const Event& event, cudaStream_t stream) {
  check(cudaEventRecord(event.get(), stream), "record an event");
}

/// Sleeps until the stream's work is done.
inline void wait_for(cudaStream_t stream) {
  const Event done = make_event();  // cudaStreamSynchronize would spin
  record(done, stream);
  check(cudaEventSynchronize(done.get()), "finish work on the GPU");
}

/// Uninitialised. Null if `count` is 0.
template <typename T>
DeviceBuffer<T> make_device_buffer(std::size_t count) {
  void* memory = nullptr;
  if (count != 0) check(cudaMalloc(&memory, count * sizeof(T)), "allocate memory on the GPU");
  return DeviceBuffer<T>(static_cast<T*>(memory));
}

template <typename T>
PinnedBuffer<T> make_pinned_buffer(std::size_t count) {
  void* memory = nullptr;
  if (count != 0) check(cudaMallocHost(&memory, count * sizeof(T)), "allocate pinned memory");
  return PinnedBuffer<T>(static_cast<T*>(memory));
}

/// Copies `values` to the GPU and waits for the copy. For tables that are made once.
template <typename T>
  requires std::is_trivially_copyable_v<T>
DeviceBuffer<T> upload(std::span<const T> values) {
  DeviceBuffer<T> buffer = make_device_buffer<T>(values.size());
  if (values.empty()) return buffer;
  const Stream stream = make_stream();
  check(cudaMemcpyAsync(buffer.get(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice, stream.get()),
        "copy a table to the GPU");
  wait_for(stream.get());
  return buffer;
}

}  // namespace nqueens::cuda
