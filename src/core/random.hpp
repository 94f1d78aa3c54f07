// Random numbers that come out the same on any machine and in any release, and the choice of a shard's units.
#pragma once

#include <algorithm>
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

/// A saved run computes its units in the order of these numbers, so that those finished are a fair sample of all.
constexpr std::uint64_t shuffled_place(std::uint64_t unit) { return random_bits(unit, 0); }

/// Units go to shards in turn by their position in the job, so that what is left of a run is spread evenly too.
inline bool in_shard(std::uint64_t position, const Shard& shard) {
  const auto holds = [&](const auto& range) { return position % shard.count - range.first < range.second; };
  return holds(std::pair(shard.index, shard.width)) || std::ranges::any_of(shard.more, holds);
}

inline void require_valid(Shard shard) {
  shard.more.emplace_back(shard.index, shard.width);
  for (const auto& [index, width] : shard.more) {
    if (index >= shard.count || width < 1 || width > shard.count - index)
      throw InputError("a shard needs a width from 1, and its indices must be below the number of shards");
  }
}

}  // namespace nqueens
