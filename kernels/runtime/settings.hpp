// A kernel's settings come from a table by compute capability, and NQUEENS_TUNING="dfs.block=128,split.block=256"
// overrides them. They change speed only, never a value.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>

#include "kernels/runtime/gpus.hpp"

namespace nqueens::cuda {

/// Rows rise by `from_capability`, and each serves the GPUs up to the next. So a new GPU gets the newest settings.
template <typename Row, std::size_t kRows>
Row settings_for(const Gpu& gpu, const std::array<Row, kRows>& table) {
  Row found = table.front();
  for (const Row& row : table) {
    if (row.from_capability <= gpu.compute_capability) found = row;
  }
  return found;
}

/// A number that may be overridden, and the values that it allows.
struct Tunable {
  std::string_view name;
  int* value = nullptr;
  int least = 0;
  int most = 0;
  int step = 1;  ///< Values are least, least + step and so on.
};

/// Throws InputError if NQUEENS_TUNING has settings for a method that is not in `methods`.
void require_known_methods(std::span<const std::string_view> methods);

/// Applies this method's METHOD.NAME=NUMBER entries from NQUEENS_TUNING and then from Gpu::tuning, and returns whether
/// there were any. Throws InputError for bad syntax, an unknown setting of this method, or a value that is not allowed.
bool apply_overrides(std::string_view method, std::initializer_list<Tunable> tunables, const Gpu& gpu);

}  // namespace nqueens::cuda
