// The sparse join's loops. Only vector_loops.cpp includes this, once for each instruction set.
//
// One list is cut into blocks, and the other is streamed past each block. The hot loop notes only which 32-bit words of
// a block hold a compatible pair, and those few words are looked up again and tallied bit by bit. Such pairs cluster
// unpredictably, so each stage is a flat loop over a queue, with no branch to mispredict.
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "methods/split/cpu/vector_loops.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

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
  // Compute four addresses before any store. See filter_list on speculative store bypass.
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
