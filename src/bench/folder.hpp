// The folder that a study writes its data and plots to.
#pragma once

#include <dirent.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "bench/results.hpp"

namespace nqueens::bench {

class Folder {
 public:
  /// Creates the folder and holds it against other studies. Files with the names that a study writes move to a dated
  /// subfolder, so that none is lost or can pass for this study's, and `tell` is told where. Other files stay. Throws
  /// InputError if the folder is in use or cannot be written.
  Folder(std::filesystem::path path, const Results& results, const std::function<void(std::string_view)>& tell);

  /// Replaces the CSV, the JSON and the paper's tables, each in one step. Throws StorageError.
  void save(const Results& results) const;

  /// Writes the gnuplot scripts and runs them. Returns false if there is no gnuplot. Throws Error if it fails.
  [[nodiscard]] bool plot(const Results& results) const;

 private:
  std::filesystem::path path_;
  /// Open for as long as its lock is needed.
  std::unique_ptr<DIR, int (*)(DIR*)> handle_{nullptr, closedir};
};

}  // namespace nqueens::bench
