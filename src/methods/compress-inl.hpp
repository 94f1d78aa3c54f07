// Packs the chosen lanes of a vector together. Included once for each of Highway's instruction sets.
#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace nqueens::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each lane.
template <typename Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// Moves the chosen lanes to the front of any number of vectors.
template <typename Tag>
class Compressor {
  static_assert(sizeof(hn::TFromD<Tag>) == 4, "only these lanes are quick on every target");

 public:
  Compressor() = default;

#if HWY_MAX_BYTES > 32 || HWY_TARGET == HWY_SCALAR
  HWY_INLINE explicit Compressor(hn::Mask<Tag> chosen) : chosen_(chosen) {}

  [[nodiscard]] HWY_INLINE std::size_t count() const { return hn::CountTrue(Tag{}, chosen_); }
  [[nodiscard]] HWY_INLINE std::uint64_t bits() const { return bits_of(Tag{}, chosen_); }
  HWY_INLINE hn::Vec<Tag> operator()(hn::Vec<Tag> lanes) const { return hn::Compress(lanes, chosen_); }

 private:
  hn::Mask<Tag> chosen_;
#else
  // Highway 1.0's Compress copies its table at every call on these targets.
  HWY_INLINE explicit Compressor(hn::Mask<Tag> chosen) : chosen_(bits_of(Tag{}, chosen)) {}

  [[nodiscard]] HWY_INLINE std::size_t count() const { return hwy::PopCount(chosen_); }
  [[nodiscard]] HWY_INLINE std::uint64_t bits() const { return chosen_; }
  HWY_INLINE hn::Vec<Tag> operator()(hn::Vec<Tag> lanes) const {
    return hn::TableLookupLanes(lanes, hn::SetTableIndices(Tag{}, kOrders[chosen_].data()));
  }

 private:
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag{});

  alignas(HWY_MAX_BYTES) static constexpr auto kOrders = [] {
    std::array<std::array<std::int32_t, kLanes>, 1 << kLanes> orders{};
    for (std::size_t chosen = 0; chosen < orders.size(); ++chosen) {
      std::size_t to = 0;
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        if ((chosen >> lane & 1) != 0) orders[chosen][to++] = static_cast<std::int32_t>(lane);
      }
    }
    return orders;
  }();

  std::size_t chosen_;
#endif
};

}  // namespace nqueens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
