// What the rest of the program asks of `baseline`.
#include <algorithm>

#include "board/remainder.hpp"
#include "methods/baseline/baseline.hpp"

namespace nqueens::baseline {
namespace {

constexpr std::string_view kScheme = "baseline";

class BaselineMethod final : public CountingMethod {
 public:
  BaselineMethod()
      : CountingMethod({.name = "baseline",
                        .summary = "the textbook search, on one CPU thread unless cards are asked for",
                        .cpu_engine = "baseline",
                        .cuda_engine = "baseline-cuda",
                        .schemes = {{kScheme}},
                        .is_yardstick = true,
                        .nodes_per_core_second = 1.25e8,
                        .nodes_per_sm_second = 1e9}) {}

  [[nodiscard]] Job make_job(const Board& board, const Config& /*config*/) const override {
    return baseline::make_job(board);
  }

  [[nodiscard]] std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Config& config,
                                                        int /*threads*/) const override {
    return config.for_audit ? make_pairwise_engine(job) : baseline::make_cpu_engine(job, config.count_work);
  }

  [[nodiscard]] std::vector<AuditEngine> audit_engines(const Board& /*board*/, Processor processor) const override {
    if (processor == Processor::kCuda) return {};
    return {{{"baseline-pairwise", processor}, 20}};
  }

  [[nodiscard]] std::optional<Depths> depths(int n, Processor processor) const override {
    return processor == Processor::kCuda ? std::optional(card_depths(n)) : std::nullopt;
  }
};

}  // namespace

const CountingMethod& method() {
  static const BaselineMethod instance;
  return instance;
}

Job make_job(const Board& board) {
  const int n = board.size();
  const int units = std::max(n, 1);
  const double cost = Remainder(open_squares(board), n).estimate_nodes() / units;
  Job job{board, std::string(kScheme), {}};
  for (int column = 0; column < units; ++column) job.units.push_back({static_cast<UnitId>(column), cost});
  return job;
}

Depths card_depths(int n) {
  // Few queens thin a tree little, so the middling boards need more of them than the stack does.
  const int least = n < kMostThreadRows ? 0 : std::max(4, n - kMostThreadRows);
  // Six rows give a million triples from n=15 on.
  return {.least = least, .usual = std::min(n, std::max(6, n - kMostThreadRows + 1)), .most = n};
}

}  // namespace nqueens::baseline
