#include "bench/external.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "bench/json.hpp"
#include "bench/process.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

constexpr std::string_view kSizeMark = "{n}";
constexpr std::string_view kCountMark = "{count}";
constexpr std::array<std::pair<std::string_view, double>, 3> kTimeMarks{{{"{s}", 1}, {"{ms}", 1e-3}, {"{us}", 1e-6}}};
/// A number that one of these follows is no count.
constexpr std::array<std::string_view, 14> kUnits = {"%",   "ns",   "us",     "µs",      "ms",           "msec",         "s",
                                                     "sec", "secs", "second", "seconds", "milliseconds", "microseconds", "min"};
constexpr std::string_view kBlanks = " \t";
/// The engines of version 1.0. A later engine's name stays free, since users' programs may have it already.
constexpr std::array<std::string_view, 5> kReservedNames = {"baseline", "dfs-cpu", "dfs-cuda", "split-cpu",
                                                            "split-cuda"};

std::vector<std::string> split_words(std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char next = command[i];
    if (quote == 0 && (next == ' ' || next == '\t' || next == '\n')) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    const bool escapes = next == '\\' && i + 1 < command.size() &&
                         (quote == 0 || (quote == '"' && (command[i + 1] == '"' || command[i + 1] == '\\')));
    if (escapes) {
      words.back() += command[++i];
    } else if (quote == 0 && (next == '"' || next == '\'')) {
      quote = next;
    } else if (quote != 0 && next == quote) {
      quote = 0;
    } else {
      words.back() += next;
    }
  }
  if (quote != 0) throw InputError(fmt::format("the command '{}' has a {} that is never closed", command, quote));
  return words;
}

bool is_in_word(char character) { return is_digit(character) || is_letter(character); }

/// A space stands for what lies outside the text.
char character_at(std::string_view text, std::size_t position) { return position < text.size() ? text[position] : ' '; }

/// A number in a program's output, with what stands before and after it.
struct Number {
  std::string_view before;
  std::string_view text;
  std::string_view after;

  Number(std::string_view output, std::string_view part)
      : before(output.data(), part.data()), text(part), after(output.substr(before.size() + part.size())) {}

  [[nodiscard]] std::string digits() const {
    std::string digits(text);
    std::erase(digits, ',');
    return digits;
  }
};

/// Each run of digits, with its sign, its exponent, and the points, commas and colons between its digits.
std::vector<Number> numbers_in(std::string_view output) {
  const auto at = [&](std::size_t position) { return character_at(output, position); };
  const auto joint_at = [&](std::size_t position) -> std::size_t {
    if (lower_case(at(position)) == 'e') return at(position + 1) == '-' || at(position + 1) == '+' ? 2 : 1;
    return at(position) == '.' || at(position) == ',' || at(position) == ':' ? 1 : 0;
  };
  std::vector<Number> numbers;
  for (std::size_t end = 0; end < output.size(); ++end) {
    if (!is_digit(output[end])) continue;
    const bool has_prefix = (at(end - 1) == '-' || at(end - 1) == '.') && !is_in_word(at(end - 2)) &&
                            at(end - 2) != at(end - 1);  // "8-1", "no.1" and "...1" have none
    const std::size_t begin = has_prefix ? end - 1 : end;
    while (is_digit(at(end + joint_at(end)))) end += joint_at(end) + 1;
    numbers.emplace_back(output, output.substr(begin, end - begin));
  }
  return numbers;
}

/// Whether it has commas between thousands, as 14,200 does.
bool is_grouped(std::string_view text) {
  const std::vector<std::string_view> groups = split_at(text, ',');
  return groups.size() > 1 && groups.front().size() <= 3 && to_number(groups.front()) > 0 &&
         std::all_of(groups.begin() + 1, groups.end(), [](auto group) { return group.size() == 3 && to_number(group); });
}

/// The whole numbers between the commas and colons of one such as 8,92,0.001. Negative ones are among them, since that
/// is how a count that overflowed may look.
std::vector<Number> fields_of(const Number& number, std::string_view output) {
  std::vector<Number> fields;
  for (const std::string_view between_commas : split_at(number.text, ',')) {
    for (const std::string_view field : split_at(between_commas, ':')) {
      if (field.find_first_not_of("-0123456789") == std::string_view::npos) fields.emplace_back(output, field);
    }
  }
  return fields;
}

/// Whether `text` starts with `words`, and ends no number early. Programs pad their columns, so blanks count for
/// nothing.
template <typename Text>
bool starts_like(Text text, Text words) {
  auto next = text.begin();
  char last = ' ';
  for (const char wanted : words) {
    if (kBlanks.find(wanted) != std::string_view::npos) continue;
    next = std::find_if(next, text.end(), [](char found) { return kBlanks.find(found) == std::string_view::npos; });
    if (next == text.end() || *next++ != wanted) return false;
    last = wanted;
  }
  return !is_digit(last) || next == text.end() || !is_digit(*next);
}

/// Whether the number stands where the pattern has `mark`.
bool fits(const Number& number, std::string_view pattern, std::string_view mark) {
  const std::size_t at = pattern.find(mark);
  const auto backwards = [](std::string_view text) { return std::ranges::subrange(text.rbegin(), text.rend()); };
  return at != std::string_view::npos && starts_like(backwards(number.before), backwards(pattern.substr(0, at))) &&
         starts_like(number.after, pattern.substr(at + mark.size()));
}

/// The last one that fits a pattern with {count}.
std::optional<std::string> count_by_pattern(std::string_view output, std::string_view pattern) {
  std::optional<std::string> found;
  for (const Number& number : numbers_in(output)) {
    std::vector<Number> readings = fields_of(number, output);
    if (is_grouped(number.text)) readings.push_back(number);
    for (const Number& reading : readings) {
      if (fits(reading, pattern, kCountMark)) found = reading.digits();
    }
  }
  return found;
}

/// Whether the number is a time or a share, or belongs to a word such as "x86".
bool is_no_count(const Number& number) {
  const std::string_view rest = number.after.substr(std::min(number.after.find_first_not_of(kBlanks), number.after.size()));
  const auto is_unit = [&](std::string_view unit) {
    return rest.starts_with(unit) && !is_letter(character_at(rest, unit.size()));
  };
  return is_letter(character_at(number.before, number.before.size() - 1)) || is_letter(character_at(number.after, 0)) ||
         std::ranges::any_of(kUnits, is_unit) || std::ranges::count(number.text, ':') > 1;
}

/// The whole numbers that are neither a time nor, unless there is no other, the board's size.
std::vector<Number> possible_counts(std::string_view output, std::string_view time_pattern, int n) {
  std::vector<Number> possible;
  const char* own_time = nullptr;
  for (const Number& number : numbers_in(output)) {
    const auto is_time = [&](const auto& mark) { return fits(number, time_pattern, mark.first); };
    if (std::ranges::any_of(kTimeMarks, is_time)) own_time = number.text.data();
    if (is_no_count(number)) continue;
    if (is_grouped(number.text)) possible.push_back(number);
    else std::ranges::copy(fields_of(number, output), std::back_inserter(possible));
  }
  std::erase_if(possible, [&](const Number& number) { return number.text.data() == own_time; });
  const auto is_size = [size = std::to_string(n)](const Number& number) { return number.text == size; };
  if (!std::ranges::all_of(possible, is_size)) std::erase_if(possible, is_size);
  return possible;
}

/// The words before the number on its line, back to the previous number other than n, or else the word after it.
std::string pattern_for(const Number& number, int n) {
  constexpr std::size_t kLongest = 40;
  std::string_view words = number.before.substr(number.before.size() - std::min(number.before.size(), kLongest));
  words.remove_prefix(words.find_last_of("\r\n'{}") + 1);  // the last three could not be typed into a pattern
  std::string pattern;
  std::string_view rest = words;
  for (const Number& earlier : numbers_in(words)) {
    if (earlier.text == std::to_string(n)) pattern.append(rest.data(), earlier.text.data()).append(kSizeMark);
    else pattern.clear();
    rest = earlier.after;
  }
  pattern.append(rest).erase(0, pattern.find_first_not_of(" \t,;"));
  const std::string_view after = number.after.substr(0, kLongest);
  const std::string_view word(after.begin(), std::find_if_not(after.begin() + (after.starts_with(' ') ? 1 : 0), after.end(), is_letter));
  std::string plain = fmt::format("{}{}{}", pattern, kCountMark, pattern.empty() ? word : "");
  const auto is_padding = [](char left, char right) { return left == ' ' && right == ' '; };
  std::ranges::replace(plain, '\t', ' ');
  plain.erase(std::ranges::unique(plain, is_padding).begin(), plain.end());
  return std::string(trimmed(plain));
}

void fill_in(std::string& text, std::string_view mark, int value) {
  for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at)) {
    text.replace(at, mark.size(), std::to_string(value));
  }
}

/// Patterns for the last few numbers, each with what it reads. Only the user knows which of them is the count.
std::string suggestions(std::string_view output, const std::vector<Number>& possible, const std::string& name, int n) {
  constexpr std::size_t kMostSuggestions = 3;
  std::set<std::string> patterns;
  std::vector<std::string> offers;
  for (auto number = possible.rbegin(); number != possible.rend() && offers.size() < kMostSuggestions; ++number) {
    const std::string pattern = pattern_for(*number, n);
    if (!patterns.insert(pattern).second) continue;
    std::string filled = pattern;
    fill_in(filled, kSizeMark, n);
    offers.insert(offers.begin(), fmt::format("{}='{}' reads {}", name, pattern,
                                              count_by_pattern(output, filled).value_or("nothing")));
  }
  return as_utf8(printable(fmt::to_string(fmt::join(offers, "; "))));
}

/// Gives the pattern of NAME=PATTERN to the program of that name.
void assign_pattern(std::string_view text, std::string External::* pattern, std::span<External> externals) {
  const std::size_t equals = text.find('=');
  const std::string name = as_utf8(printable(trimmed(text.substr(0, equals))));
  const auto external = std::ranges::find(externals, name, &External::name);
  if (external == externals.end()) throw InputError(fmt::format("no --external is named {}", name));
  if (!(*external.*pattern).empty()) throw InputError(fmt::format("{} has two patterns of one kind: give one", name));
  *external.*pattern = text.substr(equals + 1);
}

/// How often the pattern of NAME=PATTERN has the mark.
int count_marks(std::string_view text, std::string_view mark) {
  int marks = 0;
  for (std::size_t at = text.find(mark, text.find('=')); at != std::string_view::npos; at = text.find(mark, at + 1)) {
    ++marks;
  }
  return marks;
}

}  // namespace

External parse_external(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::string_view name = trimmed(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty() || text.find(kSizeMark, equals) == std::string_view::npos) {
    throw InputError(fmt::format("'{}' is no external program: write NAME='COMMAND {}'", text, kSizeMark));
  }
  if (std::ranges::count(kReservedNames, name) > 0) {
    throw InputError(fmt::format("{} is one of our engines: give the external program another name", name));
  }
  External external{as_utf8(printable(name)), split_words(text.substr(equals + 1))};
  // A program that is built for one board or setting has a mark in its name, and is looked for in its turn.
  const std::string& program = external.words.front();
  if (program.find('{') == std::string::npos && !can_run(program)) {
    throw InputError(fmt::format("cannot run '{}': there is no such executable file, and no shell is used", program));
  }
  return external;
}

void parse_time_pattern(std::string_view text, std::span<External> externals) {
  int marks = 0;
  for (const auto& [mark, unit] : kTimeMarks) marks += count_marks(text, mark);
  if (marks != 1) {
    throw InputError(fmt::format(
        "'{}' is no pattern for a time: write the program's words with one of {{s}}, {{ms}} and {{us}} for the number, "
        "as in NAME='kernel: {{ms}} ms'",
        text));
  }
  assign_pattern(text, &External::time_pattern, externals);
}

void parse_count_pattern(std::string_view text, std::span<External> externals) {
  if (count_marks(text, kCountMark) != 1) {
    throw InputError(fmt::format(
        "'{}' is no pattern for a count: write the program's words with one {{count}} for the number, and {{n}} for "
        "the board's size if need be, as in NAME='Q({{n}}) = {{count}}'",
        text));
  }
  assign_pattern(text, &External::count_pattern, externals);
}

bool has_mark(const External& external, std::string_view mark) {
  return std::ranges::any_of(external.words, [&](const std::string& word) { return word.find(mark) < word.size(); });
}

External filled_in(const Series& series, int n) {
  const std::array<std::pair<std::string_view, std::optional<int>>, 4> values{
      {{kSizeMark, n}, {kThreadsMark, series.threads}, {kCardsMark, series.gpus}, {kDepthMark, series.depth}}};
  External external = series.program;
  for (const auto& [mark, value] : values) {
    if (!value) continue;
    for (std::string& word : external.words) fill_in(word, mark, *value);
    fill_in(external.time_pattern, mark, *value);
    fill_in(external.count_pattern, mark, *value);
  }
  return external;
}

std::optional<double> stated_time(std::string_view output, std::string_view pattern) {
  std::optional<double> found;
  for (const Number& number : numbers_in(output)) {
    const char* const end = number.after.data();
    double value = 0;
    // The 5 of 1,5 or of 0:05 is no number of its own.
    if (std::from_chars(number.text.data(), end, value).ptr != end || number.text.starts_with('-')) continue;
    for (const auto& [mark, unit] : kTimeMarks) {
      if (fits(number, pattern, mark)) found = value * unit;
    }
  }
  return found;
}

std::optional<std::string> stated_count(std::string_view output, const External& program, int n) {
  if (!program.count_pattern.empty()) return count_by_pattern(output, program.count_pattern);
  const std::vector<Number> possible = possible_counts(output, program.time_pattern, n);
  if (possible.empty()) return std::nullopt;
  const std::string count = possible.back().digits();
  if (std::ranges::all_of(possible, [&](const Number& number) { return number.digits() == count; })) return count;
  throw InputError(fmt::format("{} printed several numbers that could be its count for n={}: say which with "
                               "--external-count, where {}",
                               program.name, n, suggestions(output, possible, program.name, n)));
}

std::string without_colours(std::string_view text) {
  std::string plain;
  for (std::size_t escape = text.find("\x1b["); escape != std::string_view::npos; escape = text.find("\x1b[")) {
    plain += text.substr(0, escape);
    text.remove_prefix(std::min(text.find_first_not_of("0123456789;:?", escape + 2), text.size() - 1) + 1);
  }
  return plain.append(text);
}

}  // namespace nqueens::bench
