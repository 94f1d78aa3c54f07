// The loops of both joins: first the pair tables that they share, then the dense join, and then the sparse one. Only
// vector_loops.cpp includes this, once for each instruction set.
//
// A *block* holds up to 512 placements of one class, bit-sliced: it has a 512-bit line for each diagonal, in which bit
// i says whether placement i uses that diagonal. A *pair table* covers two rows of the other class: for each two queens
// in them, it has a line of the block's placements that neither attacks. So testing a placement against the whole block
// takes one lookup and one AND for every two rows.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "methods/compress-inl.hpp"
#include "methods/split/cpu/vector_loops.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

using nqueens::HWY_NAMESPACE::Compressor;

/// A perfect shuffle, done separately in each 128-bit part. If byte b of vector v has the index 16 * v + b, each round
/// moves every byte to its index rotated left by one bit.
template <int kRounds, typename Vector, std::size_t kVectors>
HWY_INLINE void shuffle_bytes(std::array<Vector, kVectors>& vectors) {
  const hn::DFromV<Vector> tag;
  const std::array<Vector, kVectors> before = vectors;
  for (std::size_t index = 0; index < kVectors / 2; ++index) {
    vectors[2 * index] = hn::InterleaveLower(tag, before[index], before[index + kVectors / 2]);
    vectors[2 * index + 1] = hn::InterleaveUpper(tag, before[index], before[index + kVectors / 2]);
  }
  if constexpr (kRounds > 1) shuffle_bytes<kRounds - 1>(vectors);
}

/// At each byte position, bit i of vector j changes places with bit j of vector i.
template <int kDistance = 4, typename Vector>
HWY_INLINE void transpose_bits(std::array<Vector, 8>& vectors) {
  const hn::DFromV<Vector> tag;
  // x86 has no byte shift, so shift 16-bit lanes. The mask `lower` drops the bits that cross between bytes.
  const hn::Repartition<std::uint16_t, decltype(tag)> pair_tag;
  const Vector lower = hn::Set(tag, 0xff / ((1 << kDistance) + 1));
  for (std::size_t index = 0; index < vectors.size(); ++index) {
    if ((index & kDistance) != 0) continue;
    Vector& first = vectors[index];
    Vector& second = vectors[index + kDistance];
    const Vector lowered = hn::BitCast(tag, hn::ShiftRight<kDistance>(hn::BitCast(pair_tag, first)));
    const Vector change = hn::And(hn::Xor(lowered, second), lower);
    first = hn::Xor(first, hn::BitCast(tag, hn::ShiftLeft<kDistance>(hn::BitCast(pair_tag, change))));
    second = hn::Xor(second, change);
  }
  if constexpr (kDistance > 1) transpose_bits<kDistance / 2>(vectors);
}

/// A byte pointer to any object, for vector loads.
HWY_INLINE const std::uint8_t* bytes_of(const void* data) { return static_cast<const std::uint8_t*>(data); }

/// The first kWidth bytes of a line, in as many vectors as they need.
template <std::size_t kWidth>
struct Bits {
  using Tag = hn::CappedTag<std::uint8_t, kWidth>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag{});
  static constexpr std::size_t kParts = kWidth / kLanes;

  std::array<hn::Vec<Tag>, kParts> parts;

  static HWY_INLINE Bits load(const void* line) {
    Bits bits;
    for (std::size_t part = 0; part < kParts; ++part)
      bits.parts[part] = hn::Load(Tag{}, bytes_of(line) + part * kLanes);
    return bits;
  }

  HWY_INLINE void store(Line& line) const {
    for (std::size_t part = 0; part < kParts; ++part) hn::Store(parts[part], Tag{}, &line.bytes[part * kLanes]);
  }

  HWY_INLINE Bits operator&(Bits other) const {
    for (std::size_t part = 0; part < kParts; ++part) other.parts[part] = hn::And(parts[part], other.parts[part]);
    return other;
  }
};

/// The block's placements that a queen at (row, column) does not attack.
template <std::size_t kWidth>
HWY_INLINE Bits<kWidth> unattacked(const Line* diagonals, ClassRow row, std::size_t column) {
  Bits<kWidth> bits = Bits<kWidth>::load(diagonals + row.rising + column);
  const Bits<kWidth> falling = Bits<kWidth>::load(diagonals + row.falling + column);
  for (std::size_t part = 0; part < bits.parts.size(); ++part) {
    bits.parts[part] = hn::Not(hn::Or(bits.parts[part], falling.parts[part]));
  }
  return bits;
}

/// May leave the entries of squares that are not open unwritten. With a prefix of two queens that is half of them.
template <std::size_t kWidth>
HWY_NOINLINE void make_pair_tables(const OpenRows& open, const Line* diagonals, Line* tables) {
  // How many columns of the pair's first row stay in registers during the loop over its second row.
  constexpr std::size_t kHeld = 4;
  std::size_t row = 0;
  for (; row + 1 < open.rows.size(); row += 2, tables += kPairTableLines) {
    const Mask uppers = open.of(row + 1);
    for (Mask lowers = open.of(row); lowers != 0;) {
      std::array<std::size_t, kHeld> columns;
      std::array<Bits<kWidth>, kHeld> held;
      for (std::size_t index = 0; index < kHeld; ++index, lowers = without_lowest(lowers)) {
        // When the open columns run out, pad with the last column.
        columns[index] = lowest_position(lowers | bit(open.columns - 1));
        held[index] = unattacked<kWidth>(diagonals, open.rows[row], columns[index]);
      }
      for (Mask rest = uppers; rest != 0; rest = without_lowest(rest)) {
        const Bits<kWidth> upper = unattacked<kWidth>(diagonals, open.rows[row + 1], lowest_position(rest));
        Line* const entries = tables + code_of(1, lowest_position(rest));
        for (std::size_t index = 0; index < kHeld; ++index) (upper & held[index]).store(entries[columns[index]]);
      }
    }
  }
  if (row == open.rows.size()) return;
  for (int column = 0; column < open.columns; ++column) {
    unattacked<kWidth>(diagonals, open.rows[row], column).store(tables[column]);
  }
}

inline void make_lookups(std::span<const Code> codes, Lookup* lookups) {
  const hn::ScalableTag<Lookup::value_type> tag;
  const hn::Rebind<std::uint8_t, decltype(tag)> byte_tag;
  auto* const offsets = reinterpret_cast<Lookup::value_type*>(lookups);
  for (std::size_t byte = 0; byte < codes.size_bytes(); byte += hn::Lanes(tag)) {
    const auto entries = hn::PromoteTo(tag, hn::LoadU(byte_tag, bytes_of(codes.data()) + byte));
    hn::StoreU(hn::ShiftLeft<std::countr_zero(sizeof(Line))>(entries), tag, offsets + byte);
  }
}

/// The block's placements that share no diagonal with the lookup's placement.
template <std::size_t kWidth, std::size_t kPairs>
HWY_INLINE Bits<kWidth> look_up(const Line* tables, const Lookup& lookup) {
  Bits<kWidth> clear = Bits<kWidth>::load(bytes_of(tables) + lookup[0]);
  for (std::size_t pair = 1; pair < kPairs; ++pair) {
    clear = clear & Bits<kWidth>::load(bytes_of(tables + pair * kPairTableLines) + lookup[pair]);
  }
  return clear;
}

// The dense join.

static_assert(std::endian::native == std::endian::little, "codes and diagonals are read as bytes");

/// Sixteen lines, which transpose() treats as four 16x16 byte matrices side by side.
struct Tile {
  static constexpr std::size_t kSide = 16;

  std::array<Line, kSide> lines;

  /// After transpose(): the sixteen bytes that stood at `position` in the lines.
  [[nodiscard]] const std::uint8_t* column(std::size_t position) const {
    return &lines[position % kSide].bytes[position / kSide * kSide];
  }
};
static_assert(Tile::kSide == kSlicesPerVector);

/// Transposes the first kWidth bytes of sixteen lines. Returns whether one of those bytes is 255.
template <std::size_t kWidth>
HWY_INLINE bool transpose(const void* lines, Tile& tile) {
  const hn::CappedTag<std::uint8_t, kWidth> tag;
  auto most = hn::Zero(tag);
  for (std::size_t offset = 0; offset < kWidth; offset += hn::Lanes(tag)) {
    std::array<hn::Vec<decltype(tag)>, Tile::kSide> rows;
    for (std::size_t row = 0; row < Tile::kSide; ++row) {
      rows[row] = hn::LoadU(tag, bytes_of(lines) + row * sizeof(Line) + offset);
      most = hn::Max(most, rows[row]);
    }
    shuffle_bytes<4>(rows);
    for (std::size_t row = 0; row < Tile::kSide; ++row) hn::Store(rows[row], tag, &tile.lines[row].bytes[offset]);
  }
  return !hn::AllFalse(tag, hn::Eq(most, hn::Set(tag, 255)));
}

/// The diagonals of each placement in sixteen octets.
using OctetDiagonals = std::array<Diagonals, Tile::kSide * kOctetBits>;

HWY_INLINE void find_diagonals(const Code* codes, std::span<const ClassRow> rows, OctetDiagonals& diagonals) {
  const hn::ScalableTag<Diagonals> tag;
  const hn::Rebind<Code, decltype(tag)> code_tag;
  constexpr std::size_t kVectors = 4;
  for (std::size_t start = 0; start < diagonals.size(); start += kVectors * hn::Lanes(tag)) {
    std::array<hn::Vec<decltype(tag)>, kVectors> columns;
    std::array<hn::Vec<decltype(tag)>, kVectors> taken;
    for (std::size_t index = 0; index < kVectors; ++index) {
      columns[index] = hn::PromoteTo(tag, hn::LoadU(code_tag, codes + start + index * hn::Lanes(tag)));
      taken[index] = hn::VecFromMask(tag, hn::Eq(columns[index], hn::Set(tag, kNoPlacement)));
    }
    for (const ClassRow row : rows) {
      for (std::size_t index = 0; index < kVectors; ++index) {
        const auto column = hn::And(columns[index], hn::Set(tag, 0xf));
        taken[index] = hn::Or(taken[index], hn::Shl(hn::Set(tag, row.first_square()), column));
        columns[index] = hn::ShiftRight<4>(columns[index]);
      }
    }
    for (std::size_t index = 0; index < kVectors; ++index)
      hn::StoreU(taken[index], tag, &diagonals[start + index * hn::Lanes(tag)]);
  }
}

inline void write_diagonal_lines(const Code* codes, std::span<const ClassRow> class_rows, int n, Line* lines) {
  const hn::Full128<std::uint8_t> tag;
  Tile tile;
  for (std::size_t octet = 0; octet < kBlockOctets; octet += Tile::kSide) {
    alignas(Line) OctetDiagonals diagonals;
    find_diagonals(codes + octet * kOctetBits, class_rows, diagonals);
    transpose<sizeof(Line)>(diagonals.data(), tile);
    for (std::size_t byte = 0; byte < diagonal_bytes_of(n); ++byte) {
      std::array<hn::Vec<decltype(tag)>, kOctetBits> rows;
      for (std::size_t row = 0; row < kOctetBits; ++row) {
        rows[row] = hn::Load(tag, tile.column(row * sizeof(Diagonals) + byte));
      }
      transpose_bits(rows);
      for (std::size_t row = 0; row < kOctetBits; ++row) hn::Store(rows[row], tag, &lines[8 * byte + row].bytes[octet]);
    }
  }
}

/// The hot loop. Writes a line for each slice, in which byte i counts the compatible pairs between the slice's codes
/// and octet i. Counts saturate at 255.
template <std::size_t kWidth, std::size_t kPairs>
HWY_NOINLINE void count_pairs(const Line* tables, const Lookup* lookups, std::span<const std::size_t> bounds,
                              Line* counts) {
  const Lookup* next = lookups + bounds[0];
  for (const std::size_t end : bounds.subspan(1)) {
    Bits<kWidth> sums;
    for (auto& sum : sums.parts) sum = hn::Zero(typename Bits<kWidth>::Tag{});
    for (; next != lookups + end; ++next) {
      const Bits<kWidth> clear = look_up<kWidth, kPairs>(tables, *next);
      for (std::size_t part = 0; part < sums.parts.size(); ++part) {
        sums.parts[part] = hn::SaturatedAdd(sums.parts[part], hn::PopulationCount(clear.parts[part]));
      }
    }
    sums.store(*counts++);
  }
}

/// For each octet, the offset of its cell's row in the tallies.
template <std::size_t kWidth>
using TallyRows = std::array<std::uint32_t, kWidth>;

/// Adds the counts of kSlicesPerVector slices to the tallies. `tallies` points at the first of those slices in row 0.
template <std::size_t kWidth>
HWY_INLINE void add_to_tallies(const Tile& by_octet, const TallyRows<kWidth>& rows, Tally* tallies) {
  const hn::CappedTag<Tally, kSlicesPerVector> tag;
  const hn::Rebind<std::uint8_t, decltype(tag)> byte_tag;
  for (std::size_t run = 0; run < kWidth; run += Tile::kSide) {
    std::array<std::size_t, Tile::kSide / 2> own;
    for (std::size_t start = 0; start < Tile::kSide; start += own.size()) {
      // Load all the offsets before any store. See filter_list in vector_loops.cpp on speculative store bypass.
      for (std::size_t octet = 0; octet < own.size(); ++octet) own[octet] = rows[run + start + octet];
      for (std::size_t octet = 0; octet < own.size(); ++octet) {
        for (std::size_t slice = 0; slice < kSlicesPerVector; slice += hn::Lanes(tag)) {
          Tally* const to = tallies + own[octet] + slice;
          const auto more = hn::PromoteTo(tag, hn::LoadU(byte_tag, &by_octet.lines[start + octet].bytes[run + slice]));
          hn::StoreU(hn::SaturatedAdd(more, hn::LoadU(tag, to)), tag, to);
        }
      }
    }
  }
}

/// Recounts slices of which one had a count that saturated, in rounds of at most kSafeCodes codes per slice, which
/// cannot.
template <std::size_t kWidth, typename Counter>
HWY_NOINLINE void add_in_rounds(const DenseInput& input, Counter count, const TallyRows<kWidth>& rows,
                                std::size_t first, std::size_t slices) {
  constexpr std::size_t kSafeCodes = 254 / kOctetBits;
  for (std::size_t done = 0;; done += kSafeCodes) {
    Tile counts{};
    bool any = false;
    for (std::size_t slice = 0; slice < slices; ++slice) {
      const std::size_t begin = input.bounds[first + slice] + done;
      const std::array<std::size_t, 2> bounds = {begin, std::min(begin + kSafeCodes, input.bounds[first + slice + 1])};
      if (bounds[0] >= bounds[1]) continue;
      count(input.pair_tables, input.lookups, bounds, &counts.lines[slice]);
      any = true;
    }
    if (!any) return;
    Tile by_octet;
    transpose<kWidth>(counts.lines.data(), by_octet);
    add_to_tallies<kWidth>(by_octet, rows, input.request->tallies + first);
  }
}

/// Prefetches the first few of `lines` and returns the rest. Cached suffix lists come from main memory, and too many
/// prefetches at once would stall.
HWY_INLINE std::span<const Line> prefetch_some(std::span<const Line> lines) {
  constexpr std::size_t kAtOnce = 14;
  const std::size_t count = std::min(kAtOnce, lines.size());
  for (const Line& line : lines.first(count)) hwy::Prefetch(&line);
  return lines.subspan(count);
}

template <std::size_t kWidth>
void join_octets(const DenseInput& input, const std::array<Cell, kBlockOctets>& cells, const Line* diagonals,
                 std::span<const Line> next) {
  static constexpr std::array kCounters = {count_pairs<kWidth, 1>, count_pairs<kWidth, 2>, count_pairs<kWidth, 3>,
                                           count_pairs<kWidth, 4>};
  static_assert(2 * kCounters.size() == kCodedRows);
  const TableRequest& request = *input.request;
  const auto count = kCounters[pairs_of(input.open.rows.size()) - 1];
  make_pair_tables<kWidth>(input.open, diagonals, input.pair_tables);
  TallyRows<kWidth> rows;
  const auto wanted = static_cast<std::uint32_t>(request.wanted);
  const auto stride = static_cast<std::uint32_t>(request.stride);
  for (std::size_t octet = 0; octet < kWidth; ++octet)
    rows[octet] = std::min<std::uint32_t>(cells[octet], wanted) * stride;
  for (std::size_t first = 0; first < request.slices.size(); first += kSlicesPerVector) {
    const std::size_t slices = std::min(kSlicesPerVector, request.slices.size() - first);
    next = prefetch_some(next);
    Tile counts;
    count(input.pair_tables, input.lookups, input.bounds.subspan(first, slices + 1), counts.lines.data());
    std::fill(counts.lines.begin() + slices, counts.lines.end(), Line{});
    Tile by_octet;
    if (transpose<kWidth>(counts.lines.data(), by_octet)) {
      add_in_rounds<kWidth>(input, count, rows, first, slices);
    } else {
      add_to_tallies<kWidth>(by_octet, rows, input.request->tallies + first);
    }
  }
}

inline void join_block(const DenseInput& input, const Line* block, std::span<const Line> next) {
  std::array<Cell, kBlockOctets> cells;
  std::memcpy(cells.data(), block, sizeof(cells));
  if (cells[kBlockOctets / 2] < input.request->wanted) {
    join_octets<kBlockOctets>(input, cells, block + kCellLines, next);
  } else {
    join_octets<kBlockOctets / 2>(input, cells, block + kCellLines, next);
  }
}

// The sparse join.
//
// One list is cut into blocks, and the other is streamed past each block. The hot loop notes only which 32-bit words of
// a block hold a compatible pair, and those few words are looked up again and tallied bit by bit. Such pairs cluster
// unpredictably, so each stage is a flat loop over a queue, with no branch to mispredict.

/// A block with lines of kWidth bytes and no padding between cells. It is used for one short list only, so it must be
/// quick to build: placements stay in the bit order that the shuffles produce, and kSetOfBit undoes that order.
template <std::size_t kWidth>
class SparseBlock {
 public:
  static constexpr std::size_t kPlacements = kWidth * kOctetBits;

  /// Takes up to kPlacements codes of the list, starting at index `first`.
  HWY_INLINE SparseBlock(const SparseList& list, std::size_t first) {
    for (std::size_t offset = 0; offset < kWidth; offset += kLanes) {
      fill(offset, list, list.codes.subspan(std::min(first + offset * kOctetBits, list.codes.size())));
    }
  }

  [[nodiscard]] const Line* diagonals() const { return diagonals_.data(); }

  /// The columns of the placement at bit `position` of a line, including the columns of its prefix.
  [[nodiscard]] Mask columns(std::size_t position) const { return sets_[kSetOfBit[position]]; }

 private:
  using Tag = typename Bits<kWidth>::Tag;
  static constexpr std::size_t kLanes = Bits<kWidth>::kLanes;
  static_assert(kLanes <= kOverrun, "spread() reads so many codes from the end of a list");
  /// One byte for each of the 8 * kLanes placements that one vector of a line covers.
  using Plane = std::array<hn::Vec<Tag>, kOctetBits>;
  /// For each coded row, the column of each placement's queen.
  using Planes = std::array<Plane, kCodedRows>;

  /// The index of the code that shuffle_bytes() moves to each byte. It shuffles within 128-bit parts, so each part gets
  /// four codes from the same part of each of four vectors.
  static constexpr auto kCodeOfByte = [] {
    std::array<std::int8_t, kLanes> codes{};
    for (std::size_t byte = 0; byte < kLanes; ++byte) {
      codes[byte] = byte % 16 / 4 * (kLanes / 4) + byte / 16 * 4 + byte % 4;
    }
    return codes;
  }();

  /// For each bit of a line, the index of its placement in sets_. fill() interleaves bytes within 128-bit parts, so the
  /// lower halves of all parts come before the upper halves.
  static constexpr auto kSetOfBit = [] {
    std::array<std::uint16_t, kPlacements> places{};
    for (std::size_t position = 0; position < kPlacements; ++position) {
      const std::size_t vector = position / kOctetBits / kLanes * kOctetBits + position % kOctetBits;
      const std::size_t byte = position / kOctetBits % kLanes;
      places[position] = vector * kLanes + byte % 16 / 8 * (kLanes / 2) + byte / 16 * 8 + byte % 8;
    }
    return places;
  }();

  /// Lookup tables from a column to the low byte and to the high byte of 1 << column, the same for every row.
  alignas(ByteTable) static constexpr auto kColumnBytes = [] {
    std::array<RowTables, 2> halves{};
    for (int column = 0; column < kMaxClassSize; ++column) {
      for (ByteTable& table : halves[column / 8]) table[column] = bit(column % 8);
    }
    return halves;
  }();

  /// Fills one vector of every line.
  HWY_INLINE void fill(std::size_t offset, const SparseList& list, std::span<const Code> codes) {
    const Tag tag;
    const SparseClass& squares = *list.squares;
    Planes columns;
    const Plane absent = spread(codes, columns);
    for (std::size_t byte = 0; byte < squares.diagonal_bytes; ++byte) {
      Plane taken = gather(columns, squares.rows.size(), squares.diagonals[byte], absent);
      transpose_bits(taken);
      for (std::size_t index = 0; index < taken.size(); ++index) {
        hn::Store(taken[index], tag, &diagonals_[8 * byte + index].bytes[offset]);
      }
    }
    std::array<Plane, 2> halves;
    for (std::size_t half = 0; half < halves.size(); ++half) {
      for (auto& set : halves[half]) set = hn::Set(tag, static_cast<std::uint8_t>(list.prefix.columns >> 8 * half));
      halves[half] = gather(columns, squares.rows.size(), kColumnBytes[half], halves[half]);
    }
    for (std::size_t index = 0; index < kOctetBits; ++index) {
      auto* const sets = reinterpret_cast<std::uint8_t*>(&sets_[offset * kOctetBits + index * kLanes]);
      hn::Store(hn::InterleaveLower(tag, halves[0][index], halves[1][index]), tag, sets);
      hn::Store(hn::InterleaveUpper(tag, halves[0][index], halves[1][index]), tag, sets + kLanes);
    }
  }

  /// Unpacks the codes into `columns`. Returns a plane with 255 for each placement past the end of `codes`.
  static HWY_INLINE Plane spread(std::span<const Code> codes, Planes& columns) {
    const Tag tag;
    const hn::RebindToSigned<Tag> signed_tag;
    Plane absent;
    for (std::size_t index = 0; index < kOctetBits; ++index) {
      const std::size_t start = std::min(index * kLanes, codes.size());
      std::array<hn::Vec<Tag>, sizeof(Code)> vectors;
      for (std::size_t byte = 0; byte < vectors.size(); ++byte) {
        vectors[byte] = hn::LoadU(tag, bytes_of(codes.data() + start) + byte * kLanes);
      }
      shuffle_bytes<4>(vectors);
      for (std::size_t byte = 0; byte < vectors.size(); ++byte) {
        columns[2 * byte][index] = hn::And(vectors[byte], hn::Set(tag, 0xf));
        columns[2 * byte + 1][index] = hn::ShiftRight<4>(vectors[byte]);
      }
      const auto last = hn::Set(signed_tag, static_cast<int>(std::min(codes.size() - start, kLanes)) - 1);
      const auto past = hn::Gt(hn::LoadU(signed_tag, kCodeOfByte.data()), last);
      absent[index] = hn::BitCast(tag, hn::VecFromMask(signed_tag, past));
    }
    return absent;
  }

  /// ORs tables[row][column] into `found`, for every row of every placement.
  static HWY_INLINE Plane gather(const Planes& columns, std::size_t rows, const RowTables& tables, Plane found) {
    std::size_t row = 0;
    do {
      const auto table = hn::LoadDup128(Tag{}, tables[row].data());
      for (std::size_t index = 0; index < found.size(); ++index) {
        found[index] = hn::Or(found[index], hn::TableLookupBytes(table, columns[row][index]));
      }
    } while (++row < rows);
    return found;
  }

  std::array<Line, 2 * kMaxSize> diagonals_;
  alignas(Line) std::array<std::uint16_t, kPlacements> sets_;
};

/// The hot loop. Returns the number of hits.
template <std::size_t kWidth, std::size_t kPairs>
HWY_NOINLINE std::size_t find_hits(const Line* tables, std::span<const Lookup> lookups, Hit* hits) {
  using Tag = hn::Repartition<Word, typename Bits<kWidth>::Tag>;
  constexpr std::size_t kParts = Bits<kWidth>::kParts;
  const Tag tag;
  const hn::Repartition<std::uint16_t, Tag> half_tag;
  std::size_t count = 0;
  for (std::size_t start = 0; start < lookups.size(); start += kHitCodes) {
    std::array<hn::Vec<decltype(half_tag)>, kParts> misses;
    for (auto& part : misses) part = hn::Zero(half_tag);
    const Lookup* const next = &lookups[start];
    HWY_UNROLL(16)
    for (std::size_t index = 0; index < kHitCodes; ++index) {
      const Bits<kWidth> clear = look_up<kWidth, kPairs>(tables, next[index]);
      for (std::size_t part = 0; part < kParts; ++part) {
        const auto none = hn::VecFromMask(tag, hn::Eq(hn::BitCast(tag, clear.parts[part]), hn::Zero(tag)));
        // A rounded average with 0xffff or 0 shifts right and sets the top bit to `none`, in one instruction.
        misses[part] = hn::AverageRound(misses[part], hn::BitCast(half_tag, none));
      }
    }
    const auto present = hn::Set(tag, full_mask(std::min(kHitCodes, lookups.size() - start)));
    for (std::size_t part = 0; part < kParts; ++part) {
      const auto codes = hn::AndNot(hn::BitCast(tag, misses[part]), present);
      const auto place = hn::Add(hn::Set(tag, start << 16), hn::ShiftLeft<16>(hn::Iota(tag, part * hn::Lanes(tag))));
      const Compressor<Tag> any(hn::Ne(codes, hn::Zero(tag)));
      hn::StoreU(any(hn::Or(codes, place)), tag, hits + count);
      count += any.count();
    }
  }
  return count;
}

/// For one vector of items: copies each item with more than one bit set within `set_bits`, clearing its lowest bit.
/// Returns the number copied.
template <typename Item>
HWY_INLINE std::size_t copy_rests(const Item* from, hn::Vec<hn::ScalableTag<Item>> set_bits, Item* to) {
  const hn::ScalableTag<Item> tag;
  const auto items = hn::LoadU(tag, from);
  const auto rests = hn::And(items, hn::Sub(items, hn::Set(tag, 1)));
  const hn::ScalableTag<Word> word_tag;
  auto members = hn::BitCast(word_tag, hn::And(rests, set_bits));
  // 32-bit lanes compress faster, so treat a 64-bit item as two of them that are kept or dropped together.
  if constexpr (sizeof(Item) > sizeof(Word)) members = hn::DupEven(members);
  const Compressor<hn::ScalableTag<Word>> more(hn::Ne(members, hn::Zero(word_tag)));
  hn::StoreU(hn::BitCast(tag, more(hn::BitCast(word_tag, rests))), tag, to);
  return more.count() / (sizeof(Item) / sizeof(Word));
}

/// The lower half of each item is a bit set, of which the next stage reads only the lowest bit. Appends a copy of the
/// item for each further bit, with that bit lowest, and returns the new number of items.
template <typename Item>
HWY_INLINE std::size_t repeat_for_each_member(Item* items, std::size_t count) {
  const hn::ScalableTag<Item> tag;
  const auto lower_half = hn::Set(tag, ~Item{0} >> 4 * sizeof(Item));
  for (std::size_t begin = 0; begin < count;) {
    const std::size_t end = count;
    for (; begin + hn::Lanes(tag) < end; begin += hn::Lanes(tag))
      count += copy_rests(items + begin, lower_half, items + count);
    count += copy_rests(items + begin, hn::IfThenElseZero(hn::FirstN(tag, end - begin), lower_half), items + count);
    begin = end;
  }
  return count;
}

/// For each byte of a code, the sum of the column bits of its two queens.
inline constexpr auto kPairColumns = [] {
  std::array<Mask, 256> sets{};
  for (Code pair = 0; pair < sets.size(); ++pair) sets[pair] = bit(column_of(pair, 0)) + bit(column_of(pair, 1));
  return sets;
}();

/// Writes a match for the lowest code of each hit.
template <std::size_t kPairs>
HWY_NOINLINE void find_matches(const Line* tables, const SparseList& streamed, std::span<const Hit> hits,
                               Match* matches) {
  const std::uint32_t* const offsets = streamed.squares->offsets.data();
  const Code* const codes = streamed.codes.data();
  // With an odd number of rows, the unused last row reads as column 0. Columns are summed below, so subtract that 1.
  const Mask prefix = streamed.prefix.columns - streamed.squares->rows.size() % 2;
  for (const Hit hit : hits) {
    const std::size_t word = (hit >> 16) % kWords;
    const std::uint8_t* const code = bytes_of(codes + ((hit >> 16) - word) + hwy::Num0BitsBelowLS1Bit_Nonzero64(hit));
    const std::uint8_t* const words = bytes_of(tables) + word * sizeof(Word);
    Word clear = ~Word{0};
    Mask columns = prefix;
    for (std::size_t pair = 0; pair < kPairs; ++pair) {
      Word entry = 0;
      std::memcpy(&entry, words + (pair * kPairTableLines + code[pair]) * sizeof(Line), sizeof(entry));
      clear &= entry;
      columns += kPairColumns[code[pair]];
    }
    *matches++ = (offsets[columns] * kWords + word) << 32 | clear;
  }
}

/// Tallies the lowest placement of each match.
template <std::size_t kWidth>
HWY_NOINLINE void tally(const SparseBlock<kWidth>& block, const SparseClass& squares, std::span<const Match> matches,
                        Tally* tallies) {
  const std::uint32_t* const offsets = squares.offsets.data();
  const auto place = [&](std::size_t index) HWY_ATTR {
    const Match match = matches[index];
    const std::size_t position = (match >> 32) % kWords * 8 * sizeof(Word) + hwy::Num0BitsBelowLS1Bit_Nonzero64(match);
    return (match >> 32) / kWords + offsets[block.columns(position)];
  };
  const auto add = [tallies](std::size_t at) { tallies[at] += tallies[at] != kFull ? 1 : 0; };
  std::size_t index = 0;
  // Compute four addresses before any store. See filter_list in vector_loops.cpp on speculative store bypass.
  for (; index + 4 <= matches.size(); index += 4) {
    for (const std::size_t at : {place(index), place(index + 1), place(index + 2), place(index + 3)}) add(at);
  }
  for (; index < matches.size(); ++index) add(place(index));
}

template <std::size_t kWidth, std::size_t kPairs>
void stream_past(const SparseBlock<kWidth>& block, const SparseInput& input) {
  SparseQueues& queues = *input.queues;
  const std::span<const Code> codes = input.streamed.codes;
  SparseList chunk = input.streamed;
  for (std::size_t start = 0; start < codes.size(); start += SparseQueues::kCodes) {
    chunk.codes = codes.subspan(start, std::min(SparseQueues::kCodes, codes.size() - start));
    const std::size_t found =
        find_hits<kWidth, kPairs>(input.pair_tables, {input.lookups + start, chunk.codes.size()}, queues.hits.data());
    const std::size_t hits = repeat_for_each_member(queues.hits.data(), found);
    for (std::size_t done = 0; done < hits; done += SparseQueues::kHits) {
      const std::span<const Hit> some =
          std::span(queues.hits).subspan(done, std::min(SparseQueues::kHits, hits - done));
      find_matches<kPairs>(input.pair_tables, chunk, some, queues.matches.data());
      const std::size_t matches = repeat_for_each_member(queues.matches.data(), some.size());
      tally(block, *input.blocked.squares, std::span(queues.matches).first(matches), input.tallies);
    }
  }
}

template <std::size_t kWidth>
HWY_NOINLINE void join_sparse_block(const SparseInput& input, std::size_t first) {
  static constexpr std::array kStreams = {stream_past<kWidth, 1>, stream_past<kWidth, 2>, stream_past<kWidth, 3>,
                                          stream_past<kWidth, 4>};
  const SparseClass& squares = *input.streamed.squares;
  const Prefix& own = input.streamed.prefix;
  const SparseBlock<kWidth> block(input.blocked, first);
  make_pair_tables<kWidth>({squares.rows, squares.columns, own.columns, own.diagonals | input.blocked.prefix.diagonals},
                           block.diagonals(), input.pair_tables);
  kStreams[pairs_of(squares.rows.size()) - 1](block, input);
}

inline void join_sparsely(const SparseInput& input, std::size_t first) {
  if (input.blocked.codes.size() - first > kBlockPlacements / 2) {
    join_sparse_block<kBlockOctets>(input, first);
  } else {
    join_sparse_block<kBlockOctets / 2>(input, first);
  }
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
