// The GPU has a fixed number of places for blocks, all equally fast. A free place goes to the oldest launch that has a
// block waiting, or to a reduction, which is urgent. Nothing is pre-empted. A block draws tasks until its launch has
// none left, runs its probe, and gives up its place. Copies and the host take no time.
#include "device_model.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <deque>
#include <map>
#include <numeric>
#include <optional>

#include "kernels/dfs/kernel.hpp"
#include "kernels/runtime/reduction.hpp"
#include "kernels/split/work.hpp"
#include "run/devices.hpp"
#include "run/dispatcher.hpp"
#include "task_nodes.hpp"

namespace nqueens::model {
namespace {

struct Launch {
  cudaStream_t stream = nullptr;
  bool urgent = false;
  std::vector<double> task_seconds;
  std::uint32_t* next_task = nullptr;
  unsigned waiting_blocks = 1;
  unsigned running_blocks = 0;
  std::optional<double> began;
};

/// One entry of a stream: a launch, or else an event to record.
struct Operation {
  std::shared_ptr<Launch> launch;
  cudaEvent_t event = nullptr;
};

}  // namespace
}  // namespace nqueens::model

// CUDA's headers leave these two types undefined.
struct CUstream_st {  // NOLINT(readability-identifier-naming)
  std::deque<nqueens::model::Operation> operations;
};

struct CUevent_st {  // NOLINT(readability-identifier-naming)
  std::optional<double> time;
};

namespace nqueens::model {
namespace {

/// The assumed time of a block's probe, which has under a million warp-instructions, and also of a reduction.
constexpr double kClosingSeconds = 5e-4;

class Gpu {
 public:
  [[nodiscard]] double now() const { return now_; }
  /// The integral of Load::busy over time.
  [[nodiscard]] double busy_seconds() const { return busy_seconds_; }
  [[nodiscard]] const Load& load() const { return load_; }

  void set_places(unsigned places) { places_ = places; }

  void enqueue(cudaStream_t stream, Operation operation) {
    stream->operations.push_back(std::move(operation));
    if (stream->operations.size() == 1) start_next(stream);
    fill_places();
  }

  void sleep(double seconds) {
    const double end = now_ + seconds;
    while (!blocks_.empty() && blocks_.begin()->first <= end) step();
    move_to(end);
  }

  void wait_until(const auto& condition) {
    while (!condition()) step();
  }

 private:
  struct Block {
    std::shared_ptr<Launch> launch;
    bool searching;
  };

  void move_to(double time) {
    busy_seconds_ += (time - now_) * searching_ / places_;
    now_ = time;
  }

  void start_next(cudaStream_t stream) {
    for (auto& operations = stream->operations; !operations.empty(); operations.pop_front()) {
      if (const std::shared_ptr<Launch>& launch = operations.front().launch) {
        waiting_.insert(launch->urgent ? waiting_.begin() : waiting_.end(), launch);
        return;
      }
      operations.front().event->time = now_;
    }
  }

  void fill_places() {
    while (blocks_.size() < places_ && !waiting_.empty()) {
      const std::shared_ptr<Launch> launch = waiting_.front();
      if (--launch->waiting_blocks == 0) waiting_.pop_front();
      ++launch->running_blocks;
      launch->began = launch->began.value_or(now_);
      draw_task(launch);
    }
  }

  void draw_task(const std::shared_ptr<Launch>& launch) {
    const bool searching = launch->next_task != nullptr && *launch->next_task < launch->task_seconds.size();
    const double seconds = searching ? launch->task_seconds[(*launch->next_task)++] : kClosingSeconds;
    searching_ += searching ? 1 : 0;
    load_.longest_task = std::max(load_.longest_task, seconds);
    blocks_.emplace(now_ + seconds, Block{launch, searching});
  }

  /// Goes to the next moment at which a block finishes a task or its probe.
  void step() {
    move_to(blocks_.begin()->first);
    const auto [launch, searching] = blocks_.extract(blocks_.begin()).mapped();
    if (searching) {
      --searching_;
      draw_task(launch);
      return;
    }
    if (--launch->running_blocks == 0 && launch->waiting_blocks == 0) {
      load_.longest_launch = std::max(load_.longest_launch, now_ - launch->began.value_or(now_));
      launch->stream->operations.pop_front();
      start_next(launch->stream);
    }
    fill_places();
  }

  unsigned places_ = 1;
  double now_ = 0;
  double busy_seconds_ = 0;
  int searching_ = 0;
  Load load_;
  std::deque<std::shared_ptr<Launch>> waiting_;
  std::multimap<double, Block> blocks_;  ///< The resident ones, by when they finish what they are doing.
};

struct Model {
  Gpu gpu;
  Method method{};
  int multiprocessors = 1;
  double nodes_per_second = 1;  ///< Of the full GPU.
  double launched_nodes = 0;
};

Model the_model;

/// Feeds the GPU as the scheduler's thread for it would, until `stops`, which is asked as each launch ends.
void feed(const Assignment& assignment, std::span<const Unit> units, const std::function<bool()>& stops) {
  Dispatcher dispatcher(units, make_workers(assignment, kOnlyTimed), {});
  Dispatcher::WorkerState& worker = dispatcher.workers().front();
  double last = the_model.gpu.now();
  const auto hand_in = [&](const BatchResult& result) {
    dispatcher.hand_in(worker, result, the_model.gpu.now() - last);
    last = the_model.gpu.now();
  };
  const auto advance = [&](double /*cost*/) {
    if (stops()) dispatcher.halt();
  };
  worker.make_engine()->run_all({[&] { return dispatcher.take(worker); }, hand_in}, {worker.control().stop, advance});
}

}  // namespace

void calibrate(const Assignment& assignment, double seconds) {
  constexpr int kSamples = 32;
  constexpr std::uint64_t kSeed = 1850;  // not those of `estimate`
  const cuda::Gpu& gpu = assignment.devices.gpus.front();
  the_model = {.method = assignment.config.method,
               .multiprocessors = gpu.multiprocessors,
               .nodes_per_second = assignment.cost() / seconds};
  const double share = std::min(1e-3, 0.1 / seconds);
  const std::unique_ptr<Engine> engine = make_engine(*assignment.job, assignment.config, gpu, {{share, kSeed}});
  for (int sample = 0; sample < kSamples; ++sample) engine->run(assignment.units, {});
  the_model.nodes_per_second = the_model.launched_nodes / kSamples / share / seconds;
}

Load run_whole(const Assignment& assignment) {
  const Gpu& gpu = the_model.gpu = {};
  feed(assignment, assignment.units, [] { return false; });
  Load load = gpu.load();
  load.busy = gpu.busy_seconds() / gpu.now();
  return load;
}

Load run_stretches(const Assignment& assignment, int count, double seconds) {
  constexpr double kWarmUpSeconds = 2;
  const Gpu& gpu = the_model.gpu = {};
  std::vector<Unit> units = assignment.units;
  std::ranges::stable_sort(units, std::greater(), &Unit::cost);
  const double spacing = assignment.cost() / count;
  auto first = units.begin();
  double to_skip = spacing / 2;
  double slowness = 0;
  double longest_stop = 0;
  for (int stretch = 0; stretch < count; ++stretch, to_skip += spacing) {
    for (; to_skip > first->cost; ++first) to_skip -= first->cost;
    const double warm = gpu.now() + kWarmUpSeconds;
    std::vector<std::pair<double, double>> readings;  // of the time and the busy time
    feed(assignment, {first, units.end()}, [&] {
      if (gpu.now() >= warm) readings.emplace_back(gpu.now(), gpu.busy_seconds());
      return !readings.empty() && gpu.now() >= readings.front().first + seconds;
    });
    slowness += (readings.back().first - readings.front().first) / (readings.back().second - readings.front().second);
    longest_stop = std::max(longest_stop, gpu.now() - readings.back().first);
  }
  return {count / slowness, gpu.load().longest_task, gpu.load().longest_launch, longest_stop};
}

}  // namespace nqueens::model

// What follows takes the place of the functions that the pipeline calls.

using nqueens::model::the_model;

cudaError_t nqueens::cuda::load_reduction() { return cudaSuccess; }

void nqueens::cuda::reduce_async(const std::uint64_t* totals, const std::uint32_t* bounds, std::uint32_t count,
                                 std::uint64_t first_serial, CheckedSum* sums, cudaStream_t stream) {
  // The first sum is the reduction's probe, whose totals are the only ones that have been written.
  const Count probe = std::accumulate(totals, totals + bounds[1], Count{});
  for (std::uint32_t index = 0; index < count; ++index) {
    sums[index] = index == 0 ? CheckedSum{.low = probe.low_word(), .high = probe.high_word()} : CheckedSum{};
    sums[index].checksum = checksum_of(sums[index], first_serial + index);
  }
  the_model.gpu.enqueue(stream, {std::make_shared<model::Launch>(model::Launch{.stream = stream, .urgent = true})});
}

// NOLINTBEGIN(readability-*,bugprone-reserved-identifier): the names and signatures are CUDA's and the linker's.
extern "C" {

int __wrap_nanosleep(const timespec* time, timespec* /*left*/) {
  the_model.gpu.sleep(static_cast<double>(time->tv_sec) + static_cast<double>(time->tv_nsec) / 1e9);
  return 0;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** parameters, std::size_t shared_bytes,
                             cudaStream_t stream) {
  namespace cuda = nqueens::cuda;
  namespace model = nqueens::model;
  int blocks_per_sm = 0;
  const cudaError_t status =
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, kernel, static_cast<int>(block.x), shared_bytes);
  const int places = blocks_per_sm * the_model.multiprocessors;
  model::Launch launch{.stream = stream,
                       .task_seconds = model::task_nodes(the_model.method, parameters[0], block.x),
                       .next_task = the_model.method == nqueens::Method::kSplit
                                        ? static_cast<cuda::split_gpu::Arguments*>(parameters[0])->next_task
                                        : static_cast<cuda::dfs_gpu::Arguments*>(parameters[0])->next_task,
                       .waiting_blocks = grid.x};
  for (double& length : launch.task_seconds) {
    the_model.launched_nodes += length;
    length *= places / the_model.nodes_per_second;
  }
  the_model.gpu.set_places(places);
  the_model.gpu.enqueue(stream, {std::make_shared<model::Launch>(std::move(launch))});
  return status;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/, int /*priority*/) {
  *stream = new CUstream_st;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  the_model.gpu.wait_until([&] { return stream->operations.empty(); });
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t /*stream*/, cudaEvent_t event, unsigned /*flags*/) {
  return cudaEventSynchronize(event);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  event->time.reset();
  the_model.gpu.enqueue(stream, {.event = event});
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return event->time ? cudaSuccess : cudaErrorNotReady; }

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  the_model.gpu.wait_until([&] { return event->time.has_value(); });
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t first, cudaEvent_t second) {
  if (!first->time || !second->time) return cudaErrorNotReady;
  *milliseconds = static_cast<float>(1e3 * (*second->time - *first->time));
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  *memory = std::malloc(bytes);
  return *memory == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) { return cudaMalloc(memory, bytes); }

cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t /*stream*/) {
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* /*totals*/, int /*value*/, std::size_t /*bytes*/, cudaStream_t /*stream*/) {
  return cudaSuccess;
}

}  // extern "C"
// NOLINTEND(readability-*,bugprone-reserved-identifier)
