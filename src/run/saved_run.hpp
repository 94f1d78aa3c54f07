// A run's folder, for reading and for saving to.
#pragma once

#include <filesystem>

#include "methods/table.hpp"
#include "run/devices.hpp"
#include "run/ledger/ledger.hpp"
#include "run/scheduler.hpp"

namespace nqueens {

/// All the units of the count that a ledger names, for values that go into one. Throws InputError if it is not known.
Work count_named(const ledger::JobName& name, const Options& options);

/// A run whose board and method are taken from its folder.
struct SavedRun : Work {
  /// `options` gives the settings for engines, and the callbacks.
  SavedRun(std::filesystem::path path, const Options& options);

  /// See RunStatus::wrong_total.
  [[nodiscard]] std::string wrong_total(const Options& options) const;
  [[nodiscard]] RunStatus status(const Options& options) const;
  [[nodiscard]] RunExport exported(const Options& options) const;

  std::filesystem::path folder;
  ledger::Ledger ledger;
};

/// Each of the assignment's devices as a ledger would name it.
std::vector<ledger::Source> sources_of(const Assignment& assignment);

/// Leaves out the GPUs that are among a ledger's `wrong` devices. With none left, Device::kAuto takes the CPU, and
/// Device::kCuda throws DeviceError.
Assignment without_wrong_gpus(Assignment assignment, const Work& work, const std::vector<std::string>& wrong,
                              const Options& options);

/// Computes the assignment, with each worker's values saved to a new file of the run as they arrive. If a stop comes
/// before any has, it warns of the time that a unit needs.
Outcome schedule_and_save(const Assignment& assignment, const RecordRun& record, Role role, Hooks hooks);

/// The same for a job that belongs to no method.
Outcome schedule_and_save(const Job& job, std::span<const Unit> units, std::vector<Worker> workers,
                          const RecordRun& record, Role role, Hooks hooks);

/// What to tell of saved work that was stopped after finishing so many units. examples/slurm/shards.sbatch looks
/// for these words.
std::string describe_stop(std::size_t units);

/// As make_config(), but a saved run of this board keeps its own scheme, and a note tells of a choice by sample.
Config choose_config(const Board& board, const Options& options);

}  // namespace nqueens
