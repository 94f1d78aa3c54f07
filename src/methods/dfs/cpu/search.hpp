// A CPU thread's part of the search: counting the completions of triples.
//
// Searching one frame at a time would end every step in an unpredictable branch. So each entry of this stack is a list
// of frames with the same rows left, and the step of step.hpp runs on a vector of them at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "methods/dfs/dfs.hpp"
#include "methods/dfs/plan.hpp"

namespace nqueens::dfs {

/// Frames, with each of their four masks in an array of its own.
struct FrameList {
  /// The most frames in one call of step_frames(). More would not stay in the L1 cache.
  static constexpr std::size_t kPass = 256;
  /// Room for half a pass of leftover frames, the children of one pass, and one whole vector stored past the end.
  static constexpr std::size_t kCapacity = kPass / 2 + kPass + 16;

  alignas(64) std::array<Mask, kCapacity> columns{};
  std::array<Mask, kCapacity> left{};
  std::array<Mask, kCapacity> right{};
  std::array<Mask, kCapacity> candidates{};
  std::size_t size = 0;
};

struct SearchCounts {
  std::uint64_t completions = 0;
  std::uint64_t nodes = 0;
};

class CpuSearch {
 public:
  /// Counts the completions of up to FrameList::kPass triples, each with plan.thread_rows rows left. The counts cannot
  /// overflow: kPass * kMaxThreadRows! is below 2^53.
  SearchCounts complete(const Plan& plan, std::span<const Triple> triples);

 private:
  void drain(const Plan& plan, int rows, std::size_t down_to, SearchCounts& counts);

  std::array<FrameList, kMaxThreadRows + 1> stack_;  ///< By the number of rows left.
};

}  // namespace nqueens::dfs
