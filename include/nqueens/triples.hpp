// The subproblems of the textbook search at a fixed depth, as a work list and as answers for a kernel of your own.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "nqueens/options.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// The search after its first rows. Bit c of a mask is column c of the next row, and no bit past the board is set.
struct ListedTriple {
  std::uint32_t row = 0;  ///< The columns that are taken.
  std::uint32_t ld = 0;   ///< The attacked squares, along the diagonals that move a bit up with each row.
  std::uint32_t rd = 0;   ///< The same for those that move a bit down.
  /// 2 if it also stands for its mirror image. Weight times completions adds up to the count.
  std::uint32_t weight = 1;
  /// With TripleOptions::search: the ways to fill the other rows, and the queens that the textbook search places there.
  std::uint64_t completions = 0;
  std::uint64_t nodes = 0;
};

struct TripleOptions {
  int depth = 0;  ///< The rows that are filled, from 0 to n.
  bool mirror = false;
  bool search = false;
  Shard shard;                       ///< Takes triples by their place in the whole list.
  std::uint64_t limit = UINT64_MAX;  ///< Of the shard's triples.
};

/// Calls `visit` with one chunk after another, in the search's order and in constant memory, until it returns false.
/// Returns whether the list ran to its end. The search runs on the options' threads, or with Device::kCuda on GPUs.
/// Throws InputError and DeviceError.
bool list_triples(int n, const TripleOptions& selection,
                  const std::function<bool(std::span<const ListedTriple>)>& visit, const Options& options = {});

}  // namespace nqueens
#pragma GCC visibility pop
