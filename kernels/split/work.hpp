// What the host hands to the split kernel. Column sets are packed: bit i is column 2i of the even columns, or column
// 2i + 1 of the odd ones.
#pragma once

#include <vector_types.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/mask.hpp"
#include "core/row_sets.hpp"
#include "kernels/runtime/resources.hpp"
#include "nqueens/board.hpp"

namespace nqueens::cuda::split_gpu {

inline constexpr int kMostThreads = 768;

/// No board up to n=32 has a solution with more queens of one colour. See split::may_fit.
inline constexpr int kMostQueens = 24;
/// At most this many last rows of a table are searched with a mask for each row.
inline constexpr int kPackedRows = 8;
/// The leaf pass fills the last of those, at most this many. It counts into the table, where other passes write a list.
inline constexpr int kLeafPassRows = 6;
/// Triple passes fill all the rows before the packed ones. Each fills at most this many, or one more if it ends the
/// first class.
inline constexpr int kTriplePassRows = 4;
inline constexpr int kMaxTriplePasses = 8;

/// See TableSpec::pass_rows.
constexpr int triple_passes(std::uint32_t pass_rows) {
  int passes = 0;
  for (; pass_rows != 0; pass_rows >>= 4) ++passes;
  return passes;
}

/// A queue is emptied once it holds a warp's worth of nodes, and one push adds at most as many again.
inline constexpr int kQueueNodes = 2 * kWarpSize;
/// The size of one warp's queues. Every pass reuses the same memory.
inline constexpr int kQueueBytesPerWarp = 10 * kQueueNodes * 4;

/// The even columns of a sweep, in all its windows, must fit a packed row.
inline constexpr int kPackedColumns = 16;
inline constexpr int kMostWindows = 3;  ///< A fourth window would save only 2% of the search.

/// How a table finds the cell of a column set: the high byte is looked up, and the low byte adds to that.
enum class Indexing : std::uint8_t {
  kDirect,  ///< The low byte adds itself.
  kRanked,  ///< It adds its rank among the bytes of its size: one more lookup, but a quarter less memory.
  kHalved,  ///< By rank, and a task takes one Half of the cells: slower again, for where a table would crowd out warps.
};

/// Some cells of a table, by whether they have the last even column.
enum class Half : std::uint8_t { kBoth, kWithout, kWith };

/// The lookups for the tables of one number of queens, and of one Half.
struct alignas(16) CellIndex {
  std::uint8_t low[256];    ///< In cells. Not for Indexing::kDirect.
  std::uint32_t high[256];  ///< In bytes.
};

/// One search that fills a colour's tables for some consecutive slices of a track. Each of those has a *window* of the
/// even columns, which lies one column higher than that of the slice before.
struct alignas(8) Sweep {
  Mask columns;              ///< Of the first class, as RowOrder numbers them in the first window.
  std::uint8_t first_slice;  ///< Within the track.
  std::uint8_t windows;
  bool resumes;  ///< The first window adds to a table that the sweep before began.
};

/// Slices of which each has the odd columns of the one before, moved down by one place. They have equal weights.
struct Track {
  Mask key;                      ///< split::odd_key.
  std::uint16_t columns;         ///< The odd columns of the white queens, in the first slice.
  std::uint8_t factor;           ///< split::BoardRules::slice_factor.
  std::uint32_t sweep_edges[3];  ///< The white sweeps lie between the first two, and the black between the last two.
};

/// The even columns of the white queens.
struct Cell {
  Mask key;  ///< split::even_key on an even board. On an odd one, the columns reversed, and not packed.
  Mask columns;
};

/// One table of a chain: its rows, and the passes that fill them. A block searches it for each slice, and multiplies it
/// with the latest table of the other colour.
struct TableSpec {
  std::uint32_t pass_rows;         ///< The rows of each pass over triples, four bits each and the first lowest.
  std::uint8_t rows[kMostQueens];  ///< In the order of the search.
  std::uint8_t first_count;
  std::uint8_t second_count;
  bool black;
  Half half;            ///< The cells that the table keeps.
  std::uint16_t board;  ///< Selects a board of Arguments::open. It is 0, except in a probe.
};

constexpr int index_number(int queens, Half half) { return 3 * queens + static_cast<int>(half); }

/// What a block draws: it searches a chain of tables for each of some tracks, and leaves one total for each thread.
struct BlockTask {
  split::Weights weights;
  std::uint32_t first_spec;
  std::uint32_t first_track;
  std::uint32_t first_cell;
  std::uint16_t specs;
  std::uint16_t tracks;
  std::uint16_t cells;
  /// 1 for a probe, and else 0. It is added to each cell's weight and to each cell of the other colour, so that a wrong
  /// placement shows even where those are 0. A probe's total also includes the weights, so that a wrong one shows even
  /// where there is no placement.
  std::uint16_t probe;
};

/// What stays the same for every launch of an engine.
struct Geometry {
  int n;
  Indexing indexing;
  int windows;  ///< The most in a sweep.
  int threads;
  int table_cells;  ///< In shared memory, a multiple of 4.
  int most_cells;   ///< Of a slice, for any number of queens.
  int triple_lists;
  int triple_list_nodes;
  int packed_list_nodes;

  [[nodiscard]] constexpr int even_columns() const { return (n + 1) / 2; }

  /// The even columns of a sweep with this many windows.
  [[nodiscard]] constexpr int columns_in(int sweep_windows) const { return even_columns() + sweep_windows - 1; }

  /// The most slices in a track. It must not depend on a setting, since all settings are timed on the same tracks.
  [[nodiscard]] constexpr int track_slices() const {
    return n % 2 == 0 && n / 2 < kPackedColumns ? std::max(n / 2, 1) : 1;
  }

  [[nodiscard]] constexpr int most_windows() const {
    return std::min({int{kMostWindows}, track_slices(), 1 + kPackedColumns - even_columns()});
  }

  [[nodiscard]] constexpr Mask last_even_column() const { return bit(even_columns()) >> 1; }

  /// The next four functions give byte offsets in dynamic shared memory. kernel.cu has a picture of them.
  [[nodiscard]] constexpr int high_offset() const { return indexing == Indexing::kDirect ? 0 : sizeof(CellIndex::low); }

  [[nodiscard]] constexpr int table_offset() const {
    return high_offset() + (4 << std::max(columns_in(windows) - 8, 2));
  }

  /// Each lane has a spare cell, to which it adds when it has no leaf. With kHalved, the leaves of the half that is not
  /// kept also land there, at the rank of their low byte, of which there are up to 70.
  [[nodiscard]] constexpr int queues_offset() const {
    return table_offset() + 4 * (table_cells + (indexing == Indexing::kHalved ? 72 : kWarpSize));
  }

  [[nodiscard]] constexpr std::size_t shared_bytes() const {
    return queues_offset() + std::size_t{kQueueBytesPerWarp} * (threads / kWarpSize);
  }

  /// A block's global memory starts with this many uint4 for TableProduct. Each cell has one word for its label, and
  /// one for each colour in each slice.
  [[nodiscard]] constexpr int product_entries() const { return (most_cells + 3) / 4 * (1 + 2 * track_slices()); }

  /// The root of the search and the lists follow.
  [[nodiscard]] constexpr std::size_t scratch_entries() const {
    return product_entries() + 1 + packed_list_nodes + triple_lists * triple_list_nodes;
  }
};

/// The open squares of one row, in the bits that RowOrder gives the columns of each class.
struct OpenRow {
  Mask first;
  Mask second;
};

struct Arguments {
  Geometry geometry;
  const OpenRow* open;  ///< Boards of kMaxSize rows. Board 0 is indexed by row, and a probe's in search order.
  const Track* tracks;
  const Sweep* sweeps;
  const Cell* cells;
  const CellIndex* indexes;  ///< See index_number.
  const TableSpec* specs;
  const BlockTask* tasks;
  std::uint32_t task_count;  ///< Blocks draw this many from the counter.
  bool checked;              ///< If set, `tasks` continues with one probe for each block.
  std::uint32_t* next_task;
  uint4* scratch;
  std::uint64_t* totals;  ///< By task, then thread.
  std::uint64_t* leaves;  ///< The same, or null.
};

/// For cudaLaunchKernel and the occupancy calls. Its one parameter is an Arguments.
const void* kernel_for(Indexing indexing);

}  // namespace nqueens::cuda::split_gpu
