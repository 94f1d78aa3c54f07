// Machine code, decoded for one launch.
#pragma once

#include <algorithm>
#include <array>

#include "grid.h"
#include "lanes.h"
#include "opcode.h"
#include "timed/listing.h"

namespace gpusim::timed {

// A warp's registers are rows: the threads' own from 0, then the uniform ones, which are equal in all lanes.
enum RowIndex : u32 { kFirstUniform = 256, kDiscard = kFirstUniform + 128, kRows = kDiscard + 4 };
// Its predicates are masks of lanes: P0 to P6, PT, and the same again for the uniform ones.
enum PredicateIndex : u32 { kAlways = 7, kFirstUniformPredicate = 8, kDiscardPredicate = 16, kPredicates };

// A value that is read: (row ^ flip) + carry, which inverts or negates it. A wide one goes on in the next rows.
struct Source {
  u16 row = 0;
  bool literal = true;  // the row is one of Code::literals, of which the first four are 0
  bool magnitude = false;
  u32 flip = 0, carry = 0;

  bool isThreadRegister() const { return !literal && row < kFirstUniform; }
};

struct Predicate {
  u32 index = kAlways, flip = 0;
};

// base * scale + uniform + offset. Global addresses have 64 bits, and others 32.
struct Address {
  Source base, uniform;
  u32 scale = 1;
  i32 offset = 0;
  u32 bank = 0;  // of a constant
};

enum class Pipe : u8 { Alu, MultiplyAdd, Light, Xu, Memory, Uniform, Other, Count };

struct Warp;
struct Instruction;
// Carries out an instruction in the lanes of `mask`, of which there is at least one.
using Handler = void (*)(Warp& warp, const Instruction& in, u32 mask);

// Operands of each kind keep the order of the listing.
struct Instruction {
  Handler run = nullptr;
  Predicate guard;
  bool uniform = false;  // it acts for the whole warp, whichever lanes are active
  Control control;
  Pipe pipe = Pipe::Other;
  u8 pipeCycles = 1;
  u8 memoryOperands = 0;  // the registers that go with a request
  u16 latency = 0;        // until a scoreboard for the result is free, unless the handler finds another

  // The threads' registers that an arithmetic instruction reads, by operand.
  struct Read {
    u8 reg = kNone;
    bool wide = false, keptForReuse = false;
    static constexpr u8 kNone = 255;
  };
  std::array<Read, 3> reads;

  u32 result = kDiscard;
  std::array<u8, 2> resultPredicates = {kDiscardPredicate, kDiscardPredicate};
  u8 sourceCount = 0, predicateCount = 0;
  u8 bytes = 4;  // of the values
  u32 mode = 0;  // its meaning depends on the handler
  std::array<Source, 4> sources;
  std::array<Predicate, 3> predicates;
  Address address;
  const Line* line = nullptr;
};

struct Code {
  // An instruction that cannot be decoded becomes one that stops the process if it is reached.
  Code(const Listing& listing, const Grid& grid);

  std::vector<Instruction> instructions;
  std::vector<Row> literals;
  std::array<std::string, 3> constantBanks;
};

// Each of these gives the handler for an opcode of its kind, and else null. It takes the modifiers that it knows, and
// may adjust the instruction, whose operands are decoded already. They throw Unsupported.
Handler chooseArithmetic(Opcode& opcode, Instruction& in);
Handler chooseMemoryAccess(Opcode& opcode, Instruction& in);
Handler chooseWarpOperation(Opcode& opcode, Instruction& in);

// `name` is the opcode less its modifiers, and less the U of a uniform one.
void assignPipe(std::string_view name, Instruction& in);

inline bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) != 0;
}

// The special registers, as the literal that stands for the operand.
constexpr std::string_view kSpecialRegisters[] = {"SR_TID.X",    "SR_CTAID.X",       "SR_LANEID", "SR_LTMASK",
                                                  "SR_CgaCtaId", "SR_GLOBALTIMERLO", "SR_CLOCKLO"};

}  // namespace gpusim::timed
