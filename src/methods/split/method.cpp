// What the rest of the program asks of `split`.
#include "methods/split/board_rules.hpp"
#include "methods/split/split.hpp"

namespace nqueens::split {
namespace {

constexpr std::string_view kSearchEngine = "split-cpu-search";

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
    Settings settings{.share_tables = !config.for_audit, .memory = config.memory, .count_work = config.count_work};
    if (config.recorded) settings.filling = Filling::kJoin;
    if (config.for_audit && config.for_audit->id.name == kSearchEngine) settings.filling = Filling::kSearch;
    return split::make_cpu_engine(job, settings, threads);
  }

  /// None of them shares tables.
  [[nodiscard]] std::vector<AuditEngine> audit_engines(const Board& board, Processor processor) const override {
    const double search = has_rings(board) ? 50 : 10;  // measured at n=20 and 19
    std::vector<AuditEngine> engines;
    if (has_rings(board)) engines.push_back({{usual_engine(processor).name + "-unshared", processor}, 2, true});
    if (processor == Processor::kCpu) engines.push_back({{std::string(kSearchEngine), processor}, search});
    return engines;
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
