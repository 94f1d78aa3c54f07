// The text of a ledger file, as docs/formats.md specifies it. Every later release must read version 1.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "base/line_reader.hpp"
#include "ledger/job_name.hpp"
#include "nqueens/count.hpp"
#include "nqueens/options.hpp"
#include "nqueens/runs.hpp"

namespace nqueens::ledger {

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

}  // namespace nqueens::ledger
