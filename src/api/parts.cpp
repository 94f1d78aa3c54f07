#include "audit/parts.hpp"

namespace nqueens {
namespace {

constexpr WorkerOptions kPatient{.patience = kLongPatienceSeconds};

Options unsaved(Options options) {
  options.record.reset();
  return options;
}

}  // namespace

audit::PartValues count_parts(int n, Part part, std::span<const std::uint32_t> row_sets, const Options& options) {
  return audit::compute_parts(n, part, row_sets, unsaved(options), kPatient);
}

audit::PartValues count_units(int n, std::span<const std::uint32_t> units, const Options& options) {
  const Config config = audit::split_config(n, options);
  return audit::compute_units(make_job(Board(n), config), config, units, unsaved(options), kPatient);
}

audit::PartValues count_chunks(int n, std::span<const std::uint32_t> chunks, const Options& options) {
  return audit::compute_chunks(n, chunks, unsaved(options), kPatient);
}

}  // namespace nqueens
