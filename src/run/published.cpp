#include "run/published.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "core/text.hpp"

namespace nqueens {
namespace {

// Up to n=27 from OEIS A000170. Q(28) from pnqueens and ColorSplit, which agree. Q(29) from one run of pnqueens.
// clang-format off
constexpr std::array<std::string_view, 30> kTotals = {
    "1", "1", "0", "0", "2", "10", "4", "40", "92", "352", "724", "2680", "14200", "73712", "365596", "2279184",
    "14772512", "95815104", "666090624", "4968057848", "39029188884", "314666222712", "2691008701644",
    "24233937684440", "227514171973736", "2207893435808352", "22317699616364044", "234907967154122528",
    "2564269152506723832", "28898919943828158328",
};
// clang-format on
constexpr int kLastConfirmed = 28;

}  // namespace

std::optional<Published> published_total(int n) {
  if (n < 0 || n >= std::ssize(kTotals)) return std::nullopt;
  return Published{Count::parse(kTotals[n]), n <= kLastConfirmed};
}

std::optional<double> expected_total(const Board& board) {
  const int n = board.size();
  if (!board.empty() || published_total(n)) return std::nullopt;
  // From n=24 to 29, ln Q(n) - ln n! + 0.944001 n stays between 0.926 and 0.931.
  return std::tgamma(n + 1) * std::exp(0.9293 - 0.944001 * n);
}

std::string compare_with_expected(const Board& board, double least, double most) {
  const std::optional<double> expected = expected_total(board);
  const double excess = expected ? std::clamp(*expected, least, most) / *expected - 1 : 0;
  if (std::abs(excess) <= 0.01) return "";
  return fmt::format("the total {} {:.1f}% {} the expected {:.4g}, so some values are probably wrong",
                     least < most ? "is heading for at least" : "is", std::abs(excess) * 100,
                     excess > 0 ? "above" : "below", *expected);
}

std::string compare_with_published(const Board& board, Count total, const Options& options) {
  const int n = board.size();
  const std::optional<Published> published = published_total(n);
  const std::string unexpected = compare_with_expected(board, total.to_double(), total.to_double());
  if (!unexpected.empty()) warn(options, unexpected);
  if (!board.empty() || !published) return "";
  if (published->total == total) {
    note(options, published->confirmed
                      ? fmt::format("this equals the published Q({})", n)
                      : fmt::format("this equals, and so confirms, the one published count of Q({})", n));
    return "";
  }
  const std::string difference = fmt::format("the total {} differs from the published Q({}) = {}", total.to_string(), n,
                                             published->total.to_string());
  if (published->confirmed) return difference + ", so it is wrong: run selftest, and verify a saved run";
  warn(options, difference + ", which is unconfirmed: verify --against can trace the difference");
  return "";
}

}  // namespace nqueens
