// Any bytes, read as an export or as another program's records, must be refused or checked without a crash.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>

#include "audit/foreign_file.hpp"
#include "nqueens/errors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using nqueens::audit::ForeignValue;
  static const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("records", 0));
  std::ofstream(path, std::ios::binary) << std::string(data, data + size);
  try {
    nqueens::Findings findings;
    const nqueens::Options options;
    const nqueens::audit::CheckedFile file(path, size % 2 == 0 ? std::optional(12) : std::nullopt, options, findings);
    const auto& values = file.content.values;
    if (std::ranges::adjacent_find(values, std::greater_equal(), &ForeignValue::item) != values.end()) std::abort();
  } catch (const nqueens::InputError&) {
    return 0;
  }
  return 0;
}
