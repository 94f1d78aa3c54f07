// How to count. The defaults suit the board and the machine, and no option changes a count.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string_view>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace nqueens {

enum class Method : std::uint8_t {
  kSplit,     ///< The colour split. By far the fastest, unless many squares are closed.
  kDfs,       ///< A depth-first search.
  kBaseline,  ///< The textbook search: on one thread of the CPU, or with Device::kCuda on GPUs.
};

enum class Device : std::uint8_t {
  kAuto,  ///< The GPUs if they would finish sooner, else the CPU. Works without a driver.
  kCpu,
  kCuda,  ///< Never falls back to the CPU.
};

/// The most that Method::kDfs exploits.
enum class Symmetry : std::uint8_t { kNone, kMirror, kFull };

/// Some of `count` shares of a run, of nearly equal cost: `width` of them from `index` on. The first is 0.
struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;
  std::uint64_t width = 1;
  /// Further shares, each as an index and a width.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> more;
};

/// A count that saves its values in `folder` as they arrive, and goes on from those that it finds there. Any number of
/// processes and machines may share the folder, and the number of shards may change between attempts.
struct RecordRun {
  std::filesystem::path folder;
  Shard shard;
};

struct Progress {
  double done = 0;          ///< From 0 to 1, by cost. Earlier attempts of a record run are included.
  double seconds = 0;       ///< Since this call's work began.
  double seconds_left = 0;  ///< An estimate.
  bool steady = false;      ///< Whether that estimate has held for a while. Until then it may be far out.
};

struct Pool;

struct Options {
  /// By default that of a saved run, or else kSplit for an empty board. Any other board gets kSplit or kDfs, whichever
  /// a sample says is faster.
  std::optional<Method> method;
  Device device = Device::kAuto;
  /// With Device::kCuda, the GPUs to use, as CUDA numbers them. Empty: every visible GPU.
  std::vector<int> cards;
  /// CPU threads. By default, as many as the affinity mask and the container's quota allow.
  std::optional<int> threads;
  /// For kDfs, and for kBaseline on GPUs: the queens on the board when a thread takes over.
  std::optional<int> depth;
  /// For kDfs only. By default kFull.
  std::optional<Symmetry> symmetry;
  /// The most bytes that caches on the host may hold. A small cap costs time. They never take over half of the
  /// container's or the job's limit.
  std::size_t memory = std::size_t{1} << 30;
  std::optional<RecordRun> record;

  /// Ends the count within five seconds.
  std::stop_token stop;

  // These are called on the thread that called the library. An exception from one ends the count and is passed on.

  /// Called several times a second.
  std::function<void(const Progress&)> on_progress;
  /// Told what is being done, such as which devices were chosen. The wording may change.
  std::function<void(std::string_view)> on_note;
  /// Told of trouble that the count survives, such as a dropped GPU or a damaged record.
  std::function<void(std::string_view)> on_warning;

  /// For kSplit only: counts each solution in the orientation that the usual count leaves out. It shares no product
  /// with that count, so equal totals confirm each other. As a record run it needs a folder of its own,
  /// which then resumes as transposed by itself.
  bool transposed = false;

  /// If set, a count or an audit leaves its units to other machines: see pool.hpp. An audit then expects GPUs there,
  /// unless `device` is Device::kCpu.
  const Pool* pool = nullptr;
};

}  // namespace nqueens
#pragma GCC visibility pop
