#include "ledger/format.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "ledger/sha256.hpp"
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

}  // namespace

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

}  // namespace nqueens::ledger
