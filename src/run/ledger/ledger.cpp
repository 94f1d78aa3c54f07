#include "run/ledger/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::ledger {

Count permutations(int n) { return n < 2 ? Count(1) : permutations(n - 1) * n; }

Facts::Facts(const Job& job) : job_(&job), permutations_(permutations(job.board.size())), facts_(job.units.size()) {}

void Facts::add_file(std::istream& stream, const std::string& name) {
  LedgerParser parser(stream);
  const std::optional<Header> header = parser.read_header();
  if (!header) {
    damage_.push_back(fmt::format("{} has a damaged header: it is kept, and counts for nothing", name));
    return;
  }
  if (header->job != name_of(*job_)) throw InputError(describe_clash(header->job, name_of(*job_)));
  const std::uint32_t attempt = attempt_of(*header, name);
  std::size_t damaged = 0;
  std::size_t first_damaged = 0;
  parser.read_records(*header, [&](const std::optional<Record>& record) {
    if (record && add_record(*record, attempt)) return;
    if (damaged++ == 0) first_damaged = parser.line_number();
  });
  if (damaged > 0) {
    damage_.push_back(fmt::format("{} has {}, from line {}: such work counts only once it is redone", name,
                                  counted(damaged, "cut or damaged record"), first_damaged));
  }
}

std::uint32_t Facts::attempt_of(const Header& header, const std::string& file) {
  // Copies of a file are one attempt, under whatever names.
  const auto [entry, is_new] = attempt_by_header_.emplace(header.source.id + header.checksum, attempts_.size());
  if (is_new) attempts_.push_back({.source = header.source, .file = file});
  return entry->second;
}

std::optional<std::size_t> Facts::position_of(UnitId unit) const {
  const auto found = std::ranges::lower_bound(job_->units, unit, {}, &Unit::id);
  if (found == job_->units.end() || found->id != unit) return std::nullopt;
  return found - job_->units.begin();
}

bool Facts::add_record(const Record& record, std::uint32_t attempt) {
  const std::optional<std::size_t> position = position_of(record.unit);
  if (!position || record.value > permutations_) return false;
  std::vector<Fact>& facts = facts_[*position];
  const Fact fact{record.value, attempt};
  if (std::ranges::find(facts, fact) != facts.end()) return true;
  facts.push_back(fact);
  Attempt& totals = attempts_[attempt];
  ++totals.units;
  totals.cost += job_->units[*position].cost;
  totals.milliseconds = std::max(totals.milliseconds, record.milliseconds);
  return true;
}

bool Facts::is_contested(std::size_t position) const {
  return std::ranges::adjacent_find(facts_[position], std::not_equal_to(), &Fact::value) != facts_[position].end();
}

std::string Facts::describe_values(std::size_t position) const {
  std::set<std::string> statements;
  for (const Fact& fact : facts_[position]) {
    const Source& source = source_of(fact);
    statements.insert(fmt::format("{} from {} on {} of {} ({})", fact.value.to_string(), source.engine, source.device,
                                  source.host, attempts_[fact.source].file));
  }
  std::string text = fmt::format("unit {}", job_->units[position].id);
  for (const std::string& statement : statements)
    text += (statement == *statements.begin() ? " is " : "; ") + statement;
  return text;
}

}  // namespace nqueens::ledger
