// JSON as every output of ours has it. The library itself does not include this, so it needs no nlohmann/json.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "nqueens/count.hpp"

namespace nqueens {

/// Keeps its fields in the order in which they were given.
using Json = nlohmann::ordered_json;

/// A count is a string, since readers round numbers past 2^53.
inline void to_json(Json& json, Count count) { json = count.to_string(); }

inline Json null_unless(bool known, Json value) { return known ? std::move(value) : Json(); }

/// On one line, unless `indent` is given.
inline std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace nqueens

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(nqueens::Json& json, const std::optional<Value>& value) {
    if (value) json = *value;
  }
};
