// The rules of trust: which values stand, which are confirmed, and which devices were proved wrong.
#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "run/ledger/ledger.hpp"

namespace nqueens::ledger {
namespace {

// Within a method. The CPU's usual code for `split` is its join, and the other is its plain search.
constexpr Opinions kGpuCode = 1;
constexpr Opinions kCpuCode = 2;
constexpr Opinions kOtherCpuCode = 4;

struct KnownEngine {
  std::string_view name;
  Opinions opinion;
};

/// Every name that a release has written. Each starts with a word that the names of its schemes contain.
constexpr std::array<KnownEngine, 12> kEngines{{{"split-cuda", kGpuCode},
                                                {"split-cuda-unshared", kGpuCode},
                                                {"split-cpu", kCpuCode},
                                                {"split-cpu-unshared", kCpuCode},
                                                {"split-cpu-search", kOtherCpuCode},
                                                {"dfs-cuda", kGpuCode},
                                                {"dfs-cpu", kCpuCode},
                                                {"dfs-cpu-textbook", kOtherCpuCode},
                                                {"baseline-cuda", kGpuCode},
                                                {"baseline", kCpuCode},
                                                {"baseline-pairwise", kOtherCpuCode},
                                                {"turn-cpu", kCpuCode}}};

Opinions opinion_by_name(std::string_view engine) {
  const auto* const known = std::ranges::find(kEngines, engine, &KnownEngine::name);
  return known == kEngines.end() ? 0 : known->opinion;
}

bool are_two(Opinions opinions) { return std::popcount(opinions) >= 2; }

/// The value of the facts that qualify, if there is exactly one.
std::optional<Count> only_value(std::span<const Fact> facts, const auto& qualifies) {
  std::optional<Count> only;
  for (const Fact& fact : facts) {
    if (only == fact.value || !qualifies(fact)) continue;
    if (only) return std::nullopt;
    only = fact.value;
  }
  return only;
}

}  // namespace

Opinions opinion_of(std::string_view engine, std::string_view scheme) {
  return scheme.find(engine.substr(0, engine.find('-'))) == std::string_view::npos ? 0 : opinion_by_name(engine);
}

// An unknown engine is taken for a GPU's, so that its values on two hosts never count twice.
bool is_on_cpu(const Source& source) { return (opinion_by_name(source.engine) & ~kGpuCode) != 0; }

bool same_device(const Source& one, const Source& other) {
  if (!is_on_cpu(one) || !is_on_cpu(other)) return one.device == other.device;
  // Version 1.0 gave every Arm CPU this name.
  return one.host == other.host && (one.device == other.device || one.device == "aarch64" || other.device == "aarch64");
}

Opinions Ledger::opinions_for(std::size_t position, Count value, const auto& counts) const {
  Opinions opinions = 0;
  for (const Fact& fact : facts(position)) {
    if (fact.value == value && counts(fact)) opinions |= opinion_[fact.source];
  }
  return opinions;
}

Ledger::Ledger(Facts all) : Facts(std::move(all)) {
  for (const Attempt& attempt : attempts()) opinion_.push_back(opinion_of(attempt.source.engine, job().scheme));
  for (std::size_t position = 0; position < job().units.size(); ++position) {
    if (!is_contested(position)) continue;
    const std::optional<Count> right = only_value(facts(position), [&](const Fact& fact) {
      return are_two(opinions_for(position, fact.value, [](const Fact&) { return true; }));
    });
    for (const Fact& fact : facts(position)) {
      if (right && fact.value != right && !is_proved_wrong(source_of(fact))) proved_wrong_.push_back(fact.source);
    }
  }
  for (const Attempt& attempt : attempts()) on_wrong_device_.push_back(is_proved_wrong(attempt.source));
}

bool Ledger::is_proved_wrong(const Source& device) const {
  return std::ranges::any_of(proved_wrong_,
                             [&](std::uint32_t wrong) { return same_device(attempts()[wrong].source, device); });
}

bool Ledger::vouches(std::size_t position, const Fact& fact) const {
  const auto on_its_device = [&](const Fact& other) { return same_device(source_of(fact), source_of(other)); };
  return !on_wrong_device_[fact.source] || are_two(opinions_for(position, fact.value, on_its_device));
}

bool Ledger::is_confirmed(std::size_t position, Count value) const {
  return are_two(opinions_for(position, value, [&](const Fact& fact) { return vouches(position, fact); }));
}

std::optional<Count> Ledger::value(std::size_t position) const {
  const bool contested = is_contested(position);
  return only_value(facts(position), [&](const Fact& fact) {
    return contested ? is_confirmed(position, fact.value) : vouches(position, fact);
  });
}

Support Ledger::support(std::size_t position) const {
  const std::optional<Count> standing = value(position);
  if (!standing) return Support::kNone;
  if (is_confirmed(position, *standing)) return Support::kConfirmed;
  const Source* first = nullptr;
  for (const Fact& fact : facts(position)) {
    if (!vouches(position, fact)) continue;
    if (first == nullptr) first = &source_of(fact);
    else if (!same_device(*first, source_of(fact))) return Support::kRepeated;
  }
  return Support::kSingle;
}

Opinions Ledger::opinions(std::size_t position) const {
  Opinions opinions = 0;
  for (const Fact& fact : facts(position)) opinions |= vouches(position, fact) ? opinion_[fact.source] : 0;
  return opinions;
}

std::optional<Count> Ledger::total() const {
  Count total;
  for (std::size_t position = 0; position < job().units.size(); ++position) {
    const std::optional<Count> summand = value(position);
    if (!summand) return std::nullopt;
    total += *summand;
  }
  return total;
}

std::vector<std::string> Ledger::wrong_devices() const {
  std::vector<std::string> names;
  names.reserve(proved_wrong_.size());
  for (const std::uint32_t wrong : proved_wrong_) names.push_back(name_of(attempts()[wrong].source));
  return names;
}

std::string Ledger::describe_doubt(std::size_t position) const {
  return describe_values(position) +
         (is_contested(position)
              ? ". There is no total until two independent opinions agree on one value: verify --device cpu gives two"
              : ". Only a device that was proved wrong gave this value: count again on another, or verify --all");
}

}  // namespace nqueens::ledger
