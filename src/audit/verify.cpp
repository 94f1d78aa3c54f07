#include "audit/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/lots.hpp"
#include "base/notes.hpp"
#include "base/text.hpp"
#include "devices/choice.hpp"
#include "schedule/progress.hpp"

namespace nqueens::audit {
namespace {

using ledger::Ledger;
using ledger::Source;
using ledger::Support;

/// Where both processors' usual engines rely on one rule, one unit in this many goes to the engine that does without
/// it, even when the other kind of device recomputes it.
constexpr std::size_t kCommonRuleEvery = 4;

/// Works in rounds. Each gives every unit that is not confirmed to an opinion that this audit has not asked yet, so a
/// mismatch in one round is settled in the next if the devices allow it.
class Audit {
 public:
  Audit(SavedRun& saved, const VerifyOptions& selection, const Options& options)
      : saved_(saved), ledger_(saved.ledger), selection_(selection), options_(options) {}

  Findings run() {
    select();
    bool finished = true;
    for (auto round = plan(); !round.empty(); round = plan()) {
      for (const Assignment& part : round) {
        note(options_,
             fmt::format("recomputing {} by {} on {}; predicted time: {}", counted(part.units.size(), "unit"),
                         part.engine().name, part.devices.describe(), format_duration(part.guessed_seconds())));
      }
      finished = std::ranges::all_of(round, [&](const Assignment& part) { return recompute(part); });
      saved_.ledger = ledger::read_ledger(saved_.folder, *saved_.job);
      if (!finished) break;
    }
    return conclude(finished);
  }

 private:
  [[nodiscard]] const Unit& unit_at(std::size_t position) const { return saved_.job->units[position]; }

  [[nodiscard]] bool any_source(std::size_t position, const auto& matches) const {
    return std::ranges::any_of(ledger_.facts(position),
                               [&](const ledger::Fact& fact) { return matches(ledger_.source_of(fact)); });
  }

  /// A sample leaves the work of a device that was proved wrong to `count`, since there may be years of it.
  void select() {
    const auto item_at = [&](std::size_t position) {
      return Lottery::Item{unit_at(position).id, ledger_.value(position).value_or(0), unit_at(position).cost};
    };
    std::vector<std::size_t> candidates;
    for (std::size_t position = 0; position < saved_.job->units.size(); ++position) {
      if (ledger_.facts(position).empty()) continue;
      if (!selection_.sample || ledger_.is_disputed(position)) chosen_.push_back(position);
      else if (ledger_.value(position)) candidates.push_back(position);
    }
    draw_sample(candidates, item_at, selection_, options_, findings_);
    chosen_.insert(chosen_.end(), candidates.begin(), candidates.end());
    std::erase_if(chosen_, [&](std::size_t position) { return !in_shard(position, selection_.shard); });
    std::ranges::sort(chosen_);
  }

  /// The next round.
  std::vector<Assignment> plan() {
    std::map<Processor, std::vector<Unit>> by_giver;
    for (const std::size_t position : chosen_) {
      const bool is_due = selection_.sample && !asked_.contains(position);
      inherited_.erase(position);
      if (is_due || ledger_.support(position) != Support::kConfirmed) {
        const bool from_gpu = any_source(position, [&](const Source& source) {
          return !ledger::is_on_cpu(source) && !ledger_.is_proved_wrong(source);
        });
        by_giver[from_gpu ? Processor::kCuda : Processor::kCpu].push_back(unit_at(position));
      } else if (!asked_.contains(position)) {
        inherited_.insert(position);
      }
    }
    std::vector<Assignment> round;
    for (const auto& [giver, units] : by_giver) {
      const Work work{saved_.job, saved_.config, units};
      share_out(without_wrong_gpus(choose_auditors(work, options_, giver), work, ledger_, options_), round);
    }
    return round;
  }

  /// Divides the units by the engine and the devices that have most to add to them.
  void share_out(Assignment auditors, std::vector<Assignment>& round) {
    const std::vector<Unit> units = std::exchange(auditors.units, {});
    const std::vector<Source> devices = sources_of(auditors);
    std::vector<Assignment> engines{auditors};
    for (const AuditEngine& engine :
         method_of(auditors.config.method).audit_engines(saved_.job->board, auditors.devices.processor())) {
      engines.emplace_back(auditors).config.for_audit = engine;
    }
    std::map<std::pair<const Assignment*, std::vector<std::size_t>>, Assignment> parts;
    for (std::size_t index = 0; index < units.size(); ++index) {
      const std::size_t position = *ledger_.position_of(units[index].id);
      const Assignment* const engine = best_engine(position, engines, index % kCommonRuleEvery == 0);
      if (engine == nullptr) continue;
      const std::vector<std::size_t> fresh = new_devices(position, devices);
      if (is_inherited(position, *engine, !fresh.empty())) {
        inherited_.insert(position);
        continue;
      }
      const auto [part, is_new] =
          parts.try_emplace({engine, fresh.size() < devices.size() ? fresh : std::vector<std::size_t>()}, *engine);
      if (is_new && !part->first.second.empty()) {
        part->second.devices.cards.clear();
        for (const std::size_t gpu : fresh) part->second.devices.cards.push_back(auditors.devices.cards[gpu]);
      }
      part->second.units.push_back(units[index]);
    }
    for (auto& [key, part] : parts) round.push_back(std::move(part));
  }

  [[nodiscard]] ledger::Opinions opinion_of(const Assignment& engine) const {
    return ledger::opinion_of(engine.engine().name, saved_.job->scheme);
  }

  /// A new opinion is best, and then a new engine. Among equals, and for a confirmed unit, the fastest will do. Null if
  /// this audit has asked them all.
  [[nodiscard]] const Assignment* best_engine(std::size_t position, std::span<const Assignment> engines,
                                              bool tests_common_rule) const {
    const ledger::Opinions asked = asked_.contains(position) ? asked_.at(position) : 0;
    const bool open = ledger_.support(position) != Support::kConfirmed;
    const Assignment* best = nullptr;
    std::tuple<bool, bool, bool> most;
    for (const Assignment& engine : engines) {
      if ((opinion_of(engine) & asked) != 0) continue;
      const std::tuple merit{
          open && (opinion_of(engine) & ledger_.opinions(position)) == 0,
          open && !any_source(position, [&](const Source& source) { return source.engine == engine.engine().name; }),
          tests_common_rule && engine.config.for_audit && engine.config.for_audit->tests_common_rule};
      if (best == nullptr || merit > most) std::tie(best, most) = std::tuple(&engine, merit);
    }
    return best;
  }

  /// Those that have given the unit no value.
  [[nodiscard]] std::vector<std::size_t> new_devices(std::size_t position, std::span<const Source> devices) const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < devices.size(); ++index) {
      if (!any_source(position, [&](const Source& source) { return ledger::same_device(devices[index], source); }))
        indices.push_back(index);
    }
    return indices;
  }

  /// Whether an audit of all can leave out a unit that is not confirmed: it was verified before, and doing so again
  /// would add nothing. That is how an audit resumes on GPUs, which have only one opinion.
  [[nodiscard]] bool is_inherited(std::size_t position, const Assignment& engine, bool has_new_device) const {
    const Support support = ledger_.support(position);
    return !selection_.sample && !asked_.contains(position) && (opinion_of(engine) & ledger_.opinions(position)) != 0 &&
           (support == Support::kRepeated || (support == Support::kSingle && !has_new_device)) &&
           any_source(position, [](const Source& source) { return source.role == Role::kVerify; });
  }

  /// Returns false after a stop. A mismatch is told at once, since an audit can take days.
  bool recompute(const Assignment& part) {
    Hooks hooks = make_hooks(options_, part.cost());
    hooks.on_values = [&](const Worker& worker, std::span<const UnitValue> values) {
      for (const UnitValue& value : values) {
        const std::size_t position = *ledger_.position_of(value.unit.id);
        asked_[position] |= opinion_of(part);
        const std::span<const ledger::Fact> stored = ledger_.facts(position);
        if (std::ranges::count(stored, value.value, &ledger::Fact::value) == std::ssize(stored)) continue;
        if (!different_.insert(position).second || different_.size() > kMostTold) continue;
        warn(options_, fmt::format("mismatch: {}, and now {} from {} on {} ({})", ledger_.testimony(position),
                                   value.value.to_string(), worker.engine.name, worker.name, worker.device));
      }
    };
    return schedule_and_save(part, {saved_.folder, selection_.shard}, Role::kVerify, hooks).finished;
  }

  Findings conclude(bool finished) {
    std::vector<std::string> verdicts;
    for (const std::size_t position : chosen_) {
      if (different_.contains(position)) {
        const std::optional<Count> value = ledger_.value(position);
        verdicts.push_back(value ? fmt::format("settled as {}: {}", value->to_string(), ledger_.testimony(position))
                                 : "in dispute: " + ledger_.describe_doubt(position));
      } else if (asked_.contains(position) || inherited_.contains(position)) {
        const Support support = ledger_.support(position);
        if (support == Support::kConfirmed) ++findings_.confirmed;
        else if (support == Support::kRepeated) ++findings_.repeated;
        else ++findings_.gained_nothing;
      }
    }
    warn_of_some(options_, verdicts, "mismatched unit");
    if (!different_.empty()) ledger::warn_of_wrong_devices(ledger_, options_);
    findings_.compared = asked_.size();
    findings_.inherited = inherited_.size();
    findings_.mismatches = different_.size();
    describe_recomputation(findings_.compared, findings_.mismatches, "unit", findings_);
    if (!finished) {
      findings_.unfinished =
          selection_.sample ? "stopped: a sample does not resume, but starts afresh" : describe_stop(asked_.size());
    } else if ((!selection_.sample || chosen_.empty()) && lacks_values()) {
      findings_.unfinished = "the run is unfinished, so some units have no value to verify";
    }
    return findings_;
  }

  [[nodiscard]] bool lacks_values() const {
    for (std::size_t position = 0; position < saved_.job->units.size(); ++position) {
      if (in_shard(position, selection_.shard) && !ledger_.value(position) && !different_.contains(position))
        return true;
    }
    return false;
  }

  SavedRun& saved_;
  const Ledger& ledger_;
  const VerifyOptions& selection_;
  const Options& options_;
  Findings findings_;
  // All by position in the job.
  std::vector<std::size_t> chosen_;
  /// The opinions that this audit has had for each unit.
  std::map<std::size_t, ledger::Opinions> asked_;
  std::set<std::size_t> inherited_;
  std::set<std::size_t> different_;
};

}  // namespace

Findings verify(SavedRun& saved, const VerifyOptions& selection, const Options& options) {
  return Audit(saved, selection, options).run();
}

}  // namespace nqueens::audit
