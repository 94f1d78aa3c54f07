// The loops that Highway compiles once for each instruction set, and the data that they share with their callers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "methods/split/cpu/classes.hpp"
#include "methods/split/cpu/table.hpp"

namespace nqueens::split {

using RowTables = std::array<ByteTable, kCodedRows>;

/// The lookup tables that the sparse join needs for each of the two classes.
struct SparseClass {
  /// The coded rows: all after the prefix.
  std::span<const ClassRow> rows;
  int columns = 0;
  /// [byte][row][column]: that byte of the square's Diagonals. Only the first diagonal_bytes bytes are used.
  std::array<RowTables, sizeof(Diagonals)> diagonals{};
  std::size_t diagonal_bytes = 0;
  /// The tally offset of each slice or cell, indexed by its set of columns. A tally's index is its slice's offset plus
  /// its cell's. A batch has under 2^28 tallies.
  std::vector<std::uint32_t> offsets;

  /// Sets all but the offsets, for prefixes of `depth` queens. `squares` must outlive the join.
  void describe(const SquareClass& squares, int depth) {
    rows = squares.rows_from(depth);
    columns = squares.columns;
    diagonal_bytes = diagonal_bytes_of(squares.n);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (int column = 0; column < columns; ++column) {
        const Diagonals square = rows[row].square(column);
        for (std::size_t byte = 0; byte < sizeof(square); ++byte) {
          diagonals[byte][row][column] = static_cast<std::uint8_t>(square >> 8 * byte);
        }
      }
    }
  }

  /// Gives sets[i] the offset i * stride.
  void index(std::span<const Mask> sets, std::size_t stride) {
    if (offsets.size() < bit(columns)) offsets.resize(bit(columns));
    for (std::size_t position = 0; position < sets.size(); ++position) offsets[sets[position]] = position * stride;
  }
};

/// Pads a list of codes that have fewer than kCodedRows rows.
inline constexpr Code kNoPlacement = ~Code{0};

/// A list of placements, and a queen to add to each one that she does not attack.
struct Extension {
  std::span<const Code> others;
  Attack attack{};
  Code queen = 0;
};

/// The log of one vector step of a filter: how many codes were kept before it, and a bit for each code that it kept.
struct FilterStep {
  static constexpr std::size_t kLeastCodes = 16;

  /// 32 bits are enough: a batch is cut to fit at most 128 MB.
  std::uint32_t kept_before = 0;
  Mask kept = 0;
};

/// A block (see joins-inl.hpp) has a bit per placement, and an *octet* is eight of those bits: one byte of each
/// line. In a dense join an octet's placements all belong to one cell. The padding for that wastes up to a third of the
/// bits, but units of four bits would gain 6% at most.
inline constexpr std::size_t kOctetBits = 8;
inline constexpr std::size_t kBlockOctets = 64;
inline constexpr std::size_t kBlockPlacements = kBlockOctets * kOctetBits;

/// One cache line, with a byte for each octet of a block.
struct alignas(kBlockOctets) Line {
  std::array<std::uint8_t, kBlockOctets> bytes;
};

/// A dense block is the Cell of each octet, and then a line for each diagonal, whose bits mark the placements that use
/// it. Padding bits are set in every diagonal, so they never count.
inline constexpr std::size_t kCellLines = sizeof(Cell);
constexpr std::size_t block_lines(int n) { return kCellLines + 8 * diagonal_bytes_of(n); }

/// A pair table has a line for each value of the code byte that holds its two rows. The five extra lines shift the
/// tables against each other, so that their unused entries fall in different cache sets.
inline constexpr std::size_t kPairTableLines = 256 + 5;
inline constexpr std::size_t kAllPairTableLines = kPairTableLines * kCodedRows / 2;

/// A code as the byte offsets of its entries in the pair tables. It saves the hot loops a sixth of their instructions.
using Lookup = std::array<std::uint16_t, sizeof(Code)>;

/// The coded rows of a class, and the columns and diagonals that prefixes have taken. of(row) gives the open squares.
struct OpenRows {
  std::span<const ClassRow> rows;
  int columns = 0;
  Mask taken_columns = 0;
  Diagonals taken = 0;

  [[nodiscard]] Mask of(std::size_t row) const {
    return complement(taken_columns | rows[row].attacked(taken), columns);
  }
};

/// Placements of the first class, to be tested against blocks. All their queens must be on squares of `open`.
struct DenseInput {
  const TableRequest* request = nullptr;
  OpenRows open;
  const Lookup* lookups = nullptr;
  /// The index of each slice's first lookup, then the end of the last slice.
  std::span<const std::size_t> bounds;
  Line* pair_tables = nullptr;
};

/// Completions of one prefix.
struct SparseList {
  const SparseClass* squares = nullptr;
  Prefix prefix;
  std::span<const Code> codes;
};

/// The sparse join reads a line as 32-bit words.
using Word = std::uint32_t;
inline constexpr std::size_t kWords = sizeof(Line) / sizeof(Word);

/// Which of kHitCodes consecutive streamed codes are compatible with some placement in one word of a block. Low 16
/// bits: a bit per code. High 16 bits: the index of the first code plus the index of the word.
using Hit = std::uint32_t;
inline constexpr std::size_t kHitCodes = 16;
static_assert(kWords == kHitCodes, "a word's number fills the bits that a multiple of kHitCodes leaves free");

/// The placements in one word of a block that are compatible with one streamed code. Low 32 bits: a bit per placement.
/// High 32 bits: kWords times the code's tally offset, plus the index of the word.
using Match = std::uint64_t;

/// Sized for the worst case, in which every pair is compatible.
struct SparseQueues {
  /// How many codes one call of find_hits takes, and how many hits one call of find_matches takes.
  static constexpr std::size_t kCodes = 1024;
  static constexpr std::size_t kHits = 512;
  static_assert(kCodes <= 1 << 16, "a position fits half a Hit");

  std::array<Hit, kCodes * kWords + kOverrun> hits;
  std::array<Match, kHits * 8 * sizeof(Word) + kOverrun> matches;
};

/// Both lists must be filtered already: neither prefix may attack any code.
struct SparseInput {
  SparseList blocked;
  SparseList streamed;
  /// One for each streamed code.
  const Lookup* lookups = nullptr;
  Line* pair_tables = nullptr;
  SparseQueues* queues = nullptr;
  Tally* tallies = nullptr;
};

struct WeightedSum {
  std::uint64_t sum = 0;
  /// Whether a tally was kFull, which makes the sum useless.
  bool full = false;
};

struct VectorLoops {
  const char* target = nullptr;

  /// `count` is a multiple of kSlicesPerVector below 2^14, and no weight is above 4.
  WeightedSum (*weighted_sum)(const std::uint8_t* weights, const Tally* white, const Tally* black, std::size_t count);

  // The rest are null on a CPU without vectors.

  /// Copies the placements that `attack` does not hit, and returns their number.
  std::size_t (*filter)(std::span<const Code> from, const Attack& attack, Code* to) = nullptr;
  /// Like filter, for a list of runs whose `bounds` start at 0. Writes the filtered runs' bounds to `new_bounds`. `log`
  /// is scratch space for bounds.back() / FilterStep::kLeastCodes + 1 entries.
  void (*filter_runs)(const Code* from, std::span<const std::size_t> bounds, const Attack& attack, Code* to,
                      std::size_t* new_bounds, FilterStep* log) = nullptr;
  /// Writes each extension's unattacked placements with its queen added, and returns their total number.
  std::size_t (*extend)(std::span<const Extension> extensions, Code* to) = nullptr;

  /// Writes a dense block's lines of diagonals from its kBlockPlacements codes.
  void (*write_diagonal_lines)(const Code* codes, std::span<const ClassRow> rows, int n, Line* lines) = nullptr;

  /// May write up to kOverrun lookups past the end.
  void (*make_lookups)(std::span<const Code> codes, Lookup* lookups) = nullptr;

  /// Both joins tally every *compatible* pair (no shared diagonal) of a listed placement and a placement of one block.
  /// `next` is the block to prefetch, or empty.
  void (*join_block)(const DenseInput& input, const Line* block, std::span<const Line> next) = nullptr;
  /// Builds its block from input.blocked.codes, starting at index `first`.
  void (*join_sparsely)(const SparseInput& input, std::size_t first) = nullptr;
};

/// The loops for the best instruction set that this CPU has.
const VectorLoops& vector_loops();

}  // namespace nqueens::split
