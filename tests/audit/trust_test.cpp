// The rules of trust, over random runs in which one kernel or one device is faulty.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <fstream>
#include <random>

#include "audit/verify.hpp"
#include "core/machine.hpp"
#include "support/scratch.hpp"

namespace nqueens::audit {
namespace {

using ledger::Source;

/// The usual engine first.
std::vector<std::string> engines_of(const CountingMethod& method, const Board& board, DeviceKind device_kind) {
  std::vector<std::string> names{method.usual_engine(device_kind)};
  for (const AuditEngine& engine : method.audit_engines(board, device_kind)) names.push_back(engine.name);
  return names;
}

TEST(Trust, KnowsEveryEngineAndEveryCpuHasTwoOpinions) {
  for (const MethodRow& row : method_table()) {
    for (const Board& board : {Board(8), Board(9), Board(8).block({0, 0})}) {
      for (const DeviceKind device_kind : {DeviceKind::kCpu, DeviceKind::kCuda}) {
        ledger::Opinions all = 0;
        for (const std::string& name : engines_of(*row.method, board, device_kind)) {
          const ledger::Opinions opinion = ledger::opinion_of(name, make_job(board, {.method = row.id})->scheme);
          EXPECT_NE(opinion, 0) << name;
          EXPECT_EQ(ledger::is_on_cpu({.engine = name}), device_kind == DeviceKind::kCpu) << name;
          all |= opinion;
        }
        EXPECT_EQ(std::popcount(all), device_kind == DeviceKind::kCpu ? 2 : 1);
      }
    }
  }
}

class RandomRun {
 public:
  explicit RandomRun(unsigned seed) : random_(seed) {
    const CountingMethod& method = method_of(config_.method);
    for (const auto& value : method.make_cpu_engine(*job, config_, 1)->run(job->units, {}).values) {
      right.push_back(value.value());
    }
    for (std::size_t file = 0, files = 1 + below(6); file < files; ++file) {
      const std::size_t device = below(4);
      const std::vector<std::string> engines =
          engines_of(method, job->board, device < 2 ? DeviceKind::kCuda : DeviceKind::kCpu);
      const std::array<std::string, 4> names{"GPU 0", "GPU 1", "a CPU", cpu_name()};
      Source source{.id = std::to_string(file),
                    .host = host_name(),
                    .device = names.at(device),
                    .engine = engines[below(engines.size())],
                    .role = below(2) == 0 ? Role::kCount : Role::kVerify};
      const ledger::Opinions code = ledger::opinion_of(source.engine, job->scheme);
      // A bug gives the same error wherever its code runs, under any name. A faulty device repeats its error too, but
      // not in other code.
      const bool faulty = fault_ < 4 ? device == fault_ : code == ledger::Opinions{1} << (fault_ - 4);
      if (below(8) == 0) source.engine[0] = 'X';
      write(source, file == 0, faulty ? code : 0);
    }
  }

  [[nodiscard]] const std::filesystem::path& folder() const { return scratch_.path(); }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  void write(const Source& source, bool whole, unsigned error) {
    const ledger::Header header = ledger::make_header(ledger::name_of(*job), source);
    std::ofstream file(folder() / (source.id + ".ledger"));
    file << to_text(header);
    for (std::size_t position = 0; position < right.size(); ++position) {
      const bool wrong = (wrong_units_ >> position % 32 & 1) != 0 && below(4) != 0;
      const ledger::Record record{job->units[position].id, right[position] + (wrong ? error : 0)};
      if (whole || below(2) == 0) file << to_text(record, header);
    }
  }

  test::Scratch scratch_;
  std::mt19937 random_;
  /// One of the four devices, or of the three codes.
  std::size_t fault_ = below(7);
  std::size_t wrong_units_ = below(std::size_t{1} << 32);
  Config config_{.method = method_table()[below(method_table().size())].id};

 public:
  const SharedJob job = make_job(std::array{Board(7), Board(8), Board(8).block({0, 1})}.at(below(3)), config_);
  std::vector<Count> right;
};

TEST(Trust, OneFaultNeverBeatsARightValueAndNeverSurvivesAnAuditOnACpu) {
  constexpr unsigned kRuns = 300;
  std::size_t with_mismatches = 0;
  for (unsigned seed = 0; seed < kRuns; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const RandomRun run(seed);
    const Options options{.device = Device::kCpu, .threads = 1};
    SavedRun saved(run.folder(), options);
    Count total;
    bool has_hidden_error = false;
    for (std::size_t position = 0; position < run.right.size(); ++position) {
      const Count right = run.right[position];
      total += right;
      if (saved.ledger.value(position).value_or(right) == right) continue;
      ASSERT_EQ(std::ranges::count(saved.ledger.facts(position), right, &ledger::Fact::value), 0);
      ASSERT_NE(saved.ledger.support(position), ledger::Support::kConfirmed);
      has_hidden_error = true;
    }
    const Findings findings = verify_run(saved.folder, {.sample = std::nullopt}, options);
    ASSERT_EQ(run_status(saved.folder).total, total);
    ASSERT_EQ(findings.compared + findings.inherited, run.right.size());
    ASSERT_FALSE(has_hidden_error && findings.passed());
    with_mismatches += findings.mismatches > 0 ? 1 : 0;
  }
  EXPECT_GT(with_mismatches, kRuns / 4);
}

TEST(Sample, DrawsByValueAndByCostAndLeavesEveryItemAChance) {
  std::array<int, 4> drawn{};
  for (std::uint64_t seed = 0; seed < 10000; ++seed) {
    std::vector<WeightedDraw::Item> items{{0, 0, 1e-9}, {1, 300, 1e-9}, {2, 100, 1e-9}, {3, 0, 1}};
    Findings findings;
    draw_sample(items, std::identity(), {.sample = 1, .seed = seed}, {}, findings);
    ++drawn.at(items.at(0).id);
  }
  EXPECT_NEAR(drawn[0], 100, 40);
  EXPECT_NEAR(drawn[1], 3700, 200);
  EXPECT_NEAR(drawn[2], 1300, 200);
  EXPECT_NEAR(drawn[3], 4900, 200);
}

}  // namespace
}  // namespace nqueens::audit
