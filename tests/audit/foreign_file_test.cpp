#include "audit/foreign_file.hpp"

#include <gtest/gtest.h>

#include <sstream>

#include "support/errors.hpp"

namespace nqueens::audit {
namespace {

/// Each value as "kind item value;", and then each cut line as "cut line;".
std::string values_in(const std::string& text) {
  std::istringstream stream(text);
  const ForeignFile file = read_foreign_file(stream);
  std::ostringstream values;
  for (const ForeignValue& foreign : file.values) {
    values << "ucr"[static_cast<int>(file.kind)] << ' ' << foreign.item << ' ' << foreign.value << ';';
  }
  for (const std::uint32_t line : file.cut_lines) values << "cut " << line << ';';
  return values.str();
}

std::string utf16(std::string_view text) {
  std::string wide = "\xff\xfe";
  for (const char letter : text) wide += {letter, '\0'};
  return wide;
}

TEST(ForeignValues, ReadsChunksHoweverTheyWereSaved) {
  for (const std::string& text :
       std::vector<std::string>{"7 40\n9 0", "7 40 12 ok\n9 0 3 ok\n", "\ufeff7\t40\r\n\r\n9\t0\r\n", "7 40\r9 0\r",
                                "My run\nchunk;sum\n\"7\";\"40\";\n9;0;\n", utf16("7 40\r\n9 0\r\n"),
                                "# a note here\n7,40\n9,0\n", "```text\n7 40\n9 0\n```\n"}) {
    EXPECT_EQ(values_in(text), "c 7 40;c 9 0;") << text;
  }
}

TEST(ForeignValues, ReadsRowSetsOfFilesThatWereJoined) {
  const std::string header = "# pnqueens n=12 stride=1\nn,rowset_hex,weight,count,even_leaves,odd_leaves\n";
  EXPECT_EQ(values_in(header + "12,000000db,4,17,5,6\n" + header + "12,00000010,2,0,0,0\n"), "r 219 17;r 16 0;");
}

TEST(ForeignValues, ReadsAnExport) {
  EXPECT_EQ(values_in("# nqueens-export 1\nunit,value\n5000,28898919943828158328\n"), "u 5000 28898919943828158328;");
}

TEST(ForeignValues, LeavesOutALineThatAKillHasCut) {
  for (const auto& [text, values] : std::vector<std::pair<std::string, std::string>>{
           {"7 40 12 ok\n9 3", "c 7 40;cut 2;"},
           {"9 3\n7 40 12 ok\n", "c 7 40;cut 1;"},
           {"9\n7 40 12 ok\n9 36 1\n9 36 1 ok\n8 36 1 o\n", "c 7 40;c 9 36;cut 1;cut 3;cut 5;"},
           {"12,db,4,17,5,6\n12,129,4,1", "r 219 17;cut 2;"},
           {"n,rowset_hex,weight,count,even_leaves,odd_leaves\n12,129,4,1\n12,db,4,17,5,6", "r 219 17;cut 2;"}}) {
    EXPECT_EQ(values_in(text), values) << text;
  }
}

TEST(ForeignValues, NamesTheLineThatItCannotRead) {
  for (const auto& [text, phrase] : std::vector<std::pair<std::string, std::string>>{
           {"", "no whole values"},
           {"7 40\n#DIV/0!,3", "line 2: a spreadsheet"},
           {std::string(3'000'000, '7'), "line 1: it has over 65536 bytes"},
           {"4096 1", "line 1: '4096' is no chunk"},
           {"7 2.56E+18", "all its digits"},
           {"7 1,234", "line 1: it has the wrong number of columns"},
           {"12,db,4,17,5,6,0", "line 1: it has too many columns"},
           {"7 40 12 ok\n8 4\n9 4\n", "line 2: it and the next lack columns"},
           {"7 40 12 ok\n7 99 5 FAIL\n", "line 2: it ends in 'FAIL'"},
           {"7 40\nx9 4", "line 2"},
           {"x7 40\n9 4", "line 1"},
           {"n,rowset_hex,weight,count\nn/a,db,4,17\n12,db,4,17", "line 2"},
           {"12,db,4,17\n13,db,4,17", "line 2: it is for n=13"},
           {"12,1000,4,17", "no row set"},
           {"unit,value\n1,2", "lost its first lines"}}) {
    EXPECT_TRUE(test::is_refused([file = text] { values_in(file); }, phrase)) << phrase;
  }
}

}  // namespace
}  // namespace nqueens::audit
