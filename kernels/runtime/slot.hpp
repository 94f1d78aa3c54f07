// The buffers, stream and events of one launch in flight.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/runtime/pipeline.hpp"
#include "kernels/runtime/reduction.hpp"
#include "kernels/runtime/resources.hpp"

namespace nqueens::cuda {

class Slot {
 public:
  /// All slots share the `result_stream`, for the reduction and the copy back.
  Slot(const Capacity& capacity, cudaStream_t result_stream);
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;
  /// Waits for queued work, which uses the buffers.
  ~Slot();

  void prepare(Feed& feed, double budget);
  /// Queues the copy to the GPU and the search, and returns at once.
  void submit(Feed& feed);
  /// Whether the launch has ended. It queues the reduction once the search is over: any sooner, and a long search would
  /// hold up the results of the other slots.
  bool poll();
  /// Checks the sums of a launch that has ended, and adds them to `result`. Returns the seconds for which its search
  /// ran after `latest_search_end`, and makes that event the end of this search if that is later.
  double finish(BatchResult& result, Event& latest_search_end);

  /// Queues a copy on `stream` that leaves the search no more tasks to draw. The launch can then only be discarded.
  void cancel(cudaStream_t stream);
  /// Waits for the launch, and ignores its result.
  void discard();

  [[nodiscard]] const Launch& launch() const { return launch_; }

 private:
  enum class Stage : std::uint8_t { kIdle, kSearching, kReducing };

  [[nodiscard]] std::uint64_t* kernel_totals() const;
  [[nodiscard]] std::uint64_t* known_totals() const;
  /// The task counter, and after it the reduction's bounds. They follow the method's input, so one copy takes all.
  [[nodiscard]] std::uint32_t* words_after(std::byte* input) const;
  void write_bounds(std::uint32_t* bounds);
  void add_sums(BatchResult& result);

  Capacity capacity_;
  Launch launch_;
  Stage stage_ = Stage::kIdle;
  std::uint32_t sum_count_ = 0;
  std::uint64_t serial_ = 0;  ///< The serial number of the launch's first sum. See seal_of.

  PinnedBuffer<std::byte> host_input_;
  DeviceBuffer<std::byte> input_;
  DeviceBuffer<std::byte> scratch_;
  DeviceBuffer<std::uint64_t> totals_;
  DeviceBuffer<SealedSum> sums_;
  PinnedBuffer<SealedSum> host_sums_;

  Stream search_stream_ = make_stream();
  cudaStream_t result_stream_;
  Event began_ = make_event();
  Event uploaded_ = make_event();
  Event searched_ = make_event();
  Event reduced_ = make_event();
  Event ended_ = make_event();
};

}  // namespace nqueens::cuda
