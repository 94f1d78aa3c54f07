// Reads the energy of one run, and the GPUs' clocks during it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "bench/results.hpp"
#include "kernels/runtime/gpus.hpp"

namespace nqueens::bench {

class Meter {
 public:
  /// `root` holds `sys`.
  explicit Meter(const std::filesystem::path& root = "/");

  /// Of the CPU and these GPUs, while `work` runs. Energy::joules is left to the caller, who knows what counted.
  Energy measure(std::span<const cuda::Gpu> gpus, const std::function<void()>& work);

  /// Why figures were left empty, each cause once.
  [[nodiscard]] std::vector<std::string> gaps() const;

 private:
  std::optional<double> read(std::string_view figure, const std::function<double()>& sensor);

  /// The folders of the RAPL counters that Linux shows for Intel's and AMD's CPU packages.
  std::vector<std::filesystem::path> packages_;
  /// For each cause, the figures that it cost.
  std::map<std::string, std::set<std::string>> gaps_;
};

}  // namespace nqueens::bench
