// Estimates the time to fill one table, by search or by either join. Times are in nanoseconds.
#include "methods/split/cpu/time_model.hpp"

#include <algorithm>

#include "methods/split/cpu/caches.hpp"
#include "methods/split/cpu/vector_loops.hpp"

namespace nqueens::split {
namespace {

// The time of each step, fitted to 10,000 timings from n=14 to 32, half with AVX2 and half with AVX-512, on a Zen 4
// core. The predictions are off by about 30%.
/// Divided by n, as the search of a wider board has longer loops and mispredicts fewer of them.
constexpr double kSearchNode = 72;
constexpr double kJoinStart = 540;
constexpr double kListingStep = 3.6;
constexpr double kFilteredCode = 0.17;
constexpr double kSuffixOctet = 20;
constexpr double kPairTableEntry = 0.44;
constexpr double kBlockSlice = 14;
constexpr double kBlockTest = 0.47;
constexpr double kBlockLookup = 0.3;
constexpr double kSparseRun = 300;
constexpr double kBlockedRow = 27;
constexpr double kSparseTable = 47;
constexpr double kStreamedCode = 0.28;
constexpr double kStreamedLookup = 0.53;
/// Fitted to whole counts. A table timed alone, with everything in the CPU's caches, gives 6.
constexpr double kSparseLeaf = 8.5;

/// The cost of a half block, relative to a whole one.
constexpr double kHalfBlock = 0.6;
/// The cost of reading a cached list, relative to building it.
constexpr double kKeptShare = 0.15;

/// The codes per filter step when groups are built, and the overhead of ending a run, measured in codes.
constexpr double kGroupStep = 16;
constexpr double kRunEnd = 64;

/// Bytes per placement in a suffix list: two copies of its code, and its lookup or its share of a block's padding.
constexpr double kSuffixBytes = 2 * sizeof(Code) + sizeof(Lookup);

/// The expected number of octets in one dense suffix list, for a second class with prefixes of `depth` queens.
double suffix_octets(const PlacementModel& model, int queens, int depth, double cells) {
  const double open_cells =
      cells * PlacementModel::sets_of(queens, depth) / PlacementModel::sets_of(model.even_columns(), depth);
  const double each = model.group(queens) / model.placements(queens, depth);
  // On average a cell's last octet is about half padding, but an empty cell has no octet.
  return open_cells * (each / kOctetBits + 0.45 * std::min(1.0, 1.5 * each));
}

class FillTimes {
 public:
  struct Cost {
    double nanoseconds = 0;
    double bytes = 0;
  };

  FillTimes(int n, const TableSize& size) : placements_(n, size.closeness), size_(size) {}

  [[nodiscard]] double search() const {
    const double nodes = placements_.search_nodes(size_.first_queens, size_.second_queens);
    return kSearchNode / std::max(placements_.n(), 1) * static_cast<double>(size_.slices) * nodes;
  }

  /// `kept` says whether the class's groups and suffix lists are cached.
  [[nodiscard]] Cost join(const JoinShape& shape, bool kept) const {
    const auto slices = static_cast<double>(size_.slices);
    const auto cells = static_cast<double>(size_.cells);
    const auto list_count = [&](int depth) { return placements_.placements(placements_.even_columns(), depth); };
    const Cost first = listing(placements_.odd_columns(), size_.first_queens, shape.first_depth, slices, kept);
    Cost second = listing(placements_.even_columns(), size_.second_queens, shape.second_depth, cells, kept);
    if (shape.layout == Layout::kDense) {
      const double octets = suffix_octets(placements_, size_.second_queens, shape.second_depth, cells);
      second.nanoseconds += kSuffixOctet * list_count(shape.second_depth) * (octets + kBlockOctets / 2.0);
    }
    if (kept) second.nanoseconds *= kKeptShare;
    const double listed = slices * placements_.group(size_.first_queens);
    const double runs = placements_.placements(placements_.odd_columns(), shape.first_depth);
    double filtered = 0;
    for (int level = 1; level <= shape.second_depth; ++level) {
      const double codes =
          listed * placements_.together(size_.first_queens, level - 1) * placements_.together(shape.first_depth, 1);
      filtered += list_count(level) * (codes + kRunEnd * runs * placements_.together(shape.first_depth, level));
    }
    const double joining = shape.layout == Layout::kDense ? dense(shape.second_depth) : sparse(shape);
    const double run_bytes = sizeof(Prefix) + sizeof(std::size_t) * (shape.second_depth + 1.0);
    // The codes in one suffix list, and in one first-class run filtered by that list's prefix. Either may need lookups.
    const double suffixes = cells * placements_.group(size_.second_queens) / list_count(shape.second_depth);
    const double run = listed * placements_.together(size_.first_queens, shape.second_depth) / runs;
    return {kJoinStart + first.nanoseconds + second.nanoseconds + kFilteredCode * filtered + joining,
            first.bytes + second.bytes + 2 * sizeof(Code) * listed + runs * run_bytes + kSuffixBytes * suffixes +
                sizeof(Lookup) * run};
  }

 private:
  [[nodiscard]] Cost listing(int columns, int queens, int depth, double sets, bool kept) const {
    const auto steps_of = [&](int rows) { return placements_.group(rows) / kGroupStep + 1; };
    double steps = sets * placements_.placements(queens, depth) * steps_of(queens - depth) * (depth > 0 ? 2 : 1);
    double codes = 0;
    for (int rows = 1; rows <= queens - depth; ++rows) {
      const double subsets =
          std::min(PlacementModel::sets_of(columns, rows), sets * PlacementModel::sets_of(queens, rows));
      steps += (kept ? kKeptShare : 1) * 2 * subsets * rows * steps_of(rows - 1);
      codes += subsets * placements_.group(rows);
    }
    return {kListingStep * steps, sizeof(Code) * codes};
  }

  [[nodiscard]] double dense(int depth) const {
    const int queens = size_.first_queens;
    const int columns = placements_.odd_columns();
    const auto slices = static_cast<double>(size_.slices);
    const double octets = suffix_octets(placements_, size_.second_queens, depth, static_cast<double>(size_.cells));
    const double blocks = std::max(kHalfBlock, octets / kBlockOctets + 0.25);
    const double tests = slices * placements_.group(queens) * placements_.together(queens, depth);
    const double block = kPairTableEntry * queens * columns * columns / 2 +
                         kBlockSlice * (slices + kSlicesPerVector / 2.0) +
                         (kBlockTest + kBlockLookup * static_cast<double>(pairs_of(queens))) * tests;
    return placements_.placements(placements_.even_columns(), depth) * blocks * block;
  }

  [[nodiscard]] double sparse(const JoinShape& shape) const {
    const int depth = shape.second_depth;
    const double first = static_cast<double>(size_.slices) * placements_.group(size_.first_queens);
    const double second = static_cast<double>(size_.cells) * placements_.group(size_.second_queens);
    const double list_count = placements_.placements(placements_.even_columns(), depth);
    // Per suffix list: runs(k) counts the first-class prefixes of k queens that are compatible with the list's prefix,
    // and left(k) the list's codes that one of them does not attack.
    const auto runs = [&](int queens) {
      return placements_.placements(placements_.odd_columns(), queens) * placements_.together(queens, depth);
    };
    const auto left = [&](int queens) {
      return second / list_count * placements_.together(size_.second_queens, queens) /
             placements_.together(depth, queens);
    };
    double filtered = 0;
    for (int level = 1; level <= shape.first_depth; ++level) filtered += runs(level) * (left(level - 1) + kRunEnd);
    const ListSize one = {first * placements_.together(size_.first_queens, depth) / runs(shape.first_depth),
                          size_.first_queens - shape.first_depth};
    const ListSize other = {left(shape.first_depth), size_.second_queens - depth};
    const auto time = [&](ListSize blocked, ListSize streamed) {
      // List lengths vary, so about half of the lists end in a half block.
      const double blocks = std::max(0.0, blocked.codes / kBlockPlacements - 0.1);
      return stream_time(placements_.n(), blocks, std::max(0.5, 1 - blocks), blocked.rows, streamed);
    };
    const double run = kSparseRun + std::min(time(one, other), time(other, one));
    return list_count * (kFilteredCode * filtered + runs(shape.first_depth) * run) +
           kSparseLeaf * first * second * placements_.together(size_.first_queens, size_.second_queens);
  }

  PlacementModel placements_;
  TableSize size_;
};

}  // namespace

double stream_time(int n, double blocks, double halves, int blocked_rows, ListSize streamed) {
  // The constants are those of n=20. A block grows with the diagonals, and a pair table with the pairs of columns.
  const double width = n / 20.0;
  const double making = kBlockedRow * (blocked_rows + 3) * width + kSparseTable * streamed.rows / 2 * width * width;
  const double lookups = streamed.codes * static_cast<double>(pairs_of(streamed.rows));
  return kStreamedCode * streamed.codes + (blocks + kHalfBlock * halves) * (making + kStreamedLookup * lookups);
}

FillChoice TableModel::choose(const TableSize& size, Filling filling, std::size_t bytes) const {
  const FillTimes times(placements_.n(), size);
  FillChoice best = {.seconds = 1e-9 * times.search()};
  if (filling == Filling::kSearch) return best;
  // Mirror images share their suffix lists, and the classes of two or three sizes fill the cache between them.
  const double classes = PlacementModel::sets_of(placements_.even_columns(), size.second_queens);
  for (const Layout layout : {Layout::kDense, Layout::kSparse}) {
    for (int first_depth = 0; first_depth < size.first_queens; ++first_depth) {
      for (int second_depth = 0; second_depth < size.second_queens; ++second_depth) {
        const JoinShape shape = {layout, first_depth, second_depth};
        if (!shape.suits(size.first_queens, size.second_queens)) continue;
        const bool kept = classes * static_cast<double>(suffix_bytes(size.second_queens, shape)) < cache_bytes_;
        const FillTimes::Cost cost = times.join(shape, kept);
        const double seconds = 1e-9 * cost.nanoseconds;
        const bool better = seconds < best.seconds || (filling == Filling::kJoin && !best.join);
        if (better && cost.bytes <= static_cast<double>(bytes)) best = {shape, seconds};
      }
    }
  }
  return best;
}

std::size_t TableModel::slice_bytes(int first_queens) const {
  // The list, the groups that it comes from, what the prefixes leave of it and the lookups of that.
  return static_cast<std::size_t>(6 * sizeof(Code) * placements_.group(first_queens));
}

std::size_t TableModel::suffix_bytes(int queens, const JoinShape& shape) const {
  const int columns = placements_.even_columns();
  const double list_count = placements_.placements(columns, shape.second_depth);
  if (shape.layout == Layout::kSparse) {
    return static_cast<std::size_t>(placements_.placements(columns, queens) + kOverrun * list_count) * sizeof(Code);
  }
  const double octets =
      suffix_octets(placements_, queens, shape.second_depth, PlacementModel::sets_of(columns, queens));
  return static_cast<std::size_t>(list_count * (octets / kBlockOctets + 0.5)) * block_lines(placements_.n()) *
         sizeof(Line);
}

std::size_t TableModel::group_bytes(int columns, int rows) const {
  return Groups::bytes_for(columns, static_cast<std::size_t>(PlacementModel::sets_of(columns, rows)),
                           static_cast<std::size_t>(placements_.placements(columns, rows)));
}

CostModel cpu_costs(const Job& job) {
  const TableModel model(job.board.size(), is_whole(job) || part_of(job) == Part::kRing ? Settings{}.memory / 2 : 0);
  return {job, [&](const TableSize& size) {
            const double filling = model.choose(size, Filling::kCheapest, SIZE_MAX).seconds;
            return kNodesPerCoreSecond * (filling + kTallySeconds * static_cast<double>(size.slices * size.cells));
          }};
}

}  // namespace nqueens::split
