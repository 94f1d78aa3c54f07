// The filters over lists of placements, and the product of two tables. Highway includes this file once for each
// instruction set, and picks one of them at run time.
#include "methods/split/cpu/vector_loops.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <type_traits>

#include "methods/split/split.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/split/cpu/vector_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#undef NQUEENS_HAS_VECTORS
#define NQUEENS_HAS_VECTORS (HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

namespace nqueens::split::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
}

#if NQUEENS_HAS_VECTORS
#include "methods/split/cpu/joins-inl.hpp"
#endif

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

#if NQUEENS_HAS_VECTORS
using ByteTag = hn::ScalableTag<std::uint8_t>;
using Bytes = hn::Vec<ByteTag>;
using CodeTag = hn::ScalableTag<Code>;
using Codes = hn::Vec<CodeTag>;
inline constexpr std::size_t kCodes = hn::MaxLanes(CodeTag{});

/// An Attack broadcast to vectors, to test a vector of codes at once.
class Attacks {
 public:
  HWY_INLINE explicit Attacks(const Attack& attack)
      : even_rows_(hn::LoadDup128(ByteTag{}, attack.rows.data())), odd_rows_(hn::ShiftRight<4>(even_rows_)) {}

  /// Not 0 in the lanes whose placement is attacked.
  HWY_INLINE Codes operator()(Codes codes) const {
    const ByteTag tag;
    const Bytes even = hn::TableLookupBytes(even_rows_, hn::And(hn::BitCast(tag, codes), hn::Set(tag, 0xf)));
    const Bytes odd = hn::TableLookupBytes(odd_rows_, hn::ShiftRight<4>(hn::BitCast(tag, codes)));
    // Byte i of a code holds rows 2i and 2i + 1, so only bit i of its lookups applies.
    return hn::And(hn::BitCast(CodeTag{}, hn::Or(even, odd)), hn::Set(CodeTag{}, 0x08040201));
  }

 private:
  Bytes even_rows_;
  Bytes odd_rows_;
};

/// Copies the codes that `attack` does not hit, ORed with `extra`, and returns their number. Given a `log`, it writes a
/// FilterStep there for each step.
///
/// It tests kStep codes before it stores any. Where speculative store bypass is off, as on many rented machines, no
/// load starts until the addresses of all earlier stores are known, and the store addresses here depend on the tests.
template <std::size_t kStep, typename Log = std::nullptr_t>
HWY_INLINE std::size_t filter_list(std::span<const Code> from, Code extra, Code* to, const Attack& attack,
                                   Log log = {}) {
  static_assert(kStep % kCodes == 0 && kStep <= kOverrun);
  constexpr std::size_t kVectors = kStep / kCodes;
  const CodeTag tag;
  const hn::RebindToSigned<CodeTag> index_tag;
  const Attacks attacks(attack);
  std::size_t kept = 0;
  const auto step = [&](std::size_t start, auto is_last) HWY_ATTR {
    std::array<Codes, kVectors> codes;
    std::array<Compressor<CodeTag>, kVectors> compressors;
    for (std::size_t vector = 0; vector < kVectors; ++vector) {
      const Codes loaded = hn::LoadU(tag, from.data() + start + vector * kCodes);
      Codes marks = attacks(loaded);
      if constexpr (is_last) {
        const auto past = hn::Gt(hn::Iota(index_tag, vector * kCodes + 1), hn::Set(index_tag, from.size() - start));
        marks = hn::Or(marks, hn::BitCast(tag, hn::VecFromMask(index_tag, past)));
      }
      compressors[vector] = Compressor<CodeTag>(hn::Eq(marks, hn::Zero(tag)));
      codes[vector] = compressors[vector](hn::Or(loaded, hn::Set(tag, extra)));
    }
    if constexpr (!std::is_null_pointer_v<Log>) {
      FilterStep note = {.kept_before = static_cast<std::uint32_t>(kept)};
      for (std::size_t vector = 0; vector < kVectors; ++vector)
        note.kept |= compressors[vector].bits() << vector * kCodes;
      *log++ = note;
    }
    for (std::size_t vector = 0; vector < kVectors; ++vector) {
      hn::StoreU(codes[vector], tag, to + kept);
      kept += compressors[vector].count();
    }
  };
  std::size_t start = 0;
  for (; start + kStep < from.size(); start += kStep) step(start, std::false_type{});
  step(start, std::true_type{});
  return kept;
}

inline constexpr std::size_t kLongStep = std::min<std::size_t>(4 * kCodes, 32);
inline constexpr std::size_t kShortStep = 16;

inline std::size_t filter(std::span<const Code> from, const Attack& attack, Code* to) {
  return filter_list<kLongStep>(from, 0, to, attack);
}

/// Short runs would each end in a mispredicted branch. So filter them as one list, and then work out where they end.
inline void filter_runs(const Code* from, std::span<const std::size_t> bounds, const Attack& attack, Code* to,
                        std::size_t* new_bounds, FilterStep* log) {
  static_assert(kLongStep >= FilterStep::kLeastCodes);
  const std::size_t count = bounds.back();
  const std::size_t kept = filter_list<kLongStep>({from, count}, 0, to, attack, log);
  // The last bound may lie just past the last step.
  if (count % kLongStep == 0) log[count / kLongStep] = {.kept_before = static_cast<std::uint32_t>(kept)};
  for (const std::size_t bound : bounds) {
    const FilterStep step = log[bound / kLongStep];
    *new_bounds++ = step.kept_before + hwy::PopCount(step.kept & full_mask(bound % kLongStep));
  }
}

inline std::size_t extend(std::span<const Extension> extensions, Code* to) {
  std::size_t count = 0;
  for (const Extension& extension : extensions) {
    count += filter_list<kShortStep>(extension.others, extension.queen, to + count, extension.attack);
  }
  return count;
}
#endif

/// The weighted dot product of two rows of tallies.
inline WeightedSum weigh_any(const std::uint8_t* weights, const Tally* white, const Tally* black, std::size_t count) {
  const hn::CappedTag<std::uint32_t, kSlicesPerVector> tag;
  const auto load = [tag](const auto* values) HWY_ATTR {
    return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<std::remove_cvref_t<decltype(*values)>, decltype(tag)>{}, values));
  };
  auto lower = hn::Zero(tag);
  auto upper = hn::Zero(tag);
  auto most = hn::Zero(tag);
  for (std::size_t index = 0; index < count; index += hn::Lanes(tag)) {
    const auto one = load(white + index);
    const auto other = load(black + index);
    const auto weight = load(weights + index);
    const auto pairs = hn::Mul(one, other);
    lower = hn::Add(lower, hn::Mul(hn::And(pairs, hn::Set(tag, 0xffff)), weight));
    upper = hn::Add(upper, hn::Mul(hn::ShiftRight<16>(pairs), weight));
    most = hn::Max(most, hn::Max(one, other));
  }
  // `lower` and `upper` each sum under 2^14 values below 2^18, so they fit 32 unsigned bits. SumOfLanes would add them
  // as signed on AVX-512.
  const auto total = [tag](auto lanes) HWY_ATTR {
    std::array<std::uint32_t, hn::MaxLanes(decltype(tag){})> parts{};
    hn::StoreU(lanes, tag, parts.data());
    return std::accumulate(parts.begin(), parts.end(), std::uint64_t{0});
  };
  const std::uint64_t sum = (total(upper) << 16) + total(lower);
  return {.sum = sum, .full = !hn::AllFalse(tag, hn::Eq(most, hn::Set(tag, kFull)))};
}

/// Small boards, on which this loop matters, seldom have a tally above 255. So it tries 16-bit lanes first.
inline WeightedSum weighted_sum(const std::uint8_t* weights, const Tally* white, const Tally* black,
                                std::size_t count) {
#if NQUEENS_HAS_VECTORS
  const hn::CappedTag<Tally, kSlicesPerVector> tag;
  const hn::RebindToSigned<decltype(tag)> signed_tag;
  const hn::Repartition<std::int32_t, decltype(tag)> sum_tag;
  auto sums = hn::Zero(sum_tag);
  auto more_sums = hn::Zero(sum_tag);
  auto seen = hn::Zero(tag);
  for (std::size_t index = 0; index < count; index += hn::Lanes(tag)) {
    const auto one = hn::LoadU(tag, white + index);
    const auto other = hn::LoadU(tag, black + index);
    const auto weight = hn::PromoteTo(tag, hn::LoadU(hn::Rebind<std::uint8_t, decltype(tag)>{}, weights + index));
    sums = hn::ReorderWidenMulAccumulate(sum_tag, hn::BitCast(signed_tag, hn::Mul(one, weight)),
                                         hn::BitCast(signed_tag, other), sums, more_sums);
    seen = hn::Or(seen, hn::Or(one, other));
  }
  if (hn::AllTrue(tag, hn::Eq(hn::ShiftRight<8>(seen), hn::Zero(tag)))) {
    // This fits 32 bits: it sums under 2^14 values below 2^18.
    const hn::RebindToUnsigned<decltype(sum_tag)> total_tag;
    return {.sum = hn::GetLane(hn::SumOfLanes(total_tag, hn::BitCast(total_tag, hn::Add(sums, more_sums))))};
  }
#endif
  return weigh_any(weights, white, black, count);
}

const VectorLoops* target_loops() {
  static const VectorLoops loops = {
      .target = hwy::TargetName(HWY_TARGET),
      .weighted_sum = weighted_sum,
#if NQUEENS_HAS_VECTORS
      .filter = filter,
      .filter_runs = filter_runs,
      .extend = extend,
      .write_diagonal_lines = write_diagonal_lines,
      .make_lookups = make_lookups,
      .join_block = join_block,
      .join_sparsely = join_sparsely,
#endif
  };
  return &loops;
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(target_loops);

const VectorLoops& vector_loops() { return *HWY_DYNAMIC_DISPATCH(target_loops)(); }

std::string vector_target() { return vector_loops().target; }

}  // namespace nqueens::split
#endif
