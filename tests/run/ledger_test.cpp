#include "run/ledger/ledger.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "core/random.hpp"
#include "run/ledger/format.hpp"
#include "support/errors.hpp"
#include "support/reference.hpp"

namespace nqueens::ledger {
namespace {

const Job kJob = {Board(29), "split", {{2, 1}, {5, 1}, {70, 2}}};
const std::vector<Record> kRecords = {{2, 11, 1000}, {5, 0, 1000}, {70, 81, 2000}};

Source cpu(const std::string& host, const std::string& engine = "split-cpu") {
  return {.id = host + engine, .host = host, .device = "a processor", .engine = engine};
}

std::string file(const Source& source, const std::vector<Record>& records, const Job& job = kJob) {
  const Header header = make_header(name_of(job), source);
  std::string text = to_text(header);
  for (const Record& record : records) text += to_text(record, header);
  return text;
}

Ledger ledger_of(const std::vector<std::string>& files) {
  Facts facts(kJob);
  for (const std::string& text : files) {
    std::istringstream stream(text);
    facts.add_file(stream, "a file");
  }
  return Ledger(std::move(facts));
}

/// Also checks that no value is wrong.
std::size_t sound_values(const Ledger& ledger) {
  std::size_t count = 0;
  for (std::size_t position = 0; position < kRecords.size(); ++position) {
    for (const Fact& fact : ledger.facts(position)) EXPECT_EQ(fact.value, kRecords[position].value);
    if (ledger.value(position)) ++count;
  }
  return count;
}

TEST(Sha256, MatchesTheStandardsExample) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Sample, DrawsSplitMix64) { EXPECT_EQ(random_bits(0, 0), 0xe220a8397b1dcdaf); }

TEST(Ledger, KeepsEveryWholeRecordOfAFileCutAtAnyByte) {
  const std::string text = file(cpu("a"), kRecords);
  const std::size_t header = file(cpu("a"), {}).size();
  for (std::size_t size = 0; size <= text.size(); ++size) {
    const Ledger ledger = ledger_of({text.substr(0, size)});
    // A record is whole without its newline.
    const std::string_view records = std::string_view(text).substr(header, size < header ? 0 : size + 1 - header);
    EXPECT_EQ(sound_values(ledger), std::ranges::count(records, '\n')) << size;
    const bool clean_cut = size + 1 >= header && (text[size - 1] == '\n' || text[size] == '\n');
    EXPECT_EQ(ledger.damage().empty(), clean_cut) << size;
  }
}

TEST(Ledger, ReportsAnyChangedByteAndBelievesNothingOfIt) {
  const std::string text = file(cpu("a"), kRecords);
  const std::size_t header = file(cpu("a"), {}).size();
  for (std::size_t i = 0; i < text.size(); ++i) {
    for (const char replacement : {static_cast<char>(text[i] ^ 1), static_cast<char>(text[i] ^ 2), '\0'}) {
      std::string changed = text;
      changed[i] = replacement;
      const Ledger ledger = ledger_of({changed});
      EXPECT_EQ(ledger.damage().size(), 1) << i;
      EXPECT_LE(sound_values(ledger), i < header ? 0 : 2) << i;
    }
  }
}

TEST(Ledger, ReadsOnAfterAHoleOfZeros) {
  std::string text = file(cpu("a"), kRecords);
  text.insert(file(cpu("a"), {}).size(), std::string(100000, '\0'));
  EXPECT_EQ(sound_values(ledger_of({text})), 2);
}

TEST(Ledger, SurvivesAWindowsEditor) {
  std::string text = "\xef\xbb\xbf";
  for (const char letter : file(cpu("a"), kRecords) + "\n") text += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_EQ(ledger_of({text}).total(), 92);
}

TEST(Ledger, RejectsARecordOfAnotherFileOrOfNoUnit) {
  const std::string moved = file(cpu("b"), kRecords).substr(file(cpu("b"), {}).size());
  EXPECT_EQ(sound_values(ledger_of({file(cpu("a"), {}) + moved})), 0);
  EXPECT_EQ(ledger_of({file(cpu("a"), {{3, 1}})}).damage().size(), 1);
}

TEST(Ledger, RefusesAnotherJobAndANewerFormat) {
  for (const Job& other : {Job{Board(9), "split"}, Job{Board(29), "dfs"}, Job{Board(29).block({0, 0}), "split"}}) {
    EXPECT_TRUE(test::is_refused([&] { ledger_of({file(cpu("a"), {}, other)}); }, "belongs to"));
  }
  EXPECT_TRUE(test::is_refused([] { ledger_of({"nqueens-ledger 2\nanything"}); }, "newer"));
}

TEST(Ledger, KeepsOddNamesOnOneLine) {
  const Ledger ledger = ledger_of({file(cpu(" two\nlines\x1b " + std::string(5000, 'x')), kRecords)});
  EXPECT_EQ(ledger.total(), 92);
  EXPECT_TRUE(ledger.attempts().front().source.host.starts_with("two?lines?"));
}

TEST(Ledger, CountsWorkDoneTwiceOnce) {
  const std::string first = file(cpu("a"), kRecords);
  const Ledger ledger = ledger_of({first, first, file(cpu("b"), {kRecords[0], kRecords[0]})});
  EXPECT_EQ(ledger.total(), 92);
  const RunStatus summary = summarize(ledger);
  EXPECT_EQ(summary.units_confirmed, 0);
  EXPECT_EQ(summary.units_repeated, 1);
  ASSERT_EQ(summary.contributions.size(), 2);
  EXPECT_EQ(summary.contributions[0].units, 3);
  EXPECT_EQ(summary.contributions[1].units, 1);
}

TEST(Ledger, AddsUpToAllTwentyDigitsOfQ29) {
  const Count half = test::published_total(29) / 2;
  EXPECT_EQ(ledger_of({file(cpu("a"), {{2, half}, {5, 0}}), file(cpu("b"), {{70, half}})}).total(), half + half);
  EXPECT_EQ(ledger_of({file(cpu("a"), {{2, half + half}, {5, 0}, {70, 0}})}).total(), half + half);
}

TEST(Ledger, TakesAValueAboveNFactorialForDamage) {
  const Count permutations = Count::parse("8841761993739701954543616000000");
  EXPECT_EQ(ledger_of({file(cpu("a"), {{2, permutations}})}).value(0), permutations);
  const Ledger ledger = ledger_of({file(cpu("a"), {{2, permutations + 1}})});
  EXPECT_TRUE(ledger.facts(0).empty());
  EXPECT_EQ(ledger.damage().size(), 1);
}

Source gpu(const std::string& host, const std::string& uuid, const std::string& engine = "split-cuda") {
  return {.id = host + uuid + engine, .host = host, .device = uuid, .engine = engine};
}

/// The value that stands for the first unit, in whichever order the files come.
std::optional<Count> verdict(const std::vector<std::pair<Source, int>>& values) {
  std::vector<std::string> files;
  files.reserve(values.size());
  for (const auto& [source, value] : values) files.push_back(file(source, {{2, value}}));
  const std::optional<Count> value = ledger_of(files).value(0);
  std::ranges::reverse(files);
  EXPECT_EQ(ledger_of(files).value(0), value);
  return value;
}

TEST(Trust, SettlesADisputeOnlyByTwoOpinions) {
  const Source one = gpu("a", "one");
  const Source two = gpu("a", "two");
  const Source search = cpu("a", "split-cpu-search");
  EXPECT_EQ(verdict({{cpu("a"), 11}, {one, 12}}), std::nullopt);
  EXPECT_EQ(verdict({{cpu("a"), 11}, {one, 12}, {two, 12}}), std::nullopt);
  EXPECT_EQ(verdict({{cpu("a"), 11}, {one, 12}, {gpu("a", "one", "split-cuda-unshared"), 12}}), std::nullopt);
  EXPECT_EQ(verdict({{cpu("a"), 11}, {one, 12}, {cpu("b", "split-cpu-unshared"), 11}}), std::nullopt);
  EXPECT_EQ(verdict({{one, 11}, {two, 12}, {gpu("a", "three"), 11}}), std::nullopt);
  EXPECT_EQ(verdict({{cpu("a"), 11}, {one, 12}, {two, 11}}), 11);
  EXPECT_EQ(verdict({{cpu("a"), 11}, {one, 12}, {two, 12}, {search, 11}}), 11);
  EXPECT_EQ(verdict({{cpu("a"), 11}, {one, 12}, {search, 11}, {cpu("b"), 12}}), std::nullopt);
}

TEST(Trust, ADeviceThatWasProvedWrongVouchesForNothing) {
  const std::vector<std::string> proof = {file(cpu("a"), {{2, 11}, {5, 0}}), file(gpu("a", "sound"), {{2, 11}}),
                                          file(gpu("a", "faulty"), {{2, 12}}),
                                          file(gpu("moved", "faulty", "split-cuda-unshared"), {{5, 0}, {70, 89}})};
  const Ledger ledger = ledger_of(proof);
  EXPECT_EQ(ledger.support(0), Support::kConfirmed);
  EXPECT_EQ(ledger.support(1), Support::kSingle);
  EXPECT_EQ(ledger.value(2), std::nullopt);
  EXPECT_EQ(summarize(ledger).units_distrusted, 1);
  EXPECT_EQ(ledger.wrong_devices(), std::vector<std::string>{"faulty of a"});
}

TEST(Trust, ACpuThatWasProvedWrongNeedsBothItsOpinions) {
  std::vector<std::string> files = {file(cpu("a"), {{2, 12}, {5, 0}, {70, 81}}),
                                    file(cpu("a", "split-cpu-unshared"), {{2, 11}}),
                                    file(cpu("a", "split-cpu-search"), {{2, 11}, {5, 0}})};
  EXPECT_EQ(ledger_of(files).value(0), 11);
  EXPECT_EQ(ledger_of(files).value(1), 0);
  EXPECT_EQ(ledger_of(files).total(), std::nullopt);
  files.push_back(file(cpu("b"), {{70, 81}}));
  EXPECT_EQ(ledger_of(files).total(), 92);
}

TEST(Trust, AnEngineThatIsNotKnownForTheSchemeGivesNoOpinion) {
  for (const char* engine : {"Split-cpu", "split-cuda-newer", "dfs-cuda", ""}) {
    EXPECT_EQ(ledger_of({file(cpu("a", engine), kRecords)}).total(), 92);
    EXPECT_EQ(ledger_of({file(cpu("a"), kRecords), file(cpu("a", engine), kRecords)}).support(0), Support::kSingle);
  }
}

TEST(Ledger, AnArmProcessorIsOneDeviceUnderItsOldNameAndItsNew) {
  Source old = cpu("a");
  old.device = "aarch64";
  EXPECT_TRUE(same_device(old, cpu("a")) && same_device(cpu("a"), old));
  EXPECT_FALSE(same_device(old, cpu("b")));
}

TEST(Ledger, NeverCountsOneDeviceOfAnUnknownEngineTwice) {
  EXPECT_LT(ledger_of({file(cpu("a", "newer"), kRecords), file(cpu("b", "newer"), kRecords)}).support(0),
            Support::kRepeated);
  EXPECT_EQ(ledger_of({file(cpu("a"), kRecords), file(cpu("b"), kRecords)}).support(0), Support::kRepeated);
}

TEST(Summary, AddsUpAttemptsThatOverlapAndLeavesOutPauses) {
  const auto attempt = [](const std::string& host, std::uint64_t started, UnitId unit) {
    Source source = cpu(host);
    source.started = started;
    source.shard = {0, started == 0 ? 7U : 4U};
    return file(source, {{unit, 1, 10000}});
  };
  const RunStatus together = summarize(ledger_of({attempt("a", 0, 2), attempt("b", 0, 5)}));
  EXPECT_DOUBLE_EQ(together.done, 0.5);
  EXPECT_DOUBLE_EQ(*together.seconds_left, 10);
  const RunStatus in_turn = summarize(ledger_of({attempt("a", 0, 2), attempt("b", 600000, 5)}));
  EXPECT_DOUBLE_EQ(*in_turn.seconds_left, 20);
  EXPECT_EQ(in_turn.shards, 4);
  EXPECT_EQ(in_turn.unfinished_shards, std::vector<std::uint64_t>{2});
}

TEST(Summary, TheTimeLeftIsThatOfTheSlowestShard) {
  Job job{Board(29), "split"};
  while (job.units.size() < 400) job.units.push_back({job.units.size(), 1});
  const auto status_after = [&](UnitId fast_units, UnitId slow_units) {
    Facts facts(job);
    for (const auto& [shard, units] : {std::pair(0U, fast_units), std::pair(1U, slow_units)}) {
      Source source = cpu(std::to_string(shard));
      source.shard = {shard, 2};
      std::vector<Record> records;
      while (records.size() < units) records.push_back({2 * records.size() + shard, 1, 10000});
      std::istringstream text(file(source, records));
      facts.add_file(text, "file");
    }
    return summarize(Ledger(facts));
  };
  EXPECT_DOUBLE_EQ(*status_after(160, 40).seconds_left, 40);
  EXPECT_DOUBLE_EQ(*status_after(100, 0).seconds_left, 30);
  EXPECT_EQ(status_after(3, 2).seconds_left, std::nullopt);
}

TEST(Export, DependsOnTheValuesAlone) {
  const std::string body =
      "# nqueens-export 1\n# board 29\n# scheme split\n# units 3\nunit,value\n2,11\n5,0\n70,81\n# total 92\n";
  const Ledger ledger = ledger_of({file(cpu("b"), {kRecords[2], kRecords[1]}), file(cpu("a"), kRecords)});
  EXPECT_EQ(to_text(export_of(ledger)), body + "# sha256 " + sha256(body) + "\n");
}

TEST(JobName, NamesABoardByItsOpenSquares) {
  for (const Board& board : {Board(0), Board(32), Board(1).place({0, 0}), Board(32).place({3, 31}).block({9, 0})}) {
    const JobName name = name_of({board, "any"});
    EXPECT_EQ(name_of({board_of(name), "any"}), name);
  }
  for (const char* text : {"", "33", "4 f f", "4 f f f 1f"}) EXPECT_THROW(board_of({text}), InputError) << text;
}

}  // namespace
}  // namespace nqueens::ledger
