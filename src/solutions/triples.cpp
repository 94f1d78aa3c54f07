// Lists the triples of the textbook search, and searches them.
#include "nqueens/triples.hpp"

#include <atomic>

#include "core/clock.hpp"
#include "core/machine.hpp"
#include "core/random.hpp"
#include "methods/baseline/baseline.hpp"
#include "run/devices.hpp"

namespace nqueens {
namespace {

using Masks = cuda::baseline_gpu::Triple;

/// Calls `visit` with each triple `rows` rows further down, until it returns false, and counts the queens placed.
bool descend(Masks masks, int rows, Mask all, std::uint64_t& nodes, const auto& visit) {
  if (rows == 0) return visit(masks);
  for (Mask rest = all & ~masks.attacked(); rest != 0; rest = without_lowest(rest)) {
    ++nodes;
    if (!descend(masks.with(lowest_bit(rest)), rows - 1, all, nodes, visit)) return false;
  }
  return true;
}

/// A triple's tree may be far too large for one thread. So it is cut into pieces at the depth at which the baseline
/// kernel takes over, and the pieces of many triples are searched together.
class TripleLister {
 public:
  TripleLister(int n, const TripleOptions& selection, const std::function<bool(std::span<const ListedTriple>)>& visit,
               const Options& options)
      : n_(n),
        piece_depth_(std::max(selection.depth, baseline::gpu_depths(n).usual)),
        selection_(selection),
        visit_(visit),
        options_(options) {}

  bool run() {
    const bool whole = selection_.limit > 0 && descend_mirrored({}, selection_.depth);
    return (whole || taken_ == selection_.limit) && flush(listed_.size());
  }

 private:
  static constexpr std::size_t kMostAtOnce = std::size_t{1} << 18;

  /// While the queens are their own mirror image, which only the middle column allows, the high columns are left out.
  bool descend_mirrored(Masks masks, int rows) {
    std::uint64_t unused = 0;
    if (rows == 0 || !selection_.mirror)
      return descend(masks, rows, full_mask(n_), unused, [&](Masks one) { return take(one, 1); });
    for (Mask rest = full_mask(n_ / 2) & ~masks.attacked(); rest != 0; rest = without_lowest(rest)) {
      const auto take_doubled = [&](Masks one) { return take(one, 2); };
      if (!descend(masks.with(lowest_bit(rest)), rows - 1, full_mask(n_), unused, take_doubled)) return false;
    }
    return n_ % 2 == 0 || masks.columns != 0 || descend_mirrored(masks.with(bit(n_ / 2)), rows - 1);
  }

  bool take(Masks masks, std::uint32_t weight) {
    if (!in_shard(place_++, selection_.shard)) return !options_.stop.stop_requested();
    if (listed_.size() == kMostAtOnce && !flush(listed_.size())) return false;
    listed_.push_back({masks.columns, masks.left & full_mask(n_), masks.right, weight});
    const auto add_piece = [&](Masks piece) {
      pieces_->push_back(piece);
      owners_.push_back(listed_.size() - 1);
      return pieces_->size() < most_pieces_ || flush(listed_.size() - 1);
    };
    std::uint64_t nodes = 0;
    if (selection_.search && !descend(masks, piece_depth_ - selection_.depth, full_mask(n_), nodes, add_piece))
      return false;
    listed_.back().nodes += nodes;
    return ++taken_ < selection_.limit;
  }

  /// Searches the pieces, and hands over the first `finished` triples.
  bool flush(std::size_t finished) {
    const Stopwatch stopwatch;
    if (options_.device == Device::kCuda) search_on_gpus();
    else search_on_cpu();
    if (stopwatch.seconds() < 0.5) most_pieces_ = std::min(2 * most_pieces_, kMostAtOnce);
    pieces_ = std::make_shared<std::vector<Masks>>();  // the thread of a hung GPU may still read the old ones
    owners_.clear();
    if (options_.stop.stop_requested() || (finished > 0 && !visit_(std::span(listed_).first(finished)))) return false;
    listed_.erase(listed_.begin(), listed_.begin() + static_cast<std::ptrdiff_t>(finished));
    return true;
  }

  void add_result(std::size_t piece, std::uint64_t completions, std::uint64_t nodes) {
    std::atomic_ref(listed_[owners_[piece]].completions) += completions;
    std::atomic_ref(listed_[owners_[piece]].nodes) += nodes;
  }

  void search_on_cpu() {
    const auto search = [&](int /*thread*/, std::size_t piece, ProgressPoller& poller) {
      std::uint64_t completions = 0;
      std::uint64_t nodes = 0;
      descend((*pieces_)[piece], n_ - piece_depth_, full_mask(n_), nodes, [&](Masks) { return ++completions > 0; });
      add_result(piece, completions, nodes);
      poller.add(0);
    };
    run_tasks(options_.threads.value_or(default_threads()), pieces_->size(), {options_.stop}, search);
  }

  void search_on_gpus() {
    Job job{Board(n_)};
    while (job.units.size() < pieces_->size()) job.units.push_back({job.units.size(), 1});
    const Config config{.method = Method::kBaseline, .depth = piece_depth_, .count_work = true, .triples = pieces_};
    const Assignment assignment = choose_devices({std::make_shared<Job>(job), config, job.units}, options_);
    Hooks hooks{.stop = options_.stop, .on_warning = make_hooks(options_, 1).on_warning};
    hooks.on_values = [&](const Worker&, std::span<const UnitValue> values) {
      for (const auto& [unit, value] : values) add_result(unit.id, value.low_word(), value.high_word());
    };
    schedule(assignment.units, make_workers(assignment), hooks);
  }

  int n_;
  int piece_depth_;
  const TripleOptions& selection_;
  const std::function<bool(std::span<const ListedTriple>)>& visit_;
  const Options& options_;
  std::uint64_t place_ = 0;
  std::uint64_t taken_ = 0;
  /// Those not yet handed over. The last may have further pieces to come.
  std::vector<ListedTriple> listed_;
  std::shared_ptr<std::vector<Masks>> pieces_ = std::make_shared<std::vector<Masks>>();
  std::vector<std::size_t> owners_;
  /// The CPU starts with few, so that its first answers come soon.
  std::size_t most_pieces_ = options_.device == Device::kCuda ? kMostAtOnce : 256;
};

}  // namespace

bool list_triples(int n, const TripleOptions& selection,
                  const std::function<bool(std::span<const ListedTriple>)>& visit, const Options& options) {
  make_config(Board(n), {.device = options.device, .cards = options.cards, .threads = options.threads});
  choose_depth(n, {.most = n}, selection.depth);
  require_valid(selection.shard);
  if (options.pool != nullptr) throw InputError("a pool computes the units of a count, and not triples");
  return TripleLister(n, selection, visit, options).run();
}

}  // namespace nqueens
