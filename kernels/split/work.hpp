// What the host hands to the split kernel. Column sets are packed: bit i is column 2i of the even columns, or column
// 2i + 1 of the odd ones.
#pragma once

#include <vector_types.h>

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
inline constexpr int kPackedRows = 7;
/// The leaf pass fills this many last rows. It counts into the table, where other passes write a list.
inline constexpr int kLeafPassRows = 5;
/// Triple passes fill all the rows before the packed ones. Each fills at most this many, or one more if it ends the
/// first class.
inline constexpr int kTriplePassRows = 4;
inline constexpr int kMaxTriplePasses = 8;

/// See SearchSpec::pass_rows.
constexpr int triple_passes(std::uint32_t pass_rows) {
  int passes = 0;
  for (; pass_rows != 0; pass_rows >>= 4) ++passes;
  return passes;
}

/// A queue is emptied once it holds a warp's worth of nodes, and one push adds at most as many again.
inline constexpr int kQueueNodes = 2 * kWarpSize;
/// The size of one warp's queues. Every pass reuses the same memory.
inline constexpr int kQueueBytesPerWarp = 9 * kQueueNodes * 4;

/// The even columns that a sweep searches must fit a packed row.
inline constexpr int kPackedColumns = 16;
inline constexpr int kMostWindows = 3;  ///< In a sweep of Half::kBoth. A fourth would save only 2% of the search.

/// A cell in shared memory has a count of this many bits for each table of a pair.
inline constexpr int kCellBits = 16;

/// Some placements of a table, by whether they have the last even column.
enum class Half : std::uint8_t { kBoth, kWithout, kWith };

/// Finds the cell of a column set, in the tables of one number of queens and one Half. The set's high byte is looked up
/// here, which gives an offset in bytes, and its low byte counts cells from there.
struct alignas(16) CellIndex {
  std::uint16_t starts[256];
};

constexpr int index_number(int queens, Half half) { return 3 * queens + static_cast<int>(half); }

/// One search that adds to a colour's tables for some consecutive slices of a track. Each of those has a *window* of
/// the even columns, which lies one column higher than that of the slice before.
///
/// With Half::kBoth it searches the columns of all its windows. Otherwise it searches that half of the first window,
/// and the later windows take those of its placements that they hold.
struct alignas(8) Sweep {
  Mask columns;              ///< Of the first class, as RowOrder numbers them in the first window.
  std::uint8_t first_slice;  ///< Within the track.
  std::uint8_t windows;
  std::uint8_t resumed_windows;  ///< This many, from the first, add to tables that earlier sweeps began.
  Half half;
};

/// Slices of which each has the odd columns of the one before, moved down by one place. They have the weights of the
/// first.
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

/// A block keeps this many finished tables of each slice in global memory, each in a numbered *slot*.
inline constexpr int kTableSlots = 4;
inline constexpr std::uint8_t kNoSlot = kTableSlots;
/// The members of a task have at most this many different Weights.
inline constexpr int kMostWeights = 4;

/// What becomes of a table once it is filled.
struct alignas(4) TableUse {
  std::uint8_t partners[2] = {kNoSlot, kNoSlot};  ///< The slots of the tables with which it is multiplied.
  std::uint8_t weights = 0;                       ///< Of those products: an index into BlockTask::weights.
  std::uint8_t slot = kNoSlot;                    ///< Where it is kept for later products.
};

/// One search of a chain. It fills one table, or a *pair* of tables that differ only in their last row.
struct SearchSpec {
  std::uint32_t pass_rows;  ///< The rows of each pass over triples, four bits each and the first lowest.
  TableUse tables[2];
  /// The first table's rows in the order of the search, and then the second table's last row, which may lie outside
  /// the board.
  std::int8_t rows[kMostQueens + 1];
  std::uint8_t first_count;
  std::uint8_t second_count;  ///< At least 2 in a pair.
  bool paired;
  bool black;
  std::uint16_t board;  ///< Selects a board of Arguments::open. It is 0, except in a probe.
};

/// What a block draws: it runs a chain of searches for each of some tracks, and leaves one total for each thread.
struct BlockTask {
  split::Weights weights[kMostWeights];
  std::uint32_t first_spec;
  std::uint32_t first_track;
  std::uint32_t first_cell;
  std::uint16_t specs;
  std::uint16_t tracks;
  std::uint16_t cells;
  std::uint8_t weights_used;
  /// Probes and tests have fewer than kCellBits, so that their cells overflow as those of a wide board do.
  std::uint8_t cell_bits;
  /// 1 for a probe or a part of a chain, and else 0. It is added to each cell's weights and to the sum of its partners,
  /// so that a wrong placement shows even where those are 0. A probe's total also includes the weights, so that a wrong
  /// one shows even where there is no placement.
  std::uint8_t probe;
};

/// What stays the same for every launch of an engine.
struct Geometry {
  int n;
  int track_slices;  ///< The most in a track.
  bool halved;       ///< Whether every sweep has only one Half, and so needs half the shared memory.
  int windows;       ///< The most whose columns one sweep searches. It is 1 if `halved`.
  int threads;
  int table_cells;  ///< In shared memory, a multiple of 4.
  int most_cells;   ///< Of a slice, for any number of queens.
  int triple_lists;
  int triple_list_nodes;
  int packed_list_nodes;

  [[nodiscard]] constexpr int even_columns() const { return (n + 1) / 2; }

  [[nodiscard]] constexpr Mask last_even_column() const { return bit(even_columns()) >> 1; }

  /// The most even columns that any sweep searches.
  [[nodiscard]] constexpr int most_columns() const { return even_columns() + windows - 1; }

  /// The even columns that this sweep searches.
  [[nodiscard]] constexpr Mask columns_of(const Sweep& sweep) const {
    return bit(even_columns() + (sweep.half == Half::kBoth ? sweep.windows - 1 : 0)) - 1;
  }

  /// Whether a sweep of this Half has the placements on `columns`, which may reach past those that it searches.
  [[nodiscard]] constexpr bool holds(Half half, Mask columns) const {
    return half == Half::kBoth || 2 * columns >> even_columns() == (half == Half::kWith ? 1 : 0);
  }

  /// In dynamic shared memory, of which kernel.cu has a picture.
  [[nodiscard]] constexpr int queues_offset() const { return sizeof(CellIndex) + sizeof(std::uint32_t) * table_cells; }

  [[nodiscard]] constexpr std::size_t shared_bytes() const {
    return queues_offset() + std::size_t{kQueueBytesPerWarp} * (threads / kWarpSize);
  }

  /// A block's global memory starts with this many uint4 for TableProduct. Each cell has one word for its label, and
  /// one for each slot of each slice.
  [[nodiscard]] constexpr int product_entries() const {
    return (most_cells + 3) / 4 * (1 + kTableSlots * track_slices);
  }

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
  const SearchSpec* specs;
  const BlockTask* tasks;
  std::uint32_t task_count;  ///< Blocks draw this many from the counter.
  bool checked;              ///< If set, `tasks` continues with one probe for each block.
  std::uint32_t* next_task;
  uint4* scratch;
  std::uint64_t* totals;  ///< By task, then thread.
  std::uint64_t* leaves;  ///< The same, or null.
};

/// For cudaLaunchKernel and the occupancy calls. Its one parameter is an Arguments.
const void* search_kernel();

}  // namespace nqueens::cuda::split_gpu
