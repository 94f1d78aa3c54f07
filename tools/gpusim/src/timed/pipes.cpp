// The pipe that each instruction takes, for how long, and when its result comes.
#include "config.h"
#include "timed/instruction.h"

namespace gpusim::timed {
namespace {

u32 latencyOf(std::string_view name, bool uniform) {
  if (isOneOf(name, {"LDS", "STS"})) return config().card->sharedLatency;
  if (name == "SHFL") return kShuffleLatency;
  if (isOneOf(name, {"LDG", "STG", "ATOMG", "RED", "REDG"})) return kL1Latency;
  if (isOneOf(name, {"LDL", "STL"})) return kLocalLatency;
  if (isOneOf(name, {"LDC", "LDCU"})) return uniform ? kUniformConstantLatency : kConstantLatency;
  if (name == "ATOMS") return kSharedAtomicLatency;
  if (name == "S2UR") return kUniformSpecialLatency;
  return name == "R2UR" ? kToUniformLatency : kOtherLatency;
}

}  // namespace

void assignPipe(std::string_view name, Instruction& in) {
  const Card& card = *config().card;
  const auto goesTo = [&](Pipe pipe, u32 cycles) {
    in.pipe = pipe;
    in.pipeCycles = cycles;
  };
  const std::string& opcode = in.line->opcode;
  const bool widens = opcode.starts_with("IMAD.WIDE");
  if (in.uniform) {
    goesTo(Pipe::Uniform, 1);
  } else if (card.hasLightPipe && isOneOf(name, {"MOV", "SEL", "ISETP", "IADD", "VIADD", "VIMNMX"})) {
    goesTo(Pipe::Light, kLightPipeCycles * in.bytes / 4);
  } else if (isOneOf(name, {"IMAD", "IDP", "VIADD", "FMUL", "HFMA2"})) {
    goesTo(Pipe::MultiplyAdd, widens || opcode.starts_with("IMAD.HI") ? kWideMultiplyCycles : kIntegerPipeCycles);
  } else if (isOneOf(name, {"POPC", "FLO", "BREV", "MUFU", "F2I", "I2F"})) {
    goesTo(Pipe::Xu, kXuPipeCycles);
  } else if (isOneOf(name, {"LDS", "STS", "ATOMS", "LDL", "STL", "SHFL"})) {
    goesTo(Pipe::Memory, kWavefrontCycles * card.requestCycles);
    in.memoryOperands = in.address.base.isThreadRegister();
  } else if (isOneOf(name, {"LDG", "STG", "ATOMG", "RED", "REDG"})) {
    goesTo(Pipe::Memory, kWavefrontCycles * card.requestCycles);
    in.memoryOperands = 2 * in.address.base.isThreadRegister();
  } else if (!isOneOf(name, {"BAR", "BPT", "BRA", "BREAK", "BRX", "BSSY", "BSYNC", "CALL", "DEPBAR", "EXIT", "LDC",
                             "NOP", "S2R", "WARPSYNC", "YIELD"})) {
    goesTo(Pipe::Alu, kIntegerPipeCycles);
  }
  in.latency = in.pipe == Pipe::Xu ? kXuLatency : latencyOf(name, in.uniform);
  for (const Source& source : in.sources) in.memoryOperands += source.isThreadRegister() * roundUp(in.bytes, 4) / 4;
  for (Instruction::Read& read : in.reads) read.wide = in.bytes == 8;
  in.reads[2].wide |= widens;
}

}  // namespace gpusim::timed
