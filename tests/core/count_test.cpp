#include "nqueens/count.hpp"

#include <gtest/gtest.h>

#include "support/reference.hpp"

namespace nqueens {
namespace {

constexpr Count kLargest = Count::from_words(~0ULL, ~0ULL);

TEST(Count, CarriesPastSixtyFourBits) {
  const Count sum = Count(14449459971914079164ULL) + Count(14449459971914079164ULL);
  EXPECT_EQ(sum, test::published_total(29));
  EXPECT_EQ(sum.to_string(), "28898919943828158328");
  EXPECT_GT(sum, ~0ULL);
  EXPECT_EQ((sum / 2).to_uint64(), 14449459971914079164ULL);
  EXPECT_DOUBLE_EQ(sum.to_double(), 2.8898919943828158e19);
}

TEST(Count, RefusesWhatDoesNotFit) {
  EXPECT_THROW(kLargest + 1, OverflowError);
  EXPECT_THROW(kLargest * 2, OverflowError);
  EXPECT_THROW(Count(-1), OverflowError);
  EXPECT_THROW(static_cast<void>(Count::from_words(1, 0).to_uint64()), OverflowError);
  EXPECT_THROW(kLargest / 0, InputError);
}

TEST(Count, ParsesDecimalDigitsOnly) {
  EXPECT_EQ(Count::parse("010"), 10);
  EXPECT_EQ(Count::parse(kLargest.to_string()), kLargest);
  for (const char* text : {"", "-1", "+1", "1e1", "8x", " 8", "340282366920938463463374607431768211456"}) {
    EXPECT_THROW(Count::parse(text), InputError) << text;
  }
}

}  // namespace
}  // namespace nqueens
