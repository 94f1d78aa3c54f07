// The instructions that act on a warp as a whole: branches, barriers, votes, shuffles and special registers.
//
// Lanes that take a branch wait while the others run on. They meet again only where the code says so: BSSY notes the
// lanes that are present, and BSYNC waits for them.
#include <algorithm>

#include "config.h"
#include "timed/thread_state.h"

namespace gpusim::timed {
namespace {

void nothing(Warp&, const Instruction&, u32) {}

void trap(Warp& warp, const Instruction& in, u32) { warp.fail(in, cudaErrorLaunchFailure, "trap"); }

// Goes on with the lanes of a convergence barrier, if they have all come.
bool passBarrier(Warp& warp, u32 barrier, u32 next) {
  const auto waitsHere = [&](const Warp::Path& path) { return path.barrier == barrier && path.next == next; };
  u32 present = 0;
  for (const Warp::Path& path : warp.paths) present |= waitsHere(path) ? path.mask : 0;
  if (warp.expected[barrier] & warp.live & ~present) return false;
  std::erase_if(warp.paths, waitsHere);
  warp.active = present;
  warp.next = next;
  return true;
}

// For when the active lanes have stopped.
void switchPath(Warp& warp, const Instruction& in) {
  for (auto path = warp.paths.end(); path != warp.paths.begin();) {
    if ((--path)->barrier != Warp::kRunnable) continue;
    warp.active = path->mask;
    warp.next = path->next;
    warp.paths.erase(path);
    return;
  }
  for (const Warp::Path& path : warp.paths)
    if (passBarrier(warp, path.barrier, path.next)) return;
  warp.fail(in, cudaErrorLaunchTimeout, "deadlock: the lanes wait for each other");
}

void waitAt(Warp& warp, const Instruction& in, u32 barrier, u32 mask) {
  if (mask != warp.active) warp.paths.push_back({warp.next, warp.active & ~mask, Warp::kRunnable});
  warp.paths.push_back({warp.next, mask, barrier});
  if (passBarrier(warp, barrier, warp.next)) return;
  switchPath(warp, in);
  warp.effect.delay = kTakenBranch + kDivergence;
}

void jump(Warp& warp, u32 target, u32 mask) {
  if (mask == warp.active) {
    warp.next = target;
    warp.effect.delay = kTakenBranch;
  } else if (mask) {
    warp.paths.push_back({target, mask, Warp::kRunnable});
    warp.active &= ~mask;
    warp.effect.delay = kTakenBranch + kDivergence;
  }
}

void branch(Warp& warp, const Instruction& in, u32 mask) {
  jump(warp, warp.scalar(in.sources[0]), mask & warp.read(in.predicates[0]));
}

// BRA.DIV, which ptxas puts before a vote or shuffle where it cannot prove that the lanes are together.
void branchIfDiverged(Warp& warp, const Instruction& in, u32 mask) {
  if (warp.active != warp.live) jump(warp, warp.scalar(in.sources[in.sourceCount - 1]), mask);
}

// The register and the literal add up to the distance in bytes from the next instruction.
void branchIndirectly(Warp& warp, const Instruction& in, u32 mask) {
  const Row& distances = *warp.rowsOf(in.sources[0]);
  const u32 from = warp.next * kInstructionBytes + warp.scalar(in.sources[1]);
  while (mask) {
    const u32 distance = distances[std::countr_zero(mask)], target = (from + distance) / kInstructionBytes;
    if (target >= warp.code.instructions.size()) warp.fail(in, cudaErrorInvalidPc, "a jump out of the kernel");
    u32 together = 0;
    for (u32 lane : LanesOf{mask}) together |= u32(distances[lane] == distance) << lane;
    jump(warp, target, together);
    mask &= ~together;
  }
  warp.effect.delay = kIndirectBranch;
}

void openRegion(Warp& warp, const Instruction& in, u32 mask) { warp.expected.at(warp.scalar(in.sources[0])) = mask; }

void leaveRegion(Warp& warp, const Instruction& in, u32 mask) {
  warp.expected.at(warp.scalar(in.sources[0])) &= ~(mask & warp.read(in.predicates[0]));
}

void closeRegion(Warp& warp, const Instruction& in, u32 mask) { waitAt(warp, in, warp.scalar(in.sources[0]), mask); }

void syncWarp(Warp& warp, const Instruction& in, u32 mask) {
  warp.expected[Warp::kWarpSync] = in.sourceCount ? warp.scalar(in.sources[0]) : ~0u;
  waitAt(warp, in, Warp::kWarpSync, mask);
}

void syncBlock(Warp& warp, const Instruction& in, u32 mask) {
  if (mask != warp.live) warp.fail(in, cudaErrorIllegalInstruction, "only some lanes reach a barrier");
  warp.effect.kind = Effect::Barrier;
}

void exitLanes(Warp& warp, const Instruction& in, u32 mask) {
  warp.live &= ~mask;
  warp.active &= ~mask;
  if (!warp.live) warp.effect.kind = Effect::Exit;
  else if (!warp.active) switchPath(warp, in);
}

void setAll(Warp& warp, u32 row, u32 value, u32 mask) {
  Row values;
  fill(values, value);
  assign(warp.rows[row], values, mask);
}

// With `mode` the predicate says that all voted for it, and otherwise that any did.
void vote(Warp& warp, const Instruction& in, u32 mask) {
  const u32 voters = mask & warp.active, votes = warp.read(in.predicates[0]) & voters;
  setAll(warp, in.result, votes, mask);
  assign(warp.predicates[in.resultPredicates[0]], (in.mode ? votes == voters : votes != 0) ? ~0u : 0, mask);
}

// `mode` is the kind, in the order of chooseWarpOperation.
void shuffle(Warp& warp, const Instruction& in, u32 mask) {
  const Row values = warp.read(in.sources[0]), selectors = warp.read(in.sources[1]), limits = warp.read(in.sources[2]);
  u32 inRange = 0;
  for (i32 lane : LanesOf{mask}) {
    const i32 by = selectors[lane] & 31, segment = limits[lane] >> 8 & 31;
    const i32 first = lane & segment, limit = first | (limits[lane] & 31 & ~segment);
    const i32 wanted = std::array{lane - by, lane + by, lane ^ by, first | (by & ~segment)}[in.mode];
    const bool found = in.mode == 0 ? wanted >= limit : wanted <= limit;
    const u32 from = found ? wanted : lane;
    warp.rows[in.result][lane] = mask >> from & 1 ? values[from] : kPoisonWord;
    inRange |= u32(found) << lane;
  }
  assign(warp.predicates[in.resultPredicates[0]], inRange, mask);
  warp.effect.wavefronts = 1;
}

void toUniform(Warp& warp, const Instruction& in, u32 mask) {
  setAll(warp, in.result, warp.scalar(in.sources[0]), mask);
}

void readSpecial(Warp& warp, const Instruction& in, u32 mask) {
  const Geometry& geometry = warp.grid.geometry;
  for (u32 lane : LanesOf{mask}) {
    const u32 values[std::size(kSpecialRegisters)] = {(warp.index * kLanes + lane) % geometry.block.x,
                                                      warp.block.index % geometry.grid.x,
                                                      lane,
                                                      (1u << lane) - 1,
                                                      0,
                                                      u32(u64(warp.cycle / config().card->gigahertz)),
                                                      u32(warp.cycle)};
    warp.rows[in.result][lane] = values[warp.scalar(in.sources[0])];
  }
}

void clearPair(Warp& warp, const Instruction& in, u32 mask) {
  for (u32 word : {0, 1}) setAll(warp, in.result + word, 0, mask);
}

}  // namespace

Handler chooseWarpOperation(Opcode& opcode, Instruction& in) {
  const std::string_view name = opcode.name;
  // These change nothing that is simulated.
  for (const char* hint : {"U", "RECONVERGENT", "RELIABLE", "DEFER_BLOCKING"}) opcode.take(hint);
  // DEPBAR waits for scoreboards, and takes no time here. Values are there at once, so nothing depends on it.
  if (name == "NOP" || name == "YIELD" || (name == "DEPBAR" && opcode.take("LE"))) return nothing;
  if (name == "BPT" && opcode.take("TRAP")) return trap;
  if (name == "BRA") return opcode.take("DIV") ? branchIfDiverged : branch;
  // ptxas also writes a plain jump so. A real call would end in RET, which is not implemented.
  if (name == "CALL" && opcode.take("REL") && opcode.take("NOINC")) return branch;
  if (name == "BRX") return branchIndirectly;
  if (name == "BSSY") return openRegion;
  if (name == "BSYNC") return closeRegion;
  if (name == "BREAK") return leaveRegion;
  if (name == "WARPSYNC" && (in.sourceCount || opcode.take("ALL"))) return syncWarp;
  if (name == "BAR" && opcode.take("SYNC") && in.line->operands == std::vector<std::string>{"0x0"}) return syncBlock;
  if (name == "EXIT" && in.line->operands.empty()) return exitLanes;
  if (name == "VOTE" || name == "VOTEU") {
    in.mode = opcode.takeOneOf({"ANY", "ALL"});
    return vote;
  }
  if (name == "SHFL") {
    in.mode = opcode.takeOneOf({"UP", "DOWN", "BFLY", "IDX"});
    return shuffle;
  }
  if (name == "R2UR" && in.line->operands.size() == 2) return toUniform;
  if (name == "CS2R" && in.line->operands.back() == "SRZ") return clearPair;
  if (name == "S2R" || name == "S2UR" || (isOneOf(name, {"CS2R", "CS2UR"}) && opcode.take("32"))) return readSpecial;
  return nullptr;
}

}  // namespace gpusim::timed
