// Random numbers that come out the same on any machine and in any release, and the choice of a shard's units.
#pragma once

#include <cstdint>

#include "nqueens/errors.hpp"
#include "nqueens/options.hpp"

namespace nqueens {

/// SplitMix64's output for the state seed + (item + 1) * gamma. Each item thus has its own number, whatever the order
/// in which they are asked for.
constexpr std::uint64_t random_bits(std::uint64_t item, std::uint64_t seed) {
  std::uint64_t state = seed + (item + 1) * 0x9e3779b97f4a7c15;
  state = (state ^ state >> 30) * 0xbf58476d1ce4e5b9;
  state = (state ^ state >> 27) * 0x94d049bb133111eb;
  return state ^ state >> 31;
}

/// The same as a number from 0 to below 1.
constexpr double random_fraction(std::uint64_t item, std::uint64_t seed) {
  return static_cast<double>(random_bits(item, seed) >> 11) * 0x1p-53;
}

/// Units go to shards in turn by their position in the job, so that what is left of a run is spread evenly too.
constexpr bool in_shard(std::uint64_t position, Shard shard) {
  return position % shard.count - shard.index < shard.width;
}

constexpr bool is_valid(Shard shard) {
  return shard.index < shard.count && shard.width >= 1 && shard.width <= shard.count - shard.index;
}

inline void require_valid(Shard shard) {
  if (!is_valid(shard))
    throw InputError("a shard needs a width from 1, and its indices must be below the number of shards");
}

}  // namespace nqueens
