// Numbers and words, in and out of the text that people and files hold.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nqueens/count.hpp"
#include "nqueens/options.hpp"

namespace nqueens {

// Unlike those of <cctype>, these take any char and ignore the locale.
constexpr bool is_digit(char character) { return character >= '0' && character <= '9'; }
constexpr char lower_case(char character) {
  return character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
}
constexpr bool is_letter(char character) { return lower_case(character) >= 'a' && lower_case(character) <= 'z'; }

/// The UTF-8 character that `text` starts with, or else its first byte.
std::string_view first_character(std::string_view text);

/// Undoes what word processors and web pages do: their spaces, quotes and ellipses come back as ASCII.
std::string without_typography(std::string_view text);

/// Digits of the base and nothing else, up to 2^64 - 1.
std::optional<std::uint64_t> to_number(std::string_view digits, int base = 10);

/// Decimal digits and nothing else.
std::optional<Count> to_count(std::string_view digits);

/// I/K, where I is a list of numbers and ranges below K, as in 1,4-6/8.
std::optional<Shard> to_shard(std::string_view text);

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split_at(std::string_view text, char separator);

/// The pieces between any of the characters in `gaps`, without empty ones.
std::vector<std::string_view> words_of(std::string_view text, std::string_view gaps);

std::string_view trimmed(std::string_view text);

/// Replaces control characters and invalid UTF-8, so that the text stays on one line and cannot steer a terminal.
std::string printable(std::string_view text);

/// "a", "a and b", "a, b and c".
std::string listed(std::span<const std::string_view> words);

/// With a backslash before whatever Markdown could take for markup.
std::string markdown_text(const std::string& text);

/// "1 unit", "2 units".
std::string counted(std::size_t number, std::string_view noun);

/// To about three digits: "0.25 s", "42 s", "3 min 20 s", "5 h 02 min", "12.5 days", "3.1 years".
std::string format_duration(double seconds);

/// Rounds down, so that only the whole is "100.0%".
std::string format_share(double share);

// Passes messages to the callbacks in Options, any of which may be empty.

inline void note(const Options& options, std::string_view text) {
  if (options.on_note) options.on_note(printable(text));
}

inline void warn(const Options& options, std::string_view text) {
  if (options.on_warning) options.on_warning(printable(text));
}

/// Of many similar messages only this many are shown, followed by their number.
inline constexpr std::size_t kMostShown = 10;

inline void warn_of_some(const Options& options, std::span<const std::string> texts, std::string_view noun) {
  for (const std::string& text : texts.first(std::min(texts.size(), kMostShown))) warn(options, text);
  if (texts.size() > kMostShown) warn(options, "and so on, for " + counted(texts.size(), noun) + " in all");
}

}  // namespace nqueens
