// The `baseline` method on a GPU: expands the textbook search to a fixed depth, one launch's worth of triples at a
// time.
#include <algorithm>
#include <vector>

#include "core/random.hpp"
#include "core/squares.hpp"
#include "kernels/baseline/kernel.hpp"
#include "kernels/runtime/pipeline.hpp"
#include "methods/baseline/baseline.hpp"
#include "methods/sampling.hpp"

namespace nqueens::cuda::baseline_gpu {
namespace {

/// A launch with fewer triples would take just as long. The GPU would then seem slow, and get still smaller launches.
constexpr std::size_t kLeastTriplesPerSm = 1024;
/// Only the first launches go by this guess.
constexpr double kTriplesPerSmSecond = 1e6;
/// Where triples are few and far between, a launch ends after this many steps of the host, so that a stop is seen.
constexpr int kMostHostSteps = 1 << 22;
constexpr std::size_t kMostProbes = 128;
/// Most draws hit a dead end on a board with few placements. Those are quick, so many more draws than probes are
/// allowed.
constexpr std::size_t kMostProbeDraws = 16 * kMostProbes;

class ExpansionFeed final : public Feed {
 public:
  ExpansionFeed(const Board& board, const Config& config, const Gpu& gpu, const std::optional<Sample>& sample)
      : n_(board.size()),
        depth_(std::max(choose_depth(n_, baseline::gpu_depths(n_), config.depth), std::min(n_, 1))),
        open_(open_squares(board)),
        count_work_(config.count_work),
        given_(config.triples),
        least_triples_(kLeastTriplesPerSm * gpu.multiprocessors),
        // Pinned memory is slow to allocate, so small boards get little.
        most_triples_(given_ ? given_->size() : std::size_t{1} << std::clamp(n_ + 5, 12, 20)),
        sample_(sample),
        probes_(make_probes(config.check_seconds)) {}

  [[nodiscard]] Capacity capacity() const override {
    const std::size_t triples = most_triples_ + probes_.among(most_triples_);
    return {.input_bytes = triples * sizeof(Triple),
            .totals = triples * (count_work_ ? 2 : 1),
            .segments = given_ ? 2 * triples : kMaxSize + 2};
  }

  void begin(std::span<const Unit> units) override {
    units_ = units;
    unit_ = 0;
    pending_.clear();
    if (sample_) thinning_.emplace(sample_->share, sample_->seed++);
  }

  /// The work of a launch is its triples.
  void prepare(double budget, std::span<std::byte> input, Launch& launch) override {
    auto* const triples = reinterpret_cast<Triple*>(input.data());
    const auto wanted = static_cast<std::size_t>(
        std::min(std::max(budget, static_cast<double>(least_triples_)), static_cast<double>(most_triples_)));
    count_ = 0;
    std::uint64_t nodes = 0;
    for (int step = 0; step < kMostHostSteps && count_ < wanted && unit_ < units_.size(); ++step) {
      if (pending_.empty() && thinning_ && !thinning_->enters_tree(std::max(depth_ - 1, 0))) {
        ++unit_;
        continue;
      }
      if (given_) pending_.push_back({given_->at(units_[unit_].id), depth_, units_[unit_].cost});
      if (pending_.empty()) pending_.push_back({.cost = units_[unit_].cost});
      const Node node = pending_.back();
      pending_.pop_back();
      int children = 0;
      if (node.row < depth_) {
        children = push_children(node);
      } else {
        if (launch.segments.empty() || launch.segments.back().unit != unit_) launch.segments.push_back({.unit = unit_});
        ++launch.segments.back().totals;
        triples[count_++] = node.triple;
      }
      nodes += children;
      if (children == 0) launch.cost += node.cost;
      if (pending_.empty()) ++unit_;
    }
    const std::size_t own = count_;
    launch.work = static_cast<double>(own);
    launch.whole_units = unit_;
    launch.host_work.add(kTriples, own);
    probes_.take(probes_.among(own), 1, launch, [&](const Probe& probe) { triples[count_++] = probe.triple; });
    launch.input_bytes = count_ * sizeof(Triple);
    if (!count_work_) return;
    launch.host_work.add(kNodes, nodes);
    if (own != 0 && !given_) launch.segments.push_back({.totals = own, .counter = kNodes});
    for (std::size_t unit = unit_ - own; given_ && unit < unit_; ++unit) {
      launch.segments.push_back({.unit = unit, .totals = 1, .multiplier = Count::from_words(1, 0)});
    }
  }

  void enqueue(const LaunchBuffers& buffers) override {
    Arguments arguments{.triples = reinterpret_cast<const Triple*>(buffers.input),
                        .triple_count = count_,
                        .rows = n_ - depth_,
                        .totals = buffers.totals,
                        .nodes = count_work_ ? buffers.totals + count_ : nullptr};
    std::copy_n(open_.begin() + depth_, arguments.rows, arguments.open);
    launch(arguments, buffers.stream);
  }

 private:
  /// Queens in the rows above `row`, with the share of their unit's cost that lies under them.
  struct Node {
    Triple triple{};
    int row = 0;
    double cost = 0;
  };

  /// A random triple of the board, at the same depth as the real tasks.
  struct Probe {
    Triple triple;
    Count value;
  };

  [[nodiscard]] std::vector<Probe> make_probes(double seconds) const {
    std::vector<Probe> probes;
    auto nodes_left = static_cast<std::int64_t>(seconds * baseline::method().traits.nodes_per_core_second);
    for (std::size_t draw = 0; draw < kMostProbeDraws && probes.size() < kMostProbes && nodes_left > 0; ++draw) {
      Triple triple{};
      int row = 0;
      for (; row < depth_; ++row) {
        const Mask squares = open_[row] & ~triple.attacked();
        if (squares == 0) break;
        triple = triple.with(nth_lowest_bit(squares, static_cast<int>(random_bits(draw, row) % size_of(squares))));
      }
      if (row == depth_) probes.push_back({triple, completions(triple, row, nodes_left)});
    }
    return probes;
  }

  std::uint64_t completions(const Triple& triple, int row, std::int64_t& nodes_left) const {
    --nodes_left;
    if (row == n_) return 1;
    std::uint64_t total = 0;
    for (Mask rest = open_[row] & ~triple.attacked(); rest != 0; rest = without_lowest(rest)) {
      total += completions(triple.with(lowest_bit(rest)), row + 1, nodes_left);
    }
    return total;
  }

  /// Returns their number.
  int push_children(const Node& node) {
    Mask squares = open_[node.row] & ~node.triple.attacked();
    if (node.row == 0) {
      squares &= bit(static_cast<int>(units_[unit_].id));
    } else if (thinning_) {
      squares = thinning_->keep(squares, n_ - node.row);
    }
    for (Mask rest = squares; rest != 0; rest = without_lowest(rest)) {
      pending_.push_back({node.triple.with(lowest_bit(rest)), node.row + 1, node.cost / size_of(squares)});
    }
    return size_of(squares);
  }

  int n_;
  int depth_;
  RowMasks open_;
  bool count_work_;
  std::shared_ptr<const std::vector<Triple>> given_;  ///< See Config::triples.
  std::size_t least_triples_;                         ///< In one launch, without the probes.
  std::size_t most_triples_;
  std::optional<Sample> sample_;
  Probes<Probe> probes_;

  std::span<const Unit> units_;
  std::size_t unit_ = 0;
  std::optional<Thinning> thinning_;
  std::vector<Node> pending_;  ///< Of that unit.
  std::uint32_t count_ = 0;    ///< The triples of the launch prepared last.
};

std::unique_ptr<Engine> engine_for(const Job& job, const Config& config, const Gpu& gpu,
                                   const std::optional<Sample>& sample) {
  apply_overrides("baseline", {}, gpu);
  start(gpu);
  return make_pipeline(gpu, std::make_unique<ExpansionFeed>(job.board, config, gpu, sample), kTriplesPerSmSecond);
}

}  // namespace
}  // namespace nqueens::cuda::baseline_gpu

nqueens::GpuMethod nqueens::baseline::gpu_method() {
  return {cuda::baseline_gpu::engine_for,
          [](const Board&, const Config&, const cuda::Gpu&) { return std::vector<std::string>(1); }};
}
