// The table of methods, and the way from a user's options to a method's job and engines.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/runtime/gpus.hpp"
#include "methods/method.hpp"

namespace nqueens {

struct MethodRow {
  Method id;
  const CountingMethod* method;
  GpuMethod on_gpu;  ///< Empty in a build without CUDA, which finds no GPU.
};

/// The fastest first. The first that takes a board is its default.
std::span<const MethodRow> method_table();

const CountingMethod& method_of(Method id);

/// In the order of their enumeration.
inline constexpr std::array<std::string_view, 3> kSymmetryNames = {"none", "mirror", "full"};

constexpr std::string_view name_of(Symmetry symmetry) { return kSymmetryNames.at(static_cast<std::size_t>(symmetry)); }

inline std::string_view name_of(Method id) { return method_of(id).traits.name; }

/// A method's usual engine on one kind of device.
struct UsualEngine {
  std::string_view name;
  Method method;
  DeviceKind device_kind;

  [[nodiscard]] bool takes_depth() const { return method_of(method).depths(0, device_kind).has_value(); }
  [[nodiscard]] bool takes_symmetry() const { return method_of(method).traits.takes_symmetry; }
  [[nodiscard]] bool takes_threads() const { return !takes_gpus() && !method_of(method).traits.is_baseline; }
  [[nodiscard]] bool takes_gpus() const { return device_kind == DeviceKind::kCuda; }
};

/// Those of the slowest method first.
std::vector<UsualEngine> usual_engines();

/// For messages: "dfs-cpu and dfs-cuda".
std::string engines_that(const std::function<bool(const UsualEngine&)>& take);

/// Throws InputError if the options do not go with each other or with the board.
Config make_config(const Board& board, const Options& options);

/// The configuration whose job has this scheme. Throws InputError as above, and for a scheme that is not known.
Config make_config(const Board& board, std::string_view scheme, Options options);

SharedJob make_job(const Board& board, const Config& config);

/// Starts the GPU, if nothing has yet.
std::unique_ptr<Engine> make_engine(const Job& job, const Config& config, const cuda::Gpu& gpu,
                                    const std::optional<Sample>& sample = {});

/// See GpuMethod::tunings. Starts the GPU too.
std::vector<std::string> tunings_for(const Board& board, const Config& config, const cuda::Gpu& gpu);

}  // namespace nqueens
