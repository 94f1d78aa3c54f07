// Decodes a listing.
#include <algorithm>
#include <cstring>

#include "config.h"
#include "timed/thread_state.h"

namespace gpusim::timed {
namespace {

bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

u64 numberIn(std::string_view text) {
  const std::string digits(text);
  char* end = nullptr;
  const u64 value = std::strtoull(digits.c_str(), &end, 0);
  if (digits.empty() || *end) throw Unsupported{};
  return value;
}

bool isPredicate(std::string_view text) {
  take(text, "!");
  take(text, "U");
  return text.size() == 2 && text[0] == 'P' && text[1] != 'R';
}

Predicate predicateIn(std::string_view text) {
  const u32 flip = take(text, "!") ? ~0u : 0, first = take(text, "U") ? u32(kFirstUniformPredicate) : 0;
  return {text == "PT" ? kAlways : first + u32(numberIn(text.substr(1))), flip};
}

bool isRegister(std::string_view text) { return text.starts_with('R') || text.starts_with("UR") || text == "SRZ"; }

Source registerIn(std::string_view text) {
  if (text.ends_with("RZ")) return {};
  const u32 first = take(text, "U") ? u32(kFirstUniform) : 0;
  return {u16(first + numberIn(text.substr(1))), false};
}

// Such as [R2.X4+UR4+0x10], desc[UR6][R2.64+-0x8] or c[0x2][R13+0xc].
Address addressIn(std::string_view text) {
  Address address;
  if (take(text, "c[")) address.bank = numberIn(text.substr(0, text.find(']')));
  text = text.substr(text.rfind('[') + 1);
  for (size_t end = 0; !text.empty(); text.remove_prefix(end + 1)) {
    const std::string_view term = text.substr(0, end = text.find_first_of("+]")), name = term.substr(0, term.find('.'));
    std::string_view suffix = term.substr(name.size());
    if (!isRegister(name)) address.offset = numberIn(name);
    else (name.starts_with('U') ? address.uniform : address.base) = registerIn(name);
    if (take(suffix, ".X")) address.scale = numberIn(suffix);
    else if (!isOneOf(suffix, {"", ".64"})) throw Unsupported{};
  }
  return address;
}

// A literal of HFMA2. ptxas uses that to move small integers, which are subnormal as halves.
u32 halfBits(double value) {
  if (value < 0 || value >= 0x1p-14) throw Unsupported{};
  return value * 0x1p24;
}

void stopByName(Warp& warp, const Instruction& in, u32) {
  fatal(format("unimplemented machine instruction `%s` in kernel %s", in.line->text.c_str(),
               demangle(warp.grid.kernel.symbol).c_str()));
}

// Where the driver puts things in constant bank 0, as ptxas's code shows. The grid's size follows the block's.
struct BankLayout {
  u32 blockSize, stackTop, descriptor, parameters;
};

BankLayout bankLayoutOf(u32 cc) {
  return cc >= 120  ? BankLayout{0x360, 0x37c, 0x358, 0x380}
         : cc >= 90 ? BankLayout{0, 0x28, 0x208, 0x210}
                    : BankLayout{0, 0x28, 0x118, 0x160};
}

class Decoder {
 public:
  Decoder(const Listing& listing, Code& code) : listing_(listing), code_(code) { literal(0); }

  Instruction decode(const Line& line) {
    Instruction in{.control = line.control, .line = &line};
    try {
      if (!line.guard.empty()) in.guard = predicateIn(line.guard);
      Opcode opcode(line.opcode);
      in.uniform = take(opcode.name, "U") || isOneOf(opcode.name, {"LDCU", "S2UR", "CS2UR", "R2UR", "VOTEU"});
      readOperands(opcode.name, in);
      for (const auto choose : {chooseArithmetic, chooseMemoryAccess, chooseWarpOperation})
        if (!in.run) in.run = choose(opcode, in);
      if (!in.run) throw Unsupported{};
      opcode.expectNothingLeft();
      assignPipe(opcode.name, in);
    } catch (const Unsupported&) {
      in.run = stopByName;
    }
    return in;
  }

 private:
  Source literal(u64 value) {
    const auto [known, isNew] = literalRows_.try_emplace(value, code_.literals.size());
    if (isNew)
      for (u32 word : {u32(value), u32(value >> 32), 0u, 0u}) fill(code_.literals.emplace_back(), word);
    return {known->second};
  }

  u64 constantAt(const Address& address) const {
    const BankLayout layout = bankLayoutOf(config().profile.cc);
    const u32 at = address.offset;
    const bool known = address.bank || at >= layout.parameters || at - layout.blockSize < 2 * sizeof(dim3) ||
                       at == layout.stackTop || at == layout.descriptor;
    if (!known || address.bank >= code_.constantBanks.size() || at >= code_.constantBanks[address.bank].size())
      throw Unsupported{};
    u64 value = 0;
    code_.constantBanks[address.bank].copy(reinterpret_cast<char*>(&value), sizeof value, at);
    return value;
  }

  Source valueIn(std::string_view text, std::string_view name) {
    if (isRegister(text)) return registerIn(text);
    if (text.starts_with("c[")) {
      const Address address = addressIn(text);
      if (!address.base.literal || !address.uniform.literal) throw Unsupported{};
      return literal(constantAt(address));
    }
    if (take(text, "`(")) {
      const auto label = listing_.labels.find(std::string(text.substr(0, text.size() - 1)));
      if (label == listing_.labels.end()) throw Unsupported{};
      return literal(label->second);
    }
    if (const auto* special = std::ranges::find(kSpecialRegisters, text); special != std::end(kSpecialRegisters))
      return literal(special - kSpecialRegisters);
    if (text == "PR") return {};
    if (take(text, "B") || text.find("0x") != text.npos) return literal(numberIn(text));
    if (text.find_first_not_of("0123456789.e+-") != text.npos) throw Unsupported{};
    const double real = std::stod(std::string(text));
    return literal(name == "HFMA2" ? halfBits(real) : std::bit_cast<u32>(float(real)));
  }

  Source sourceIn(std::string_view text, std::string_view name) {
    const bool negated = text.size() > 1 && !std::isdigit(text[1]) && take(text, "-");
    const bool inverted = take(text, "~"), magnitude = take(text, "|");
    if (magnitude) text.remove_suffix(1);
    const bool isReal = isOneOf(name, {"FMUL", "FSETP", "F2I", "MUFU"});
    if (magnitude && (!isReal || negated)) throw Unsupported{};
    Source source = valueIn(text, name);
    source.magnitude = magnitude;
    source.flip = negated && isReal ? 1u << 31 : negated || inverted ? ~0u : 0;
    source.carry = negated && !isReal;
    return source;
  }

  // Results come first: at most one register, and up to two predicates around it.
  void readOperands(std::string_view name, Instruction& in) {
    if (name == "DEPBAR") return;
    const bool hasResults = !isOneOf(name, {"BAR", "BPT", "BRA", "BREAK", "BRX", "BSSY", "BSYNC", "CALL", "WARPSYNC",
                                            "RED", "REDG", "STG", "STL", "STS"});
    bool registerDue = hasResults && !isOneOf(name, {"ISETP", "FSETP", "PLOP3"});
    const u32 mostResultPredicates = !hasResults ? 0 : name.starts_with("VOTE") ? 1 : 2;
    u32 resultPredicates = 0;
    for (std::string operand : in.line->operands) {
      const size_t reuse = operand.find(".reuse");
      if (reuse != operand.npos) operand.erase(reuse, 6);
      if (isPredicate(operand)) {
        const Predicate predicate = predicateIn(operand);
        if (!in.sourceCount && resultPredicates < mostResultPredicates)
          in.resultPredicates[resultPredicates++] = predicate.index == kAlways ? kDiscardPredicate : predicate.index;
        else if (in.predicateCount < in.predicates.size()) in.predicates[in.predicateCount++] = predicate;
        else throw Unsupported{};
      } else if (std::exchange(registerDue, false)) {
        if (const Source result = registerIn(operand); !result.literal) in.result = result.row;
      } else if (operand.ends_with(']') && (name.starts_with("LDC") || operand.find("c[0x") == operand.npos)) {
        in.address = addressIn(operand);
        if (name.starts_with("LDC") && in.address.base.literal && in.address.uniform.literal) constantAt(in.address);
      } else if (in.sourceCount < in.sources.size()) {
        const Source source = in.sources[in.sourceCount] = sourceIn(operand, name);
        if (source.isThreadRegister() && in.sourceCount < in.reads.size())
          in.reads[in.sourceCount] = {.reg = u8(source.row), .keptForReuse = reuse != operand.npos};
        ++in.sourceCount;
      } else {
        throw Unsupported{};
      }
    }
  }

  const Listing& listing_;
  Code& code_;
  std::map<u64, u16> literalRows_;
};

}  // namespace

Code::Code(const Listing& listing, const Grid& grid) {
  const BankLayout layout = bankLayoutOf(config().profile.cc);
  std::string& bank = constantBanks[0];
  bank.assign(layout.parameters, '\0');
  bank.append(grid.parameters.begin(), grid.parameters.end());
  const dim3 sizes[] = {grid.geometry.block, grid.geometry.grid};
  std::memcpy(&bank[layout.blockSize], sizes, sizeof sizes);
  std::memcpy(&bank[layout.stackTop], &listing.frameBytes, sizeof listing.frameBytes);
  constantBanks[2] = listing.compilerConstants;

  Decoder decoder(listing, *this);
  for (const Line& line : listing.lines) instructions.push_back(decoder.decode(line));
}

}  // namespace gpusim::timed
