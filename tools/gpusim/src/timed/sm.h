// One SM that runs a whole launch, cycle by cycle.
//
// An instruction takes effect as it issues. What is timed is when its warp may issue the next: after the stall that
// ptxas gave it, once the scoreboards that the next one awaits are free, and when that one's pipe has room.
#pragma once

#include <deque>

#include "timed/thread_state.h"

namespace gpusim::timed {

class Sm : public Grid {
 public:
  explicit Sm(Grid grid);

  // Runs some thousand cycles. Returns true when the grid has finished.
  bool advance();

 private:
  static constexpr u64 kNever = ~u64{0};

  // Something that the schedulers share, and that serves one of them in each cycle.
  class Turns {
   public:
    // Takes the first free cycle from `cycle` on.
    u64 take(u64 cycle) {
      while (taken_[cycle % taken_.size()] == cycle) ++cycle;
      return taken_[cycle % taken_.size()] = cycle;
    }

   private:
    std::array<u64, 4096> taken_ = {};  // far more than are ever queued
  };

  // In these two, a u64 is the cycle from which something is free.

  // A warp's place on a scheduler.
  struct Slot {
    Warp* warp = nullptr;
    u64 ready = kNever;
    Pipe nextPipe = Pipe::Other;
    std::array<u64, kNoScoreboard + 1> scoreboards = {};
    u32 heldByGlobal = 0;  // a bit for each scoreboard
    u64 atBarrierSince = kNever;
  };

  struct Scheduler {
    std::vector<Slot> slots;
    Slot* latest = nullptr;
    u64 wakes = 0;         // it can issue nothing sooner
    u64 stalledUntil = 0;  // by its register banks
    std::array<u64, size_t(Pipe::Count)> pipes = {};
    std::array<u64, size_t(Pipe::Count)> accepts = {};  // differs from `pipes` where there is a queue
    std::array<u64, kRegisterBanks> banks = {};
    u64 operandBus = 0, wavefronts = 0;  // on the way to the XU and to memory
    struct Reuse {
      const Slot* slot = nullptr;
      u32 reg = 0;
    } reuse[3][kRegisterBanks];
  };

  using Times = std::pair<u64, u64>;  // when the operands are read, and when the result is written

  struct Progress {
    u64 cycles = 0, instructions = 0;
  };

  Slot& slotOf(u32 warp) { return schedulers_[warp % kSchedulers].slots[warp / kSchedulers]; }
  void startBlock(u32 place);
  void schedule(Scheduler& scheduler);
  void issue(Scheduler& scheduler, Slot& slot);
  void readRegisters(Scheduler& scheduler, const Slot& slot, const Instruction& in) const;
  Times accessMemory(Scheduler& scheduler, const Effect& effect);
  void wake(Slot& slot, u64 earliest);
  void arriveOrExit(Slot& slot);
  void report() const;

  const Card& card_;
  const Listing& listing_;
  const Code code_;
  Caches caches_;
  std::vector<Block> blocks_;
  std::deque<Warp> warps_;
  std::array<Scheduler, kSchedulers> schedulers_;
  Turns requests_, banks_;

  u64 now_ = 1;
  u64 arrivalsCounted_ = 0;         // the cycle by which the SM has counted all the warps that came to a barrier
  u64 started_ = 0, finished_ = 0;  // blocks
  u64 instructions_ = 0, wavefronts_ = 0;
  Progress whileFull_;                       // up to the first exit of a warp that no other will replace
  u64 atBarriers_ = 0, awaitingGlobal_ = 0;  // cycles, over all warps
  struct Count {
    u64 issues = 0, lanes = 0, waiting = 0, wavefronts = 0;
  };
  std::vector<Count> counts_;  // by instruction
};

}  // namespace gpusim::timed
