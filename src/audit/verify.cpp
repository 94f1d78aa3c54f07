// Recomputes the units of a saved run.
#include "audit/verify.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <random>
#include <set>
#include <tuple>
#include <utility>

#include "core/random.hpp"
#include "core/text.hpp"
#include "run/devices.hpp"
#include "run/ledger/ledger.hpp"
#include "run/scheduler.hpp"

namespace nqueens::audit {
namespace {

/// The part of each draw that goes by value, and likewise by cost. The rest is spread evenly.
constexpr double kWeighted = 0.48;

}  // namespace

WeightedDraw::WeightedDraw(const VerifyOptions& selection, const Options& options)
    : seed(selection.seed ? *selection.seed : std::random_device()()) {
  note(options, fmt::format("drawing the sample with the seed {}", seed));
}

void WeightedDraw::enter(const Item& item) {
  ++items_;
  total_ += item.value.to_double();
  cost_ += item.cost;
}

// Each key is an exponential random number whose rate is the item's chance. Taking the lowest keys is then the same as
// drawing the items one by one, without replacement.
double WeightedDraw::key(const Item& item) const {
  const double chance =
      kWeighted * (item.value.to_double() / std::max(total_, 1.0) + item.cost / cost_) + (1 - 2 * kWeighted) / items_;
  return -std::log1p(-random_fraction(item.id, seed)) / chance;
}

std::string rules_out(const VerifyOptions& selection, const Findings& findings) {
  if (!findings.seed || !findings.passed()) return "";
  if (selection.shard.width < selection.shard.count) return "one shard of a sample rules out nothing by itself";
  // Items with this share of the total escape each draw with a chance of at most 1 - kWeighted * share.
  const double share = (1 - std::pow(0.05, 1 / static_cast<double>(*selection.sample))) / kWeighted;
  if (share >= 1) return "so small a sample rules out next to nothing";
  return fmt::format(
      "a sample of this size finds an error 19 times in 20 if the wrong values hold over {:g}% of the stated total. It "
      "can miss a few, so it does not confirm the total",
      std::ceil(share * 1000) / 10);
}

std::string describe_agreement(std::size_t compared, std::size_t mismatches, std::string_view noun) {
  return fmt::format("{}: {} equal, {} different", counted(compared, noun), compared - mismatches, mismatches);
}

void describe_recomputation(std::size_t compared, std::size_t mismatches, std::string_view noun, Findings& findings) {
  findings.results.push_back("recomputed " + describe_agreement(compared, mismatches, noun));
  if (findings.inherited == 0) return;
  findings.results.push_back(
      fmt::format("inherited {} from the folder, with no new computation", counted(findings.inherited, noun)));
}

namespace {

using ledger::Ledger;
using ledger::Source;
using ledger::Support;

/// The usual engines of the CPU and the GPU may both rely on one rule, such as that tables can be shared. One unit in
/// this many then goes to an engine that does without the rule.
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
        const std::string time =
            options_.pool != nullptr ? "" : "; predicted time: " + format_duration(part.guessed_seconds());
        note(options_, fmt::format("recomputing {} by {} on {}{}", counted(part.units.size(), "unit"), part.engine(),
                                   part.devices.describe(), time));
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

  /// A sample does not redo the units of a device that was proved wrong. They may be years of work, which is left to
  /// `count`.
  void select() {
    const auto item_at = [&](std::size_t position) {
      return WeightedDraw::Item{unit_at(position).id, ledger_.value(position).value_or(0), unit_at(position).cost};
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
    std::map<DeviceKind, std::vector<Unit>> by_giver;
    for (const std::size_t position : chosen_) {
      const bool is_due = selection_.sample && !asked_.contains(position);
      inherited_.erase(position);
      if (is_due || ledger_.support(position) != Support::kConfirmed) {
        const bool from_gpu = any_source(position, [&](const Source& source) {
          return !ledger::is_on_cpu(source) && !ledger_.is_proved_wrong(source);
        });
        by_giver[from_gpu ? DeviceKind::kCuda : DeviceKind::kCpu].push_back(unit_at(position));
      } else if (!asked_.contains(position)) {
        inherited_.insert(position);
      }
    }
    std::vector<Assignment> round;
    for (const auto& [giver, units] : by_giver) {
      const Work work{saved_.job, saved_.config, units};
      share_out(without_wrong_gpus(choose_auditors(work, options_, giver), work, ledger_.wrong_devices(), options_),
                round);
    }
    return round;
  }

  /// Divides the units by the engine and the devices that have most to add to them.
  void share_out(Assignment auditors, std::vector<Assignment>& round) {
    const std::vector<Unit> units = std::exchange(auditors.units, {});
    const std::vector<Source> devices = sources_of(auditors);
    std::vector<Assignment> engines{auditors};
    for (const AuditEngine& engine :
         method_of(auditors.config.method).audit_engines(saved_.job->board, auditors.devices.device_kind())) {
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
        part->second.devices.gpus.clear();
        for (const std::size_t gpu : fresh) part->second.devices.gpus.push_back(auditors.devices.gpus[gpu]);
      }
      part->second.units.push_back(units[index]);
    }
    for (auto& [key, part] : parts) round.push_back(std::move(part));
  }

  [[nodiscard]] ledger::Opinions opinion_of(const Assignment& engine) const {
    return ledger::opinion_of(engine.engine(), saved_.job->scheme);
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
          open && !any_source(position, [&](const Source& source) { return source.engine == engine.engine(); }),
          tests_common_rule && engine.config.for_audit && engine.config.for_audit->tests_common_rule};
      if (best == nullptr || merit > most) std::tie(best, most) = std::tuple(&engine, merit);
    }
    return best;
  }

  /// The indices of the devices that have given the unit no value yet.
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

  /// Returns false after a stop. A mismatch is reported at once, since an audit can take days.
  bool recompute(const Assignment& part) {
    Hooks hooks = make_hooks(options_, part.cost());
    hooks.on_values = [&](const Worker& worker, std::span<const UnitValue> values) {
      for (const UnitValue& value : values) {
        const std::size_t position = *ledger_.position_of(value.unit.id);
        asked_[position] |= opinion_of(part);
        const std::span<const ledger::Fact> stored = ledger_.facts(position);
        if (std::ranges::count(stored, value.value, &ledger::Fact::value) == std::ssize(stored)) continue;
        if (!different_.insert(position).second || different_.size() > kMostShown) continue;
        warn(options_, fmt::format("mismatch: {}, and now {} from {} on {} ({})", ledger_.describe_values(position),
                                   value.value.to_string(), worker.engine, worker.name, worker.device));
      }
    };
    return schedule_and_save(part, {saved_.folder, selection_.shard}, Role::kVerify, hooks).finished;
  }

  Findings conclude(bool finished) {
    std::vector<std::string> verdicts;
    for (const std::size_t position : chosen_) {
      if (different_.contains(position)) {
        const std::optional<Count> value = ledger_.value(position);
        verdicts.push_back(value
                               ? fmt::format("settled as {}: {}", value->to_string(), ledger_.describe_values(position))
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

}  // namespace nqueens::audit

namespace nqueens {
namespace {

/// The options without those that the run or the file decides. A sample has no record, as it never resumes.
Options for_verifying(const VerifyOptions& selection, Options options, bool keeps_record) {
  require_valid(selection.shard);
  if (selection.sample == 0) throw InputError("a sample needs at least one item");
  options.transposed = false;
  if (!keeps_record || selection.sample) options.record.reset();
  return options;
}

}  // namespace

Findings verify_run(const std::filesystem::path& folder, const VerifyOptions& selection, const Options& options) {
  const Options own = for_verifying(selection, options, false);
  SavedRun saved(folder, own);
  Findings findings = selection.against ? audit::compare(&saved, *selection.against, selection, own)
                                        : audit::Audit(saved, selection, own).run();
  findings.wrong_total = saved.wrong_total(own);
  findings.rules_out = audit::rules_out(selection, findings);
  return findings;
}

Findings verify_file(const std::filesystem::path& file, const VerifyOptions& selection, const Options& options) {
  if (selection.against) throw InputError("only a run can be set against a file");
  Findings findings = audit::compare(nullptr, file, selection, for_verifying(selection, options, true));
  findings.rules_out = audit::rules_out(selection, findings);
  return findings;
}

}  // namespace nqueens
