// Row sets, rings, plans and jobs, against the definitions written out the slow way.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "methods/split/plan.hpp"
#include "methods/split/split.hpp"
#include "support/errors.hpp"
#include "support/reference.hpp"

namespace nqueens::split {
namespace {

using test::is_refused;

/// The set under i -> sign * i + shift modulo n.
Mask moved(Mask set, int sign, int shift, int n) {
  Mask image = 0;
  for (int position = 0; position < n; ++position) {
    if (contains(set, position)) image |= bit((sign * position + shift + n) % n);
  }
  return image;
}

std::set<Mask> orbit_of(Mask set, int n) {
  const Mask reverse = moved(set, -1, n - 1, n);
  if (n % 2 == 1) return {set, reverse};
  return {set, reverse, complement(set, n), complement(reverse, n)};
}

std::set<Mask> ring_of(Mask set, int n) {
  std::set<Mask> ring = orbit_of(set, n);
  for (int shift = 0; n % 2 == 0 && shift < n; ++shift) ring.merge(orbit_of(moved(set, 1, shift, n), n));
  return ring;
}

int draw(int least, int most) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1)); }

Mask draw_set(int n) { return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Mask>()) & full_mask(n); }

Mask draw_balanced(int n) {
  Mask set = draw_set(n);
  while (!is_balanced(set, n)) {
    const int position = draw(0, n - 1);
    const bool wants_even = imbalance(set) < n % 2;
    set = wants_even == (position % 2 == 0) ? set | bit(position) : set & ~bit(position);
  }
  return set;
}

TEST(RowSets, AnOrbitHasOneCanonicalMemberAndOneRank) {
  EXPECT_TRUE(rc::check([] {
    const int n = draw(1, kMaxSize);
    const Mask rows = draw_balanced(n);
    const std::set<Mask> orbit = orbit_of(rows, n);
    for (const Mask member : orbit) {
      RC_ASSERT(is_canonical(member, n) == (member == *orbit.begin()));
      RC_ASSERT(orbit_size(member, n) == std::ssize(orbit));
      RC_ASSERT(rank_of(Weighting::kRank, member, n) == rank_of(Weighting::kRank, rows, n));
    }
  }));
}

TEST(Rings, ARingHasOneNameAndOneRank) {
  EXPECT_TRUE(rc::check([] {
    const int n = draw(1, kMaxSize);
    const std::set<Mask> ring = ring_of(draw_balanced(n), n);
    const Weighting weighting = weighting_of(n, Part::kRing);
    for (const Mask member : ring) {
      RC_ASSERT(is_ring_name(member, n) == (member == *ring.begin()));
      RC_ASSERT(ring_size(member, n) == std::ssize(ring));
      RC_ASSERT(rank_of(weighting, member, n) == rank_of(weighting, *ring.begin(), n));
    }
  }));
}

TEST(Rings, HaveTheirKnownSizes) {
  for (const test::Record& ring : test::read_table("rings")) {
    EXPECT_EQ(ring_size(ring.mask("name"), ring.integer("n")), ring.integer("size"));
  }
}

/// What a plan's engine gives a column set, with nothing for one that it skips.
int weight_in(const Weights& weights, Mask columns) {
  const Mask odd = odd_key(weights.weighting, columns, weights.n);
  if (!weights.wants_slice(odd)) return 0;
  return weights.n % 2 == 0 ? weights.of_keys(odd, even_key(weights.weighting, columns, weights.n))
                            : weights.of_rank(rank_of(weights.weighting, columns, weights.n));
}

TEST(Weights, CountASolutionAndItsTransposeTwiceInAll) {
  EXPECT_TRUE(rc::check([] {
    const int n = draw(1, kMaxSize);
    const auto part = static_cast<Part>(draw(0, 2));
    const Mask rows = draw_balanced(n);
    const Mask columns = draw(0, 3) == 0 ? reversed(rows, n) : draw_balanced(n);
    RC_ASSERT(weight_in(make_plan(n, part, rows, true).weights, columns) +
                  weight_in(make_plan(n, part, columns, true).weights, rows) ==
              2);
  }));
}

TEST(Weights, OfTheTransposedCountAreTheRestOfTwo) {
  EXPECT_TRUE(rc::check([] {
    const int n = draw(1, kMaxSize);
    const Part part = draw(0, 1) == 0 ? Part::kRing : Part::kTerm;
    const Mask rows = draw_balanced(n);
    const Mask columns = draw(0, 3) == 0 ? reversed(rows, n) : draw_balanced(n);
    const auto weight = [&](Coverage coverage, Mask set) {
      return weight_in(make_plan(n, part, rows, true, coverage).weights, set);
    };
    const int rest = 2 - weight(Coverage::kFirst, columns);
    const int mirrored = n % 2 == 0 ? weight(Coverage::kMirroredRest, complement(reversed(columns, n), n)) : 0;
    RC_ASSERT(weight(Coverage::kTransposed, columns) == rest);
    RC_ASSERT(weight(Coverage::kLowSlices, columns) + mirrored == rest);
  }));
}

TEST(Weights, AgreeWithWhatIsShared) {
  EXPECT_TRUE(rc::check([] {
    const int n = draw(1, kMaxSize);
    const Plan plan = make_plan(n, static_cast<Part>(draw(0, 2)), draw_balanced(n), true);
    const Weights& weights = plan.weights;
    const Mask columns = draw_balanced(n);
    const Mask image = n % 2 == 1 ? reversed(columns, n) : plan.share_twins ? twin_of(columns, n) : columns;
    RC_ASSERT(twin_of(columns, n) == moved(columns, -1, n - 2, n));
    RC_ASSERT(weight_in(weights, image) == weight_in(weights, columns));
    const BoardRules rules{Board(n)};
    RC_ASSERT(rules.slice_factor(odd_part(columns)) + rules.slice_factor(odd_part(image)) == 2);
  }));
}

TEST(Plans, CoverTheRingWithATableForEachMemberOrLess) {
  EXPECT_TRUE(rc::check([] {
    const int n = 2 * draw(1, kMaxSize / 2);
    const std::set<Mask> ring = ring_of(draw_balanced(n), n);
    const Plan shared = make_plan(n, Part::kRing, *ring.begin(), true);
    const Plan unshared = make_plan(n, Part::kRing, *ring.begin(), false);
    RC_ASSERT(shared.multiplier * shared.member_count == std::ssize(ring));
    RC_ASSERT(shared.table_count <= shared.member_count + 1);
    RC_ASSERT(unshared.table_count == 2 * shared.member_count);
    RC_ASSERT(!unshared.share_twins);
    for (const Member member : unshared.members()) {
      const Mask white = unshared.tables()[member.white].rows;
      RC_ASSERT(ring.contains(white));
      RC_ASSERT(unshared.tables()[member.black].rows == complement(white, n));
    }
  }));
}

TEST(Jobs, HaveAUnitWhereverThereIsAName) {
  for (const int n : {0, 1, 2, 3, 4, 7, 10, 12, 13, 14, 16, 17, 18, 19, 20, 21}) {
    std::map<UnitId, std::vector<Mask>> names;
    for (Mask rows = 0; rows <= full_mask(n); ++rows) {
      if (is_ring_name(rows, n)) names[rows >> unit_shift(n)].push_back(rows);
    }
    const Job job = make_job(n);
    ASSERT_EQ(job.units.size(), names.size()) << n;
    EXPECT_TRUE(std::ranges::is_sorted(job.units, {}, &Unit::id));
    for (const Unit& unit : job.units) {
      EXPECT_EQ(items_of_unit(job, unit.id), names.at(unit.id));
      EXPECT_GT(unit.cost, 0);
    }
  }
}

// Ledgers store unit numbers, so these must never change.
TEST(Jobs, KeepTheirUnits) {
  const std::map<int, int> shifts = {{12, 0}, {13, 1}, {16, 0}, {18, 1}, {23, 11}, {25, 12}, {31, 12}, {32, 8}};
  for (const auto& [n, shift] : shifts) EXPECT_EQ(unit_shift(n), shift);
  EXPECT_EQ(make_job(20).scheme, "split");
  EXPECT_EQ(make_job(20).units.size(), 2517);
  EXPECT_EQ(make_job(28).units.size(), 118357);
}

TEST(LongJobs, TheWidestBoardsHoldEveryRing) {
  const auto survey = [](int n) {
    std::array<std::int64_t, 2> units_and_rings{};
    survey_units(n, [&](UnitId, int rings, std::span<const Mask>) {
      ++units_and_rings[0];
      units_and_rings[1] += rings;
    });
    return units_and_rings;
  };
  EXPECT_EQ(survey(32), (std::array<std::int64_t, 2>{537273, 4707969}));
  // Of the C(31, 15) balanced sets, C(15, 7) are their own reverses.
  EXPECT_EQ(survey(31)[1], (300540195 + 6435) / 2);
}

TEST(Jobs, ChunksHoldEachCanonicalRowSetOnce) {
  constexpr int kSize = 15;
  std::vector<Mask> canonical;
  for (Mask rows = 0; rows <= full_mask(kSize); ++rows) {
    if (is_canonical(rows, kSize)) canonical.push_back(rows);
  }
  std::vector<Mask> chunked;
  for (int chunk = 0; chunk < 4096; ++chunk)
    std::ranges::copy(rows_of_chunk(kSize, chunk), std::back_inserter(chunked));
  EXPECT_EQ(chunked, canonical);
}

TEST(Jobs, APartJobHasEachItemOnce) {
  const Job job = make_part_job(12, Part::kRing, std::array<Mask, 3>{0x16b, 0x123, 0x16b});
  ASSERT_EQ(job.units.size(), 2);
  EXPECT_EQ(job.units[0].id, 0x123);
  EXPECT_EQ(job.units[1].id, 0x16b);
}

TEST(Jobs, RefuseWhatIsNoItem) {
  const auto asking = [](Part part, Mask rows) { return [=] { make_part_job(12, part, std::array{rows}); }; };
  EXPECT_TRUE(is_refused(asking(Part::kPlain, 0x1000), "the largest row set is fff"));
  EXPECT_TRUE(is_refused(asking(Part::kTerm, 0x1), "1 even and 0 odd"));
  EXPECT_TRUE(is_refused(asking(Part::kTerm, 0xc00), "its orbit, 3"));
  EXPECT_TRUE(is_refused(asking(Part::kRing, 0x246), "its ring, 123"));
  EXPECT_TRUE(is_refused([] { rows_of_chunk(12, 4096); }, "0 to 4095"));
  EXPECT_TRUE(is_refused([] { rows_of_chunk(11, 0); }, "from 12 to 32"));
  EXPECT_TRUE(is_refused([] { part_of({.board = Board(8), .scheme = "dfs"}); }, "dfs"));
  EXPECT_THROW(make_job(33), InputError);
}

}  // namespace
}  // namespace nqueens::split
