#include "kernels/runtime/slot.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/lots.hpp"
#include "kernels/runtime/profiler_range.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cuda {
namespace {

/// One thread of the reduction adds up this many totals at most. A longer segment comes back as several sums.
constexpr std::size_t kTotalsPerSum = 256;

/// Totals with a known sum, which check the reduction. They lie just before the search kernel's totals. They are large,
/// so that their sum carries into the high word, and 255 of them reach both the body and the rest of an unrolled loop.
constexpr auto kKnownTotals = [] {
  std::array<std::uint64_t, kTotalsPerSum - 1> totals{};
  for (std::size_t index = 0; index < totals.size(); ++index) totals[index] = lot_of(index, 0);
  return totals;
}();

std::size_t most_sums(const Capacity& capacity) { return 1 + capacity.segments + capacity.totals / kTotalsPerSum; }

/// Far past any launch's last task, and far from wrapping however many threads still draw.
constexpr std::uint32_t kNoMoreTasks = 1U << 31;

std::size_t whole_words(std::size_t bytes) { return (bytes + sizeof(std::uint32_t) - 1) / sizeof(std::uint32_t); }

/// The input, the task counter, and one more bound than there are sums.
std::size_t upload_bytes(std::size_t input_bytes, std::size_t sums) {
  return (whole_words(input_bytes) + 1 + sums + 1) * sizeof(std::uint32_t);
}

void record(const Event& event, cudaStream_t stream) { check(cudaEventRecord(event.get(), stream), "record an event"); }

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
double seconds_spanned(std::span<const SealedSum> sums) {
  std::int64_t earliest = 0;
  std::int64_t latest = 0;
  for (const SealedSum& sum : sums) {
    earliest = std::min<std::int64_t>(earliest, static_cast<std::int32_t>(sum.began - sums.front().began));
    latest = std::max<std::int64_t>(latest, static_cast<std::int32_t>(sum.ended - sums.front().began));
  }
  return static_cast<double>(latest - earliest) / 1e9;
}

}  // namespace

Slot::Slot(const Capacity& capacity, cudaStream_t result_stream)
    : capacity_(capacity),
      host_input_(make_pinned_buffer<std::byte>(upload_bytes(capacity.input_bytes, most_sums(capacity)))),
      input_(make_device_buffer<std::byte>(upload_bytes(capacity.input_bytes, most_sums(capacity)))),
      scratch_(make_device_buffer<std::byte>(capacity.scratch_bytes)),
      totals_(make_device_buffer<std::uint64_t>(kTotalsPerSum + capacity.totals)),
      sums_(make_device_buffer<SealedSum>(most_sums(capacity))),
      host_sums_(make_pinned_buffer<SealedSum>(most_sums(capacity))),
      result_stream_(result_stream) {
  launch_.segments.reserve(1 + capacity.segments);
  check(cudaMemcpyAsync(known_totals(), kKnownTotals.data(), sizeof(kKnownTotals), cudaMemcpyHostToDevice,
                        search_stream_.get()),
        "copy work to the card");
}

Slot::~Slot() {
  for (cudaStream_t stream : {search_stream_.get(), result_stream_}) {
    if (cudaStreamSynchronize(stream) != cudaSuccess) cudaGetLastError();
  }
}

void Slot::prepare(Feed& feed, double budget) {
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

std::uint64_t* Slot::kernel_totals() const { return totals_.get() + kTotalsPerSum; }

std::uint64_t* Slot::known_totals() const { return kernel_totals() - kKnownTotals.size(); }

std::uint32_t* Slot::words_after(std::byte* input) const {
  return reinterpret_cast<std::uint32_t*>(input) + whole_words(launch_.input_bytes);
}

void Slot::write_bounds(std::uint32_t* bounds) {
  serial_ += std::exchange(sum_count_, 0);
  bounds[0] = 0;
  for (const Segment& segment : launch_.segments) {
    for (std::size_t done = 0; done < segment.totals; done += kTotalsPerSum, ++sum_count_) {
      bounds[sum_count_ + 1] = bounds[sum_count_] + std::min(kTotalsPerSum, segment.totals - done);
    }
  }
}

void Slot::submit(Feed& feed) {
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
        "copy work to the card");
  record(uploaded_, stream);
  range.emplace("search");
  feed.enqueue({input_.get(), words_after(input_.get()), scratch_.get(), kernel_totals(), stream});
  check(cudaGetLastError(), "launch the search");
  record(searched_, stream);
  stage_ = Stage::kSearching;
}

bool Slot::poll() {
  if (stage_ == Stage::kSearching && has_passed(searched_)) {
    std::optional<ProfilerRange> range("reduction");
    reduce_async(known_totals(), words_after(input_.get()) + 1, sum_count_, serial_, sums_.get(), result_stream_);
    record(reduced_, result_stream_);
    range.emplace("copy out");
    check(cudaMemcpyAsync(host_sums_.get(), sums_.get(), sum_count_ * sizeof(SealedSum), cudaMemcpyDeviceToHost,
                          result_stream_),
          "copy sums from the card");
    record(ended_, result_stream_);
    stage_ = Stage::kReducing;
  }
  if (stage_ == Stage::kReducing && has_passed(ended_)) stage_ = Stage::kIdle;
  return stage_ == Stage::kIdle;
}

void Slot::cancel(cudaStream_t stream) {
  if (stage_ != Stage::kSearching) return;
  check(cudaStreamWaitEvent(stream, uploaded_.get()), "order two streams");
  check(cudaMemcpyAsync(words_after(input_.get()), &kNoMoreTasks, sizeof(kNoMoreTasks), cudaMemcpyHostToDevice, stream),
        "stop a launch");
}

void Slot::discard() {
  if (stage_ == Stage::kIdle) return;
  check(cudaEventSynchronize((stage_ == Stage::kSearching ? searched_ : ended_).get()), "finish a launch");
  stage_ = Stage::kIdle;
}

double Slot::finish(BatchResult& result, Event& latest_search_end) {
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

void Slot::add_sums(BatchResult& result) {
  const SealedSum* sum = host_sums_.get();
  std::uint64_t serial = serial_;
  for (const Segment& segment : launch_.segments) {
    Count total;
    for (std::size_t done = 0; done < segment.totals; done += kTotalsPerSum, ++sum) {
      if (sum->seal != seal_of(*sum, serial++)) {
        throw DeviceError("a sum was damaged on its way from the card: its checksum is wrong");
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

}  // namespace nqueens::cuda
