#include "kernels/runtime/pipeline.hpp"

#include <array>
#include <chrono>
#include <deque>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <utility>

#include "core/clock.hpp"
#include "core/random.hpp"
#include "kernels/runtime/reduction.hpp"
#include "nqueens/errors.hpp"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
// Small installations of CUDA lack NVTX.
inline void nvtxInitialize(const void* /*reserved*/) {}
inline void nvtxRangePushA(const char* /*name*/) {}
inline void nvtxRangePop() {}
#endif

namespace nqueens::cuda {
namespace {

/// Names a phase on the timeline of Nsight Systems. With no profiler attached, it costs next to nothing.
class ProfilerRange {
 public:
  explicit ProfilerRange(const char* name) {
    // NVTX would start itself at its first use, but two GPUs' threads would race in that.
    static std::once_flag started;
    std::call_once(started, nvtxInitialize, nullptr);
    nvtxRangePushA(name);
  }
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange() { nvtxRangePop(); }
};

/// One thread of the reduction adds up this many totals at most. A longer segment comes back as several sums.
constexpr std::size_t kTotalsPerSum = 256;

/// Totals with a known sum, which check the reduction. They lie just before the search kernel's totals. They are large,
/// so that their sum carries into the high word, and there are 255, so that both an unrolled loop and its remainder
/// run.
constexpr auto kKnownTotals = [] {
  std::array<std::uint64_t, kTotalsPerSum - 1> totals{};
  for (std::size_t index = 0; index < totals.size(); ++index) totals[index] = random_bits(index, 0);
  return totals;
}();

std::size_t most_sums(const Capacity& capacity) { return 1 + capacity.segments + capacity.totals / kTotalsPerSum; }

std::size_t whole_words(std::size_t bytes) { return (bytes + sizeof(std::uint32_t) - 1) / sizeof(std::uint32_t); }

/// The input, the task counter, and one more bound than there are sums.
std::size_t upload_bytes(std::size_t input_bytes, std::size_t sums) {
  return (whole_words(input_bytes) + 1 + sums + 1) * sizeof(std::uint32_t);
}

bool has_passed(const Event& event) {
  const cudaError_t status = cudaEventQuery(event.get());
  if (status != cudaErrorNotReady) check(status, "finish a launch");
  return status == cudaSuccess;
}

double seconds_between(const Event& first, const Event& second) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, first.get(), second.get()), "time a launch");
  return milliseconds / 1e3;
}

/// The time from the sums' first start to their last end. Uses differences, as the clock wraps every four seconds.
double seconds_spanned(std::span<const CheckedSum> sums) {
  std::int64_t earliest = 0;
  std::int64_t latest = 0;
  for (const CheckedSum& sum : sums) {
    earliest = std::min<std::int64_t>(earliest, static_cast<std::int32_t>(sum.began - sums.front().began));
    latest = std::max<std::int64_t>(latest, static_cast<std::int32_t>(sum.ended - sums.front().began));
  }
  return static_cast<double>(latest - earliest) / 1e9;
}

/// The buffers, stream and events of one launch in flight.
class Slot {
 public:
  /// All slots share the `result_stream`, for the reduction and the copy back.
  Slot(const Capacity& capacity, cudaStream_t result_stream)
      : capacity_(capacity),
        host_input_(make_pinned_buffer<std::byte>(upload_bytes(capacity.input_bytes, most_sums(capacity)))),
        input_(make_device_buffer<std::byte>(upload_bytes(capacity.input_bytes, most_sums(capacity)))),
        scratch_(make_device_buffer<std::byte>(capacity.scratch_bytes)),
        totals_(make_device_buffer<std::uint64_t>(kTotalsPerSum + capacity.totals)),
        sums_(make_device_buffer<CheckedSum>(most_sums(capacity))),
        host_sums_(make_pinned_buffer<CheckedSum>(most_sums(capacity))),
        result_stream_(result_stream) {
    launch_.segments.reserve(1 + capacity.segments);
    check(cudaMemcpyAsync(known_totals(), kKnownTotals.data(), sizeof(kKnownTotals), cudaMemcpyHostToDevice,
                          search_stream_.get()),
          "copy work to the GPU");
  }

  /// Waits for queued work, which uses the buffers.
  ~Slot() {
    for (cudaStream_t stream : {search_stream_.get(), result_stream_}) {
      if (cudaStreamSynchronize(stream) != cudaSuccess) cudaGetLastError();
    }
  }

  void prepare(Feed& feed, double budget) {
    const ProfilerRange range("expansion");
    launch_.segments.clear();
    launch_ = {.segments = std::move(launch_.segments)};
    feed.prepare(budget, {host_input_.get(), capacity_.input_bytes}, launch_);
    std::size_t totals = 0;
    for (const Segment& segment : launch_.segments) totals += segment.totals;
    if (launch_.input_bytes > capacity_.input_bytes || launch_.segments.size() > capacity_.segments ||
        totals > capacity_.totals) {
      throw std::logic_error("a launch is larger than its slot");
    }
  }

  /// Queues the copy to the GPU and the search, and returns at once.
  void submit(Feed& feed) {
    if (launch_.segments.empty()) return;
    static const Count known_sum = std::accumulate(kKnownTotals.begin(), kKnownTotals.end(), Count{});
    launch_.segments.insert(launch_.segments.begin(), {.totals = kKnownTotals.size(), .expected = known_sum});
    std::uint32_t* const words = words_after(host_input_.get());
    words[0] = 0;
    write_bounds(words + 1);

    cudaStream_t stream = search_stream_.get();
    std::optional<ProfilerRange> range("copy in");
    record(began_, stream);
    check(cudaMemcpyAsync(input_.get(), host_input_.get(), upload_bytes(launch_.input_bytes, sum_count_),
                          cudaMemcpyHostToDevice, stream),
          "copy work to the GPU");
    record(uploaded_, stream);
    range.emplace("search");
    feed.enqueue({input_.get(), words_after(input_.get()), scratch_.get(), kernel_totals(), stream});
    check(cudaGetLastError(), "launch the search");
    record(searched_, stream);
    stage_ = Stage::kSearching;
  }

  /// Whether the launch has ended. It queues the reduction once the search is over: any sooner, and a long search would
  /// hold up the results of the other slots.
  bool poll() {
    if (stage_ == Stage::kSearching && has_passed(searched_)) {
      std::optional<ProfilerRange> range("reduction");
      reduce_async(known_totals(), words_after(input_.get()) + 1, sum_count_, serial_, sums_.get(), result_stream_);
      record(reduced_, result_stream_);
      range.emplace("copy out");
      check(cudaMemcpyAsync(host_sums_.get(), sums_.get(), sum_count_ * sizeof(CheckedSum), cudaMemcpyDeviceToHost,
                            result_stream_),
            "copy sums from the GPU");
      record(ended_, result_stream_);
      stage_ = Stage::kReducing;
    }
    if (stage_ == Stage::kReducing && has_passed(ended_)) stage_ = Stage::kIdle;
    return stage_ == Stage::kIdle;
  }

  /// Checks the sums of a launch that has ended, and adds them to `result`. Searches overlap, so it returns only the
  /// seconds that this one ran past `latest_search_end`, and then moves that event to this search's end.
  double finish(BatchResult& result, Event& latest_search_end) {
    result.work += launch_.host_work;
    if (launch_.segments.empty()) return 0;
    const ProfilerRange range("wait and add");
    add_sums(result);

    result.times.copies += seconds_between(began_, uploaded_) + seconds_between(reduced_, ended_);

    // The time between these two events includes waiting for earlier launches to free the SMs, so leave that part out.
    double search = seconds_between(uploaded_, searched_);
    search = std::min(search, seconds_between(latest_search_end, searched_));
    if (search <= 0) return 0;
    std::swap(latest_search_end, searched_);
    result.times.kernel += search;
    return search;
  }

  /// Queues a copy on `stream` that leaves the search no more tasks to draw. The launch can then only be discarded.
  void cancel(cudaStream_t stream) {
    if (stage_ != Stage::kSearching) return;
    check(cudaStreamWaitEvent(stream, uploaded_.get()), "order two streams");
    check(
        cudaMemcpyAsync(words_after(input_.get()), &kNoMoreTasks, sizeof(kNoMoreTasks), cudaMemcpyHostToDevice, stream),
        "stop a launch");
  }

  /// Waits for the launch, and ignores its result.
  void discard() {
    if (stage_ == Stage::kIdle) return;
    check(cudaEventSynchronize((stage_ == Stage::kSearching ? searched_ : ended_).get()), "finish a launch");
    stage_ = Stage::kIdle;
  }

  [[nodiscard]] const Launch& launch() const { return launch_; }

 private:
  enum class Stage : std::uint8_t { kIdle, kSearching, kReducing };

  [[nodiscard]] std::uint64_t* kernel_totals() const { return totals_.get() + kTotalsPerSum; }

  [[nodiscard]] std::uint64_t* known_totals() const { return kernel_totals() - kKnownTotals.size(); }

  /// The task counter, and after it the reduction's bounds. They follow the method's input, so one copy takes all.
  [[nodiscard]] std::uint32_t* words_after(std::byte* input) const {
    return reinterpret_cast<std::uint32_t*>(input) + whole_words(launch_.input_bytes);
  }

  void write_bounds(std::uint32_t* bounds) {
    serial_ += std::exchange(sum_count_, 0);
    bounds[0] = 0;
    for (const Segment& segment : launch_.segments) {
      for (std::size_t done = 0; done < segment.totals; done += kTotalsPerSum, ++sum_count_) {
        bounds[sum_count_ + 1] = bounds[sum_count_] + std::min(kTotalsPerSum, segment.totals - done);
      }
    }
  }

  void add_sums(BatchResult& result) {
    const CheckedSum* sum = host_sums_.get();
    std::uint64_t serial = serial_;
    for (const Segment& segment : launch_.segments) {
      Count total;
      for (std::size_t done = 0; done < segment.totals; done += kTotalsPerSum, ++sum) {
        if (sum->checksum != checksum_of(*sum, serial++)) {
          throw DeviceError("a sum was damaged on its way from the GPU: its checksum is wrong");
        }
        total += Count::from_words(sum->high, sum->low);
      }
      total *= segment.multiplier;
      if (segment.expected) {
        if (total != segment.expected)
          throw DeviceError("it miscalculates: work that the CPU also did gave another value");
      } else if (!segment.counter.empty()) {
        result.work.add(segment.counter, total.low_word());
      } else {
        std::optional<Count>& value = result.values.at(segment.unit);
        value = value.value_or(0) + total;
      }
    }
    result.times.reduction += seconds_spanned({host_sums_.get(), sum});
  }

  Capacity capacity_;
  Launch launch_;
  Stage stage_ = Stage::kIdle;
  std::uint32_t sum_count_ = 0;
  std::uint64_t serial_ = 0;  ///< The serial number of the launch's first sum. See checksum_of.

  PinnedBuffer<std::byte> host_input_;
  DeviceBuffer<std::byte> input_;
  DeviceBuffer<std::byte> scratch_;
  DeviceBuffer<std::uint64_t> totals_;
  DeviceBuffer<CheckedSum> sums_;
  PinnedBuffer<CheckedSum> host_sums_;

  Stream search_stream_ = make_stream();
  cudaStream_t result_stream_;
  Event began_ = make_event();
  Event uploaded_ = make_event();
  Event searched_ = make_event();
  Event reduced_ = make_event();
  Event ended_ = make_event();
};

/// A launch keeps its slot until its longest task ends, so there must be enough others to fill the GPU meanwhile. With
/// the pipeline's own two streams these make eight, which is as many as CUDA keeps independent by default.
constexpr std::size_t kSlots = 6;

// CUDA cannot wait for the first of several events, so the host polls. Its sleeps start short for the sake of small
// counts, and grow so that a long count costs it next to nothing.
constexpr std::chrono::microseconds kShortestSleep{10};
constexpr std::chrono::microseconds kLongestSleep{1000};

class Pipeline final : public Engine {
 public:
  Pipeline(const Gpu& gpu, std::unique_ptr<Feed> feed, double work_per_sm_second)
      : gpu_(gpu.index), feed_(std::move(feed)), sizer_(gpu, work_per_sm_second) {
    const ProfilerRange range("set-up");
    while (free_slots_.size() < kSlots) {
      free_slots_.push_back(std::make_unique<Slot>(feed_->capacity(), result_stream_.get()));
    }
    record(latest_search_end_, result_stream_.get());
    check(cudaEventSynchronize(latest_search_end_.get()), "wait for the GPU");
  }

  ~Pipeline() override {
    if (cudaSetDevice(gpu_) != cudaSuccess) cudaGetLastError();
  }

  BatchResult run(std::span<const Unit> units, const Control& control) override {
    std::optional batch = std::vector(units.begin(), units.end());
    BatchResult result{.values = std::vector<std::optional<Count>>(units.size())};
    run_all({.take = [&] { return std::exchange(batch, std::nullopt); },
             .hand_in = [&](const BatchResult& finished) { result = finished; }},
            control);
    return result;
  }

  /// After a stop it hands in what is finished of the oldest batch, and then waits only for the tasks that have begun.
  void run_all(const Batches& batches, const Control& control) override {
    const ProfilerRange range("batch");
    check(cudaSetDevice(gpu_), "select the GPU");
    for (auto interval = kShortestSleep; !control.stop.stop_requested();) {
      if (hand_in(batches) || collect(control) || submit(batches)) {
        interval = kShortestSleep;
      } else if (batches_.empty()) {
        return;
      } else {
        const ProfilerRange waiting("wait and add");
        std::this_thread::sleep_for(interval);
        interval = std::min(interval + interval / 4, kLongestSleep);
      }
    }
    abandon(batches);
  }

 private:
  struct Batch {
    std::vector<Unit> units;
    BatchResult result;
    /// Launch::whole_units of its latest launch. Empty before the first.
    std::optional<std::size_t> submitted_units;

    [[nodiscard]] bool all_submitted() const { return submitted_units == units.size(); }
  };

  /// A slot that is in use.
  struct RunningLaunch {
    std::unique_ptr<Slot> slot;
    Batch* batch;
    std::size_t first_unit;  ///< The first of the batch's units that may have work in this launch.
  };

  // Each of the next three functions returns whether it found something to do.
  bool submit(const Batches& batches) {
    if (free_slots_.empty()) return false;
    if (batches_.empty() || batches_.back().all_submitted()) {
      std::optional<std::vector<Unit>> units = batches.take();
      if (!units) return false;
      Batch& batch = batches_.emplace_back(Batch{.units = std::move(*units)});
      batch.result.values.assign(batch.units.size(), Count{});
      feed_->begin(batch.units);
    }
    Batch& batch = batches_.back();
    Slot& slot = *running_.emplace_back(std::move(free_slots_.back()), &batch, batch.submitted_units.value_or(0)).slot;
    free_slots_.pop_back();
    const Stopwatch stopwatch;
    slot.prepare(*feed_, sizer_.budget());
    batch.result.times.expansion += stopwatch.seconds();
    batch.submitted_units = slot.launch().whole_units;
    slot.submit(*feed_);
    return true;
  }

  bool collect(const Control& control) {
    const auto ended =
        std::ranges::find_if(running_, [](const RunningLaunch& running) { return running.slot->poll(); });
    if (ended == running_.end()) return false;
    const Launch& launch = ended->slot->launch();
    sizer_.observe(launch.work, ended->slot->finish(ended->batch->result, latest_search_end_));
    free_slots_.push_back(std::move(ended->slot));
    running_.erase(ended);
    control.advance(launch.cost);
    return true;
  }

  bool hand_in(const Batches& batches) {
    if (batches_.empty() || !batches_.front().all_submitted()) return false;
    if (!running_.empty() && running_.front().batch == &batches_.front()) return false;
    batches.hand_in(batches_.front().result);
    batches_.pop_front();
    return true;
  }

  void abandon(const Batches& batches) {
    if (batches_.empty()) return;
    for (const RunningLaunch& running : running_) running.slot->cancel(stop_stream_.get());
    Batch& oldest = batches_.front();
    const bool in_flight = !running_.empty() && running_.front().batch == &oldest;
    const std::size_t whole_units = in_flight ? running_.front().first_unit : oldest.submitted_units.value_or(0);
    std::ranges::fill(std::span(oldest.result.values).subspan(whole_units), std::nullopt);
    batches.hand_in(oldest.result);

    wait_for(stop_stream_.get());
    for (RunningLaunch& running : running_) {
      running.slot->discard();
      free_slots_.push_back(std::move(running.slot));
    }
    running_.clear();
    batches_.clear();
  }

  int gpu_;
  std::unique_ptr<Feed> feed_;  ///< It outlives the slots, which wait for the kernels that read its buffers.
  LaunchSizer sizer_;
  /// High priority, or a reduction would wait behind every block of later launches.
  Stream result_stream_ = make_stream(Priority::kUrgent);
  Stream stop_stream_ = make_stream();
  Event latest_search_end_ = make_event();  ///< Among the launches collected so far.
  std::deque<Batch> batches_;               ///< The oldest first.
  std::vector<std::unique_ptr<Slot>> free_slots_;
  std::vector<RunningLaunch> running_;  ///< The oldest first.
};

constexpr double kDisplaySeconds = 0.02;
constexpr double kUsualSeconds = 0.15;
/// The first launch is small, so that it ends soon even on a GPU that is far slower than was guessed.
constexpr double kFirstSeconds = 1e-4;
constexpr double kDecay = 0.75;
constexpr double kMostGrowth = 16;

}  // namespace

LaunchSizer::LaunchSizer(const Gpu& gpu, double work_per_sm_second)
    : target_seconds_(gpu.drives_display ? kDisplaySeconds : kUsualSeconds),
      budget_(kFirstSeconds * work_per_sm_second * gpu.multiprocessors) {}

void LaunchSizer::observe(double work, double seconds) {
  // Ignore a small, quick launch, such as a batch's last: it did not fill the GPU, so it understates the GPU's rate.
  if (work <= 0 || (work < budget_ / kMostGrowth / 2 && seconds < target_seconds_)) return;
  work_ = kDecay * work_ + work;
  seconds_ = kDecay * seconds_ + seconds;
  if (seconds_ > 0) budget_ = std::min(kMostGrowth * budget_, target_seconds_ * work_ / seconds_);
}

std::unique_ptr<Engine> make_pipeline(const Gpu& gpu, std::unique_ptr<Feed> feed, double work_per_sm_second) {
  return std::make_unique<Pipeline>(gpu, std::move(feed), work_per_sm_second);
}

}  // namespace nqueens::cuda
