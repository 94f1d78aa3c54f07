#include "kernels/split/host/sample.hpp"

#include <algorithm>
#include <cmath>

#include "base/lots.hpp"

namespace nqueens::cuda::split_kernel {
namespace {

/// Enough to add little to the error of a sample, and few enough for the host to plan in a moment.
constexpr int kDraws = 2048;
/// Many short tasks make a better sample than a few long ones. With this many nodes, starting one still costs little.
constexpr double kTaskNodes = 2e6;

}  // namespace

TrackSampler::TrackSampler(const Job& job, std::span<const Unit> units, const Sample& sample)
    : seed_(sample.seed), tracks_due_(next_fraction()) {
  const double spacing = cost_of(units) / kDraws;
  double to_next = spacing * next_fraction();
  for (const Unit& unit : units) {
    to_next -= unit.cost;
    if (to_next >= 0) continue;
    const std::vector<Mask> items = split::items_of_unit(job, unit.id);
    const auto count = static_cast<double>(items.size());
    const double share = sample.share * count * spacing / unit.cost;
    const double copies = std::ceil(share);
    while (to_next < 0) {
      to_next += spacing;
      if (items.empty()) continue;
      const Mask rows = items.at(static_cast<std::size_t>(count * next_fraction()));
      drawn_.insert(drawn_.end(), static_cast<std::size_t>(copies), {rows, share / copies});
    }
  }
  const int n = job.board.size();
  std::ranges::stable_sort(drawn_, {}, [&](const Drawn& drawn) { return std::abs(2 * size_of(drawn.rows) - n); });
}

std::vector<Mask> TrackSampler::items() const {
  std::vector<Mask> items(drawn_.size());
  std::ranges::transform(drawn_, items.begin(), &Drawn::rows);
  return items;
}

Range TrackSampler::thin(std::size_t item, Range tracks, std::vector<Step>& steps, double& work) {
  // At least two steps, so that there is a product by which to compare two settings.
  const double share = drawn_[item].share;
  const auto all = static_cast<double>(steps.size());
  const double kept = std::min(all, std::max(2.0, std::ceil(all * std::max(share, kTaskNodes / work))));
  if (kept < all) {
    std::ranges::rotate(steps, steps.begin() + static_cast<int>(next_fraction() * all));
    steps.resize(static_cast<std::size_t>(kept));
    work *= kept / all;
  }
  tracks_due_ += share * all / kept * tracks.count;
  const auto count = std::min(static_cast<std::uint32_t>(tracks_due_), tracks.count);
  tracks_due_ -= count;
  return {tracks.first + static_cast<std::uint32_t>(next_fraction() * (tracks.count - count + 1)), count};
}

double TrackSampler::next_fraction() { return fraction_of(draws_++, seed_); }

}  // namespace nqueens::cuda::split_kernel
