// The engine of a GPU, for every method: it keeps the GPU busy with launches, and uses no launch that fails its check.
//
// A launch is a copy to the GPU, the method's kernel, the reduction and a copy back. Several are in flight, each in a
// slot with its own buffers and stream. So the host prepares one while the GPU runs others, and later launches fill the
// SMs that the last tasks of a launch leave idle. Launches are collected as they end, and those of the next batch
// follow without a pause.
//
// A *probe* is a small piece of the job's own work, whose value the CPU has computed. Every launch carries some among
// its tasks, so they run in the same kernel and with the same settings as the real work. An engine's first launch
// carries all of them.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/engine.hpp"
#include "kernels/runtime/gpus.hpp"
#include "kernels/runtime/resources.hpp"

namespace nqueens::cuda {

/// The most that one launch needs. Each slot allocates it once.
struct Capacity {
  std::size_t input_bytes = 0;
  std::size_t scratch_bytes = 0;
  std::size_t totals = 0;
  std::size_t segments = 0;
};

/// A range of per-thread totals that are summed into one value.
struct Segment {
  std::size_t unit = 0;  ///< The unit's index in the batch. A unit may span any number of segments and launches.
  std::size_t totals = 0;
  Count multiplier = 1;           ///< The host multiplies their sum by it, in 128 bits.
  std::string_view counter;       ///< If not empty, the totals count this kind of work, and belong to no unit.
  std::optional<Count> expected;  ///< If set, the totals are those of probes, and must have this sum.
};

/// What the pipeline must know of one launch.
struct Launch {
  std::size_t input_bytes = 0;
  /// The segments cover the totals in order, from index 0, without gaps. With none, nothing goes to the GPU.
  std::vector<Segment> segments;
  double work = 0;  ///< In the same measure as the budget of Feed::prepare.
  double cost = 0;  ///< For Control::advance, in the measure of Unit::cost.
  /// How many units, from the start of the batch, are finished once this launch and all earlier ones have ended.
  std::size_t whole_units = 0;
  WorkCounts host_work;  ///< Work that the host did itself for this launch.
};

/// One slot's memory on the GPU, and its stream. `input`, `scratch` and `totals` are aligned to 256 bytes.
struct LaunchBuffers {
  const std::byte* input;
  /// A counter from which the kernel may draw its tasks. It starts at 0, and a stop sets it past the last task.
  std::uint32_t* next_task;
  std::byte* scratch;     ///< Uninitialised.
  std::uint64_t* totals;  ///< Uninitialised. The kernel must write every total that a segment covers.
  cudaStream_t stream;
};

/// A method's side of the pipeline: it cuts each batch into launches, in the order of its units.
class Feed {
 public:
  virtual ~Feed() = default;

  [[nodiscard]] virtual Capacity capacity() const = 0;

  /// Starts on a batch, which may be empty. The units stay valid until the next call.
  virtual void begin(std::span<const Unit> units) = 0;

  /// Writes the next launch's input, with about `budget` work but always enough to make progress, and fills in
  /// `launch`, which starts empty. Called until `whole_units` covers the batch. Should take only milliseconds.
  virtual void prepare(double budget, std::span<std::byte> input, Launch& launch) = 0;

  /// Queues the kernels of the launch prepared last. The pipeline checks for a failed launch.
  virtual void enqueue(const LaunchBuffers& buffers) = 0;
};

/// The name in WorkCounts for the probes that were run.
inline constexpr std::string_view kProbes = "probes";

inline constexpr std::size_t kTasksPerProbe = 256;

/// Hands out a job's probes in turn. The type Probe must have a member `value`, which is the CPU's result.
template <typename Probe>
class Probes {
 public:
  explicit Probes(std::vector<Probe> probes) : probes_(std::move(probes)) {}

  [[nodiscard]] std::span<const Probe> all() const { return probes_; }

  /// The number that have not run yet. A launch adds all of those, so the first launch runs every probe.
  [[nodiscard]] std::size_t unused() const { return probes_.size() - std::min(probes_.size(), used_); }

  /// The number for a launch of this many tasks: one for each kTasksPerProbe, or all unused ones if that is more.
  [[nodiscard]] std::size_t among(std::size_t tasks) const {
    return probes_.empty() ? 0 : std::max(unused(), (tasks + kTasksPerProbe - 1) / kTasksPerProbe);
  }

  /// Calls `add` on the next `count` probes, and gives `launch` their segment, with `totals` for each.
  void take(std::size_t count, std::size_t totals, Launch& launch, const auto& add) {
    if (count == 0) return;
    Count expected;
    for (std::size_t taken = 0; taken < count; ++taken) {
      const Probe& probe = probes_[used_++ % probes_.size()];
      expected += probe.value;
      add(probe);
    }
    launch.segments.push_back({.totals = count * totals, .expected = expected});
    launch.host_work.add(kProbes, count);
  }

 private:
  std::vector<Probe> probes_;
  std::size_t used_ = 0;
};

/// Chooses how much work goes into a launch. Long launches trip watchdogs, freeze displays and delay a stop; short ones
/// leave the GPU idle. Each method measures work its own way; the sizer learns only the work done per second.
class LaunchSizer {
 public:
  /// `work_per_sm_second` is a guess at what one SM does. It sizes only the first launches.
  LaunchSizer(const Gpu& gpu, double work_per_sm_second);

  /// The work for the next launch.
  [[nodiscard]] double budget() const { return budget_; }

  /// Records that a launch of `work` occupied the GPU for `seconds`.
  void observe(double work, double seconds);

 private:
  double target_seconds_;
  double budget_;
  // Decaying sums over past launches. Overlapping launches may end together, so one launch's time says little.
  double work_ = 0;
  double seconds_ = 0;
};

/// The GPU must have been started. See LaunchSizer for `work_per_sm_second`.
std::unique_ptr<Engine> make_pipeline(const Gpu& gpu, std::unique_ptr<Feed> feed, double work_per_sm_second);

}  // namespace nqueens::cuda
