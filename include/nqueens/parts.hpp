// Pieces of a `split` count, under the definitions by which other programs publish partial sums. docs/how-it-works.md
// defines them.
//
// These functions give a value for each item, in their order, which is empty only after a stop. They check a GPU as a
// count does, and ignore the options' method and record. Options::transposed gives the transposed values. They throw
// InputError for an item that is not of its kind, and DeviceError.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "nqueens/count.hpp"
#include "nqueens/options.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// What a row set stands for. Bit i of a row set is row i.
enum class Part : std::uint8_t {
  kRing,   ///< The value of the ring that it names.
  kTerm,   ///< Its term. It must be canonical.
  kPlain,  ///< The solutions whose white queens stand on exactly these rows.
};

[[nodiscard]] std::vector<std::optional<Count>> count_parts(int n, Part part, std::span<const std::uint32_t> row_sets,
                                                            const Options& options = {});

/// Units of the whole count, as a record run numbers them.
[[nodiscard]] std::vector<std::optional<Count>> count_units(int n, std::span<const std::uint32_t> units,
                                                            const Options& options = {});

/// A board of n=12 or more has this many chunks, numbered from 0.
inline constexpr int kChunks = 4096;

[[nodiscard]] std::vector<std::optional<Count>> count_chunks(int n, std::span<const std::uint32_t> chunks,
                                                             const Options& options = {});

}  // namespace nqueens
#pragma GCC visibility pop
