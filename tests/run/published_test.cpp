#include "run/published.hpp"

#include <gtest/gtest.h>

#include "support/reference.hpp"

namespace nqueens {
namespace {

TEST(Published, AgreesWithTheReferenceTable) {
  for (int n = 0; n <= 29; ++n) EXPECT_EQ(published_total(n)->total, test::published_total(n));
  EXPECT_FALSE(published_total(30));
}

TEST(Published, MakesAMismatchAFaultOnlyIfConfirmed) {
  std::string warnings;
  const Options options{.on_warning = [&](std::string_view text) { warnings += text; }};
  EXPECT_NE(compare_with_published(Board(28), test::published_total(28) + 8, options), "");
  EXPECT_EQ(compare_with_published(Board(29), test::published_total(29), options), "");
  EXPECT_EQ(compare_with_published(Board(8).block({0, 0}), 88, options), "");
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(compare_with_published(Board(29), test::published_total(29) + 8, options), "");
  EXPECT_NE(warnings.find("unconfirmed"), std::string::npos);
}

}  // namespace
}  // namespace nqueens
