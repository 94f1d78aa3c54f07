#include "kernels/runtime/pipeline.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "base/clock.hpp"
#include "kernels/runtime/profiler_range.hpp"
#include "kernels/runtime/slot.hpp"

namespace nqueens::cuda {
namespace {

/// A launch keeps its slot until its longest task ends, so there must be enough others to fill the GPU meanwhile. With
/// the pipeline's own two streams these make eight, which is as many as CUDA keeps independent by default.
constexpr std::size_t kSlots = 6;

// CUDA cannot wait for the first of several events, so the host polls. Its naps start short for the sake of small
// counts, and grow so that a long count costs it next to nothing.
constexpr std::chrono::microseconds kShortestNap{10};
constexpr std::chrono::microseconds kLongestNap{1000};

}  // namespace

Pipeline::Pipeline(const Card& card, std::unique_ptr<Feed> feed, double work_per_sm_second)
    : card_(card.index), feed_(std::move(feed)), sizer_(card, work_per_sm_second) {
  const ProfilerRange range("set-up");
  while (free_slots_.size() < kSlots) {
    free_slots_.push_back(std::make_unique<Slot>(feed_->capacity(), result_stream_.get()));
  }
  check(cudaEventRecord(latest_search_end_.get(), result_stream_.get()), "record an event");
  check(cudaEventSynchronize(latest_search_end_.get()), "wait for the card");
}

Pipeline::~Pipeline() {
  if (cudaSetDevice(card_) != cudaSuccess) cudaGetLastError();
}

BatchResult Pipeline::run(std::span<const Unit> units, const Control& control) {
  std::optional batch = std::vector(units.begin(), units.end());
  BatchResult result{.values = std::vector<std::optional<Count>>(units.size())};
  run_all({.take = [&] { return std::exchange(batch, std::nullopt); },
           .hand_in = [&](const BatchResult& finished) { result = finished; }},
          control);
  return result;
}

void Pipeline::run_all(const Batches& batches, const Control& control) {
  const ProfilerRange range("batch");
  check(cudaSetDevice(card_), "select the card");
  for (auto nap = kShortestNap; !control.stop.stop_requested();) {
    if (hand_in(batches) || collect(control) || submit(batches)) {
      nap = kShortestNap;
    } else if (batches_.empty()) {
      return;
    } else {
      const ProfilerRange waiting("wait and add");
      std::this_thread::sleep_for(nap);
      nap = std::min(nap + nap / 4, kLongestNap);
    }
  }
  abandon(batches);
}

bool Pipeline::submit(const Batches& batches) {
  if (free_slots_.empty()) return false;
  if (batches_.empty() || batches_.back().all_submitted()) {
    std::optional<std::vector<Unit>> units = batches.take();
    if (!units) return false;
    Batch& batch = batches_.emplace_back(Batch{.units = std::move(*units)});
    batch.result.values.assign(batch.units.size(), Count{});
    feed_->begin(batch.units);
  }
  Batch& batch = batches_.back();
  Slot& slot = *flights_.emplace_back(std::move(free_slots_.back()), &batch, batch.submitted_units.value_or(0)).slot;
  free_slots_.pop_back();
  const Stopwatch stopwatch;
  slot.prepare(*feed_, sizer_.budget());
  batch.result.times.expansion += stopwatch.seconds();
  batch.submitted_units = slot.launch().whole_units;
  slot.submit(*feed_);
  return true;
}

bool Pipeline::collect(const Control& control) {
  const auto ended = std::ranges::find_if(flights_, [](const Flight& flight) { return flight.slot->poll(); });
  if (ended == flights_.end()) return false;
  const Launch& launch = ended->slot->launch();
  sizer_.observe(launch.work, ended->slot->finish(ended->batch->result, latest_search_end_));
  free_slots_.push_back(std::move(ended->slot));
  flights_.erase(ended);
  control.advance(launch.cost);
  return true;
}

bool Pipeline::hand_in(const Batches& batches) {
  if (batches_.empty() || !batches_.front().all_submitted()) return false;
  if (!flights_.empty() && flights_.front().batch == &batches_.front()) return false;
  batches.hand_in(batches_.front().result);
  batches_.pop_front();
  return true;
}

void Pipeline::abandon(const Batches& batches) {
  if (batches_.empty()) return;
  for (const Flight& flight : flights_) flight.slot->cancel(stop_stream_.get());
  Batch& oldest = batches_.front();
  const bool in_flight = !flights_.empty() && flights_.front().batch == &oldest;
  const std::size_t whole_units = in_flight ? flights_.front().first_unit : oldest.submitted_units.value_or(0);
  std::ranges::fill(std::span(oldest.result.values).subspan(whole_units), std::nullopt);
  batches.hand_in(oldest.result);

  wait_for(stop_stream_.get());
  for (Flight& flight : flights_) {
    flight.slot->discard();
    free_slots_.push_back(std::move(flight.slot));
  }
  flights_.clear();
  batches_.clear();
}

}  // namespace nqueens::cuda
