// Rings: their names, their sizes, and the units of a whole count that hold them.
#include <bit>
#include <map>
#include <vector>

#include "core/row_sets.hpp"
#include "methods/split/plan.hpp"

namespace nqueens::split {
namespace {

constexpr std::size_t kSampleSize = 16;

/// Whether any rotation of `image` selected by `tied` is less than `name`. Bit n - 1 - i of `tied` selects the rotation
/// by i. All are compared at once, from the top bit down, and `tied` keeps the ones still equal to `name`.
bool has_smaller_rotation(Mask image, Mask tied, Mask name, int n) {
  for (int position = n - 1; position >= 0 && tied != 0; --position) {
    const Mask wanted = contains(name, position) ? ~Mask{0} : 0;
    if ((tied & wanted & ~image) != 0) return true;
    tied &= ~(image ^ wanted);
    image = rotated(image, 1, n);
  }
  return false;
}

bool is_least_of_ring(Mask rows, int n) {
  if (n % 2 == 1) return rows <= reversed(rows, n);
  // If bit 0 is clear, rotating right by one halves the value, so only 0 can be the least.
  if (rows % 2 == 0) return rows == 0;
  const Mask all = full_mask(n);
  const Mask reverse = reversed(rows, n);
  return !has_smaller_rotation(reverse, all, rows, n) && !has_smaller_rotation(rows, all >> 1, rows, n) &&
         !has_smaller_rotation(complement(rows, n), all, rows, n) &&
         !has_smaller_rotation(complement(reverse, n), all, rows, n);
}

/// On an even board, a ring's name begins at the top with its longest run of equal bits. Testing that on the top `bits`
/// bits alone rules out most units.
bool opens_with_longest_run(Mask prefix, int bits) {
  const int opening = bits - static_cast<int>(std::bit_width(prefix));
  Mask repeats = ~(prefix ^ prefix >> 1) & full_mask(bits) >> 1;
  if (opening == 0) return prefix == 0;
  for (int length = 1; length < opening; ++length) repeats &= repeats >> 1;
  return repeats == 0;
}

}  // namespace

bool is_ring_name(Mask rows, int n) { return is_balanced(rows, n) && is_least_of_ring(rows, n); }

int ring_size(Mask rows, int n) {
  if (n % 2 == 1 || n == 0) return orbit_size(rows, n);
  const Mask reverse = reversed(rows, n);
  const Mask opposite = complement(rows, n);
  int fixing = 0;
  for (int steps = 0; steps < n; ++steps) {
    for (const Mask image : {rotated(rows, steps, n), rotated(reverse, steps, n)}) {
      fixing += image == rows || image == opposite ? 1 : 0;
    }
  }
  return 4 * n / fixing;
}

void survey_units(int n, const std::function<void(UnitId, int, std::span<const Mask>)>& visit) {
  const int shift = unit_shift(n);
  // All values of a name's low bits, by their imbalance. Each list is sorted by descending bit-reversed value.
  std::map<int, std::vector<Mask>> endings;
  for (Mask reverse = bit(shift); reverse-- > 0;) {
    const Mask ending = reversed(reverse, shift);
    endings[imbalance(ending)].push_back(ending);
  }
  std::vector<Mask> sample;
  for (Mask unit = 0; unit <= full_mask(n - shift); ++unit) {
    if (n % 2 == 0 && !opens_with_longest_run(unit, n - shift)) continue;
    const Mask start = unit << shift;
    const std::span<const Mask> balanced = endings[n % 2 - imbalance(start)];
    const auto is_name = [&](Mask ending) { return is_least_of_ring(start | ending, n); };
    std::size_t rings = 0;
    sample.clear();
    if (n % 2 == 0) {
      for (const Mask ending : balanced) {
        if (is_name(ending)) sample.push_back(start | ending);
      }
      rings = sample.size();
    } else {
      // A name is at most its reverse, so the endings with the largest reverses are the ones that qualify.
      rings = std::ranges::partition_point(balanced, is_name) - balanced.begin();
      const std::size_t taken = std::min(rings, kSampleSize);
      for (std::size_t index = 0; index < taken; ++index) {
        sample.push_back(start | balanced[(2 * index + 1) * rings / (2 * taken)]);
      }
    }
    if (rings > 0) visit(unit, static_cast<int>(rings), sample);
  }
}

}  // namespace nqueens::split
