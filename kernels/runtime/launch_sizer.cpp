#include "kernels/runtime/launch_sizer.hpp"

#include <algorithm>

namespace nqueens::cuda {
namespace {

constexpr double kDisplaySeconds = 0.02;
constexpr double kUsualSeconds = 0.15;
/// The first launch is small, so that it ends soon even on a card that is far slower than was guessed.
constexpr double kFirstSeconds = 1e-4;
constexpr double kDecay = 0.75;
constexpr double kMostGrowth = 16;

}  // namespace

LaunchSizer::LaunchSizer(const Card& card, double work_per_sm_second)
    : target_seconds_(card.drives_display ? kDisplaySeconds : kUsualSeconds),
      budget_(kFirstSeconds * work_per_sm_second * card.multiprocessors) {}

void LaunchSizer::observe(double work, double seconds) {
  // Ignore a small, quick launch, such as a batch's last: it did not fill the card, so it understates the card's rate.
  if (work <= 0 || (work < budget_ / kMostGrowth / 2 && seconds < target_seconds_)) return;
  work_ = kDecay * work_ + work;
  seconds_ = kDecay * seconds_ + seconds;
  if (seconds_ > 0) budget_ = std::min(kMostGrowth * budget_, target_seconds_ * work_ / seconds_);
}

}  // namespace nqueens::cuda
