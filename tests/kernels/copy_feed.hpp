// A feed with no search, to test the pipeline alone: the totals are given, and a copy on the GPU stands for the
// kernel.
#pragma once

#include <cstring>
#include <vector>

#include "kernels/runtime/pipeline.hpp"

namespace nqueens::test {

/// One launch for each unit.
class CopyFeed final : public cuda::Feed {
 public:
  using Totals = std::vector<std::uint64_t>;

  /// Each launch has a copy of `segment`. Units are numbered as in `units`.
  CopyFeed(std::vector<Totals> units, const cuda::Segment& segment) : units_(std::move(units)), segment_(segment) {}

  [[nodiscard]] cuda::Capacity capacity() const override {
    return {.input_bytes = 8000, .totals = 1000, .segments = 1};
  }

  void begin(std::span<const Unit> batch) override {
    batch_ = batch;
    next_ = 0;
  }

  void prepare(double /*budget*/, std::span<std::byte> input, cuda::Launch& launch) override {
    const Totals& totals = units_.at(batch_[next_].id);
    bytes_ = launch.input_bytes = totals.size() * sizeof(std::uint64_t);
    if (!totals.empty()) {
      std::memcpy(input.data(), totals.data(), bytes_);
      segment_.unit = next_;
      segment_.totals = totals.size();
      launch.segments.push_back(segment_);
    }
    launch.cost = 1;
    launch.whole_units = ++next_;
  }

  void enqueue(const cuda::LaunchBuffers& buffers) override {
    cuda::check(cudaMemcpyAsync(buffers.totals, buffers.input, bytes_, cudaMemcpyDeviceToDevice, buffers.stream),
                "copy");
  }

 private:
  std::vector<Totals> units_;
  cuda::Segment segment_;
  std::span<const Unit> batch_;
  std::size_t next_ = 0;
  std::size_t bytes_ = 0;
};

inline std::unique_ptr<Engine> copying_pipeline(const std::vector<CopyFeed::Totals>& units,
                                                const cuda::Segment& segment = {}) {
  return cuda::make_pipeline(cuda::find_gpus().gpus.at(0), std::make_unique<CopyFeed>(units, segment), 1);
}

/// Runs all the units as one batch.
inline BatchResult add_up(const std::vector<CopyFeed::Totals>& units, const cuda::Segment& segment = {},
                          const Control& control = {}) {
  std::vector<Unit> batch(units.size());
  for (UnitId id = 0; id < batch.size(); ++id) batch[id].id = id;
  return copying_pipeline(units, segment)->run(batch, control);
}

}  // namespace nqueens::test
