// Computes the values of chosen units, row sets or chunks. With Options::record they are kept in that folder as a
// verification's, and those that it has already are not computed again. A value is empty only after a stop.
#pragma once

#include "nqueens/parts.hpp"
#include "run/devices.hpp"

namespace nqueens {

struct PartValues {
  std::vector<std::optional<Count>> values;
  /// For each item, whether the folder had its whole value.
  std::vector<bool> inherited;
  /// How many units or row sets were computed now.
  std::size_t computed = 0;
};

/// Throws InputError for an id that is no unit of the job.
PartValues compute_units(const SharedJob& job, const Config& config, std::span<const std::uint32_t> ids,
                         const Options& options, WorkerOptions workers);

PartValues compute_parts(int n, Part part, std::span<const std::uint32_t> row_sets, const Options& options,
                         WorkerOptions workers);

PartValues compute_chunks(int n, std::span<const std::uint32_t> chunks, const Options& options, WorkerOptions workers);

/// The most row sets that should go into one job. The chunks of n=32 hold 150 million.
inline constexpr std::size_t kRowSetsAtOnce = std::size_t{1} << 20;

}  // namespace nqueens
