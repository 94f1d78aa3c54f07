// All that the rest of the program sees of CUDA. A build without CUDA has the same functions and no cards.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "dfs/dfs.hpp"
#include "run/engine.hpp"
#include "split/split.hpp"

namespace nqueens::cuda {

/// Work is measured as cost is, in a CPU core's seconds. By modelled cycles, one SM is worth about so many cores.
inline constexpr double kSplitWorkPerSmSecond = 6.5;

struct Card {
  int index = 0;  ///< As numbered after CUDA_VISIBLE_DEVICES.
  std::string name;
  std::string uuid;
  int compute_capability = 0;  ///< 90 for 9.0.
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  bool drives_display = false;  ///< A watchdog limits its launches.
  bool simulated = false;
};

struct Inventory {
  std::vector<Card> cards;
  /// Where there are no cards: the cause (no CUDA in this build, no driver, an old driver, no card) and what to do.
  std::string why_none;
  int driver_version = 0;  ///< 13000 for CUDA 13.0; 0 without a driver.
  int runtime_version = 0;
};

/// Creates no context, and works without a driver.
Inventory find_cards();

/// Creates the card's context. Throws DeviceError, with what to do, if that fails or this build has no code for it.
void start(const Card& card);

std::unique_ptr<run::Engine> make_dfs_engine(const run::Job& job, const dfs::Settings& settings, const Card& card);

std::unique_ptr<run::Engine> make_split_engine(const run::Job& job, const split::Settings& settings, const Card& card);

}  // namespace nqueens::cuda
