#include "core/text.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

namespace nqueens {
namespace {

using PlainForm = std::pair<std::string_view, std::string_view>;

/// What word processors, web pages and other systems put in place of plain characters.
constexpr std::array<PlainForm, 15> kPlainForms{{
    {"\f", " "},
    {"\x1a", ""},  // the end-of-file mark of DOS
    {"\ufeff", ""},
    {"\u200b", ""},
    {"\u00a0", " "},
    {"\u2009", " "},
    {"\u202f", " "},
    {"\u3000", " "},
    {"\u2018", "'"},
    {"\u2019", "'"},
    {"\u201c", "\""},
    {"\u201d", "\""},
    {"\u2026", "..."},
    {"\xa0", " "},  // the no-break space of Windows-1252
    {"\xb7", "·"},  // and its middle dot
}};

}  // namespace

std::string_view first_character(std::string_view text) {
  const std::size_t length = std::countl_one(static_cast<std::uint8_t>(text.front()));
  const auto continues = [](char byte) { return (byte & 0xc0) == 0x80; };
  const bool whole = length > 1 && length <= text.size() && std::ranges::all_of(text.substr(1, length - 1), continues);
  return text.substr(0, whole ? length : 1);
}

std::string without_typography(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::string_view character = first_character(text);
    text.remove_prefix(character.size());
    const bool is_plain = character[0] >= ' ' && character[0] <= '~';
    const auto* form = is_plain ? kPlainForms.end() : std::ranges::find(kPlainForms, character, &PlainForm::first);
    plain += form == kPlainForms.end() ? character : form->second;
  }
  return plain;
}

std::optional<std::uint64_t> to_number(std::string_view digits, int base) {
  std::uint64_t number = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  if (error != std::errc() || stop != digits.data() + digits.size()) return std::nullopt;
  return number;
}

std::optional<Count> to_count(std::string_view digits) {
  try {
    return Count::parse(digits);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<Shard> to_shard(std::string_view text) {
  const std::vector<std::string_view> parts = split_at(text, '/');
  const std::optional<std::uint64_t> count = to_number(parts.back());
  if (parts.size() != 2 || !count) return std::nullopt;
  Shard shard{.count = *count};
  for (const std::string_view item : split_at(parts.front(), ',')) {
    const std::vector<std::string_view> range = split_at(trimmed(item), '-');
    const std::optional<std::uint64_t> first = to_number(range.front());
    const std::optional<std::uint64_t> last = to_number(range.back());
    if (range.size() > 2 || !first || !last || *first > *last || *last >= *count) return std::nullopt;
    shard.more.emplace_back(*first, *last - *first + 1);
  }
  std::tie(shard.index, shard.width) = shard.more.front();
  shard.more.erase(shard.more.begin());
  return shard;
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> words_of(std::string_view text, std::string_view gaps) {
  std::vector<std::string_view> words;
  for (std::size_t begin = text.find_first_not_of(gaps); begin != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(gaps, begin);
    words.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(gaps, end);
  }
  return words;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string printable(std::string_view text) {
  // UTF-8 sorts as its code points do, so ranges of characters are ranges of strings.
  const auto within = [](std::string_view character, std::string_view first, std::string_view end) {
    return first <= character && character < end;
  };
  std::string result;
  while (!text.empty()) {
    const std::string_view one = first_character(text);
    text.remove_prefix(one.size());
    // Overlong forms, surrogates and numbers past U+10FFFF have the shape of UTF-8, and are not.
    const bool valid = one.size() == 1 ? one < "\x80"
                                       : within(one, "\u0080", "\xe0") || within(one, "\u0800", "\xed\xa0") ||
                                             within(one, "\ue000", "\xf0") || within(one, "\U00010000", "\xf4\x90");
    // From U+2028 come the separators of lines and the marks that reverse the text after them.
    const bool control = one < " " || within(one, "\x7f", "\u00a0") || within(one, "\u2028", "\u202f") ||
                         within(one, "\u2065", "\u206a");
    result += !valid ? "\ufffd" : control ? "?" : one;
  }
  return result;
}

std::string listed(std::span<const std::string_view> words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    text += fmt::format("{}{}", i == 0 ? "" : i + 1 < words.size() ? ", " : " and ", words[i]);
  }
  return text;
}

std::string markdown_text(const std::string& text) {
  std::string escaped;
  for (const char character : text) {
    if (std::string_view("\\`*_[]<>|&~$").find(character) != std::string_view::npos) escaped += '\\';
    escaped += character;
  }
  return escaped;
}

std::string counted(std::size_t number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

std::string format_duration(double seconds) {
  constexpr double kHour = 3600;
  constexpr double kDay = 24 * kHour;
  constexpr double kYear = 365.25 * kDay;
  if (seconds < 0.001) return "under 1 ms";
  if (seconds < 9.95) return fmt::format("{:.2g} s", seconds);
  if (seconds >= 100 * kYear) return fmt::format("{:.0f} years", seconds / kYear);
  if (seconds >= 2 * kYear) return fmt::format("{:.1f} years", seconds / kYear);
  if (seconds >= 2 * kDay) return fmt::format("{:.1f} days", seconds / kDay);
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string format_share(double share) { return fmt::format("{:.1f}%", std::floor(share * 1000) / 10); }

}  // namespace nqueens
