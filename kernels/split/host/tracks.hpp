// Lines up a board's slices in tracks, and cuts each track into the sweeps of either colour. docs/how-it-works.md says
// why one sweep can serve several slices.
#pragma once

#include <vector>

#include "kernels/split/work.hpp"

namespace nqueens::cuda::split_kernel {

struct ListedTrack {
  std::vector<Mask> slices;  ///< The packed odd columns of each.
  std::vector<Sweep> white;
  std::vector<Sweep> black;
};

/// Each slice is on one track, or its twin stands for it. Without `shared`, which needs the rings of an empty board,
/// every slice is a track of its own.
std::vector<ListedTrack> list_tracks(const Geometry& geometry, bool shared);

}  // namespace nqueens::cuda::split_kernel
