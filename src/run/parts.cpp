#include "run/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "methods/split/split.hpp"
#include "run/saved_run.hpp"
#include "run/scheduler.hpp"

namespace nqueens {
namespace {

Config split_config(int n, Options options) {
  options.method = Method::kSplit;
  return make_config(Board(n), options);
}

constexpr WorkerOptions kLongTimeout{.timeout = kLongTimeoutSeconds};

Options unsaved(Options options) {
  options.record.reset();
  return options;
}

}  // namespace

PartValues compute_units(const SharedJob& job, const Config& config, std::span<const std::uint32_t> ids,
                         const Options& options, WorkerOptions workers) {
  const ledger::Ledger saved =
      options.record ? ledger::read_ledger(options.record->folder, *job) : ledger::Ledger(ledger::Facts(*job));
  std::vector<std::optional<Count>> by_position(job->units.size());
  std::set<std::size_t> lacking;
  for (const std::uint32_t id : ids) {
    const std::optional<std::size_t> position = saved.position_of(id);
    if (!position)
      throw InputError(
          fmt::format("{} has no unit {}: its export lists them", ledger::describe(ledger::name_of(*job)), id));
    for (const ledger::Fact& fact : saved.facts(*position)) {
      if (saved.source_of(fact).role == Role::kVerify) by_position[*position] = saved.value(*position);
    }
    if (!by_position[*position]) lacking.insert(*position);
  }
  if (options.record && lacking.size() < ids.size()) {
    warn(options, fmt::format("resuming: {} has {} already, which are trusted as your own",
                              options.record->folder.string(), counted(ids.size() - lacking.size(), "value")));
  }

  Work work{job, config};
  for (const std::size_t position : lacking) work.units.push_back(job->units[position]);
  const Assignment assignment = choose_devices(work, options);
  Hooks hooks = make_hooks(options, assignment.cost());
  hooks.on_values = [&](const Worker&, std::span<const UnitValue> arrived) {
    for (const UnitValue& value : arrived) by_position[*saved.position_of(value.unit.id)] = value.value;
  };
  if (options.record && !lacking.empty()) schedule_and_save(assignment, *options.record, Role::kVerify, hooks);
  else schedule(assignment.units, make_workers(assignment, workers), hooks);

  PartValues parts;
  for (const std::uint32_t id : ids) {
    const std::size_t position = *saved.position_of(id);
    parts.values.push_back(by_position[position]);
    parts.inherited.push_back(!lacking.contains(position));
  }
  parts.computed = std::ranges::count_if(lacking, [&](std::size_t at) { return by_position[at].has_value(); });
  return parts;
}

PartValues compute_parts(int n, Part part, std::span<const std::uint32_t> row_sets, const Options& options,
                         WorkerOptions workers) {
  if (options.pool != nullptr) throw InputError("a pool computes the units of a count, and not chunks or row sets");
  const Config config = split_config(n, options);
  return compute_units(std::make_shared<Job>(split::make_part_job(n, part, row_sets, config.transposed)), config,
                       row_sets, options, workers);
}

PartValues compute_chunks(int n, std::span<const std::uint32_t> chunks, const Options& options, WorkerOptions workers) {
  PartValues sums{std::vector<std::optional<Count>>(chunks.size()), std::vector<bool>(chunks.size())};
  for (std::size_t next = 0; next < chunks.size() && !options.stop.stop_requested();) {
    std::vector<Mask> row_sets;
    std::vector<std::size_t> owners;
    for (; row_sets.size() < kRowSetsAtOnce && next < chunks.size(); ++next) {
      for (const Mask rows : split::rows_of_chunk(n, chunks[next])) row_sets.push_back(rows);
      sums.values[next] = 0;
      sums.inherited[next] = row_sets.size() > owners.size();  // an empty chunk takes nothing from the folder
      owners.resize(row_sets.size(), next);
    }
    const PartValues terms = compute_parts(n, Part::kTerm, row_sets, options, workers);
    sums.computed += terms.computed;
    for (std::size_t i = 0; i < row_sets.size(); ++i) {
      if (!terms.inherited[i]) sums.inherited[owners[i]] = false;
      std::optional<Count>& sum = sums.values[owners[i]];
      sum = sum && terms.values[i] ? std::optional(*sum + *terms.values[i]) : std::nullopt;
    }
  }
  return sums;
}

std::vector<std::optional<Count>> count_parts(int n, Part part, std::span<const std::uint32_t> row_sets,
                                              const Options& options) {
  return compute_parts(n, part, row_sets, unsaved(options), kLongTimeout).values;
}

std::vector<std::optional<Count>> count_units(int n, std::span<const std::uint32_t> units, const Options& options) {
  const Config config = split_config(n, options);
  return compute_units(make_job(Board(n), config), config, units, unsaved(options), kLongTimeout).values;
}

std::vector<std::optional<Count>> count_chunks(int n, std::span<const std::uint32_t> chunks, const Options& options) {
  return compute_chunks(n, chunks, unsaved(options), kLongTimeout).values;
}

}  // namespace nqueens
