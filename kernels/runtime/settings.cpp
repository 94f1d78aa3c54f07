// Reads NQUEENS_TUNING. A build without CUDA has this file too.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "core/text.hpp"
#include "kernels/runtime/gpus.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cuda {
namespace {

[[noreturn]] void refuse_override(std::string_view entry, const std::string& allowed) {
  throw InputError(fmt::format("NQUEENS_TUNING has '{}': {}", entry, allowed));
}

std::string tuning_variable() {
  const char* const value = std::getenv("NQUEENS_TUNING");  // NOLINT(concurrency-mt-unsafe): nothing calls setenv
  return value == nullptr ? "" : value;
}

std::vector<std::string_view> entries_of(std::string_view overrides) {
  if (overrides.empty()) return {};
  return split_at(overrides.substr(0, overrides.size() - (overrides.ends_with(',') ? 1 : 0)), ',');
}

}  // namespace

void require_known_methods(std::span<const std::string_view> methods) {
  const std::string overrides = tuning_variable();
  for (const std::string_view entry : entries_of(overrides)) {
    if (std::ranges::count(methods, entry.substr(0, entry.find('.'))) > 0) continue;
    refuse_override(entry, fmt::format("write METHOD.NAME=NUMBER, where the methods are {}", listed(methods)));
  }
}

bool apply_overrides(std::string_view method, std::initializer_list<Tunable> tunables, const Gpu& gpu) {
  std::string overrides = tuning_variable();
  overrides += (overrides.empty() || gpu.tuning.empty() ? "" : ",") + gpu.tuning;
  bool any = false;
  for (const std::string_view entry : entries_of(overrides)) {
    const std::size_t dot = entry.find('.');
    const std::size_t equals = entry.find('=', dot);
    if (equals == std::string_view::npos) refuse_override(entry, "write METHOD.NAME=NUMBER, with commas between them");
    if (entry.substr(0, dot) != method) continue;

    const Tunable* tunable = std::ranges::find(tunables, entry.substr(dot + 1, equals - dot - 1), &Tunable::name);
    if (tunable == tunables.end()) {
      std::vector<std::string_view> names;
      for (const Tunable& known : tunables) names.push_back(known.name);
      refuse_override(entry, fmt::format("{} has {}", method, names.empty() ? "no settings" : listed(names)));
    }
    const auto [name, target, least, most, step] = *tunable;
    const std::uint64_t value = to_number(entry.substr(equals + 1)).value_or(UINT64_MAX);
    if (std::cmp_less(value, least) || std::cmp_greater(value, most) || (value - least) % step != 0) {
      refuse_override(entry, fmt::format("{} is from {} to {} in steps of {}", name, least, most, step));
    }
    *target = static_cast<int>(value);
    any = true;
  }
  return any;
}

}  // namespace nqueens::cuda
