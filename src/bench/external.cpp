// Reads the options that name another program, and the output of that program.
#include "bench/external.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

constexpr std::string_view kSizeMark = "{n}";
constexpr std::string_view kCountMark = "{count}";
constexpr std::array<std::pair<std::string_view, double>, 3> kTimeMarks{{{"{s}", 1}, {"{ms}", 1e-3}, {"{us}", 1e-6}}};
/// A number that one of these follows is no count.
constexpr std::array<std::string_view, 17> kUnits = {
    "%",      "ns",      "us",           "µs",           "ms",  "msec",   "s",       "sec",  "secs",
    "second", "seconds", "milliseconds", "microseconds", "min", "thread", "threads", "cores"};
/// The first board whose count is long enough for its digits to be grouped.
constexpr int kFirstGroupedSize = 11;
constexpr std::string_view kBlanks = " \t";

bool is_among(std::string_view set, char character) { return set.find(character) != std::string_view::npos; }
bool is_in_word(char character) { return is_digit(character) || is_letter(character); }

std::vector<std::string> split_words(std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char next = command[i];
    if (quote == 0 && is_among(" \t\n", next)) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    const bool escapes =
        next == '\\' && i + 1 < command.size() && (quote == 0 || (quote == '"' && is_among(R"("\)", command[i + 1])));
    if (escapes) words.back() += command[++i];
    else if (quote == 0 && is_among(R"("')", next)) quote = next;
    else if (quote != 0 && next == quote) quote = 0;
    else words.back() += next;
  }
  if (quote != 0) throw InputError(fmt::format("the command '{}' has a {} that is never closed", command, quote));
  return words;
}

/// A space stands for what lies outside the text.
char character_at(std::string_view text, std::size_t position) { return position < text.size() ? text[position] : ' '; }

/// A number in a program's output. Its text is a part of that output.
struct Number {
  std::string_view output;
  std::string_view text;

  [[nodiscard]] std::string_view before() const { return {output.begin(), text.begin()}; }
  [[nodiscard]] std::string_view after() const { return {text.end(), output.end()}; }
};

/// Each run of digits, with its sign, its exponent, and the points, commas and colons between its digits.
std::vector<Number> numbers_in(std::string_view output) {
  const auto at = [&](std::size_t position) { return character_at(output, position); };
  const auto joint_at = [&](std::size_t position) -> std::size_t {
    if (lower_case(at(position)) == 'e') return is_among("-+", at(position + 1)) ? 2 : 1;
    return is_among(".,:", at(position)) ? 1 : 0;
  };
  std::vector<Number> numbers;
  for (std::size_t end = 0; end < output.size(); ++end) {
    if (!is_digit(output[end])) continue;
    const bool has_prefix = is_among("-.", at(end - 1)) && !is_in_word(at(end - 2)) &&
                            at(end - 2) != at(end - 1);  // "8-1", "no.1" and "...1" have none
    const std::size_t begin = has_prefix ? end - 1 : end;
    while (is_digit(at(end + joint_at(end)))) end += joint_at(end) + 1;
    numbers.push_back({output, output.substr(begin, end - begin)});
  }
  return numbers;
}

/// What stands between these separators in one such as 8,92,0.001.
std::vector<Number> fields_of(const Number& number, std::string_view separators) {
  std::vector<Number> fields;
  for (const std::string_view field : words_of(number.text, separators)) fields.push_back({number.output, field});
  return fields;
}

/// Negative ones are among them, since that is how a count that overflowed may look.
std::vector<Number> whole_fields_of(const Number& number) {
  std::vector<Number> fields = fields_of(number, ",:");
  std::erase_if(fields,
                [](const Number& field) { return field.text.find_first_not_of("-0123456789") < field.text.size(); });
  return fields;
}

bool starts_with_unit(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return std::ranges::any_of(kUnits, [&](std::string_view unit) {
    return text.starts_with(unit) && !is_letter(character_at(text, unit.size()));
  });
}

/// The output with 14,200 and 14 200 as 14200, for each of these separators. The board's size is no first group, as
/// "10,724" shows, and a time is no last one.
std::string ungrouped(std::string_view output, std::string_view separators, int n) {
  const auto at = [&](std::size_t position) { return character_at(output, position); };
  const auto digits_end = [&](std::size_t begin) {
    return std::min(output.find_first_not_of("0123456789", begin), output.size());
  };
  const auto joins_digits = [&](std::size_t position) {
    return is_among(".,:", at(position)) && is_digit(at(position - 1)) && is_digit(at(position + 1));
  };
  std::string text;
  for (std::size_t begin = 0, end = 0; begin < output.size(); begin = end) {
    end = std::max(digits_end(begin), begin + 1);
    const std::string_view first = output.substr(begin, end - begin);
    text += first;
    const char separator = at(end);
    if (!is_among(separators, separator) || first.size() > 3 || !(to_number(first) > 0) || first == std::to_string(n) ||
        joins_digits(begin - 1) || is_letter(at(begin - 1))) {
      continue;
    }
    const auto ends_count = [&](std::size_t position) {
      return !joins_digits(position) && !starts_with_unit(output.substr(position));
    };
    std::size_t last = end;
    while (at(last) == separator && digits_end(last + 1) == last + 4) last += 4;
    if (last > end && !ends_count(last)) last = separator == ' ' ? last - 4 : end;
    for (; end < last; end += 4) text += output.substr(end + 1, 3);
  }
  return text;
}

/// A decimal number with a point or a comma, or else hours, minutes and seconds as on a clock. There is none for
/// 1,250, which could be either of two numbers.
std::optional<double> time_in(const Number& number) {
  double total = 0;
  for (const std::string_view field : words_of(number.text, ":")) {
    std::string text(field);
    if (const std::size_t comma = text.find(','); comma != std::string::npos) {
      if (comma <= 3 && text.size() == comma + 4 && text[0] != '0') return std::nullopt;
      text[comma] = '.';
    }
    double value = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value).ptr != end || text[0] == '-') return std::nullopt;
    total = 60 * total + value;
  }
  return total;
}

/// Whether `text` starts with `words`, and ends no number early. Programs pad their columns, so blanks count for
/// nothing.
template <typename Text>
bool starts_like(const Text& text, const Text& words) {
  auto next = text.begin();
  char last = ' ';
  for (const char wanted : words) {
    if (is_among(kBlanks, wanted)) continue;
    next = std::find_if(next, text.end(), [](char found) { return !is_among(kBlanks, found); });
    if (next == text.end() || *next != wanted) return false;
    ++next;
    last = wanted;
  }
  return !is_digit(last) || next == text.end() || !is_digit(*next);
}

/// Whether the number stands where the pattern has `mark`.
bool fits(const Number& number, std::string_view pattern, std::string_view mark) {
  const std::size_t at = pattern.find(mark);
  const auto backwards = [](std::string_view text) { return std::ranges::subrange(text.rbegin(), text.rend()); };
  return at != std::string_view::npos && starts_like(backwards(number.before()), backwards(pattern.substr(0, at))) &&
         starts_like(number.after(), pattern.substr(at + mark.size()));
}

/// The last one that fits a pattern with {count}.
std::optional<std::string> count_by_pattern(std::string_view output, std::string_view pattern) {
  std::optional<std::string> found;
  for (const Number& number : numbers_in(output)) {
    for (const Number& field : whole_fields_of(number)) {
      if (fits(field, pattern, kCountMark)) found = field.text;
    }
  }
  return found;
}

/// The last time that fits the pattern, and its seconds.
std::optional<std::pair<Number, double>> time_by_pattern(std::string_view output, std::string_view pattern) {
  std::optional<std::pair<Number, double>> found;
  for (const auto& [mark, unit] : kTimeMarks) {
    const std::size_t at = pattern.find(mark);
    if (at == std::string_view::npos) continue;
    // The 5 of 1,5 or of 0:05 is a field of its own only if the pattern has that separator right beside its mark.
    const std::string beside{character_at(pattern, at - 1), character_at(pattern, at + mark.size())};
    const std::string_view separator = beside.find(',') < 2 ? "," : beside.find(':') < 2 ? ":" : "";
    for (const Number& number : numbers_in(output)) {
      std::vector<Number> readings = fields_of(number, separator);
      readings.push_back(number);
      for (const Number& reading : readings) {
        const bool is_clock = reading.text.find(':') != std::string_view::npos;
        const std::optional<double> time = fits(reading, pattern, mark) ? time_in(reading) : std::nullopt;
        if (time && (unit == 1 || !is_clock)) found.emplace(reading, *time * unit);
      }
    }
  }
  return found;
}

/// Whether the number has a unit, is a clock's time, or belongs to a word such as "x86" or "2nd".
bool is_no_count(const Number& number) {
  const auto letters = std::ranges::find_if_not(number.after(), is_letter) - number.after().begin();
  return is_letter(character_at(number.before(), number.before().size() - 1)) || (letters > 0 && letters <= 3) ||
         starts_with_unit(number.after()) || std::ranges::count(number.text, ':') > 1;
}

/// The whole numbers that are neither a time nor the board's size, unless that is 1 and so its own count.
std::vector<Number> possible_counts(std::string_view output, std::string_view time_pattern, int n) {
  std::vector<Number> possible;
  for (const Number& number : numbers_in(output)) {
    if (!is_no_count(number)) std::ranges::copy(whole_fields_of(number), std::back_inserter(possible));
  }
  const auto time = time_by_pattern(output, time_pattern);
  std::erase_if(possible, [&](const Number& number) {
    const bool is_time = time && number.before().size() >= time->first.before().size() &&
                         number.after().size() >= time->first.after().size();
    return is_time || (n != 1 && number.text == std::to_string(n));
  });
  return possible;
}

/// The words before the number on its line, back to the previous number other than n, or else the word after it.
std::string pattern_for(const Number& number, int n) {
  constexpr std::size_t kLongest = 40;
  std::string_view words = number.before().substr(number.before().size() - std::min(number.before().size(), kLongest));
  words.remove_prefix(words.find_last_of("\r\n'{}") + 1);  // the last three could not be typed into a pattern
  std::string pattern;
  std::string_view rest = words;
  for (const Number& earlier : numbers_in(words)) {
    if (earlier.text == std::to_string(n))
      pattern.append(rest.substr(0, earlier.text.data() - rest.data())).append(kSizeMark);
    else pattern.clear();
    rest = earlier.after();
  }
  pattern.append(rest).erase(0, pattern.find_first_not_of(" \t,;"));
  const std::string_view after = number.after().substr(0, kLongest);
  const std::string_view word(
      after.begin(), std::find_if_not(after.begin() + (after.starts_with(' ') ? 1 : 0), after.end(), is_letter));
  pattern += fmt::format("{}{}", kCountMark, pattern.empty() ? word : "");
  return fmt::to_string(fmt::join(words_of(pattern, kBlanks), " "));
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
    offers.insert(offers.begin(),
                  fmt::format("{}='{}' reads {}", name, pattern, count_by_pattern(output, filled).value_or("nothing")));
  }
  return printable(fmt::to_string(fmt::join(offers, "; ")));
}

/// The program that NAME=... names.
External& external_named(std::string_view text, std::span<External> externals) {
  const std::string name = printable(trimmed(text.substr(0, text.find('='))));
  const auto external = std::ranges::find(externals, name, &External::name);
  if (external == externals.end()) throw InputError(fmt::format("no --external is named {}", name));
  return *external;
}

/// Gives the pattern of NAME=PATTERN to the program of that name. Returns false unless it has exactly one of `marks`.
bool assign_pattern(std::string_view text, std::initializer_list<std::string_view> marks,
                    std::string External::* pattern, std::span<External> externals) {
  int found = 0;
  for (std::size_t at = text.find('='); at < text.size(); ++at) {
    found += std::ranges::count_if(marks, [&](std::string_view mark) { return text.substr(at).starts_with(mark); });
  }
  if (found != 1) return false;
  External& external = external_named(text, externals);
  if (!(external.*pattern).empty())
    throw InputError(fmt::format("{} has two patterns of one kind: give one", external.name));
  external.*pattern = without_typography(text.substr(text.find('=') + 1));
  return true;
}

}  // namespace

void add_external(std::string_view text, std::vector<External>& externals) {
  const std::size_t equals = text.find('=');
  const std::string_view name = trimmed(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty() || text.find(kSizeMark, equals) == std::string_view::npos) {
    throw InputError(fmt::format("'{}' is no external program: write NAME='COMMAND {}'", text, kSizeMark));
  }
  if (std::ranges::count(usual_engines(), name, &UsualEngine::name) > 0) {
    throw InputError(fmt::format("{} is one of our engines: give the external program another name", name));
  }
  External external{printable(name), split_words(text.substr(equals + 1))};
  // A program that is built for one board or setting has a mark in its name, and is looked for in its turn.
  const std::string& program = external.words.front();
  if (program.find('{') == std::string::npos && !can_run(program)) {
    throw InputError(fmt::format("cannot run '{}': there is no such executable file, and no shell is used", program));
  }
  if (std::ranges::count(externals, external.name, &External::name) > 0) {
    throw InputError(fmt::format("--external has the name {} twice: give each once", external.name));
  }
  externals.push_back(external);
}

void add_time_pattern(std::string_view text, std::span<External> externals) {
  if (assign_pattern(text, {"{s}", "{ms}", "{us}"}, &External::time_pattern, externals)) return;
  throw InputError("'" + std::string(text) +
                   "' is no pattern for a time: write the program's words with one of {s}, {ms} and {us} for the "
                   "number, as in NAME='kernel: {ms} ms'");
}

void add_count_pattern(std::string_view text, std::span<External> externals) {
  if (assign_pattern(text, {kCountMark}, &External::count_pattern, externals)) return;
  throw InputError("'" + std::string(text) +
                   "' is no pattern for a count: write the program's words with one {count} for the number, and {n} "
                   "for the board's size if need be, as in NAME='Q({n}) = {count}'");
}

void add_success_status(std::string_view text, std::span<External> externals) {
  const std::size_t equals = text.find('=');
  const std::optional<std::uint64_t> status = to_number(text.substr(equals + 1));
  if (equals == std::string_view::npos || !status || *status > UINT8_MAX) {
    throw InputError("--external-status takes NAME=CODE, with a code from 0 to 255, such as clingo=30");
  }
  external_named(text, externals).success_statuses.push_back(static_cast<int>(*status));
}

bool has_mark(const External& external, std::string_view mark) {
  return std::ranges::any_of(external.words, [&](const std::string& word) { return word.find(mark) < word.size(); });
}

External filled_in(const Series& series, int n) {
  const std::array<std::pair<std::string_view, std::optional<int>>, 4> values{
      {{kSizeMark, n}, {kThreadsMark, series.threads}, {kGpusMark, series.gpus}, {kDepthMark, series.depth}}};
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
  const auto time = time_by_pattern(output, pattern);
  return time ? std::optional(time->second) : std::nullopt;
}

std::optional<std::string> stated_count(std::string_view output, const External& program, int n) {
  // A point groups digits only if there is no other count, since 1.234 is more often a time. Last, a pattern such as
  // "{count}," may show that commas part the fields.
  const std::string usual = n < kFirstGroupedSize ? ",'_" : ",'_ ";
  for (const std::string& separators : {usual, usual + '.', std::string()}) {
    const std::string text = ungrouped(output, separators, n);
    if (!program.count_pattern.empty()) {
      if (std::optional<std::string> count = count_by_pattern(text, program.count_pattern)) return count;
    } else if (const std::vector<Number> possible = possible_counts(text, program.time_pattern, n); !possible.empty()) {
      const std::string_view count = possible.back().text;
      if (std::ranges::count(possible, count, &Number::text) == std::ssize(possible)) return std::string(count);
      throw InputError(
          fmt::format("{} printed several numbers that could be its count for n={}: say which with "
                      "--external-count, where {}",
                      program.name, n, suggestions(text, possible, program.name, n)));
    }
  }
  return std::nullopt;
}

std::string plain_output(std::string_view text) {
  std::string plain;
  for (std::size_t escape = text.find("\x1b["); escape != std::string_view::npos; escape = text.find("\x1b[")) {
    plain += text.substr(0, escape);
    text.remove_prefix(std::min(text.find_first_not_of("0123456789;:?", escape + 2), text.size() - 1) + 1);
  }
  return without_typography(plain.append(text));
}

}  // namespace nqueens::bench
