// Sets of rows or columns. Bit i is row or column i.
#pragma once

#include <bit>
#include <cstdint>

namespace nqueens {

using Mask = std::uint32_t;

constexpr Mask bit(int position) { return Mask{1} << position; }

/// Positions 0 to n - 1, for n up to 32.
constexpr Mask full_mask(int n) { return static_cast<Mask>((std::uint64_t{1} << n) - 1); }

constexpr bool contains(Mask set, int position) { return (set >> position & 1) != 0; }

constexpr int size_of(Mask set) { return std::popcount(set); }

constexpr Mask lowest_bit(Mask set) { return set & (0 - set); }

constexpr Mask without_lowest(Mask set) { return set & (set - 1); }

/// Counts from 0. It is 0 past the set's last member.
constexpr Mask nth_lowest_bit(Mask set, int index) {
  for (; index > 0; --index) set = without_lowest(set);
  return lowest_bit(set);
}

constexpr int lowest_position(Mask set) { return std::countr_zero(set); }

constexpr Mask complement(Mask set, int n) { return ~set & full_mask(n); }

/// The set under i -> n - 1 - i.
constexpr Mask reversed(Mask set, int n) {
  set = (set & 0x55555555) << 1 | (set >> 1 & 0x55555555);
  set = (set & 0x33333333) << 2 | (set >> 2 & 0x33333333);
  set = (set & 0x0f0f0f0f) << 4 | (set >> 4 & 0x0f0f0f0f);
  // Not __builtin_bswap32, for which nvcc silently drops the calling code from a kernel. Compilers see that this is
  // one.
  set = set << 24 | (set & 0xff00) << 8 | (set >> 8 & 0xff00) | set >> 24;
  return static_cast<Mask>(std::uint64_t{set} >> (32 - n));
}

/// The set under i -> i + steps modulo n, for steps from 0 to n.
constexpr Mask rotated(Mask set, int steps, int n) {
  const std::uint64_t shifted = std::uint64_t{set} << steps;
  return static_cast<Mask>(shifted | shifted >> n) & full_mask(n);
}

/// How many sets of `size` positions there are among `n`.
constexpr std::uint64_t sets_of(int n, int size) { return size == 0 ? 1 : sets_of(n - 1, size - 1) * n / size; }

/// The sum of the distances between all pairs of positions.
constexpr int sum_of_distances(Mask set) {
  int sum = 0;
  for (int weight = 1 - size_of(set); set != 0; set = without_lowest(set), weight += 2)
    sum += weight * lowest_position(set);
  return sum;
}

}  // namespace nqueens
