#include "solutions/symmetric.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <thread>

#include "support/reference.hpp"

namespace nqueens::solutions {
namespace {

void expect_published(const std::string& column, Transform turn, int least, int most) {
  for (const test::Record& record : test::read_table("counts")) {
    const int n = record.integer("n");
    if (n < least || n > most || !record.has(column)) continue;
    EXPECT_EQ(test::total_of(make_turn_job(n, turn), *make_turn_engine(n, turn, 1 + n % 3)), record.count(column))
        << column << " at n=" << n;
  }
}

TEST(Turns, GiveThePublishedCounts) {
  expect_published("half_turn", kHalfTurn, 0, 22);
  expect_published("quarter_turn", kQuarterTurn, 0, kMaxSize);
}

TEST(LongTurns, GiveThePublishedCounts) { expect_published("half_turn", kHalfTurn, 23, 27); }

TEST(Turns, AStopGivesNoCount) {
  std::stop_source source;
  const std::jthread timer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    source.request_stop();
  });
  const Job job = make_turn_job(28, kHalfTurn);
  EXPECT_EQ(make_turn_engine(28, kHalfTurn, 2)->run(job.units, {source.get_token()}).values.back(), std::nullopt);
}

TEST(Turns, LeadToThePublishedUniqueCounts) {
  for (const test::Record& record : test::read_table("counts")) {
    if (!record.has("unique")) continue;
    EXPECT_EQ(count_orbits(record.integer("n"), record.count("total"), record.count("half_turn"),
                           record.count("quarter_turn")),
              record.count("unique"));
  }
  EXPECT_EQ(count_orbits(0, 1, 1, 1), 1);
  EXPECT_THROW(count_orbits(8, 94, 4, 0), MismatchError);
}

}  // namespace
}  // namespace nqueens::solutions
