#include "core/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <istream>
#include <system_error>
#include <utility>

#include "core/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens {
namespace {

constexpr std::size_t kBlockBytes = 16384;
constexpr std::string_view kByteOrderMark = "\ufeff";

/// Null unless the file starts with UTF-16's mark, or with the zero half of an ASCII character. The detectors of ICU,
/// uchardet and libmagic take short 8-bit boards for UTF-16, or miss it without its mark. glibc has UCS-2 built in,
/// where UTF-16 needs a module, and no format of ours gives a meaning to the characters that it lacks.
const char* wide_encoding_of(std::string_view start) {
  if (start.size() < 2) return nullptr;
  if (start.starts_with("\xff\xfe") || start[1] == '\0') return "UCS-2LE";
  return start.starts_with("\xfe\xff") || start[0] == '\0' ? "UCS-2BE" : nullptr;
}

std::string to_utf8(std::string wide, iconv_t converter) {
  std::string text;
  std::string converted(2 * wide.size(), '\0');
  char* from = wide.data();
  for (std::size_t left = wide.size() / 2 * 2; left > 0;) {
    char* to = converted.data();
    std::size_t room = converted.size();
    iconv(converter, &from, &left, &to, &room);
    text.append(converted.data(), to);
    if (left == 0) break;
    text += "\ufffd";
    from += 2;
    left -= 2;
  }
  // `echo >>` ends such a file with one byte. Any other odd byte becomes one that readers refuse.
  if (wide.size() % 2 == 1) text += wide.back() == '\n' ? '\n' : '\0';
  return text;
}

}  // namespace

LineReader::LineReader(std::istream& stream, std::size_t longest) : stream_(stream), longest_(longest) {}

bool LineReader::refill() {
  text_.resize(kBlockBytes);
  text_.resize(stream_.read(text_.data(), kBlockBytes).gcount());
  if (const char* encoding = std::exchange(at_start_, false) ? wide_encoding_of(text_) : nullptr) {
    from_utf16_.reset(iconv_open("UTF-8", encoding), iconv_close);
  }
  if (from_utf16_) text_ = to_utf8(std::move(text_), from_utf16_.get());
  unread_ = text_;
  return !unread_.empty();
}

bool LineReader::read_piece() {
  line_.clear();
  const auto has_more = [&] { return !unread_.empty() || refill(); };
  if (!has_more()) return false;
  for (ended_ = false; !ended_ && line_.size() <= longest_ && has_more();) {
    const std::string_view room = unread_.substr(0, longest_ + 1 - line_.size());
    const std::size_t length =
        std::ranges::find_if(room, [](char byte) { return byte == '\n' || byte == '\r'; }) - room.begin();
    line_ += room.substr(0, length);
    ended_ = length < room.size();
    const bool by_return = ended_ && room[length] == '\r';
    unread_.remove_prefix(length + (ended_ ? 1 : 0));
    if (by_return && has_more() && unread_.front() == '\n') unread_.remove_prefix(1);
  }
  return true;
}

std::optional<std::string_view> LineReader::next() {
  // The rest of a long line is passed over only now, since it may have no end.
  while (line_.size() > longest_) read_piece();
  if (!read_piece()) return std::nullopt;
  ++line_number_;
  const bool marked = line_.starts_with(kByteOrderMark) && line_.size() <= longest_;
  return std::string_view(line_).substr(marked ? kByteOrderMark.size() : 0);
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path draft = path.string() + ".part";
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  std::error_code error;
  if (file) std::filesystem::rename(draft, path, error);
  if (file && !error) return;
  const std::string cause = file ? error.message() : std::generic_category().message(errno);
  std::filesystem::remove(draft, error);
  throw StorageError(fmt::format("cannot write {}: {}", printable(path.string()), cause));
}

}  // namespace nqueens
