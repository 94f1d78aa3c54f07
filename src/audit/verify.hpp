// What the two kinds of verification have in common: how a sample is drawn, and how results are worded.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>

#include "nqueens/options.hpp"
#include "nqueens/runs.hpp"
#include "run/saved_run.hpp"

namespace nqueens::audit {

/// Gives each item a chance in proportion to its share of the total and of the cost, and some chance whatever those
/// are. The cost matters because a wrong value may be too small, and so would escape a draw by value alone.
class WeightedDraw {
 public:
  struct Item {
    std::uint64_t id = 0;
    Count value;
    double cost = 1;
  };

  /// Takes the selection's seed or a random one, and tells it to the options' on_note.
  WeightedDraw(const VerifyOptions& selection, const Options& options);

  void enter(const Item& item);
  /// Once all are entered, the items with the lowest keys are the sample.
  [[nodiscard]] double key(const Item& item) const;

  const std::uint64_t seed;

 private:
  double items_ = 0;
  double total_ = 0;
  double cost_ = 0;
};

/// If the selection is a sample of fewer than all the `candidates`, keeps only those that are drawn, in no order.
void draw_sample(auto& candidates, const auto& as_item, const VerifyOptions& selection, const Options& options,
                 Findings& findings) {
  if (!selection.sample || *selection.sample >= candidates.size()) return;
  WeightedDraw draw(selection, options);
  for (const auto& candidate : candidates) draw.enter(as_item(candidate));
  const auto end = candidates.begin() + static_cast<std::ptrdiff_t>(*selection.sample);
  std::ranges::partial_sort(candidates, end, {}, [&](const auto& one) { return draw.key(as_item(one)); });
  candidates.erase(end, candidates.end());
  findings.seed = draw.seed;
}

/// See Findings::rules_out.
std::string rules_out(const VerifyOptions& selection, const Findings& findings);

/// "5 units: 4 equal, 1 different".
std::string describe_agreement(std::size_t compared, std::size_t mismatches, std::string_view noun);

/// Adds a result for the items that were recomputed, and one for any that the findings have inherited.
void describe_recomputation(std::size_t compared, std::size_t mismatches, std::string_view noun, Findings& findings);

/// Compares the file of another run or program with a saved run, or with values that are recomputed. `saved` may be
/// null. If not, an export is set against its ledger unit by unit, and so is every chunk of an odd board. Of all else,
/// the selection is recomputed. Throws InputError if the file cannot be used, or belongs to another job.
Findings compare(const SavedRun* saved, const std::filesystem::path& file, const VerifyOptions& selection,
                 const Options& options);

}  // namespace nqueens::audit
