// Compares the file of another run or program with a saved run, or with values that are recomputed.
#include <fmt/core.h>

#include <algorithm>

#include "audit/foreign_file.hpp"
#include "audit/verify.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "methods/split/plan.hpp"
#include "methods/split/split.hpp"
#include "run/parts.hpp"

namespace nqueens::audit {
namespace {

/// How many items one comparison has looked at, and how many differed.
struct Score {
  std::size_t compared = 0;
  std::size_t different = 0;
};

class Comparison {
 public:
  Comparison(const SavedRun* saved, const std::filesystem::path& file, const VerifyOptions& selection,
             const Options& options)
      : saved_(saved),
        selection_(selection),
        options_(options),
        file_(file, saved != nullptr ? saved->job->board.size() : selection.size, options, findings_),
        values_(file_.content.values) {}

  Findings run() {
    if (saved_ == nullptr) {
      check_digest();
      recompute_selection();
    } else if (file_.job) {
      compare_units_with_ledger();
      check_digest();
    } else {
      if (!saved_->job->board.empty())
        file_.refuse("chunks and row sets belong to the empty board, and the run does not");
      if (file_.content.kind == ItemKind::kChunk && file_.n % 2 == 1 && saved_->job->scheme == split::kWholeScheme)
        compare_chunks_with_ledger();
      recompute_selection();
      findings_.results.back() += "; this checks the engine, not the ledger";
    }
    return findings_;
  }

 private:
  void check_digest() const {
    if (file_.fits_digest) return;
    constexpr std::string_view kCause = "it does not match its digest, so it was cut or changed after the export";
    if (findings_.mismatches == 0) file_.refuse(kCause);
    warn(options_, fmt::format("{}: {}", file_.name, kCause));
  }

  void set_against(const ForeignValue& theirs, const std::optional<Count>& ours, Score& score,
                   const auto& describe_ours) const {
    if (!ours) return;
    ++score.compared;
    if (*ours == theirs.value) return;
    ++score.different;
    file_.report(fmt::format("{}, but {}", file_.describe(theirs), describe_ours(*ours)));
  }

  void conclude(const Score& score, std::size_t inherited = 0) {
    findings_.compared = std::max(findings_.compared, score.compared);
    if (const std::size_t left = values_.size() - score.compared - inherited; left > 0) {
      findings_.unfinished = fmt::format("{} in {} could not be compared yet", counted(left, file_.noun()), file_.name);
    }
  }

  void conclude_with_ledger(const Score& score) {
    findings_.results.push_back("compared the ledger with " +
                                describe_agreement(score.compared, score.different, file_.noun()));
    conclude(score);
  }

  void compare_units_with_ledger() {
    const ledger::JobName own = ledger::name_of(*saved_->job);
    if (const ledger::JobName theirs = ledger::name_of(*file_.job); theirs != own)
      file_.refuse(fmt::format("it belongs to {}, and the run to {}", ledger::describe(theirs), ledger::describe(own)));
    const ledger::Ledger& ledger = saved_->ledger;
    Score score;
    for (const ForeignValue& theirs : values_) {
      const std::size_t position = *ledger.position_of(theirs.item);
      set_against(theirs, ledger.value(position), score,
                  [&](Count) { return "here " + ledger.describe_values(position); });
    }
    conclude_with_ledger(score);
  }

  /// On an odd board a ring's value is its name's term, so a chunk is a run of whole units.
  void compare_chunks_with_ledger() {
    std::vector<std::optional<Count>> chunks(kChunks, Count());
    const std::vector<Unit>& units = saved_->job->units;
    for (std::size_t position = 0; position < units.size(); ++position) {
      std::optional<Count>& sum =
          chunks.at(units[position].id >> (file_.n - split::kChunkBits - split::unit_shift(file_.n)));
      const std::optional<Count> value = saved_->ledger.value(position);
      sum = sum && value ? std::optional(*sum + *value) : std::nullopt;
    }
    Score score;
    for (const ForeignValue& theirs : values_) {
      set_against(theirs, chunks[theirs.item], score, [](Count sum) { return sum.to_string() + " in the ledger"; });
    }
    conclude_with_ledger(score);
  }

  void keep_selection() {
    if (file_.content.kind == ItemKind::kChunk && file_.n % 2 == 0) {
      // These chunks hold no row set, so drawing them would waste part of the sample.
      std::erase_if(values_, [](const ForeignValue& chunk) { return chunk.item >= kChunks / 2 && chunk.value == 0; });
    }
    if (values_.empty())
      file_.refuse(fmt::format("there is nothing to compare: it has no {} that holds any work", file_.noun()));
    const Count most = ledger::permutations(file_.n);
    const auto as_item = [&](const ForeignValue& value) {
      WeightedDraw::Item item{value.item, std::min(value.value, most) * std::uint32_t{value.weight}};
      if (file_.job) item.cost = std::ranges::lower_bound(file_.job->units, item.id, {}, &Unit::id)->cost;
      return item;
    };
    draw_sample(values_, as_item, selection_, options_, findings_);
    if (findings_.seed) std::ranges::sort(values_, {}, &ForeignValue::item);
    std::size_t position = 0;
    std::erase_if(values_, [&](const ForeignValue&) { return !in_shard(position++, selection_.shard); });
  }

  [[nodiscard]] PartValues compute(std::span<const std::uint32_t> items) const {
    if (file_.job) return compute_units(file_.job, file_.config, items, options_, {});
    if (file_.content.kind == ItemKind::kChunk) return compute_chunks(file_.n, items, options_, {});
    return compute_parts(file_.n, Part::kPlain, items, options_, {});
  }

  void recompute_selection() {
    keep_selection();
    note(options_, fmt::format("checking {} of {}", counted(values_.size(), file_.noun()), file_.name));
    Score computed;
    Score inherited;
    std::size_t saved_now = 0;
    for (std::size_t first = 0; first < values_.size() && !options_.stop.stop_requested(); first += kRowSetsAtOnce) {
      std::vector<std::uint32_t> items(std::min(kRowSetsAtOnce, values_.size() - first));
      for (std::size_t i = 0; i < items.size(); ++i) items[i] = values_[first + i].item;
      const PartValues ours = compute(items);
      saved_now += ours.computed;
      for (std::size_t i = 0; i < items.size(); ++i) {
        set_against(values_[first + i], ours.values[i], ours.inherited[i] ? inherited : computed,
                    [](Count value) { return value.to_string() + " as recomputed here"; });
      }
    }
    findings_.inherited = inherited.compared;
    describe_recomputation(computed.compared, computed.different, file_.noun(), findings_);
    if (inherited.different > 0) findings_.results.back() += fmt::format(": {} different", inherited.different);
    conclude(computed, inherited.compared);
    if (options_.record && options_.stop.stop_requested() && !findings_.unfinished.empty())
      findings_.unfinished += "; " + describe_stop(saved_now);
  }

  const SavedRun* saved_;
  const VerifyOptions& selection_;
  const Options& options_;
  Findings findings_;
  CheckedFile file_;
  std::deque<ForeignValue>& values_;
};

}  // namespace

Findings compare(const SavedRun* saved, const std::filesystem::path& file, const VerifyOptions& selection,
                 const Options& options) {
  return Comparison(saved, file, selection, options).run();
}

}  // namespace nqueens::audit
