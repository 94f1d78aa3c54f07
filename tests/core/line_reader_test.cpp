#include <gtest/gtest.h>

#include <sstream>
#include <vector>

#include "core/files.hpp"

namespace nqueens {
namespace {

using Lines = std::vector<std::string>;

Lines lines_of(const std::string& bytes, std::size_t longest = 100000) {
  std::istringstream stream(bytes);
  LineReader reader(stream, longest);
  Lines lines;
  while (const std::optional<std::string_view> line = reader.next()) lines.emplace_back(*line);
  EXPECT_EQ(reader.line_number(), lines.size());
  return lines;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(LineReader, TakesAnyLineEnds) {
  EXPECT_EQ(lines_of(""), Lines{});
  EXPECT_EQ(lines_of("a\nb\r\nc\r\rd"), (Lines{"a", "b", "c", "", "d"}));
  EXPECT_EQ(lines_of("\ufeffa\n\ufeffb\n"), (Lines{"a", "b"}));
}

TEST(LineReader, TakesUtf16InEitherOrderWithOrWithoutItsMark) {
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(lines_of(utf16(u"\ufeff♛.\r\n.Q", big_endian)), (Lines{"♛.", ".Q"}));
    EXPECT_EQ(lines_of(utf16(u".♛\n", big_endian) + '\n'), (Lines{".♛", ""}));
    EXPECT_EQ(lines_of(utf16(u"a\U0001F451b", big_endian)), Lines{"a\ufffd\ufffdb"});
  }
}

TEST(LineReader, LeavesACodePageAsItIs) { EXPECT_EQ(lines_of("caf\xe9\n.Q"), (Lines{"caf\xe9", ".Q"})); }

TEST(LineReader, DoesNotDependOnWhereABlockEnds) {
  for (std::size_t length = 16380; length < 16388; ++length) {
    const Lines expected{std::string(length, 'a'), "b"};
    EXPECT_EQ(lines_of(expected[0] + "\r\nb"), expected);
    EXPECT_EQ(lines_of(utf16(std::u16string(length, 'a') + u"\r\nb", false)), expected);
  }
}

TEST(LineReader, CutsALongLineAndReadsOn) {
  EXPECT_EQ(lines_of(std::string(50000, 'a') + "\nb", 3), (Lines{"aaaa", "b"}));
}

}  // namespace
}  // namespace nqueens
