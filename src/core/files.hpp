// Reads files as lines of text, and writes files whole.
#pragma once

#include <iconv.h>

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace nqueens {

/// Reads lines with any line ends, in constant memory. UTF-16 comes back as UTF-8. Other bytes come back as they are,
/// since all that our formats need of a code page is its ASCII.
class LineReader {
 public:
  /// A line of more than `longest` bytes comes back cut to one more than that.
  LineReader(std::istream& stream, std::size_t longest);

  /// The next line, without its end or a byte-order mark, and valid until the next call. The stream tells of an error.
  std::optional<std::string_view> next();

  /// Of the line read last, from 1.
  [[nodiscard]] std::size_t line_number() const { return line_number_; }

  /// Whether that line had a line end.
  [[nodiscard]] bool ended_line() const { return ended_; }

 private:
  /// Refills `text_`. False at the end of the file.
  bool refill();
  /// Fills `line_` up to a line end or past the limit. False at the end of the file.
  bool read_piece();

  std::istream& stream_;
  std::size_t longest_;
  bool at_start_ = true;
  std::shared_ptr<std::remove_pointer_t<iconv_t>> from_utf16_;
  std::string text_;
  std::string_view unread_;
  std::string line_;
  bool ended_ = false;
  std::size_t line_number_ = 0;
};

/// Replaces the file in one step. Throws StorageError.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace nqueens
