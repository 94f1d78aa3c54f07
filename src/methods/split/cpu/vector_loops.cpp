// Highway includes this file once for each instruction set, and picks one of them at run time.
#include "methods/split/cpu/vector_loops.hpp"

#include <numeric>
#include <string>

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
#include "methods/compress-inl.hpp"
namespace nqueens::split::HWY_NAMESPACE {
using nqueens::HWY_NAMESPACE::Compressor;
}
#include "methods/split/cpu/filter-inl.hpp"
#include "methods/split/cpu/pair_tables-inl.hpp"
// Both joins use the pair tables.
#include "methods/split/cpu/dense_join-inl.hpp"
#include "methods/split/cpu/sparse_join-inl.hpp"
#endif

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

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
