// The `split` method: its jobs and its CPU engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/mask.hpp"
#include "methods/method.hpp"
#include "nqueens/parts.hpp"

namespace nqueens::split {

const CountingMethod& method();

/// Only a build with CUDA defines it.
GpuMethod gpu_method();

inline constexpr std::string_view kWholeScheme = "split";
inline constexpr std::string_view kTransposedScheme = "split-transposed";
inline constexpr std::string_view kBoardScheme = "split-board";

// The speeds of a Zen 4 core and of a simulated SM of an RTX 5090, to within a quarter from n=24 to 30. Both skip many
// of the nodes that a plain search would visit.
inline constexpr double kNodesPerCoreSecond = 2e9;
inline constexpr double kNodesPerSmSecond = 1.75e10;

/// How the CPU engine fills a table. Tests and benchmarks fix the choice.
enum class Filling : std::uint8_t {
  kCheapest,
  kSearch,
  kJoin,  ///< Wherever the join is possible at all.
};

struct Settings {
  /// Whether a ring's members and twin slices share tables, and whether a GPU's tracks and pairs share searches. Audits
  /// turn it off to test those rules.
  bool share_tables = true;
  /// Caps the memory on the host: half for caches, and half for the threads' buffers, which get at least 1 MB each.
  /// A small cap costs time, never the answer.
  std::size_t memory = std::size_t{1} << 30;
  bool count_work = false;
  Filling filling = Filling::kCheapest;
};

/// The whole count of the empty board.
Job make_job(int n, bool transposed = false);

/// The whole count of any board.
Job make_job(const Board& board);

/// A job with a unit for each distinct item, whose id is the item. Throws InputError for an item of the wrong kind.
Job make_part_job(int n, Part part, std::span<const Mask> items, bool transposed = false);

/// Whether its rings have members that share tables.
inline bool has_rings(const Board& board) { return board.empty() && board.size() % 2 == 0; }

/// A chunk holds the row sets that agree in their top bits, of which there are this many.
inline constexpr int kChunkBits = 12;
static_assert(kChunks == 1 << kChunkBits);

/// The canonical row sets whose terms add up to a chunk. Throws InputError if there is no such chunk.
std::vector<Mask> rows_of_chunk(int n, std::uint64_t chunk);

std::unique_ptr<Engine> make_cpu_engine(const Job& job, const Settings& settings, int threads);

/// See CountingMethod::forecast_on_cpu.
std::optional<Forecast> forecast_on_cpu(const Job& job, const Settings& settings, int threads, double seconds,
                                        const std::stop_token& stop);

/// The instruction set that the CPU engine uses on this CPU, by Highway's name for it.
std::string vector_target();

}  // namespace nqueens::split
