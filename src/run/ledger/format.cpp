#include "run/ledger/format.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>

#include <array>
#include <map>

#include "core/mask.hpp"
#include "core/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::ledger {
namespace {

constexpr std::string_view kMagic = "nqueens-ledger";
constexpr std::uint64_t kVersion = 1;
constexpr std::size_t kChecksumDigits = 12;
constexpr std::size_t kLongestField = 400;
constexpr std::size_t kLongestLine = 1000;
constexpr std::size_t kLongestHeader = 20000;

using Fields = std::map<std::string, std::string, std::less<>>;

std::string checksum_of(std::string_view text) { return sha256(text).substr(0, kChecksumDigits); }

std::string record_checksum(std::string_view body, const Header& header) {
  return checksum_of(fmt::format("{} {}", header.checksum, body));
}

std::string field(std::string_view key, std::string_view value) {
  const std::string line = printable(fmt::format("{} {}", key, value.substr(0, kLongestField)));
  return std::string(trimmed(line)) + '\n';
}

/// All the lines before the checksum's.
std::string header_body(const JobName& job, const Source& source) {
  return field(kMagic, std::to_string(kVersion)) + field("id", source.id) + field("board", job.board) +
         field("scheme", job.scheme) + field("program", source.program) +
         (source.binary.empty() ? "" : field("binary", source.binary)) + field("host", source.host) +
         field("device", source.device) + field("engine", source.engine) +
         field("role", source.role == Role::kVerify ? "verify" : "count") +
         field("shard", fmt::format("{}/{}", source.shard.index, source.shard.count)) +
         field("started", std::to_string(source.started));
}

std::optional<Header> to_header(Fields& fields) {
  const std::optional<Shard> shard = to_shard(fields["shard"]);
  const std::optional<std::uint64_t> started = to_number(fields["started"]);
  if (to_number(fields[std::string(kMagic)]) != kVersion || !shard || !started) return std::nullopt;
  return Header{.job = {fields["board"], fields["scheme"]},
                .source = {.id = fields["id"],
                           .program = fields["program"],
                           .binary = fields["binary"],
                           .host = fields["host"],
                           .device = fields["device"],
                           .engine = fields["engine"],
                           .role = fields["role"] == "verify" ? Role::kVerify : Role::kCount,
                           .shard = *shard,
                           .started = *started},
                .checksum = fields["check"]};
}

std::optional<Record> to_record(std::string_view line, const Header& header) {
  const std::vector<std::string_view> words = split_at(line, ' ');
  if (words.size() != 4 || words[3] != record_checksum(line.substr(0, line.rfind(' ')), header)) return std::nullopt;
  const std::optional<std::uint64_t> unit = to_number(words[0]);
  const std::optional<Count> value = to_count(words[1]);
  const std::optional<std::uint64_t> milliseconds = to_number(words[2]);
  if (!unit || !value || !milliseconds) return std::nullopt;
  return Record{*unit, *value, *milliseconds};
}

std::string body_of(const Export& values) {
  std::string text = fmt::format("# {} {}\n# board {}\n# scheme {}\n# units {}\nunit,value\n", kExportMagic,
                                 kExportVersion, values.job.board, values.job.scheme, values.units);
  for (const Export::Row& row : values.rows) text += fmt::format("{},{}\n", row.unit, row.value.to_string());
  return text + (values.total ? fmt::format("# total {}\n", values.total->to_string()) : "# unfinished\n");
}

}  // namespace

JobName name_of(const Job& job) {
  const int n = job.board.size();
  std::string board = std::to_string(n);
  if (!job.board.empty()) {
    for (int row = 0; row < n; ++row) board += fmt::format(" {:x}", job.board.open(row));
  }
  return {board, job.scheme};
}

Board board_of(const JobName& name) {
  const std::vector<std::string_view> words = split_at(name.board, ' ');
  const auto number = [&](std::size_t index, int base, std::uint64_t most) {
    const std::optional<std::uint64_t> value = index < words.size() ? to_number(words[index], base) : std::nullopt;
    if (!value || *value > most) throw InputError(fmt::format("'{}' names no board", name.board));
    return static_cast<Mask>(*value);
  };
  const int n = static_cast<int>(number(0, 10, kMaxSize));
  Board board(n);
  if (words.size() == 1) return board;
  for (int row = 0; row < n; ++row) {
    const Mask open = number(row + 1, 16, full_mask(n));
    for (int column = 0; column < n; ++column) {
      if (!contains(open, column)) board.block({row, column});
    }
  }
  // The only queen that closes no square.
  if (n == 1 && board.empty()) board.place({0, 0});
  return board;
}

std::string describe(const JobName& name) {
  const std::size_t space = name.board.find(' ');
  const std::string squares =
      space == std::string::npos ? "" : fmt::format(" (open squares{})", name.board.substr(space));
  return fmt::format("n={}{}{}{}", name.board.substr(0, space), squares, name.scheme.empty() ? "" : " by ",
                     name.scheme);
}

std::string describe_clash(const JobName& found, const JobName& wanted) {
  return fmt::format("it belongs to {}, not to {}: give each run a folder of its own", describe(found),
                     describe(wanted));
}

std::string sha256(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data()) == nullptr) {
    throw Error("OpenSSL cannot compute SHA-256: check its configuration");
  }
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string digits;
  for (const unsigned char byte : digest) {
    digits += kDigits[byte >> 4];
    digits += kDigits[byte & 15];
  }
  return digits;
}

Header make_header(JobName job, Source source) {
  std::string checksum = checksum_of(header_body(job, source));
  return {std::move(job), std::move(source), std::move(checksum)};
}

std::string to_text(const Header& header) {
  return header_body(header.job, header.source) + field("check", header.checksum);
}

std::string to_text(const Record& record, const Header& header) {
  const std::string body = fmt::format("{} {} {}", record.unit, record.value.to_string(), record.milliseconds);
  return fmt::format("{} {}\n", body, record_checksum(body, header));
}

LedgerParser::LedgerParser(std::istream& stream) : reader_(stream, kLongestLine) {}

bool LedgerParser::next_line() {
  while (const std::optional<std::string_view> line = reader_.next()) {
    line_ = trimmed(*line);
    if (!line_.empty()) return true;
  }
  return false;
}

std::optional<Header> LedgerParser::read_header() {
  Fields fields;
  std::string version;
  // The lines between the version and the checksum.
  std::string body;
  while (!fields.contains("check") && body.size() < kLongestHeader && next_line()) {
    const std::string key = line_.substr(0, line_.find(' '));
    if (fields.empty() && key != kMagic) return std::nullopt;
    fields.emplace(key, printable(trimmed(std::string_view(line_).substr(key.size()))));
    if (version.empty()) version = line_ + '\n';
    else if (key != "check") body += line_ + '\n';
  }
  const auto is_sound_after = [&](const std::string& first_line) {
    return fields["check"] == checksum_of(first_line + body);
  };
  // A checksum that fits our own version shows that the number is damaged, not newer.
  const std::string& number = fields[std::string(kMagic)];
  if (to_number(number) > kVersion && !is_sound_after(field(kMagic, std::to_string(kVersion)))) {
    throw InputError(fmt::format("its format, version {}, needs a newer nqueens", number));
  }
  return is_sound_after(version) ? to_header(fields) : std::nullopt;
}

void LedgerParser::read_records(const Header& header, const std::function<void(const std::optional<Record>&)>& visit) {
  while (next_line()) visit(to_record(line_, header));
}

std::string digest_of(const Export& values) { return sha256(body_of(values)); }

std::string to_text(const Export& values) {
  const std::string body = body_of(values);
  return fmt::format("{}# sha256 {}\n", body, sha256(body));
}

}  // namespace nqueens::ledger
