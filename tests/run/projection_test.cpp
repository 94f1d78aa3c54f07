#include <gtest/gtest.h>

#include <iostream>
#include <sstream>

#include "core/random.hpp"
#include "run/saved_run.hpp"

namespace nqueens::ledger {
namespace {

/// The real values of a board, from which to make unfinished runs.
class UnfinishedRuns {
 public:
  explicit UnfinishedRuns(int n) : work_(whole_count(Board(n), make_config(Board(n), {}))) {
    const auto keep = [&](const Worker&, std::span<const UnitValue> values) {
      for (const UnitValue& value : values) values_[value.unit.id] = value.value;
    };
    total_ =
        schedule(work_.units, make_workers(choose_devices(work_, {.device = Device::kCpu})), {.on_values = keep}).total;
  }

  /// Whether the interval holds the total, where `is_done` chooses the finished units by their position.
  [[nodiscard]] std::optional<bool> holds(std::uint64_t shards, const auto& is_done) const {
    const Header header = make_header(name_of(*work_.job), {.engine = "split-cpu", .shard = {0, shards}});
    std::stringstream text;
    text << to_text(header);
    for (std::size_t position = 0; position < units().size(); ++position) {
      if (is_done(position)) text << to_text(Record{units()[position].id, values_.at(units()[position].id)}, header);
    }
    Facts facts(*work_.job);
    facts.add_file(text, "file");
    const std::optional<Projection> projection = project_total(Ledger(std::move(facts)));
    if (!projection) return std::nullopt;
    return projection->least <= total_.to_double() && total_.to_double() <= projection->most;
  }

  [[nodiscard]] const std::vector<Unit>& units() const { return work_.units; }

 private:
  Work work_;
  std::map<UnitId, Count> values_;
  Count total_;
};

struct Coverage {
  int runs = 0;
  int projected = 0;
  int held = 0;

  void add(std::optional<bool> holds) {
    ++runs;
    projected += holds ? 1 : 0;
    held += holds.value_or(false) ? 1 : 0;
  }

  /// An interval that holds 19 times in 20 falls below 9 in 10 of so many runs hardly ever.
  void check(int n, std::string_view kind) const {
    std::cout << "n=" << n << ", " << kind << ": held in " << held << " of " << projected << " projections, of " << runs
              << " runs\n";
    EXPECT_GT(projected, runs * 3 / 4);
    EXPECT_GT(held, projected * 9 / 10);
  }
};

void check_coverage(int n, std::uint64_t stops) {
  const UnfinishedRuns runs(n);
  Coverage shards;
  for (std::uint64_t count = 2; count <= 16; ++count) {
    for (std::uint64_t index = 0; index < count; ++index) {
      shards.add(runs.holds(count, [&](std::size_t position) { return in_shard(position, {index, count}); }));
    }
  }
  shards.check(n, "one shard");
  // The seed 0 gives the order of a real run, and the others show that it is not a lucky one.
  Coverage stopped;
  for (std::uint64_t seed = 0; seed < stops; ++seed) {
    const double share = 0.05 + 0.1 * static_cast<double>(seed % 10);
    stopped.add(
        runs.holds(1, [&](std::size_t position) { return random_fraction(runs.units()[position].id, seed) < share; }));
  }
  stopped.check(n, "stopped early");

  // The orders of earlier releases.
  const double mean_cost = cost_of(runs.units()) / static_cast<double>(runs.units().size());
  EXPECT_EQ(runs.holds(1, [&](std::size_t position) { return runs.units()[position].cost > mean_cost; }), std::nullopt);
  EXPECT_EQ(runs.holds(1, [&](std::size_t position) { return position < runs.units().size() / 2; }), std::nullopt);
}

TEST(Projection, HoldsTheTotal) { check_coverage(17, 100); }

TEST(LongProjection, HoldsTheTotal) {
  for (const int n : {20, 21, 22}) check_coverage(n, 1000);
}

}  // namespace
}  // namespace nqueens::ledger
