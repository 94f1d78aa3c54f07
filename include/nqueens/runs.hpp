// Follows, audits and publishes the folder of a record run, which count() writes when Options::record is set.
//
// Each function that is given a folder takes the board and the method from the folder, and tells the options'
// on_warning of damaged files. It throws InputError if the folder holds no run, several, or one of a newer format;
// StorageError if it cannot be read; and UnfinishedError if every file in it is damaged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "nqueens/board.hpp"
#include "nqueens/count.hpp"
#include "nqueens/options.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

enum class Role : std::uint8_t { kCount, kVerify };

/// All that one engine of one program version did on one device.
struct Contribution {
  std::string host;
  std::string device;
  std::string engine;
  std::string program;
  Role role = Role::kCount;
  std::size_t units = 0;
  /// Of the run's expected work, from 0 to 1.
  double share = 0;
  double seconds = 0;
  /// The SHA-256 of the executable or library. Empty in a ledger of version 1.0.
  std::string binary;
};

/// A unit that was given different values.
struct Dispute {
  std::uint64_t unit = 0;
  /// The one that stands, once that is settled.
  std::optional<Count> value;
  /// Each value and who gave it, in one line.
  std::string testimony;
};

/// Where an unfinished run's total is heading, with an interval that is meant to hold it 19 times in 20.
struct Projection {
  double total = 0;
  double least = 0;
  double most = 0;
};

struct RunStatus {
  /// It has the open squares of the board that was counted.
  Board board{0};
  std::string scheme;
  /// Present only when the run is whole, and `wrong_total` is empty.
  std::optional<Count> total;
  /// Empty unless the run is whole and its sum differs from a confirmed published count, which this then says.
  std::string wrong_total;
  /// From 0 to 1, by expected work.
  double done = 0;
  std::size_t units = 0;
  std::size_t units_done = 0;
  /// Those whose value two independent opinions gave. docs/audits.md says which engines are independent.
  std::size_t units_confirmed = 0;
  /// Those whose value only one opinion gave, but on two devices.
  std::size_t units_repeated = 0;
  std::vector<Dispute> disputed;
  std::vector<Dispute> settled;
  std::size_t damaged_files = 0;
  /// Over the last hour in which anything was counted.
  std::optional<double> done_per_hour;
  /// That of the slowest shard. Empty until enough has been counted to tell.
  std::optional<double> seconds_left;
  /// As in the latest attempt.
  std::uint64_t shards = 1;
  std::vector<std::uint64_t> unfinished_shards;
  std::vector<Contribution> contributions;
  /// Each device that gave one value where two independent opinions gave another.
  std::vector<std::string> wrong_devices;
  /// Those whose value only such devices gave. They are not among `units_done`, and a count computes them again.
  std::size_t units_distrusted = 0;
  /// Empty if the run is whole, or its finished units are too few or no fair sample.
  std::optional<Projection> projection;
  /// For the empty boards from n=30: where the published counts point, to about 0.3%. It confirms nothing.
  std::optional<double> expected_total;
  /// Empty unless the total, or the whole interval of the projection, is over 1% from that, which this then says.
  std::string unexpected;
};

[[nodiscard]] RunStatus run_status(const std::filesystem::path& folder, const Options& options = {});

struct RunExport {
  /// The CSV of docs/formats.md. It is there even if the total is wrong, since its values are how to find the cause.
  std::string text;
  /// Those that have no value yet.
  std::size_t missing_units = 0;
  /// The SHA-256 that the last line states.
  std::string digest;
  /// As in RunStatus.
  std::string wrong_total;
};

[[nodiscard]] RunExport export_run(const std::filesystem::path& folder, const Options& options = {});

struct VerifyOptions {
  /// How many to compute afresh. Empty: all, and then the audit resumes.
  std::optional<std::uint64_t> sample = 32;
  /// Empty: random, so that whoever made the run or the file cannot foresee the sample.
  std::optional<std::uint64_t> seed;
  Shard shard;
  /// Compares with this export, or these records of ColorSplit or pnqueens, and saves nothing.
  std::optional<std::filesystem::path> against;
  /// For verify_file(): the n of a file that does not say it.
  std::optional<int> size;
};

struct Findings {
  /// A line for each comparison that was made, with its result.
  std::vector<std::string> results;
  /// The items that this call recomputed, or set against a ledger.
  std::size_t compared = 0;
  /// Of a run's units that were found equal or inherited: those that now stand confirmed, those only repeated on a
  /// second device, and the rest.
  std::size_t confirmed = 0;
  std::size_t repeated = 0;
  std::size_t gained_nothing = 0;
  /// What a file adds up to, if it has every item.
  std::optional<Count> file_total;
  /// Items whose new value differs from any stored one, and other faults of a file. The options' on_warning is told of
  /// them.
  std::size_t mismatches = 0;
  /// Why the audit is not complete. Empty if it is.
  std::string unfinished;
  /// As in RunStatus.
  std::string wrong_total;
  /// The items that an audit of all did not compute, because the folder already had all that it could add.
  std::size_t inherited = 0;
  /// That of the sample, if one was drawn.
  std::optional<std::uint64_t> seed;
  /// What a sample that passed rules out, as a sentence.
  std::string rules_out;

  [[nodiscard]] bool passed() const { return mismatches == 0 && unfinished.empty() && wrong_total.empty(); }
};

/// Recomputes the chosen units and those in dispute, until each is confirmed or the options' devices have no further
/// opinion to give. It saves its values in the run. Also throws DeviceError as count() does.
[[nodiscard]] Findings verify_run(const std::filesystem::path& folder, const VerifyOptions& selection = {},
                                  const Options& options = {});

/// Checks an export, or records of ColorSplit or pnqueens, and trusts only what it recomputes. With Options::record an
/// audit of all keeps its own values in that folder, and resumes. Throws InputError for a file that is none of these,
/// is damaged, or has nothing to compare.
[[nodiscard]] Findings verify_file(const std::filesystem::path& file, const VerifyOptions& selection = {},
                                   const Options& options = {});

}  // namespace nqueens
#pragma GCC visibility pop
