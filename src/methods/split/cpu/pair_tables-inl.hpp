// Pair tables, which both joins use. Only vector_loops.cpp includes this, once for each instruction set.
//
// A *block* holds up to 512 placements of one class, bit-sliced: it has a 512-bit line for each diagonal, in which bit
// i says whether placement i uses that diagonal. A *pair table* covers two rows of the other class: for each two queens
// in them, it has a line of the block's placements that neither attacks. So testing a placement against the whole block
// takes one lookup and one AND for every two rows.
#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "methods/split/cpu/vector_loops.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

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

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
