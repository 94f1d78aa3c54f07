// All that the rest of the program sees of CUDA. A build without CUDA has the same functions and no cards.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "methods/method.hpp"

namespace nqueens::cuda {

struct Card {
  int index = 0;  ///< As numbered after CUDA_VISIBLE_DEVICES.
  std::string name;
  std::string uuid;
  int compute_capability = 0;  ///< 90 for 9.0.
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  bool drives_display = false;  ///< A watchdog limits its launches.
  bool exclusive = false;       ///< One process at a time may use it.
  bool simulated = false;       ///< For labels only, so that tests run what ships.
  /// Settings for its engines, written as in NQUEENS_TUNING. Empty: the usual ones.
  std::string tuning;
};

/// As users name it: `cuda:0`.
inline std::string name_of(const Card& card) { return "cuda:" + std::to_string(card.index); }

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

/// Gives up the context of a card that has no engine left, so that another process can have the card.
void release(const Card& card);

/// Has an engine search only an even part of each batch, to be timed. Its values are then no units' values, but their
/// sum is the same under each of a method's tunings.
struct Sample {
  double share = 1;
  std::uint64_t seed = 0;   ///< Of the first batch. Each later batch has the next.
  bool one_launch = false;  ///< As far as there is room, however long it takes. For simulators and profilers.
};

/// A method's side of CUDA. The card must have been started.
class Kernels {
 public:
  virtual ~Kernels() = default;

  [[nodiscard]] virtual std::unique_ptr<Engine> make_engine(const Job& job, const Config& config, const Card& card,
                                                            const std::optional<Sample>& sample) const = 0;

  /// Values for Card::tuning that are worth trying on this board. The first spells out what the card would use now, and
  /// is the only one if NQUEENS_TUNING or the card has settings for the method already.
  [[nodiscard]] virtual std::vector<std::string> tunings(const Board& /*board*/, const Config& /*config*/,
                                                         const Card& /*card*/) const {
    return {""};
  }
};

}  // namespace nqueens::cuda
