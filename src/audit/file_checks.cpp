#include "audit/file_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "audit/published.hpp"
#include "base/notes.hpp"
#include "base/text.hpp"
#include "ledger/export.hpp"
#include "methods/split/row_sets.hpp"
#include "methods/split/split.hpp"

namespace nqueens::audit {
namespace {

constexpr std::size_t kMostFaultsTold = 100;

/// There are as many as there are ways to choose half the rows.
std::uint64_t balanced_sets(int n) {
  std::uint64_t ways = 1;
  for (int taken = 1; taken <= n / 2; ++taken) ways = ways * (n - taken + 1) / taken;
  return ways;
}

bool has_every_chunk(const std::deque<ForeignValue>& values, int n) {
  for (std::uint32_t chunk = 0; chunk < kChunks; ++chunk) {
    if (std::ranges::binary_search(values, chunk, {}, &ForeignValue::item)) continue;
    if (!split::rows_of_chunk(n, chunk).empty()) return false;
  }
  return true;
}

}  // namespace

CheckedFile::CheckedFile(const std::filesystem::path& path, std::optional<int> size, const Options& options,
                         Findings& findings)
    : name(printable(path.string())), options_(options), findings_(findings) {
  try {
    read(path, size);
  } catch (const InputError& error) {
    refuse(error.what());
  }
  if (const std::vector<std::uint32_t>& cut = content.cut_lines; !cut.empty()) {
    warn(options, fmt::format("{} has {}, from line {}: a cut line is left out", name, counted(cut.size(), "cut line"),
                              cut.front()));
  }
  std::sort(content.values.begin(), content.values.end(), [](const ForeignValue& one, const ForeignValue& other) {
    return one.item != other.item ? one.item < other.item : one.line < other.line;
  });
  if (job) check_digest();
  merge_repeats();
  const auto [sum, whole] = check_items();
  check_total(sum, whole);
}

std::string_view CheckedFile::noun() const {
  constexpr std::array<std::string_view, 3> kNouns = {"unit", "chunk", "row set"};
  return kNouns.at(static_cast<std::size_t>(content.kind));
}

std::string CheckedFile::describe(const ForeignValue& value) const {
  const std::string item =
      content.kind == ItemKind::kRowSet ? fmt::format("{:x}", value.item) : std::to_string(value.item);
  return fmt::format("{} {} is {} on line {} of {}", noun(), item, value.value.to_string(), std::uint32_t{value.line},
                     name);
}

void CheckedFile::report(std::string_view fault) const {
  if (++findings_.mismatches <= kMostFaultsTold) warn(options_, fmt::format("mismatch: {}", fault));
  else if (findings_.mismatches == kMostFaultsTold + 1) warn(options_, "further mismatches are only counted");
}

void CheckedFile::refuse(std::string_view cause) const {
  throw InputError(fmt::format("cannot use {}: {}", name, printable(cause)));
}

void CheckedFile::read(const std::filesystem::path& path, std::optional<int> size) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError(std::generic_category().message(errno));
  content = read_foreign_file(stream);
  if (content.kind == ItemKind::kUnit) {
    const auto stated = [&](std::string_view key) { return content.header[std::string(key)].substr(0, 400); };
    if (stated(ledger::kExportMagic) != ledger::kExportVersion) {
      throw InputError(fmt::format("its format, version {}, needs a newer nqueens", stated(ledger::kExportMagic)));
    }
    const ledger::JobName job_name{stated("board"), stated("scheme")};
    const Board board = ledger::board_of(job_name);
    config = make_config(board, job_name.scheme, options_);
    job = make_job(board, config);
    if (ledger::name_of(*job) != job_name)
      throw InputError(fmt::format("there is no job {}", ledger::describe(job_name)));
    content.n = board.size();
  }
  if (!content.n && !size) throw InputError("a file of chunks does not say its board: give --size N");
  n = content.n ? *content.n : *size;
  if (size.value_or(n) != n) throw InputError(fmt::format("it belongs to n={}, not to n={}", n, *size));
  if (content.kind == ItemKind::kChunk && (n < split::kChunkBits || n > kMaxSize)) {
    throw InputError(fmt::format("there are chunks from n={} to {}, and none at n={}", split::kChunkBits, kMaxSize, n));
  }
}

/// The digest is that of the text as it was exported, which an editor's quotes or line ends do not change.
void CheckedFile::check_digest() {
  ledger::Export stated{.job = ledger::name_of(*job),
                        .units = to_number(content.header["units"]).value_or(0),
                        .total = to_count(content.header["total"])};
  for (const ForeignValue& value : content.values) stated.rows.push_back({value.item, value.value});
  fits_digest = ledger::digest_of(stated) == content.header["sha256"];
  if (stated.units != job->units.size()) {
    report(fmt::format("{} states {}, and this job has {}", name, counted(stated.units, "unit"), job->units.size()));
  }
}

void CheckedFile::merge_repeats() {
  std::deque<ForeignValue>& values = content.values;
  std::size_t kept = 0;
  std::size_t equal = 0;
  for (const ForeignValue& value : values) {
    if (kept == 0 || values[kept - 1].item != value.item) {
      values[kept++] = value;
    } else if (const ForeignValue& first = values[kept - 1];
               first.value != value.value || first.weight != value.weight) {
      report(fmt::format("{}, but line {} gives it again as {}", describe(first), std::uint32_t{value.line},
                         first.value != value.value ? value.value.to_string() : "the same with another weight"));
    } else {
      ++equal;
    }
  }
  values.resize(kept);
  if (equal > 0)
    warn(options_, fmt::format("{} repeats {}: each counts once here, but adding up the lines would give another sum",
                               name, counted(equal, noun())));
}

std::pair<Count, bool> CheckedFile::check_items() {
  const Count most = ledger::permutations(n);
  Count sum;
  std::uint64_t row_sets = 0;
  for (const ForeignValue& value : content.values) {
    if (job && !std::ranges::binary_search(job->units, UnitId{value.item}, {}, &Unit::id)) {
      refuse(fmt::format("line {}: this job has no unit {}", std::uint32_t{value.line}, value.item));
    }
    if (content.kind == ItemKind::kRowSet) {
      const auto orbit = static_cast<std::uint32_t>(split::orbit_size(value.item, n));
      if (value.weight != orbit)
        report(fmt::format("{}, but its weight there is not the right one, {}", describe(value), orbit));
      if (split::is_balanced(value.item, n)) row_sets += orbit;
    }
    if (value.value > most || sum > most) report(describe(value) + ", which is more than any board of this size has");
    else sum += value.value * std::uint32_t{value.weight};
  }
  if (job) return {sum, content.values.size() == job->units.size()};
  return {sum, content.kind == ItemKind::kRowSet ? row_sets == balanced_sets(n) : has_every_chunk(content.values, n)};
}

void CheckedFile::check_total(Count sum, bool whole) {
  const Board board = job ? job->board : Board(n);
  const std::string items = counted(content.values.size(), noun());
  if (job && !content.header["total"].empty() && fits_digest && !whole)
    report(fmt::format("{} states a total, but has only {}", name, items));
  if (!whole) {
    note(options_, fmt::format("{} has {}, and so not the whole board", name, items));
    if (job) findings_.unfinished = name + " is the export of an unfinished run";
    const std::optional<Published> published = published_total(n);
    if (published && published->confirmed && sum > published->total) {
      report(fmt::format("{} adds up to {} already, which is over the published Q({})", name, sum.to_string(), n));
    }
    return;
  }
  findings_.file_total = sum;
  note(options_, fmt::format("{} has all {}, which add up to {}", name, items, sum.to_string()));
  if (const std::string& stated = content.header["total"]; job && !stated.empty() && to_count(stated) != sum) {
    report(
        fmt::format("{} states the total {}, but its units add up to {}", name, stated.substr(0, 48), sum.to_string()));
  }
  if (!compare_with_published(board, sum, options_).empty()) {
    report(fmt::format("{} adds up to {}, but the published Q({}) is {}", name, sum.to_string(), n,
                       published_total(n).value().total.to_string()));
  }
}

}  // namespace nqueens::audit
