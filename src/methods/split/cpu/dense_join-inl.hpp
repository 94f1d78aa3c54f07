// The dense join's loops. Only vector_loops.cpp includes this, once for each instruction set.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "methods/split/cpu/vector_loops.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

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
      // Load all the offsets before any store. See filter_list on speculative store bypass.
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

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
