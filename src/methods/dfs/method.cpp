// What the rest of the program asks of `dfs`.
#include "methods/dfs/dfs.hpp"

namespace nqueens::dfs {
namespace {

class DfsMethod final : public CountingMethod {
 public:
  DfsMethod()
      : CountingMethod({.name = "dfs",
                        .summary = "a depth-first search, the fastest when many squares are closed",
                        .cpu_engine = "dfs-cpu",
                        .cuda_engine = "dfs-cuda",
                        .schemes = {kSchemes.begin(), kSchemes.end()},
                        .takes_symmetry = true,
                        .nodes_per_core_second = 1.8e9,
                        .nodes_per_sm_second = kNodesPerSmSecond}) {}

  [[nodiscard]] Job make_job(const Board& board, const Config& config) const override {
    return dfs::make_job(board, config.symmetry);
  }

  [[nodiscard]] std::optional<double> sampled_nodes(const Board& board) const override {
    return dfs::sampled_nodes(board);
  }

  [[nodiscard]] std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Config& config,
                                                        int threads) const override {
    if (config.for_audit) return make_textbook_engine(job, threads);
    return dfs::make_cpu_engine(job, {config.depth, config.count_work}, threads);
  }

  [[nodiscard]] std::vector<AuditEngine> audit_engines(const Board& /*board*/, Processor processor) const override {
    if (processor == Processor::kCuda) return {};
    return {{{"dfs-cpu-textbook", processor}, 25}};
  }

  [[nodiscard]] std::optional<Depths> depths(int n, Processor processor) const override {
    return dfs::depths(n, processor);
  }
};

}  // namespace

const CountingMethod& method() {
  static const DfsMethod instance;
  return instance;
}

}  // namespace nqueens::dfs
