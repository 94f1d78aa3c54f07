#include "audit/findings.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "base/lots.hpp"
#include "base/notes.hpp"
#include "base/text.hpp"

namespace nqueens::audit {
namespace {

/// The part of each draw that goes by value, and likewise by cost. The rest is spread evenly.
constexpr double kWeighted = 0.48;

}  // namespace

Lottery::Lottery(const VerifyOptions& selection, const Options& options)
    : seed(selection.seed ? *selection.seed : std::random_device()()) {
  note(options, fmt::format("drawing the sample with the seed {}", seed));
}

void Lottery::enter(const Item& item) {
  ++items_;
  total_ += item.value.to_double();
  cost_ += item.cost;
}

// The order of exponential waiting times is that of drawing one by one, without replacement.
double Lottery::ticket(const Item& item) const {
  const double chance =
      kWeighted * (item.value.to_double() / std::max(total_, 1.0) + item.cost / cost_) + (1 - 2 * kWeighted) / items_;
  return -std::log1p(-fraction_of(item.id, seed)) / chance;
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

}  // namespace nqueens::audit
