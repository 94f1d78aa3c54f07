#include "support/split_checks.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <vector>

#include "methods/dfs/dfs.hpp"
#include "methods/dfs/oracle.hpp"
#include "support/reference.hpp"

namespace nqueens::test {
namespace {

/// Adds each solution to the count of its white queens' rows.
void count_by_white_rows(int n, int row, Mask columns, Mask left, Mask right, Mask white, std::vector<Count>& counts) {
  if (row == n) counts[white] += 1;
  for (Mask open = complement(columns | left | right, n); open != 0; open = without_lowest(open)) {
    const Mask queen = lowest_bit(open);
    const bool is_white = (row + lowest_position(open)) % 2 == 0;
    count_by_white_rows(n, row + 1, columns | queen, (left | queen) << 1, (right | queen) >> 1,
                        is_white ? white | bit(row) : white, counts);
  }
}

}  // namespace

void check_totals(const EngineFactory& make_engine, int first, int last, bool transposed) {
  ASSERT_LE(first, last);
  for (int n = first; n <= last; ++n) {
    const Job job = split::make_job(n, transposed);
    EXPECT_EQ(total_of(job, *make_engine(job)), published_total(n)) << "n=" << n;
  }
}

void check_known(const EngineFactory& make_engine, const KnownColumn& column, const std::set<Mask>& keys) {
  ASSERT_FALSE(keys.empty());
  std::set<Mask> checked;
  for (const Record& record : read_table(column.table)) {
    const Mask key = record.mask(column.key);
    if (!keys.contains(key)) continue;
    const Job job = split::make_part_job(record.integer("n"), column.part, std::array{key}, column.transposed);
    EXPECT_EQ(total_of(job, *make_engine(job)), record.count(column.value)) << record.cells.at(column.key);
    checked.insert(key);
  }
  EXPECT_EQ(checked, keys);
}

void check_chunks(const EngineFactory& make_engine, const std::set<int>& chunks) {
  ASSERT_FALSE(chunks.empty());
  std::set<int> checked;
  for (const Record& record : read_table("published_chunks")) {
    const int n = record.integer("n");
    const int chunk = record.integer("chunk");
    if (!chunks.contains(chunk)) continue;
    const Job job = split::make_part_job(n, Part::kTerm, split::rows_of_chunk(n, chunk));
    EXPECT_EQ(total_of(job, *make_engine(job)), record.count("sum")) << "chunk " << chunk;
    checked.insert(chunk);
  }
  EXPECT_EQ(checked, chunks);
}

std::set<Mask> all_keys(const KnownColumn& column) {
  std::set<Mask> keys;
  for (const Record& record : read_table(column.table)) keys.insert(record.mask(column.key));
  return keys;
}

void check_against_brute_force(const EngineFactory& make_engine, int n) {
  std::vector<Count> expected(bit(n));
  count_by_white_rows(n, 0, 0, 0, 0, 0, expected);
  std::vector<Mask> every_set(bit(n));
  std::iota(every_set.begin(), every_set.end(), 0);
  const Job job = split::make_part_job(n, Part::kPlain, every_set);
  EXPECT_EQ(values_of(job, *make_engine(job)), expected) << "n=" << n;
}

void check_boards(const EngineFactory& make_engine, int last) {
  const auto count = [&](const Board& board) {
    const Job job = split::make_job(board);
    return total_of(job, *make_engine(job));
  };
  EXPECT_TRUE(rc::check([&] {
    const Puzzle puzzle = random_puzzle(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>()));
    RC_ASSERT(count(puzzle.board()) == brute_force(puzzle).size());
  }));
  // Each subgroup of the symmetries, by the images of two blocked squares, on a board of either parity.
  for (const int n : {last - 1, last}) {
    for (const std::vector<int>& group : std::vector<std::vector<int>>{{0},
                                                                       {0, 1},
                                                                       {0, 2},
                                                                       {0, 3},
                                                                       {0, 4},
                                                                       {0, 7},
                                                                       {0, 1, 2, 3},
                                                                       {0, 3, 4, 7},
                                                                       {0, 3, 5, 6},
                                                                       {0, 1, 2, 3, 4, 5, 6, 7}}) {
      Board board(n);
      for (const int index : group) {
        for (const Square square : {Square{0, 3}, Square{4, 2}})
          board.block(transformed(square, kTransforms.at(index), n));
      }
      const Job by_dfs = dfs::make_job(board);
      EXPECT_EQ(count(board), total_of(by_dfs, *dfs::make_cpu_engine(by_dfs, {}, 1))) << n << ' ' << group.back();
    }
  }
  for (const Record& record : read_table("first_row")) {
    if (record.integer("n") > last) continue;
    EXPECT_EQ(count(Board(record.integer("n")).place({0, record.integer("column") - 1})), record.count("count"));
  }
}

void check_queen_along_row(const EngineFactory& make_engine, Mask rows, int row) {
  const std::vector<Record> records = read_table("row_sets");
  const auto known = std::ranges::find(records, rows, [](const Record& record) { return record.mask("rows"); });
  ASSERT_NE(known, records.end());
  const int n = known->integer("n");
  Count sum;
  for (int column = 0; column < n; ++column) {
    const Job job{Board(n).place({row, column}), "split-plain", {{rows, 1e6}}};
    sum += total_of(job, *make_engine(job));
  }
  EXPECT_EQ(sum, known->count("plain")) << "row " << row;
}

}  // namespace nqueens::test
