// Reads the values that another run or another program states, and checks all that needs no search.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "methods/table.hpp"
#include "nqueens/count.hpp"
#include "nqueens/runs.hpp"
#include "run/ledger/format.hpp"

namespace nqueens::audit {

enum class ItemKind : std::uint8_t {
  kUnit,    ///< Our export: `unit,value`.
  kChunk,   ///< ColorSplit: `chunk sum`, or `chunk sum milliseconds ok`.
  kRowSet,  ///< pnqueens: `n,rowset_hex,weight,count`, with or without two counts of leaves.
};

/// It is small, since pnqueens's file of Q(29) has 39 million.
struct ForeignValue {
  Count value;
  /// A row set is replaced by the least of its orbit, which has the same plain count.
  std::uint32_t item = 0;
  std::uint32_t line : 28 = 0;
  /// As a row set's line states it, but at most 7.
  std::uint32_t weight : 3 = 1;
  /// Whether the line lacks the optional columns, and no heading above it says so.
  std::uint32_t is_short : 1 = 0;
};

struct ForeignFile {
  ItemKind kind = ItemKind::kUnit;
  /// Only row sets say it on each line.
  std::optional<int> n;
  /// The `# key value` lines of an export.
  std::map<std::string, std::string> header;
  std::deque<ForeignValue> values;
  /// The numbers of lines, in rising order. These lines end early, because the program that wrote them was killed.
  std::vector<std::uint32_t> cut_lines;
};

/// Throws InputError, naming the line, for anything that is neither a value of the file's kind nor a cut one, and for
/// a file with no values, a line over 64 KB or over 200 million lines.
ForeignFile read_foreign_file(std::istream& stream);

/// A file of another run or program, with all the checks that need no search.
class CheckedFile {
 public:
  /// Reads the file, and tells the options' on_warning of each fault that it adds to `findings`. `size` is the n that
  /// the file must be for, if that is known. Throws InputError for a file that cannot be used.
  CheckedFile(const std::filesystem::path& path, std::optional<int> size, const Options& options, Findings& findings);

  /// "unit", "chunk" or "row set".
  [[nodiscard]] std::string_view noun() const;
  /// "chunk 7 is 40 on line 3 of FILE".
  [[nodiscard]] std::string describe(const ForeignValue& value) const;
  /// Adds a mismatch to the findings, and warns of it unless there have been very many.
  void report(std::string_view fault) const;
  [[noreturn]] void refuse(std::string_view cause) const;

  const std::string name;
  /// Its values rise by item, and each item is there once.
  ForeignFile content;
  int n = 0;

  // Of an export.
  Config config;
  SharedJob job;
  bool fits_digest = true;

 private:
  void read(const std::filesystem::path& path, std::optional<int> size);
  void check_digest();
  void merge_repeats();
  /// Returns the sum of the items, and whether they are all that the board has.
  std::pair<Count, bool> check_items();
  void check_total(Count sum, bool whole);

  const Options& options_;
  Findings& findings_;
};

}  // namespace nqueens::audit
