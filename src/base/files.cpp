#include "base/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens {

void write_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path draft = path.string() + ".part";
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  std::error_code error;
  if (file) std::filesystem::rename(draft, path, error);
  if (file && !error) return;
  const std::string cause = file ? error.message() : std::generic_category().message(errno);
  std::filesystem::remove(draft, error);
  throw StorageError(fmt::format("cannot write {}: {}", printable(path.string()), cause));
}

}  // namespace nqueens
