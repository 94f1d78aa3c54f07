#include "cli/values.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/text.hpp"
#include "nqueens/board.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cli {
namespace {

RC_GTEST_PROP(Values, ReadEveryNumberInDecimalWhateverItsLeadingZeros, (std::uint64_t number)) {
  const std::string text = std::string(number % 3, '0') + std::to_string(number);
  RC_ASSERT(parse_number("--seed", text, 0, UINT64_MAX) == number);
}

RC_GTEST_PROP(Values, AcceptOnlyRangesOfRealBoards, ()) {
  const auto text =
      *rc::gen::resize(6, rc::gen::container<std::string>(rc::gen::elementOf(std::string("0139...-+e "))));
  try {
    const SizeRange sizes = parse_sizes(text);
    RC_ASSERT(text.find_first_of("-+e ") == std::string::npos);
    RC_ASSERT(sizes.first == std::stoi(text));
    RC_ASSERT(sizes.first <= sizes.last);
    RC_ASSERT(sizes.last <= kMaxSize);
  } catch (const InputError& error) {
    RC_ASSERT(std::string(error.what()).find(text) != std::string::npos);
  }
}

RC_GTEST_PROP(Values, AddUpTheUnitsOfATime, (std::uint8_t hours, std::uint8_t minutes)) {
  const std::string text = std::to_string(hours) + "h" + std::to_string(minutes) + "m1.5s";
  RC_ASSERT(parse_duration("--time-limit", text) == hours * 3600 + minutes * 60 + 1.5);
}

TEST(Values, RefuseTimesThatCouldBeMisread) {
  EXPECT_EQ(parse_duration("", "90"), 90);
  EXPECT_EQ(parse_duration("", "250ms"), 0.25);
  for (const char* text :
       {"", "0", "0s", "-1s", "3h50", "50m3h", "1h1h", "1e3", "h", "1..5s", "3:50", "inf", "99999d"}) {
    EXPECT_THROW(parse_duration("", text), InputError) << text;
  }
}

TEST(Values, ReadSizesInPowersOf1024) {
  EXPECT_EQ(parse_bytes("", "4096"), 4096);
  for (const char* text : {"1.5G", "1.5gb", "1536MiB", "1.5 GB"}) EXPECT_EQ(parse_bytes("", text), 3U << 29) << text;
  for (const char* text : {"", "G", "-1", "1X", "1GG", "1,5G", "99999999T"}) {
    EXPECT_THROW(parse_bytes("", text), InputError) << text;
  }
}

TEST(Values, ReadGpusByNumber) {
  Options options;
  parse_device("cuda:2,0", options);
  EXPECT_EQ(options.cards, (std::vector{2, 0}));
  for (const char* text : {"", "gpu", "cuda:", "cuda:0,", "cuda:-1", "cuda0", "cuda:4294967296"}) {
    EXPECT_THROW(parse_device(text, options), InputError) << text;
  }
}

TEST(Values, AreShownToAboutThreeDigits) {
  EXPECT_EQ(format_duration(0.254), "0.25 s");
  EXPECT_EQ(format_duration(59.7), "1 min 00 s");
  EXPECT_EQ(format_duration(18120), "5 h 02 min");
  EXPECT_EQ(format_duration(1080000), "12.5 days");
  EXPECT_EQ(format_share(0.99999), "99.9%");
}

}  // namespace
}  // namespace nqueens::cli
