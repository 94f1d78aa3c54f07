// What the rest of the program asks of `split`.
#include "methods/split/board_rules.hpp"
#include "methods/split/split.hpp"

namespace nqueens::split {
namespace {

class SplitMethod final : public CountingMethod {
 public:
  SplitMethod()
      : CountingMethod({.name = "split",
                        .summary = "the colour split, the fastest unless many squares are closed",
                        .cpu_engine = "split-cpu",
                        .cuda_engine = "split-cuda",
                        .schemes = {{kWholeScheme}, {.name = kTransposedScheme, .transposed = true}, {kBoardScheme}},
                        .nodes_per_core_second = kNodesPerCoreSecond,
                        .nodes_per_sm_second = kNodesPerSmSecond}) {}

  [[nodiscard]] Job make_job(const Board& board, const Config& config) const override {
    return config.transposed ? split::make_job(board.size(), true) : split::make_job(board);
  }

  [[nodiscard]] std::optional<double> sampled_nodes(const Board& board) const override {
    return split::sampled_nodes(board);
  }

  [[nodiscard]] std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Config& config,
                                                        int threads) const override {
    const Settings settings{
        .share_tables = !config.for_audit,
        .memory = config.memory,
        .count_work = config.count_work,
        .filling = config.for_audit && !has_rings(job.board) ? Filling::kSearch : Filling::kCheapest};
    return split::make_cpu_engine(job, settings, threads);
  }

  /// Where no tables are shared, the CPU can still fill them without its join.
  [[nodiscard]] std::optional<AuditEngine> audit_engine(const Board& board, Processor processor) const override {
    if (has_rings(board)) return AuditEngine{{usual_engine(processor).name + "-unshared", processor}, 2, true};
    if (processor == Processor::kCpu) return AuditEngine{{"split-cpu-search", processor}, 5};
    return std::nullopt;
  }

  void price_for_cpu(const Job& job, std::span<Unit> units) const override { split::price_for_cpu(job, units); }

  [[nodiscard]] std::optional<Forecast> forecast_on_cpu(const Job& job, const Config& config, int threads,
                                                        double seconds, const std::stop_token& stop) const override {
    constexpr int kFirstWithLongUnits = 24;
    if (job.board.size() < kFirstWithLongUnits) return std::nullopt;
    return split::forecast_on_cpu(job, {.memory = config.memory}, threads, seconds, stop);
  }
};

}  // namespace

const CountingMethod& method() {
  static const SplitMethod instance;
  return instance;
}

}  // namespace nqueens::split
