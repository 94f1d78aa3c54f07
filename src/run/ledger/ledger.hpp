// What the files of a run's folder say, what of that can be believed, and how new values are saved there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/clock.hpp"
#include "nqueens/runs.hpp"
#include "run/ledger/format.hpp"
#include "run/scheduler.hpp"

namespace nqueens::ledger {

/// A source gave this value for a unit.
struct Fact {
  Count value;
  std::uint32_t source = 0;

  friend bool operator==(const Fact&, const Fact&) = default;
};

/// One file's source, with how much it computed.
struct Attempt {
  Source source;
  std::string file;
  std::size_t units = 0;
  double cost = 0;
  /// From its start to its last record.
  std::uint64_t milliseconds = 0;
};

/// A set of facts: neither the order of files and records nor their repetition changes what follows from it.
/// Units go by their position in the job, which must outlive this.
class Facts {
 public:
  explicit Facts(const Job& job);

  /// Adds what is sound in a file, and notes the rest in damage(). Throws InputError if the file belongs to another
  /// job or to a newer format.
  void add_file(std::istream& stream, const std::string& name);

  [[nodiscard]] const Job& job() const { return *job_; }
  [[nodiscard]] std::optional<std::size_t> position_of(UnitId unit) const;
  [[nodiscard]] std::span<const Attempt> attempts() const { return attempts_; }
  [[nodiscard]] const Source& source_of(const Fact& fact) const { return attempts_[fact.source].source; }
  [[nodiscard]] std::span<const Fact> facts(std::size_t position) const { return facts_[position]; }
  /// Whether the unit was given different values.
  [[nodiscard]] bool is_contested(std::size_t position) const;
  /// A line for each file that is not wholly sound.
  [[nodiscard]] std::span<const std::string> damage() const { return damage_; }
  /// One line that names the unit, each of its values, and who gave that value.
  [[nodiscard]] std::string describe_values(std::size_t position) const;

 private:
  std::uint32_t attempt_of(const Header& header, const std::string& file);
  bool add_record(const Record& record, std::uint32_t attempt);

  const Job* job_;
  Count permutations_;
  std::vector<std::vector<Fact>> facts_;
  std::vector<Attempt> attempts_;
  std::map<std::string, std::uint32_t> attempt_by_header_;
  std::vector<std::string> damage_;
};

/// n!, which no count on a board of that size can exceed.
Count permutations(int n);

// The rules of trust, which trust.cpp defines. Nothing else decides whether a value stands or is confirmed.

/// A set of opinions, with a bit for each. An opinion is a body of search code: engines that run the same code give one
/// opinion between them, on however many devices, since a bug would repeat in all of them.
using Opinions = std::uint32_t;

/// Empty for an engine that is not known to compute this scheme.
Opinions opinion_of(std::string_view engine, std::string_view scheme);

/// A GPU carries its UUID from host to host, but a CPU is known only by its host.
bool same_device(const Source& one, const Source& other);

bool is_on_cpu(const Source& source);

/// "DEVICE of HOST".
inline std::string name_of(const Source& source) { return source.device + " of " + source.host; }

/// Who vouches for a value.
enum class Support : std::uint8_t {
  kNone,       ///< The unit has no value that stands.
  kSingle,     ///< One opinion on one device, however often.
  kRepeated,   ///< One opinion on several devices. That rules out a faulty device, but not a bug.
  kConfirmed,  ///< Two opinions.
};

/// The facts, judged.
///  - A device is proved wrong if it gave one value where two opinions gave another. From then on it vouches only for
///    values that it reached by two opinions itself, which lets a machine with nothing but its CPU finish a run.
///  - A unit's only value stands if any device vouches for it.
///  - Of several values, one stands if it alone is confirmed.
class Ledger : public Facts {
 public:
  explicit Ledger(Facts all);

  [[nodiscard]] std::optional<Count> value(std::size_t position) const;
  [[nodiscard]] Support support(std::size_t position) const;
  [[nodiscard]] bool is_disputed(std::size_t position) const { return is_contested(position) && !value(position); }
  /// Empty unless every unit has its value.
  [[nodiscard]] std::optional<Count> total() const;

  /// The opinions that vouch for any of the unit's values.
  [[nodiscard]] Opinions opinions(std::size_t position) const;
  [[nodiscard]] bool is_proved_wrong(const Source& device) const;
  /// The name_of() each.
  [[nodiscard]] std::vector<std::string> wrong_devices() const;

  /// For a unit that has facts but no value: why not, and what a user can do about it.
  [[nodiscard]] std::string describe_doubt(std::size_t position) const;

 private:
  using Facts::add_file;

  [[nodiscard]] bool vouches(std::size_t position, const Fact& fact) const;
  /// The opinions that gave this value, among the facts for which `counts` is true.
  [[nodiscard]] Opinions opinions_for(std::size_t position, Count value, const auto& counts) const;
  [[nodiscard]] bool is_confirmed(std::size_t position, Count value) const;

  // By attempt.
  std::vector<Opinions> opinion_;
  std::vector<bool> on_wrong_device_;
  /// An attempt for each device that was proved wrong.
  std::vector<std::uint32_t> proved_wrong_;
};

/// Where a run stands, apart from its total, which must first be set against the published one.
RunStatus summarize(const Ledger& ledger);

/// See RunStatus::projection. It is in projection.cpp.
std::optional<Projection> project_total(const Ledger& ledger);

Export export_of(const Ledger& ledger);

// The folder, which folder.cpp reads and writes.

/// Reads every ledger file in the folder. A folder that does not exist is an empty ledger.
/// Throws InputError as Facts::add_file() does, and StorageError if a file cannot be read.
Ledger read_ledger(const std::filesystem::path& folder, const Job& job);

/// The same, and tells the options' on_warning of damaged files and of devices that were proved wrong.
Ledger load_ledger(const std::filesystem::path& folder, const Job& job, const Options& options);

void warn_of_wrong_devices(const Ledger& ledger, const Options& options);

/// Throws InputError if the folder belongs to another job, or the symmetric counts in its subfolders to another board.
/// A name without a scheme stands for any job of its board.
void require_own(const std::filesystem::path& folder, const JobName& job);

/// The job that the folder belongs to, if it has a sound file.
std::optional<JobName> find_job(const std::filesystem::path& folder);

/// The same. Throws InputError if it holds no ledger file, and UnfinishedError if it holds
/// only damaged ones.
JobName identify_ledger(const std::filesystem::path& folder);

/// This program on this host. Its id and its start are left empty.
Source local_source(const std::string& device, const std::string& engine);

/// Writes one new file of a ledger. Nobody else writes to that file, so it needs no lock. The file only grows, and is
/// closed between saves, because synced drives and NFS may show nothing of a file that is still open. Every failure
/// throws StorageError.
class LedgerWriter {
 public:
  /// Creates the folder if need be. The source gets its id here, and a start that lies `head_start` seconds back.
  /// Throws InputError as require_own() does, even if the other job starts at the same moment.
  LedgerWriter(const std::filesystem::path& folder, const Job& job, Source source, double head_start = 0);

  /// Returns once the values are on the disk.
  void save(std::span<const UnitValue> values);

 private:
  Header header_;
  std::filesystem::path path_;
  double head_start_;
  Stopwatch stopwatch_;
};

}  // namespace nqueens::ledger
