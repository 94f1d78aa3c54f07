// The text of ledger files and of exports, as docs/formats.md specifies it. Every later release must read version 1.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/engine.hpp"
#include "core/files.hpp"
#include "nqueens/board.hpp"
#include "nqueens/count.hpp"
#include "nqueens/options.hpp"
#include "nqueens/runs.hpp"

namespace nqueens::ledger {

/// How ledgers and exports say which job they belong to.
struct JobName {
  /// n, and unless the board is empty, each row's open squares in hexadecimal: "8", or "4 e f f f".
  std::string board;
  std::string scheme;

  friend bool operator==(const JobName&, const JobName&) = default;
};

JobName name_of(const Job& job);

/// A board with the same open squares as the one named. Throws InputError.
Board board_of(const JobName& name);

/// Why a file or folder of the job `found` is refused.
std::string describe_clash(const JobName& found, const JobName& wanted);

/// For messages: "n=12 by split".
std::string describe(const JobName& name);

/// The one hash behind checksums and digests, so that anyone can check them with sha256sum. It has 64 hexadecimal
/// digits, in lower case.
std::string sha256(std::string_view text);

inline constexpr std::string_view kLedgerExtension = ".ledger";

/// Who wrote a file: one engine on one device, in one attempt.
struct Source {
  std::string id;
  std::string program;
  /// The SHA-256 of the file that holds the program. Older ledgers lack it.
  std::string binary;
  std::string host;
  std::string device;
  std::string engine;
  Role role = Role::kCount;
  Shard shard;
  /// Milliseconds since 1970. Times serve only to show a rate.
  std::uint64_t started = 0;
};

struct Header {
  JobName job;
  Source source;
  /// Enters the checksum of each record, which is thus valid under this header only.
  std::string checksum;
};

struct Record {
  UnitId unit = 0;
  Count value;
  /// Since the source started.
  std::uint64_t milliseconds = 0;
};

Header make_header(JobName job, Source source);

/// Whole lines.
std::string to_text(const Header& header);
std::string to_text(const Record& record, const Header& header);

/// Reads one file from its start.
class LedgerParser {
 public:
  explicit LedgerParser(std::istream& stream);

  /// Empty if the header is cut or damaged. Throws InputError if the file has a newer format.
  std::optional<Header> read_header();

  /// Calls `visit` for each further line that is not blank, with no record if the line is cut or damaged.
  void read_records(const Header& header, const std::function<void(const std::optional<Record>&)>& visit);

  /// Of the line read last, from 1.
  [[nodiscard]] std::size_t line_number() const { return reader_.line_number(); }

 private:
  bool next_line();

  LineReader reader_;
  std::string line_;
};

inline constexpr std::string_view kExportMagic = "nqueens-export";
inline constexpr std::string_view kExportVersion = "1";

/// A run's values as CSV, which is the same whatever devices gave them.
struct Export {
  struct Row {
    UnitId unit = 0;
    Count value;
  };

  JobName job;
  /// The job's units, of which an unfinished run has fewer rows.
  std::uint64_t units = 0;
  /// By rising unit.
  std::vector<Row> rows;
  /// As stated. Empty for an unfinished run.
  std::optional<Count> total;
};

/// The SHA-256 of all the lines of to_text() but the last, which states it.
std::string digest_of(const Export& values);

std::string to_text(const Export& values);

}  // namespace nqueens::ledger
