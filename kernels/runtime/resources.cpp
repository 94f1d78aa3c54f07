#include "kernels/runtime/resources.hpp"

#include <fmt/core.h>

#include "nqueens/errors.hpp"

namespace nqueens::cuda {

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // clear the error, or this thread's next launch, on any GPU, would report it
  throw DeviceError(fmt::format("could not {}: {} ({})", action, cudaGetErrorString(status), cudaGetErrorName(status)));
}

Stream make_stream(Priority priority) {
  int usual = 0;
  int urgent = 0;
  check(cudaDeviceGetStreamPriorityRange(&usual, &urgent), "read the stream priorities");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority == Priority::kUrgent ? urgent : usual),
        "create a stream");
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync), "create an event");
  return Event(event);
}

void wait_for(cudaStream_t stream) {
  const Event done = make_event();  // cudaStreamSynchronize would spin
  check(cudaEventRecord(done.get(), stream), "record an event");
  check(cudaEventSynchronize(done.get()), "finish work on the GPU");
}

}  // namespace nqueens::cuda
