#include "timed/sm.h"

#include <algorithm>

#include "config.h"

namespace gpusim::timed {
namespace {

constexpr u64 kCyclesPerAdvance = 20000;

}  // namespace

Sm::Sm(Grid grid)
    : Grid(std::move(grid)),
      card_(*config().card),
      listing_(listingOf(kernel)),
      code_(listing_, *this),
      caches_{Cache(kL1Kilobytes), Cache(card_.l2KilobytesPerSm)},
      blocks_(std::min<u64>(blocksPerSm, volumeOf(geometry.grid))),
      counts_(code_.instructions.size()) {
  for (Block& block : blocks_) {
    for (u32 index = 0; index < warpsPerBlock(); ++index) {
      Scheduler& scheduler = schedulers_[warps_.size() % kSchedulers];
      scheduler.slots.push_back({.warp = &warps_.emplace_back(*this, code_, caches_, block, index)});
    }
  }
  for (u32 place = 0; place < blocks_.size(); ++place) startBlock(place);
}

void Sm::startBlock(u32 place) {
  Block& block = blocks_[place];
  block.index = started_++;
  block.shared.assign(roundUp(listing_.staticSharedBytes, 16) + geometry.dynamicSharedBytes, kPoisonByte);
  block.liveWarps = warpsPerBlock();
  for (u32 index = 0; index < warpsPerBlock(); ++index) {
    Slot& slot = slotOf(place * warpsPerBlock() + index);
    Warp& warp = *slot.warp;
    for (Row& row : warp.rows) fill(row, kPoisonWord);
    warp.predicates.fill(kPoisonWord);
    warp.predicates[kAlways] = ~0u;
    warp.local.assign(listing_.frameBytes * kLanes, kPoisonByte);
    warp.live = warp.active = ~0u >> (kLanes - std::min<u32>(kLanes, volumeOf(geometry.block) - index * kLanes));
    warp.next = 0;
    wake(slot, now_);
  }
}

bool Sm::advance() {
  for (const u64 end = now_ + kCyclesPerAdvance; now_ < end && finished_ < volumeOf(geometry.grid);) {
    // The schedulers take turns to be first for what they share.
    for (u32 turn = 0; turn < kSchedulers; ++turn) {
      Scheduler& scheduler = schedulers_[(turn + now_) % kSchedulers];
      if (scheduler.wakes <= now_) schedule(scheduler);
    }
    u64 wakes = kNever;
    for (const Scheduler& scheduler : schedulers_) wakes = std::min(wakes, scheduler.wakes);
    now_ = std::clamp(wakes, now_ + 1, end);
  }
  checkWatchdog(instructions_);
  if (finished_ < volumeOf(geometry.grid)) return false;
  report();
  return true;
}

// A scheduler keeps to its warp while it can, and then takes the one that has been ready longest.
void Sm::schedule(Scheduler& scheduler) {
  const auto earliest = [&](const Slot& slot) {
    return std::max(slot.ready, scheduler.accepts[size_t(slot.nextPipe)]);
  };
  if (!scheduler.latest || earliest(*scheduler.latest) > now_) {
    Slot* chosen = nullptr;
    u64 longest = kNever, soonest = kNever;
    for (Slot& slot : scheduler.slots) {
      const u64 cycle = earliest(slot), since = cycle <= now_ ? slot.ready : kNever;
      soonest = std::min(soonest, cycle);
      chosen = since < longest ? &slot : chosen;
      longest = std::min(longest, since);
    }
    scheduler.wakes = soonest;
    if (!chosen) return;
    scheduler.latest = chosen;
  }
  issue(scheduler, *scheduler.latest);
}

void Sm::issue(Scheduler& scheduler, Slot& slot) {
  Warp& warp = *slot.warp;
  Count& count = counts_[warp.next];
  const Instruction& in = code_.instructions[warp.next++];
  ++instructions_;
  ++count.issues;
  count.lanes += std::popcount(warp.active);

  warp.effect = {.latency = in.latency};
  warp.cycle = now_;
  const u32 mask = (in.uniform ? ~0u : warp.active) & warp.read(in.guard);
  if (mask) in.run(warp, in, mask);

  const size_t pipe = size_t(in.pipe);
  const u64 begins = std::max(scheduler.pipes[pipe], now_);
  scheduler.accepts[pipe] = scheduler.pipes[pipe] = begins + in.pipeCycles;
  u64 written = begins + warp.effect.latency, read = now_ + kOtherReadLatency;
  if (in.pipe <= Pipe::Light) {
    readRegisters(scheduler, slot, in);
  } else if (in.pipe == Pipe::Xu || in.pipe == Pipe::Memory) {
    const u32 operands = !mask ? 0 : in.pipe == Pipe::Xu ? 1 : in.memoryOperands;
    scheduler.operandBus = std::max(scheduler.operandBus, now_) + kOperandCycles * operands;
    if (in.pipe == Pipe::Xu) scheduler.accepts[pipe] -= kXuQueueCycles;
    else std::tie(read, written) = accessMemory(scheduler, warp.effect);
    count.wavefronts += in.pipe == Pipe::Xu ? 0 : warp.effect.wavefronts;
    // Memory takes another instruction only while the queues on the way there have room.
    const auto hasRoom = [](u64 drained, u32 depth) { return drained - std::min<u64>(drained, depth - 1); };
    scheduler.accepts[size_t(Pipe::Memory)] =
        std::max({scheduler.pipes[size_t(Pipe::Memory)], hasRoom(scheduler.operandBus, kOperandQueueCycles),
                  hasRoom(scheduler.wavefronts, kWavefrontQueueCycles)});
  }

  const Control& control = in.control;
  slot.scoreboards[control.writeReleases] = std::max(slot.scoreboards[control.writeReleases], written);
  slot.scoreboards[control.readReleases] = std::max(slot.scoreboards[control.readReleases], read);
  assign(slot.heldByGlobal, warp.effect.kind == Effect::GlobalAccess ? ~0u : 0, 1u << control.writeReleases);
  if (warp.effect.kind >= Effect::Barrier) arriveOrExit(slot);
  else wake(slot, now_ + control.stall + warp.effect.delay);
}

// Each bank gives one register a cycle, unless the reuse cache has it. A scheduler stalls when they fall behind.
void Sm::readRegisters(Scheduler& scheduler, const Slot& slot, const Instruction& in) const {
  for (u64& bank : scheduler.banks) bank = std::max(bank, now_);
  for (u32 operand = 0; operand < in.reads.size(); ++operand) {
    const auto [reg, wide, keptForReuse] = in.reads[operand];
    if (reg == Instruction::Read::kNone) continue;
    Scheduler::Reuse& kept = scheduler.reuse[operand][reg % kRegisterBanks];
    const bool missed = kept.slot != &slot || kept.reg != reg;
    scheduler.banks[reg % kRegisterBanks] += missed;
    scheduler.banks[(reg + 1) % kRegisterBanks] += missed && wide;
    kept = {keptForReuse ? &slot : nullptr, reg};
  }
  const u64 allRead = std::ranges::max(scheduler.banks);
  if (allRead > now_ + kRegisterWindow) scheduler.wakes = scheduler.stalledUntil = allRead - kRegisterWindow + 1;
}

// The SM admits a request once its operands are nearly there, and its wavefronts then take their turns at the banks.
Sm::Times Sm::accessMemory(Scheduler& scheduler, const Effect& effect) {
  const u64 admitted = requests_.take(std::max(scheduler.operandBus, now_ + kOperandCycles) - kOperandCycles);
  for (u32 cycle = 1; cycle < card_.requestCycles; ++cycle) requests_.take(admitted);
  u64 served = scheduler.wavefronts = std::max(scheduler.wavefronts, admitted);
  for (u32 wavefront = 0; wavefront < effect.wavefronts; ++wavefront) {
    served = banks_.take(scheduler.wavefronts);
    scheduler.wavefronts = served + kWavefrontCycles;
  }
  wavefronts_ += effect.wavefronts;
  return {std::max(scheduler.operandBus, admitted + kOperandCycles) + kMemoryReadLatency, served + effect.latency};
}

// The warp is ready from `earliest` on, or once its next instruction's scoreboards are free.
void Sm::wake(Slot& slot, u64 earliest) {
  const Instruction& next = code_.instructions[slot.warp->next];
  bool global = false;
  slot.ready = earliest;
  slot.nextPipe = next.pipe;
  for (u32 scoreboard : LanesOf{next.control.awaited}) {
    if (slot.scoreboards[scoreboard] <= slot.ready) continue;
    slot.ready = slot.scoreboards[scoreboard];
    global = slot.heldByGlobal >> scoreboard & 1;
  }
  awaitingGlobal_ += global ? slot.ready - earliest : 0;
  counts_[slot.warp->next].waiting += slot.ready - now_;
}

void Sm::arriveOrExit(Slot& slot) {
  Block& block = slot.warp->block;
  const u32 place = &block - blocks_.data();
  slot.ready = kNever;
  if (slot.warp->live) {
    slot.atBarrierSince = now_;
    ++block.warpsAtBarrier;
    arrivalsCounted_ = std::max(arrivalsCounted_, now_) + kBarrierArrivalCycles;
  } else {
    --block.liveWarps;
    if (started_ == volumeOf(geometry.grid) && !whileFull_.cycles) whileFull_ = {now_, instructions_};
  }
  if (block.warpsAtBarrier < block.liveWarps) return;

  block.warpsAtBarrier = 0;
  for (u32 index = 0; index < warpsPerBlock(); ++index) {
    Slot& other = slotOf(place * warpsPerBlock() + index);
    if (!other.warp->live) continue;
    atBarriers_ += now_ - other.atBarrierSince;
    counts_[other.warp->next].waiting += now_ - other.atBarrierSince;
    wake(other, std::max(arrivalsCounted_, now_) + kBarrierLatency);
  }
  finished_ += !block.liveWarps;
  if (!block.liveWarps && started_ < volumeOf(geometry.grid)) startBlock(place);
  for (Scheduler& scheduler : schedulers_) scheduler.wakes = scheduler.stalledUntil;
}

void Sm::report() const {
  // On a card the next launch's blocks take the place of those that end, so the tail is charged at the full SM's pace.
  const double cycles = double(whileFull_.cycles) * instructions_ / whileFull_.instructions;
  const double warpCycles = double(now_) * warps_.size();
  // ptxas may settle a check late, and leave a branch that is never taken in code that is just as slow.
  const auto isDivergenceCheck = [](const Line& line) {
    return line.opcode == "BRA.DIV" || (line.opcode == "BRA" && line.guard == "!PT");
  };
  log(instructions_,
      format(
          R"(,"cycles":%lu,"steady_cycles":%.0f,"steady_share":%.4f,"seconds":%.6e,"issue_use":%.4f,"memory_use":%.4f,)"
          R"("barrier_wait":%.4f,"global_wait":%.4f,"divergence_checks":%ld,"spilled_bytes":%d)",
          now_, cycles, double(whileFull_.instructions) / instructions_, cycles / (card_.sms * card_.gigahertz * 1e9),
          instructions_ / cycles / kSchedulers, wavefronts_ / cycles, atBarriers_ / warpCycles,
          awaitingGlobal_ / warpCycles, std::ranges::count_if(listing_.lines, isDivergenceCheck),
          std::max(0, int(listing_.frameBytes) - int(kernel.program().localBytes))));
  if (config().profileFile.empty()) return;

  std::string text = demangle(kernel.symbol) + "\naddress       issues  lanes  cycles before  wavefronts\n";
  for (size_t index = 0; index < counts_.size(); ++index) {
    const auto [issues, lanes, waiting, wavefronts] = counts_[index];
    if (issues)
      text += format("%7zx %12lu %6.1f %14.1f %11.1f  %s\n", index * kInstructionBytes, issues, double(lanes) / issues,
                     double(waiting) / issues, double(wavefronts) / issues, listing_.lines[index].text.c_str());
  }
  appendToFile(config().profileFile, text + "\n");
}

}  // namespace gpusim::timed
