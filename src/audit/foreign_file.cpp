#include "audit/foreign_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <istream>
#include <span>
#include <system_error>

#include "core/files.hpp"
#include "core/mask.hpp"
#include "core/row_sets.hpp"
#include "core/text.hpp"
#include "methods/split/split.hpp"
#include "nqueens/parts.hpp"
#include "run/ledger/ledger.hpp"
#include "run/published.hpp"

namespace nqueens::audit {
namespace {

using Words = std::vector<std::string_view>;

/// A spreadsheet may pad a line with a separator for each of its 16,384 columns.
constexpr std::size_t kLongestLine = 65536;
/// The row sets of n=32 take 150 million.
constexpr std::uint32_t kMostLines = 200'000'000;
constexpr std::size_t kMostHeaderKeys = 1000;

constexpr std::array<std::string_view, 5> kExportKeys = {"board", "scheme", "units", "total", "sha256"};

constexpr std::string_view kFormats =
    "give an export of nqueens, ColorSplit's 'chunk sum' lines, or pnqueens's 'n,rowset_hex,weight,count' records";

/// For messages.
std::string excerpt(std::string_view word) {
  constexpr std::size_t kShown = 48;
  return fmt::format("'{}{}'", printable(word.substr(0, kShown)), word.size() > kShown ? "..." : "");
}

/// What a spreadsheet writes in place of a number that it has lost, such as #DIV/0!, #N/A or ####.
bool is_error_cell(const Words& words) {
  const std::string_view name = words.front().substr(1);
  const bool has_name =
      name.ends_with('!') || name.ends_with('?') || name == "N/A" || (name.size() > 2 && name.ends_with('#'));
  return has_name && words.size() > 1 && to_number(words[1], 16);
}

class ForeignParser {
 public:
  void parse(std::string_view text, std::uint32_t line) {
    line_ = line;
    if (line > kMostLines) refuse("no program's records have so many lines");
    if (text.size() > kLongestLine) refuse(fmt::format("it has over {} bytes: {}", kLongestLine, kFormats));
    const std::string plain = without_typography(text);
    // A spreadsheet may have changed the separators, and added quotes and empty cells at the end.
    const Words words = words_of(plain, " \t,;\"");
    if (words.empty() || words.front().starts_with("```")) return;
    if (words.front().starts_with('#')) return read_comment(words);
    if (is_heading(words)) return;
    if (!kind_) kind_ = kind_of(words);
    if (kind_ == ItemKind::kRowSet) read_row_set(words);
    else read_numbered(words);
  }

  ForeignFile finish() {
    // Among lines that have the optional columns, one that lacks them may have lost digits too.
    if (has_long_lines_) {
      for (const ForeignValue& value : file_.values) {
        if (value.is_short) file_.cut_lines.push_back(value.line);
      }
      std::erase_if(file_.values, [](const ForeignValue& value) { return value.is_short; });
      std::ranges::sort(file_.cut_lines);
    } else if (first_unlike_) {
      line_ = *first_unlike_;
      refuse(fmt::format("it has the wrong number of columns, as after an added one or a thousands separator: {}",
                         kFormats));
    }
    const auto adjacent = [](std::uint32_t line, std::uint32_t next) { return next == line + 1; };
    if (const auto cut = std::ranges::adjacent_find(file_.cut_lines, adjacent); cut != file_.cut_lines.end()) {
      line_ = *cut;
      refuse("it and the next lack columns that other lines have, which a kill does not explain");
    }
    if (file_.values.empty() && file_.header.empty())
      throw InputError(fmt::format("it holds no whole values: {}", kFormats));
    file_.kind = kind_.value_or(ItemKind::kUnit);
    return std::move(file_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const { throw InputError(fmt::format("line {}: {}", line_, cause)); }

  void read_comment(const Words& words) {
    if (is_error_cell(words))
      refuse(fmt::format("a spreadsheet has put {} in place of a number", excerpt(words.front())));
    if (words.size() < 3 || (file_.header.empty() && words[1] != ledger::kExportMagic)) return;
    if (kind_.value_or(ItemKind::kUnit) != ItemKind::kUnit)
      refuse("an export begins here, after another program's records");
    if (file_.header.size() > kMostHeaderKeys) refuse("no export has so many lines that start with #");
    std::string value(words[2]);
    for (const std::string_view word : std::span(words).subspan(3)) value += fmt::format(" {}", word);
    const std::string& first = file_.header.try_emplace(std::string(words[1]), value).first->second;
    if (first != value && std::ranges::count(kExportKeys, words[1]) > 0) {
      refuse(fmt::format("it states '{}' a second time, with another value", words[1]));
    }
  }

  /// A title above the values, or the columns' names, which recur in files that were joined.
  bool is_heading(const Words& words) {
    const std::string_view first = words.front();
    if (first == "nqueens-ledger") refuse("this is one file of a run: give its folder");
    if (first == "unit" && file_.header.empty()) refuse("this export has lost its first lines, which start with #");
    if (first == "n" && words.size() >= 4 && words[1] == "rowset_hex") {
      named_short_ = words.size() == 4;
      has_long_lines_ = has_long_lines_ || !named_short_;
      if (!kind_ && file_.header.empty()) kind_ = ItemKind::kRowSet;
    }
    if (first == "n" || first == "unit" || first == "chunk") return named_columns_ = true;
    if (kind_ || named_columns_ || is_digit(first.front())) return false;
    // A line of values must not pass for a title just because its first value is damaged.
    const auto is_value = [](std::string_view word) { return word == "ok" || to_number(word, 16); };
    return words.size() == 1 || !std::all_of(words.begin() + 1, words.end(), is_value);
  }

  /// Empty if the line does not show its kind, which happens when it was cut short.
  [[nodiscard]] std::optional<ItemKind> kind_of(const Words& words) const {
    if (!file_.header.empty()) return ItemKind::kUnit;
    if (words.size() == 2 || words.back() == "ok") return ItemKind::kChunk;
    return words.size() == 4 || words.size() == 6 ? std::optional(ItemKind::kRowSet) : std::nullopt;
  }

  /// `least` is the number of words on the shortest line of this kind.
  void note_cut(const Words& words, std::size_t least) {
    if (!to_number(words.front())) refuse(kFormats);
    file_.cut_lines.push_back(line_);
    if (words.size() > least + 2)
      refuse(fmt::format("it has too many columns, as after an added one or a thousands separator: {}", kFormats));
    if (words.size() > least && !first_unlike_) first_unlike_ = line_;
  }

  void add(std::uint64_t item, std::string_view digits, bool is_short, std::uint64_t weight = 1) {
    const std::optional<Count> value = to_count(digits);
    if (!value) refuse(fmt::format("{} is not a count with all its digits", excerpt(digits)));
    file_.values.push_back({*value, static_cast<std::uint32_t>(item), line_,
                            static_cast<std::uint32_t>(std::min<std::uint64_t>(weight, 7)), is_short ? 1U : 0U});
  }

  void read_numbered(const Words& words) {
    const bool chunks = kind_ == ItemKind::kChunk;
    const bool is_long = chunks && words.size() == 4 && words.back() == "ok";
    if (chunks && words.size() == 4 && !std::string_view("ok").starts_with(words.back())) {
      refuse(fmt::format("it ends in {}, and not in 'ok'", excerpt(words.back())));
    }
    if (words.size() != 2 && !is_long) return note_cut(words, 2);
    has_long_lines_ = has_long_lines_ || is_long;
    const std::optional<std::uint64_t> item = to_number(words[0]);
    if (!item || *item > (chunks ? kChunks - 1 : UINT32_MAX)) {
      refuse(fmt::format("{} is no {}", excerpt(words[0]), chunks ? "chunk from 0 to 4095" : "unit"));
    }
    add(*item, words[1], chunks && !is_long);
  }

  void read_row_set(const Words& words) {
    if (words.size() != 4 && words.size() != 6) return note_cut(words, 4);
    has_long_lines_ = has_long_lines_ || words.size() == 6;
    const std::optional<std::uint64_t> size = to_number(words[0]);
    if (!size || *size > kMaxSize) refuse(fmt::format("{} is no board's size", excerpt(words[0])));
    const auto n = static_cast<int>(*size);
    if (file_.n.value_or(n) != n) refuse(fmt::format("it is for n={}, and the lines before it for n={}", n, *file_.n));
    file_.n = n;
    const std::optional<std::uint64_t> rows = to_number(words[1], 16);
    if (!rows || *rows > full_mask(n)) refuse(fmt::format("{} is no row set of {} bits", excerpt(words[1]), n));
    const std::optional<std::uint64_t> weight = to_number(words[2]);
    if (!weight) refuse(fmt::format("{} is no weight", excerpt(words[2])));
    add(split::least_of_orbit(static_cast<Mask>(*rows), n), words[3], words.size() == 4 && !named_short_, *weight);
  }

  ForeignFile file_;
  std::uint32_t line_ = 0;
  std::optional<ItemKind> kind_;
  bool named_columns_ = false;
  bool named_short_ = false;
  bool has_long_lines_ = false;
  /// It has more words than a short line, so it is a cut one only if there are long lines.
  std::optional<std::uint32_t> first_unlike_;
};

constexpr std::size_t kMostFaultsShown = 100;

bool has_every_chunk(const std::deque<ForeignValue>& values, int n) {
  for (std::uint32_t chunk = 0; chunk < kChunks; ++chunk) {
    if (std::ranges::binary_search(values, chunk, {}, &ForeignValue::item)) continue;
    if (!split::rows_of_chunk(n, chunk).empty()) return false;
  }
  return true;
}

}  // namespace

ForeignFile read_foreign_file(std::istream& stream) {
  ForeignParser parser;
  LineReader reader(stream, kLongestLine);
  while (const std::optional<std::string_view> line = reader.next())
    parser.parse(*line, static_cast<std::uint32_t>(reader.line_number()));
  if (stream.bad()) throw InputError("it cannot be read");
  return parser.finish();
}

CheckedFile::CheckedFile(const std::filesystem::path& path, std::optional<int> size, const Options& options,
                         Findings& findings)
    : name(printable(path.string())), options_(options), findings_(findings) {
  try {
    read(path, size);
  } catch (const InputError& error) {
    refuse(error.what());
  }
  if (const std::vector<std::uint32_t>& cut = content.cut_lines; !cut.empty()) {
    warn(options, fmt::format("{} has {}, from line {}: a cut line is left out", name, counted(cut.size(), "cut line"),
                              cut.front()));
  }
  std::sort(content.values.begin(), content.values.end(), [](const ForeignValue& one, const ForeignValue& other) {
    return one.item != other.item ? one.item < other.item : one.line < other.line;
  });
  if (job) check_digest();
  merge_repeats();
  const auto [sum, whole] = check_items();
  check_total(sum, whole);
}

std::string_view CheckedFile::noun() const {
  constexpr std::array<std::string_view, 3> kNouns = {"unit", "chunk", "row set"};
  return kNouns.at(static_cast<std::size_t>(content.kind));
}

std::string CheckedFile::describe(const ForeignValue& value) const {
  const std::string item =
      content.kind == ItemKind::kRowSet ? fmt::format("{:x}", value.item) : std::to_string(value.item);
  return fmt::format("{} {} is {} on line {} of {}", noun(), item, value.value.to_string(), std::uint32_t{value.line},
                     name);
}

void CheckedFile::report(std::string_view fault) const {
  if (++findings_.mismatches <= kMostFaultsShown) warn(options_, fmt::format("mismatch: {}", fault));
  else if (findings_.mismatches == kMostFaultsShown + 1) warn(options_, "further mismatches are only counted");
}

void CheckedFile::refuse(std::string_view cause) const {
  throw InputError(fmt::format("cannot use {}: {}", name, printable(cause)));
}

void CheckedFile::read(const std::filesystem::path& path, std::optional<int> size) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError(std::generic_category().message(errno));
  content = read_foreign_file(stream);
  if (content.kind == ItemKind::kUnit) {
    const auto stated = [&](std::string_view key) { return content.header[std::string(key)].substr(0, 400); };
    if (stated(ledger::kExportMagic) != ledger::kExportVersion) {
      throw InputError(fmt::format("its format, version {}, needs a newer nqueens", stated(ledger::kExportMagic)));
    }
    const ledger::JobName job_name{stated("board"), stated("scheme")};
    const Board board = ledger::board_of(job_name);
    config = make_config(board, job_name.scheme, options_);
    job = make_job(board, config);
    if (ledger::name_of(*job) != job_name)
      throw InputError(fmt::format("there is no job {}", ledger::describe(job_name)));
    content.n = board.size();
  }
  if (!content.n && !size) throw InputError("a file of chunks does not say its board: give --size N");
  n = content.n ? *content.n : *size;
  if (size.value_or(n) != n) throw InputError(fmt::format("it belongs to n={}, not to n={}", n, *size));
  if (content.kind == ItemKind::kChunk && (n < split::kChunkBits || n > kMaxSize)) {
    throw InputError(fmt::format("there are chunks from n={} to {}, and none at n={}", split::kChunkBits, kMaxSize, n));
  }
}

/// The digest is that of the text as it was exported, which an editor's quotes or line ends do not change.
void CheckedFile::check_digest() {
  ledger::Export stated{.job = ledger::name_of(*job),
                        .units = to_number(content.header["units"]).value_or(0),
                        .total = to_count(content.header["total"])};
  for (const ForeignValue& value : content.values) stated.rows.push_back({value.item, value.value});
  fits_digest = ledger::digest_of(stated) == content.header["sha256"];
  if (stated.units != job->units.size()) {
    report(fmt::format("{} states {}, and this job has {}", name, counted(stated.units, "unit"), job->units.size()));
  }
}

void CheckedFile::merge_repeats() {
  std::deque<ForeignValue>& values = content.values;
  std::size_t kept = 0;
  std::size_t equal = 0;
  for (const ForeignValue& value : values) {
    if (kept == 0 || values[kept - 1].item != value.item) {
      values[kept++] = value;
    } else if (const ForeignValue& first = values[kept - 1];
               first.value != value.value || first.weight != value.weight) {
      report(fmt::format("{}, but line {} gives it again as {}", describe(first), std::uint32_t{value.line},
                         first.value != value.value ? value.value.to_string() : "the same with another weight"));
    } else {
      ++equal;
    }
  }
  values.resize(kept);
  if (equal > 0)
    warn(options_, fmt::format("{} repeats {}: each counts once here, but adding up the lines would give another sum",
                               name, counted(equal, noun())));
}

std::pair<Count, bool> CheckedFile::check_items() {
  const Count most = ledger::permutations(n);
  Count sum;
  std::uint64_t row_sets = 0;
  for (const ForeignValue& value : content.values) {
    if (job && !std::ranges::binary_search(job->units, UnitId{value.item}, {}, &Unit::id)) {
      refuse(fmt::format("line {}: this job has no unit {}", std::uint32_t{value.line}, value.item));
    }
    if (content.kind == ItemKind::kRowSet) {
      const auto orbit = static_cast<std::uint32_t>(split::orbit_size(value.item, n));
      if (value.weight != orbit)
        report(fmt::format("{}, but its weight there is not the right one, {}", describe(value), orbit));
      if (split::is_balanced(value.item, n)) row_sets += orbit;
    }
    if (value.value > most || sum > most) report(describe(value) + ", which is more than any board of this size has");
    else sum += value.value * std::uint32_t{value.weight};
  }
  if (job) return {sum, content.values.size() == job->units.size()};
  // There are as many balanced row sets as ways to choose half the rows.
  return {sum, content.kind == ItemKind::kRowSet ? row_sets == sets_of(n, n / 2) : has_every_chunk(content.values, n)};
}

void CheckedFile::check_total(Count sum, bool whole) {
  const Board board = job ? job->board : Board(n);
  const std::string items = counted(content.values.size(), noun());
  if (job && !content.header["total"].empty() && fits_digest && !whole)
    report(fmt::format("{} states a total, but has only {}", name, items));
  if (!whole) {
    note(options_, fmt::format("{} has {}, and so not the whole board", name, items));
    if (job) findings_.unfinished = name + " is the export of an unfinished run";
    const std::optional<Published> published = published_total(n);
    if (published && published->confirmed && sum > published->total) {
      report(fmt::format("{} adds up to {} already, which is over the published Q({})", name, sum.to_string(), n));
    }
    return;
  }
  findings_.file_total = sum;
  note(options_, fmt::format("{} has all {}, which add up to {}", name, items, sum.to_string()));
  if (const std::string& stated = content.header["total"]; job && !stated.empty() && to_count(stated) != sum) {
    report(
        fmt::format("{} states the total {}, but its units add up to {}", name, stated.substr(0, 48), sum.to_string()));
  }
  if (!compare_with_published(board, sum, options_).empty()) {
    report(fmt::format("{} adds up to {}, but the published Q({}) is {}", name, sum.to_string(), n,
                       published_total(n).value().total.to_string()));
  }
}

}  // namespace nqueens::audit
