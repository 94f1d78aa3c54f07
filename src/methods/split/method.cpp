// What the rest of the program asks of `split`: it cuts a board or a list of row sets into units, and chooses engines.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <vector>

#include "core/random.hpp"
#include "core/squares.hpp"
#include "methods/split/cost.hpp"
#include "methods/split/cpu/time_model.hpp"
#include "methods/split/plan.hpp"
#include "methods/split/split.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::split {
namespace {

/// The row sets that have `top` above their `low` lowest bits, and pass a test.
std::vector<Mask> row_sets_under(std::uint64_t top, int low, const auto& passes) {
  std::vector<Mask> row_sets;
  for (Mask ending = 0; ending < bit(low); ++ending) {
    const Mask rows = static_cast<Mask>(top) << low | ending;
    if (passes(rows)) row_sets.push_back(rows);
  }
  return row_sets;
}

// The units of `split-board`, for a board with given queens or blocked squares. Ledgers store them, so they never
// change.

/// A unit holds the row sets that agree in all rows but this many at the top.
int low_rows(int n) { return std::clamp(n - 12, 0, 16); }

bool is_hopeless(const Board& board) { return squares_to_search(board)[0] == 0; }

/// The cost of the row sets that are `fixed` outside the rows `free`, from `most` draws if there are more than that.
double cost_of_sets(const BoardRules& rules, const CostModel& model, Mask fixed, Mask free, std::uint64_t most) {
  fixed |= free & rules.forced_rows.white;
  free &= ~(rules.forced_rows.white | rules.forced_rows.black);
  const std::uint64_t sets = std::uint64_t{1} << size_of(free);
  const std::uint64_t draws = std::min(sets, most);
  double cost = 0;
  Mask subset = 0;
  for (std::uint64_t draw = 0; draw < draws; ++draw) {
    subset = free & (draws == sets ? subset - free : static_cast<Mask>(random_bits(draw, fixed)));
    if (rules.rows_factor(fixed | subset) != 0) cost += model.cost(fixed | subset);
  }
  return kPlanNodes + cost * static_cast<double>(sets) / static_cast<double>(draws);
}

std::vector<Unit> list_board_units(const Board& board, const CostModel& model) {
  constexpr int kDraws = 128;
  if (is_hopeless(board)) return {{0, kPlanNodes}};
  const BoardRules rules(board);
  const int low = low_rows(rules.n);
  std::vector<Unit> units;
  for (Mask unit = 0; unit < bit(rules.n - low); ++unit) {
    if (!rules.forced_rows.allow(unit << low, ~full_mask(low))) continue;
    units.push_back({unit, cost_of_sets(rules, model, unit << low, full_mask(low), kDraws)});
  }
  return units;
}

struct Variant {
  std::string_view scheme;
  Part part;
  bool transposed;
  bool whole = false;
};

constexpr std::array<Variant, 8> kVariants = {{{kWholeScheme, Part::kRing, false, true},
                                               {kTransposedScheme, Part::kRing, true, true},
                                               {kBoardScheme, Part::kTerm, false, true},
                                               {"split-rings", Part::kRing, false},
                                               {"split-rings-transposed", Part::kRing, true},
                                               {"split-terms", Part::kTerm, false},
                                               {"split-terms-transposed", Part::kTerm, true},
                                               {"split-plain", Part::kPlain, false}}};

const Variant& variant_of(const Job& job) {
  const auto* const found = std::ranges::find(kVariants, job.scheme, &Variant::scheme);
  if (found == kVariants.end()) throw InputError(fmt::format("split cannot count the scheme {}", job.scheme));
  return *found;
}

void check_item(int n, Part part, Mask rows) {
  if (rows > full_mask(n)) {
    throw InputError(
        fmt::format("{:x} has bits past the {} rows of the board; the largest row set is {:x}", rows, n, full_mask(n)));
  }
  if (part == Part::kPlain) return;
  const std::string_view wanted = part == Part::kRing ? "a ring's name" : "canonical";
  if (!is_balanced(rows, n)) {
    throw InputError(fmt::format("{:x} is not {} at n={}: it must have {}, but has {} even and {} odd", rows, wanted, n,
                                 n % 2 == 0 ? "as many even rows as odd ones" : "one more even row than odd ones",
                                 size_of(even_part(rows)), size_of(odd_part(rows))));
  }
  const Mask least = part == Part::kRing && n % 2 == 0 ? least_of_ring(rows, n) : least_of_orbit(rows, n);
  if (rows != least) {
    throw InputError(fmt::format("{:x} is not {} at n={}: use the smallest member of its {}, {:x}", rows, wanted, n,
                                 part == Part::kRing ? "ring" : "orbit", least));
  }
}

std::vector<Unit> list_units(const Board& board, const CostModel& model) {
  if (!board.empty()) return list_board_units(board, model);
  std::vector<Unit> units;
  survey_units(board.size(), [&](UnitId unit, int rings, std::span<const Mask> sample) {
    double cost = 0;
    for (const Mask name : sample) cost += model.cost(name);
    units.push_back({unit, cost * rings / static_cast<double>(sample.size())});
  });
  return units;
}

Job whole_job(const Board& board, std::string_view scheme) {
  Job job{board, std::string(scheme)};
  job.units = list_units(board, CostModel(job));
  return job;
}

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
    constexpr int kDraws = 4096;
    return cost_of_sets(BoardRules(board), cpu_costs({board, std::string(kBoardScheme)}), 0, full_mask(board.size()),
                        kDraws);
  }

  [[nodiscard]] std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Config& config,
                                                        int threads) const override {
    Settings settings{.share_tables = !config.for_audit, .memory = config.memory, .count_work = config.count_work};
    if (config.recorded) settings.filling = Filling::kJoin;
    if (config.for_audit && config.for_audit->name == kSearchEngine) settings.filling = Filling::kSearch;
    return split::make_cpu_engine(job, settings, threads);
  }

  /// None of them shares tables or searches.
  [[nodiscard]] std::vector<AuditEngine> audit_engines(const Board& board, DeviceKind device_kind) const override {
    const double search = has_rings(board) ? 50 : 10;  // measured at n=20 and 19
    std::vector<AuditEngine> engines;
    // A GPU shares searches on every board, and a CPU only along rings.
    if (has_rings(board) || device_kind != DeviceKind::kCpu) {
      engines.push_back({usual_engine(device_kind) + "-unshared", has_rings(board) ? 2.5 : 1.3, has_rings(board)});
    }
    if (device_kind == DeviceKind::kCpu) engines.push_back({std::string(kSearchEngine), search});
    return engines;
  }

  void price_for_cpu(const Job& job, std::span<Unit> units) const override {
    const CostModel model = cpu_costs(job);
    if (!is_whole(job)) {
      for (Unit& unit : units) unit.cost = model.cost(static_cast<Mask>(unit.id));
      return;
    }
    const std::vector<Unit> all = list_units(job.board, model);
    for (Unit& unit : units) unit = *std::ranges::lower_bound(all, unit.id, {}, &Unit::id);
  }

  [[nodiscard]] std::optional<Forecast> forecast_on_cpu(const Job& job, const Config& config, int threads,
                                                        double seconds, const std::stop_token& stop) const override {
    constexpr int kFirstWithLongUnits = 24;
    if (job.board.size() < kFirstWithLongUnits) return std::nullopt;
    return split::forecast_on_cpu(job, {.memory = config.memory}, threads, seconds, stop);
  }
};

}  // namespace

Job make_job(int n, bool transposed) { return whole_job(Board(n), transposed ? kTransposedScheme : kWholeScheme); }

Job make_job(const Board& board) { return whole_job(board, board.empty() ? kWholeScheme : kBoardScheme); }

Job make_part_job(int n, Part part, std::span<const Mask> items, bool transposed) {
  const auto* const variant = std::ranges::find_if(
      kVariants, [&](const Variant& any) { return !any.whole && any.part == part && any.transposed == transposed; });
  if (variant == kVariants.end()) throw InputError("a plain count has no weights, and so no transposed form");
  Job job{Board(n), std::string(variant->scheme)};
  for (const Mask rows : items) check_item(n, part, rows);
  const CostModel model(job);
  for (const Mask rows : std::set(items.begin(), items.end())) job.units.push_back({rows, model.cost(rows)});
  return job;
}

std::vector<Mask> rows_of_chunk(int n, std::uint64_t chunk) {
  if (n < kChunkBits || n > kMaxSize) {
    throw InputError(fmt::format("there are no chunks at n={}; n must be from {} to {}", n, kChunkBits, kMaxSize));
  }
  if (chunk >= bit(kChunkBits)) {
    throw InputError(fmt::format("there is no chunk {}; chunks run from 0 to {}", chunk, full_mask(kChunkBits)));
  }
  return row_sets_under(chunk, n - kChunkBits, [n](Mask rows) { return is_canonical(rows, n); });
}

bool is_whole(const Job& job) { return variant_of(job).whole; }

bool is_transposed(const Job& job) { return variant_of(job).transposed; }

Part part_of(const Job& job) {
  return job.scheme == kBoardScheme && !BoardRules(job.board).transposes ? Part::kPlain : variant_of(job).part;
}

std::vector<Mask> items_of_unit(const Job& job, UnitId unit) {
  const int n = job.board.size();
  if (!is_whole(job)) return {static_cast<Mask>(unit)};
  if (job.scheme == kBoardScheme) {
    if (is_hopeless(job.board)) return {};
    const BoardRules rules(job.board);
    return row_sets_under(unit, low_rows(n), [&](Mask rows) { return rules.rows_factor(rows) != 0; });
  }
  if (unit > full_mask(n - unit_shift(n))) return {};
  return row_sets_under(unit, unit_shift(n), [n](Mask rows) { return is_ring_name(rows, n); });
}

const CountingMethod& method() {
  static const SplitMethod instance;
  return instance;
}

}  // namespace nqueens::split
