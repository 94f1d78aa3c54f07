// What a counting method is. The rest of the program asks a method what it can do, so that a new one needs no changes
// there.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/engine.hpp"
#include "kernels/baseline/kernel.hpp"
#include "kernels/runtime/gpus.hpp"
#include "nqueens/board.hpp"
#include "nqueens/options.hpp"

namespace nqueens {

/// Another way to the same values on the same kind of device.
struct AuditEngine {
  std::string name;
  double slowness = 1;  ///< Roughly its time over that of the usual engine.
  /// Whether it is the usual engine without a rule that those of both the CPU and the GPU rely on.
  bool tests_common_rule = false;
};

/// All that decides a job and its engines, apart from the board and the device.
struct Config {
  Method method{};
  Symmetry symmetry = Symmetry::kFull;
  std::optional<int> depth;
  std::size_t memory = Options().memory;
  bool transposed = false;
  bool count_work = false;
  /// One of the method's audit engines, in place of its usual one.
  std::optional<AuditEngine> for_audit;
  /// The values go into a ledger, so the engine must not borrow code from one that will be asked to confirm them.
  bool recorded = false;
  /// The CPU time that a GPU's engine may spend on the values that check it. With 0 the GPU is not checked.
  double check_seconds = 0;
  /// For `baseline` on GPUs, with `depth` and `count_work`: unit k is then triple k of these. Its value has the
  /// completions in its low word, and the nodes in its high word.
  std::shared_ptr<const std::vector<cuda::baseline_gpu::Triple>> triples;
};

/// A rule that cuts boards into units. Ledgers store its name, so its units and their values never change.
struct Scheme {
  std::string_view name;
  /// What the fields of Options must be for the method to use it.
  std::optional<Symmetry> symmetry;
  bool transposed = false;
};

/// The queens that may stand on the board when a thread takes over from the host.
struct Depths {
  int least = 0;
  int usual = 0;
  int most = 0;
};

/// A predicted time, in seconds.
struct Forecast {
  double expected = 0;
  /// An interval that holds the true time about 19 times in 20.
  double least = 0;
  double most = 0;
  /// The trials behind it. With none, it is only a guess.
  std::size_t trials = 0;
};

/// The relative error of the mean of these samples, which holds about 19 times in 20.
double error_of_mean(std::span<const double> samples);

class CountingMethod {
 public:
  struct Traits {
    std::string_view name;
    std::string_view summary;  ///< For --help.
    /// Ledgers store the names of engines, so they never change.
    std::string_view cpu_engine;
    std::string_view cuda_engine;
    std::vector<Scheme> schemes;
    bool takes_symmetry = false;
    /// Other methods are measured against it, so it has one CPU thread, and goes to GPUs only when they are asked for.
    bool is_baseline = false;
    // Guesses at the speed, which are used until a batch has been timed. Both are above 0. A unit's cost is the search
    // nodes expected of it.
    double nodes_per_core_second = 0;
    double nodes_per_sm_second = 0;
  };

  explicit CountingMethod(Traits own) : traits(std::move(own)) {}
  virtual ~CountingMethod() = default;

  const Traits traits;

  [[nodiscard]] std::string usual_engine(DeviceKind device_kind) const {
    return std::string(device_kind == DeviceKind::kCpu ? traits.cpu_engine : traits.cuda_engine);
  }

  [[nodiscard]] virtual Job make_job(const Board& board, const Config& config) const = 0;

  [[nodiscard]] virtual std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Config& config,
                                                                int threads) const = 0;

  /// The nodes that a board which is not empty will cost on the CPU, from a quick sample that is the same on every
  /// machine. The default method is that which then needs the least time. Empty if this one is never the default.
  [[nodiscard]] virtual std::optional<double> sampled_nodes(const Board& /*board*/) const { return std::nullopt; }

  /// Empty if this engine takes no depth.
  [[nodiscard]] virtual std::optional<Depths> depths(int /*n*/, DeviceKind /*device_kind*/) const {
    return std::nullopt;
  }

  /// The fastest first. On the CPU one of them must search by code of its own, so that any machine can settle a
  /// dispute.
  [[nodiscard]] virtual std::vector<AuditEngine> audit_engines(const Board& board, DeviceKind device_kind) const = 0;

  /// For a CPU engine whose time does not follow the nodes: gives each of these units of the job, which come by rising
  /// id, the cost that takes as long at Traits::nodes_per_core_second.
  virtual void price_for_cpu(const Job& /*job*/, std::span<Unit> /*units*/) const {}

  /// Predicts the CPU's time from about `seconds` of trials, for a job whose units are too long to time whole. Empty if
  /// the scheduler's own forecast should serve, and after a stop.
  [[nodiscard]] virtual std::optional<Forecast> forecast_on_cpu(const Job& /*job*/, const Config& /*config*/,
                                                                int /*threads*/, double /*seconds*/,
                                                                const std::stop_token& /*stop*/) const {
    return std::nullopt;
  }
};

/// Has an engine search only an even part of each batch, to be timed. Its values are then no units' values, but their
/// sum is the same under each of a method's tunings.
struct Sample {
  double share = 1;
  std::uint64_t seed = 0;   ///< Of the first batch. Each later batch has the next.
  bool one_launch = false;  ///< For `dfs` in a simulator or a profiler: as far as there is room, however long.
};

/// A method's side of CUDA. The GPU must have been started.
struct GpuMethod {
  std::unique_ptr<Engine> (*make_engine)(const Job&, const Config&, const cuda::Gpu&, const std::optional<Sample>&);
  /// Values for Gpu::tuning that are worth trying on this board. The first spells out what the GPU would use now, and
  /// is the only one if NQUEENS_TUNING or the GPU has settings for the method already.
  std::vector<std::string> (*tunings)(const Board&, const Config&, const cuda::Gpu&);
};

/// `depth`, or else the usual one. Throws InputError, naming the range, for a depth that is not allowed.
int choose_depth(int n, const Depths& depths, std::optional<int> depth);

}  // namespace nqueens
