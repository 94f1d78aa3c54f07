// Passes news to the callbacks in Options, any of which may be empty.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "nqueens/options.hpp"

namespace nqueens {

inline void note(const Options& options, std::string_view text) {
  if (options.on_note) options.on_note(printable(text));
}

inline void warn(const Options& options, std::string_view text) {
  if (options.on_warning) options.on_warning(printable(text));
}

/// A longer list of like messages is cut to this many, and a line that sums it up.
inline constexpr std::size_t kMostTold = 10;

inline void warn_of_some(const Options& options, std::span<const std::string> texts, std::string_view noun) {
  for (const std::string& text : texts.first(std::min(texts.size(), kMostTold))) warn(options, text);
  if (texts.size() > kMostTold) warn(options, "and so on, for " + counted(texts.size(), noun) + " in all");
}

}  // namespace nqueens
