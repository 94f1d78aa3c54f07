// The `dfs` method on a card.
#include "kernels/cuda.hpp"
#include "kernels/dfs/host/feed.hpp"

namespace nqueens::cuda::dfs_kernel {
namespace {

constexpr double kStepsPerSmSecond = dfs::kNodesPerSmSecond * dfs::kStepsPerNode;

class DfsKernels final : public Kernels {
 public:
  [[nodiscard]] std::unique_ptr<Engine> make_engine(const Job& job, const Config& config, const Card& card,
                                                    const std::optional<Sample>& sample) const override {
    start(card);
    return std::make_unique<Pipeline>(card, std::make_unique<TripleFeed>(job, config, card, sample), kStepsPerSmSecond);
  }

  [[nodiscard]] std::vector<std::string> tunings(const Board& /*board*/, const Config& /*config*/,
                                                 const Card& card) const override {
    return tunings_to_try(card);
  }
};

}  // namespace
}  // namespace nqueens::cuda::dfs_kernel

const nqueens::cuda::Kernels& nqueens::dfs::kernels() {
  static const cuda::dfs_kernel::DfsKernels instance;
  return instance;
}
