#include "methods/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/machine.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "methods/baseline/baseline.hpp"
#include "methods/dfs/dfs.hpp"
#include "methods/split/split.hpp"

#if NQUEENS_HAS_CUDA
#define NQUEENS_WITH_CUDA(on_gpu) (on_gpu)
#else
#define NQUEENS_WITH_CUDA(on_gpu) GpuMethod()
#endif

namespace nqueens {
namespace {

const MethodRow& row_of(Method id) {
  const auto row = std::ranges::find(method_table(), id, &MethodRow::id);
  if (row == method_table().end()) throw InputError(fmt::format("there is no method {}", static_cast<int>(id)));
  return *row;
}

const GpuMethod& started(Method id, const cuda::Gpu& gpu) {
  std::vector<std::string_view> names;
  for (const MethodRow& row : method_table()) names.push_back(row.method->traits.name);
  cuda::require_known_methods(names);
  cuda::start(gpu);
  return row_of(id).on_gpu;
}

/// For messages: "dfs and baseline".
std::string methods_that(const auto& suit) {
  std::vector<std::string_view> names;
  for (const MethodRow& row : method_table()) {
    if (suit(*row.method)) names.push_back(row.method->traits.name);
  }
  return listed(names);
}

void require_suited(const CountingMethod& method, const Board& board, const Options& options) {
  const std::string_view name = method.traits.name;
  if (options.symmetry && !method.traits.takes_symmetry) {
    throw InputError(fmt::format("a symmetry belongs to the method {}, not to {}",
                                 methods_that([](const CountingMethod& other) { return other.traits.takes_symmetry; }),
                                 name));
  }
  const auto transposes = [](const CountingMethod& any) {
    return std::ranges::any_of(any.traits.schemes, &Scheme::transposed);
  };
  if (options.transposed && !board.empty()) throw InputError("only the empty board has a transposed count");
  if (options.transposed && !transposes(method)) {
    throw InputError(
        fmt::format("a transposed count belongs to the method {}, not to {}", methods_that(transposes), name));
  }
  // Device::kAuto may choose the CPU, so the depth must suit that.
  const DeviceKind device_kind = options.device == Device::kCuda ? DeviceKind::kCuda : DeviceKind::kCpu;
  const int n = board.size();
  if (const std::optional<Depths> depths = method.depths(n, device_kind)) {
    choose_depth(n, *depths, options.depth);
  } else if (options.depth) {
    throw InputError(
        fmt::format("a depth belongs to the method {}, not to {}{}",
                    methods_that([&](const CountingMethod& other) { return other.depths(n, device_kind).has_value(); }),
                    name, method.depths(n, DeviceKind::kCuda) ? " unless the device is cuda" : ""));
  }
}

void require_consistent(const Options& options) {
  if (options.threads && (*options.threads < 1 || *options.threads > kMaxThreads)) {
    throw InputError(fmt::format("cannot use {} threads: from 1 to {} are allowed", *options.threads, kMaxThreads));
  }
  if (options.record) require_valid(options.record->shard);
  if (!options.cards.empty() && options.device != Device::kCuda) {
    throw InputError("a list of GPUs needs Device::kCuda");
  }
}

Method default_method(const Board& board, const Options& options) {
  // Sampling the others could take longer than a count that is this quick.
  constexpr double kQuickSeconds = 0.01;
  Method best = method_table().front().id;
  if (board.empty()) return best;
  double least = INFINITY;
  // The later methods are the simpler ones, and the quicker to sample.
  for (const MethodRow& row : std::vector(method_table().rbegin(), method_table().rend())) {
    const CountingMethod& method = *row.method;
    const bool suits = (!options.symmetry || method.traits.takes_symmetry) &&
                       (!options.depth || method.depths(board.size(), DeviceKind::kCpu));
    const std::optional<double> nodes = suits && least > kQuickSeconds ? method.sampled_nodes(board) : std::nullopt;
    if (!nodes || *nodes / method.traits.nodes_per_core_second >= least) continue;
    least = *nodes / method.traits.nodes_per_core_second;
    best = row.id;
  }
  return best;
}

}  // namespace

std::span<const MethodRow> method_table() {
  static const std::vector<MethodRow> table = {
      {Method::kSplit, &split::method(), NQUEENS_WITH_CUDA(split::gpu_method())},
      {Method::kDfs, &dfs::method(), NQUEENS_WITH_CUDA(dfs::gpu_method())},
      {Method::kBaseline, &baseline::method(), NQUEENS_WITH_CUDA(baseline::gpu_method())},
  };
  return table;
}

const CountingMethod& method_of(Method id) { return *row_of(id).method; }

std::vector<UsualEngine> usual_engines() {
  std::vector<UsualEngine> engines;
  for (const MethodRow& row : method_table()) {
    engines.insert(engines.begin(), {{row.method->traits.cpu_engine, row.id, DeviceKind::kCpu},
                                     {row.method->traits.cuda_engine, row.id, DeviceKind::kCuda}});
  }
  return engines;
}

std::string engines_that(const std::function<bool(const UsualEngine&)>& take) {
  std::vector<std::string_view> names;
  for (const UsualEngine& engine : usual_engines()) {
    if (take(engine)) names.push_back(engine.name);
  }
  return listed(names);
}

Config make_config(const Board& board, const Options& options) {
  const MethodRow& row = row_of(options.method ? *options.method : default_method(board, options));
  require_suited(*row.method, board, options);
  require_consistent(options);
  return {.method = row.id,
          .symmetry = options.symmetry.value_or(Symmetry::kFull),
          .depth = options.depth,
          .memory = std::min(options.memory, memory_limit().value_or(SIZE_MAX) / 2),
          .transposed = options.transposed,
          .recorded = options.record.has_value()};
}

Config make_config(const Board& board, std::string_view scheme, Options options) {
  for (const MethodRow& row : method_table()) {
    const std::vector<Scheme>& schemes = row.method->traits.schemes;
    const auto known = std::ranges::find(schemes, scheme, &Scheme::name);
    if (known == schemes.end()) continue;
    options.method = row.id;
    options.symmetry = known->symmetry;
    options.transposed = known->transposed;
    return make_config(board, options);
  }
  throw InputError(fmt::format("the scheme '{}' is not that of a count, or needs a newer nqueens", scheme));
}

SharedJob make_job(const Board& board, const Config& config) {
  return std::make_shared<Job>(method_of(config.method).make_job(board, config));
}

std::unique_ptr<Engine> make_engine(const Job& job, const Config& config, const cuda::Gpu& gpu,
                                    const std::optional<Sample>& sample) {
  return started(config.method, gpu).make_engine(job, config, gpu, sample);
}

std::vector<std::string> tunings_for(const Board& board, const Config& config, const cuda::Gpu& gpu) {
  return started(config.method, gpu).tunings(board, config, gpu);
}

}  // namespace nqueens
