// What a counting method is. Everything above this layer asks the method, and never compares it with another.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "nqueens/board.hpp"
#include "nqueens/options.hpp"
#include "schedule/engine.hpp"
#include "schedule/forecast.hpp"

namespace nqueens {

namespace cuda {
class Kernels;
}

// The names in WorkCounts that `bench` shows. What costs time to count is counted only with Config::count_work.
inline constexpr std::string_view kTriples = "triples";  ///< Subproblems that the host handed to threads.
inline constexpr std::string_view kNodes = "nodes";      ///< Queens placed.
inline constexpr std::string_view kLeaves = "leaves";    ///< Whole placements of one colour.

/// Another way to the same values on the same processor.
struct AuditEngine {
  EngineId id;
  double slowness = 1;  ///< Roughly its time over that of the usual engine.
  /// Whether it is the usual engine without a rule that those of both processors rely on.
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

class CountingMethod {
 public:
  struct Traits {
    std::string_view name;
    std::string_view summary;  ///< For --help.
    std::string_view cpu_engine;
    std::string_view cuda_engine;
    std::vector<Scheme> schemes;
    bool takes_symmetry = false;
    /// Others are measured against it, so it has one CPU thread, and goes to cards only when they are asked for.
    bool is_yardstick = false;
    // Guesses above 0, which serve until a batch has been timed. A unit's cost is the search nodes expected of it.
    double nodes_per_core_second = 0;
    double nodes_per_sm_second = 0;
  };

  explicit CountingMethod(Traits own) : traits(std::move(own)) {}
  CountingMethod(const CountingMethod&) = delete;
  CountingMethod& operator=(const CountingMethod&) = delete;
  virtual ~CountingMethod() = default;

  const Traits traits;

  [[nodiscard]] EngineId usual_engine(Processor processor) const {
    return {std::string(processor == Processor::kCpu ? traits.cpu_engine : traits.cuda_engine), processor};
  }

  [[nodiscard]] virtual Job make_job(const Board& board, const Config& config) const = 0;

  [[nodiscard]] virtual std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Config& config,
                                                                int threads) const = 0;

  /// The nodes that a board which is not empty will cost on the CPU, from a quick sample that is the same on every
  /// machine. The default method is that which then needs the least time. Empty if this one is never the default.
  [[nodiscard]] virtual std::optional<double> sampled_nodes(const Board& /*board*/) const { return std::nullopt; }

  /// Empty if this engine takes no depth.
  [[nodiscard]] virtual std::optional<Depths> depths(int /*n*/, Processor /*processor*/) const { return std::nullopt; }

  /// The fastest first. On the CPU one of them must search by code of its own, so that any machine can settle a
  /// dispute.
  [[nodiscard]] virtual std::vector<AuditEngine> audit_engines(const Board& board, Processor processor) const = 0;

  /// For a CPU engine whose time does not follow the nodes: gives each of these units of the job, which come by rising
  /// id, the cost that takes as long at Traits::nodes_per_core_second.
  virtual void price_for_cpu(const Job& /*job*/, std::span<Unit> /*units*/) const {}

  /// For a job whose units outlast a sample on the CPU: its time, from about `seconds` of trials. Empty if the
  /// scheduler's own forecast should serve, and after a stop.
  [[nodiscard]] virtual std::optional<Forecast> forecast_on_cpu(const Job& /*job*/, const Config& /*config*/,
                                                                int /*threads*/, double /*seconds*/,
                                                                const std::stop_token& /*stop*/) const {
    return std::nullopt;
  }
};

/// `depth`, or else the usual one. Throws InputError, naming the range, for a depth that is not allowed.
int choose_depth(int n, const Depths& depths, std::optional<int> depth);

}  // namespace nqueens
