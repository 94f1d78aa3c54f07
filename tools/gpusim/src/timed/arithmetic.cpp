// The instructions that act on each lane by itself.
#include <algorithm>
#include <cmath>

#include "timed/thread_state.h"

namespace gpusim::timed {
namespace {

using u128 = unsigned __int128;

// The result is F(mode, sources...) in each lane.
template <class F, u32... Index>
[[gnu::flatten]] void apply(Warp& warp, const Instruction& in, u32 mask) {
  const Row sources[] = {warp.read(in.sources[Index])...};
  const u32 mode = in.mode;
  Row result;
  for (u32 lane = 0; lane < kLanes; ++lane) result[lane] = F{}(mode, sources[Index][lane]...);
  assign(warp.rows[in.result], result, mask);
}

template <class F, class... Sources>
Handler describe(const Instruction& in, u32 (*)(u32, Sources...)) {
  if (in.sourceCount != sizeof...(Sources)) throw Unsupported{};
  return []<u32... Index>(std::integer_sequence<u32, Index...>) -> Handler {
    return apply<F, Index...>;
  }(std::make_integer_sequence<u32, sizeof...(Sources)>{});
}

template <class F>
Handler lanewise(const Instruction& in, F function) {
  return describe<F>(in, +function);
}

// The result is of(lane), with `bytes` bytes.
template <u32 Bytes>
void write(Warp& warp, const Instruction& in, u32 mask, auto of) {
  Row result[Bytes / 4];
  for (u32 lane = 0; lane < kLanes; ++lane) put<std::conditional_t<Bytes == 8, u64, u32>>(result, lane, of(lane));
  for (u32 word = 0; word < Bytes / 4; ++word) assign(warp.rows[in.result + word], result[word], mask);
}

u32 lanesWhere(auto holds) {
  Row row;
  for (u32 lane = 0; lane < kLanes; ++lane) row[lane] = holds(lane);
  return nonZero(row);
}

void setPredicate(Warp& warp, const Instruction& in, u32 which, u32 value, u32 mask) {
  assign(warp.predicates[in.resultPredicates[which]], value, mask);
}

bool setsPredicate(const Instruction& in) {
  return in.resultPredicates != std::array<u8, 2>{kDiscardPredicate, kDiscardPredicate};
}

// ---- Sums

// With carries in, which are the source predicates, and carries out.
template <u32 Bytes>
void addWithCarries(Warp& warp, const Instruction& in, u32 mask) {
  u128 sums[kLanes] = {};
  for (u32 lane : LanesOf{mask}) {
    for (u32 term = 0; term < in.sourceCount; ++term) {
      Source source = in.sources[term];
      sums[lane] += std::exchange(source.carry, 0);  // so that negating 0 carries
      sums[lane] += warp.readWide(source, lane) & ~u64{0} >> (64 - 8 * Bytes);
    }
    for (u32 carry = 0; carry < in.predicateCount; ++carry) sums[lane] += warp.read(in.predicates[carry]) >> lane & 1;
  }
  write<Bytes>(warp, in, mask, [&](u32 lane) { return sums[lane]; });
  for (u32 out : {0, 1})
    setPredicate(warp, in, out, lanesWhere([&](u32 lane) { return sums[lane] >> 8 * Bytes > out; }), mask);
}

Handler chooseAdd(Opcode& opcode, Instruction& in) {
  if (opcode.take("X") != (in.predicateCount != 0)) throw Unsupported{};
  in.bytes = opcode.take("64") ? 8 : 4;
  if (in.bytes == 8) return addWithCarries<8>;
  if (in.predicateCount || setsPredicate(in)) return addWithCarries<4>;
  if (in.sourceCount == 2) return lanewise(in, [](u32, u32 a, u32 b) { return a + b; });
  return lanewise(in, [](u32, u32 a, u32 b, u32 c) { return a + b + c; });
}

template <class T, u32 Bytes>
void multiplyWide(Warp& warp, const Instruction& in, u32 mask) {
  const Row a = warp.read(in.sources[0]), b = warp.read(in.sources[1]);
  write<Bytes>(warp, in, mask, [&](u32 lane) {
    return (u64(T(a[lane])) * u64(T(b[lane])) + warp.readWide(in.sources[2], lane)) >> (64 - 8 * Bytes);
  });
}

void multiplyWithCarry(Warp& warp, const Instruction& in, u32 mask) {
  const Row a = warp.read(in.sources[0]), b = warp.read(in.sources[1]), c = warp.read(in.sources[2]);
  const u32 carries = warp.read(in.predicates[0]);
  write<4>(warp, in, mask, [&](u32 lane) { return a[lane] * b[lane] + c[lane] + (carries >> lane & 1); });
}

Handler chooseMultiply(Opcode& opcode, const Instruction& in) {
  if (setsPredicate(in)) throw Unsupported{};
  opcode.takeOneOf({"MOV", "IADD", "SHL"});  // nvdisasm's hints at what the operands amount to
  const bool isUnsigned = opcode.take("U32");
  if (opcode.take("WIDE")) return isUnsigned ? multiplyWide<u32, 8> : multiplyWide<i32, 8>;
  if (opcode.take("HI")) return isUnsigned ? multiplyWide<u32, 4> : multiplyWide<i32, 4>;
  if (opcode.take("X")) return multiplyWithCarry;
  return lanewise(in, [](u32, u32 a, u32 b, u32 c) { return a * b + c; });
}

u32 dotBytes(u32 a, u32 b) {
  u32 sum = 0;
  for (u32 shift = 0; shift < 32; shift += 8) sum += (a >> shift & 0xFF) * (b >> shift & 0xFF);
  return sum;
}

enum LeaMode : u32 { kHighWord = 1, kSignExtended = 2 };

// One word of (high:a << shift), plus b. The sources are a, b, high if there is one, and shift.
void shiftAndAdd(Warp& warp, const Instruction& in, u32 mask) {
  const Row a = warp.read(in.sources[0]), b = warp.read(in.sources[1]), high = warp.read(in.sources[2]);
  const u32 shift = warp.scalar(in.sources[in.sourceCount - 1]), mode = in.mode;
  const u32 carries = in.predicateCount ? warp.read(in.predicates[0]) : 0;
  Row sum, carry;
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const u32 top = mode & kSignExtended ? i32(a[lane]) >> 31 : high[lane];
    const u32 shifted = mode & kHighWord ? top << shift | a[lane] >> 1 >> (31 - shift) : a[lane] << shift;
    const u32 partial = shifted + b[lane];
    sum[lane] = partial + (carries >> lane & 1);
    carry[lane] = (partial < shifted) | (sum[lane] < partial);
  }
  assign(warp.rows[in.result], sum, mask);
  setPredicate(warp, in, 0, nonZero(carry), mask);
}

Handler chooseShiftAndAdd(Opcode& opcode, Instruction& in) {
  // A negated term would carry, or borrow from the high word, in ways that no kernel here has shown.
  const bool negates = in.sources[0].carry || in.sources[1].carry;
  in.mode = opcode.take("HI") * kHighWord | opcode.take("SX32") * kSignExtended;
  if (opcode.take("X") != (in.predicateCount != 0) || (negates && setsPredicate(in)) ||
      (in.mode && in.sources[0].carry))
    throw Unsupported{};
  return shiftAndAdd;
}

// ---- Logic

[[gnu::always_inline]] inline u32 lookUp(u32 table, u32 a, u32 b, u32 c) {
  const auto pick = [](u32 by, u32 ifSet, u32 ifClear) { return (by & ifSet) | (~by & ifClear); };
  const auto byC = [&](u32 entry) { return pick(c, spread(table, entry + 1), spread(table, entry)); };
  return pick(a, pick(b, byC(6), byC(4)), pick(b, byC(2), byC(0)));
}

// The predicate says that the result is not 0, or else (with `mode`, and also) the source predicate.
[[gnu::flatten]] void logic(Warp& warp, const Instruction& in, u32 mask) {
  const Row a = warp.read(in.sources[0]), b = warp.read(in.sources[1]), c = warp.read(in.sources[2]);
  const u32 table = warp.scalar(in.sources[3]), other = warp.read(in.predicates[0]);
  Row result;
  for (u32 lane = 0; lane < kLanes; ++lane) result[lane] = lookUp(table, a[lane], b[lane], c[lane]);
  assign(warp.rows[in.result], result, mask);
  setPredicate(warp, in, 0, in.mode ? nonZero(result) & other : nonZero(result) | other, mask);
}

void predicateLogic(Warp& warp, const Instruction& in, u32 mask) {
  const u32 a = warp.read(in.predicates[0]), b = warp.read(in.predicates[1]), c = warp.read(in.predicates[2]);
  for (u32 out : {0, 1}) setPredicate(warp, in, out, lookUp(warp.scalar(in.sources[out]), a, b, c), mask);
}

// P2R: the bits that the last source names come from the predicates, and the rest from the one before.
void packPredicates(Warp& warp, const Instruction& in, u32 mask) {
  const Row rest = warp.read(in.sources[1]);
  const u32 wanted = warp.scalar(in.sources[2]);
  write<4>(warp, in, mask, [&](u32 lane) {
    u32 bits = 0;
    for (u32 index : LanesOf{wanted & 0x7F}) bits |= (warp.predicates[index] >> lane & 1) << index;
    return bits | (rest[lane] & ~wanted);
  });
}

u32 permuteBytes(u32 a, u32 selector, u32 b) {
  u32 result = 0;
  for (u32 byte = 0; byte < 4; ++byte, selector >>= 4) {
    const u32 chosen = (selector & 4 ? b : a) >> 8 * (selector & 3) & 0xFF;
    result |= (selector & 8 ? (chosen >> 7) * 0xFF : chosen) << 8 * byte;
  }
  return result;
}

enum ShiftMode : u32 { kWraps = 1, kTakesHigh = 2, kUpTo63 = 4 };

// One word of high:low after the shift.
template <bool Left, class T>
Handler funnelShift(const Instruction& in) {
  return lanewise(in, [](u32 mode, u32 low, u32 amount, u32 high) -> u32 {
    const u32 by = std::min(amount & (mode & kWraps ? (mode & kUpTo63 ? 63 : 31) : ~0u), mode & kUpTo63 ? 63u : 32u);
    const T both = u64(high) << 32 | low;
    return u64(Left ? both << by : both >> by) >> (mode & kTakesHigh ? 32 : 0);
  });
}

Handler chooseShift(Opcode& opcode, Instruction& in) {
  const int type = opcode.takeOneOf({"U32", "S32", "U64", "S64"});
  in.mode = opcode.take("W") * kWraps | opcode.take("HI") * kTakesHigh | (type >= 2) * kUpTo63;
  if (opcode.take("L")) return funnelShift<true, u64>(in);
  opcode.take("R");
  return type % 2 == 1 ? funnelShift<false, i64>(in) : funnelShift<false, u64>(in);
}

// ---- Comparisons and choices

enum CompareMode : u32 { kLess = 1, kEqual = 2, kGreater = 4, kOr = 8, kExtended = 16 };

// With kExtended these are high words, and the last predicate has the outcome for the low ones.
void setByOrder(Warp& warp, const Instruction& in, u32 mask, u32 less, u32 equal) {
  u32 holds =
      (in.mode & kLess ? less : 0) | (in.mode & kEqual ? equal : 0) | (in.mode & kGreater ? ~(less | equal) : 0);
  if (in.mode & kExtended) holds = (holds & ~equal) | (equal & warp.read(in.predicates[1]));
  const u32 other = warp.read(in.predicates[0]);
  setPredicate(warp, in, 0, in.mode & kOr ? holds | other : holds & other, mask);
  setPredicate(warp, in, 1, in.mode & kOr ? ~holds | other : ~holds & other, mask);
}

template <class T>
[[gnu::flatten]] void compare(Warp& warp, const Instruction& in, u32 mask) {
  T values[2][kLanes];
  for (u32 side : {0, 1}) {
    const Source& source = in.sources[side];
    const Row row = warp.read(source);
    for (u32 lane = 0; lane < kLanes; ++lane) {
      if constexpr (sizeof(T) == 8) values[side][lane] = warp.readWide(source, lane);
      else values[side][lane] = std::bit_cast<T>(row[lane] & ~0u >> source.magnitude);
    }
  }
  setByOrder(warp, in, mask, lanesWhere([&](u32 lane) { return values[0][lane] < values[1][lane]; }),
             lanesWhere([&](u32 lane) { return values[0][lane] == values[1][lane]; }));
}

Handler chooseComparison(Opcode& opcode, Instruction& in) {
  // An unordered pair comes out as greater, which is right for GEU.
  in.mode = opcode.name == "FSETP" ? opcode.take("GEU") * (kGreater | kEqual)
                                   : 1 + opcode.takeOneOf({"LT", "EQ", "LE", "GT", "NE", "GE"});
  in.mode |= (opcode.takeOneOf({"AND", "OR"}) == 1) * kOr | opcode.take("EX") * kExtended;
  if (opcode.name == "FSETP") return compare<float>;
  constexpr Handler kByType[] = {compare<i32>, compare<u32>, compare<i64>, compare<u64>};
  const int type = 1 + opcode.takeOneOf({"U32", "S64", "U64"});
  in.bytes = type < 2 ? 4 : 8;
  return kByType[type];
}

// SEL, and MOV, whose predicate is always true.
void select(Warp& warp, const Instruction& in, u32 mask) {
  Row result[2];
  for (u32 word = 0; word < in.bytes / 4u; ++word) {
    result[word] = warp.rowsOf(in.sources[1])[word];
    assign(result[word], warp.rowsOf(in.sources[0])[word], warp.read(in.predicates[0]));
  }
  for (u32 word = 0; word < in.bytes / 4u; ++word) assign(warp.rows[in.result + word], result[word], mask);
}

// The lesser where the predicate holds, and else the greater. Of three sources, the first two are added.
template <class T>
void minOrMax(Warp& warp, const Instruction& in, u32 mask) {
  const Row a = warp.read(in.sources[0]), b = warp.read(in.sources[in.sourceCount - 1]);
  const Row addend = warp.read(in.sourceCount == 3 ? in.sources[1] : Source{});
  const u32 wantsLesser = warp.read(in.predicates[0]);
  write<4>(warp, in, mask, [&](u32 lane) {
    u32 result = 0;
    for (u32 shift = 0; shift < 32; shift += 8 * sizeof(T)) {
      const T x = (a[lane] + addend[lane]) >> shift, y = b[lane] >> shift;
      result |= u32(wantsLesser >> lane & 1 ? std::min(x, y) : std::max(x, y)) << shift;
    }
    return result;
  });
}

Handler chooseMinOrMax(Opcode& opcode, const Instruction& in) {
  if (setsPredicate(in) || in.predicateCount != 1) throw Unsupported{};
  if (in.sourceCount == 2 && opcode.take("U16x2")) return minOrMax<u16>;
  return opcode.takeOneOf({"S32", "U32"}) == 1 ? minOrMax<u32> : minOrMax<i32>;
}

// ---- Floating point, as far as ptxas needs it to divide

float real(u32 bits) { return std::bit_cast<float>(bits); }
u32 bitsOf(float value) { return std::bit_cast<u32>(value); }

Handler chooseFloat(Opcode& opcode, Instruction& in) {
  const std::string_view name = opcode.name;
  if (name == "FMUL") return lanewise(in, [](u32, u32 a, u32 b) { return bitsOf(real(a) * real(b)); });
  if (name == "MUFU" && opcode.take("RCP")) return lanewise(in, [](u32, u32 a) { return bitsOf(1 / real(a)); });
  if (name == "HFMA2") {
    opcode.take("MMA");
    if (!in.sources[0].literal || in.sources[0].row) throw Unsupported{};  // only as a move: 0 * b + high:low
    return lanewise(in, [](u32, u32, u32, u32 high, u32 low) { return high << 16 | low; });
  }
  if (name == "F2I" && opcode.take("TRUNC") && opcode.take("NTZ")) {
    opcode.take("FTZ");
    in.mode = opcode.take("U32");
    return lanewise(in, [](u32 isUnsigned, u32 a) -> u32 {
      const double least = isUnsigned ? 0 : -0x1p31;
      return std::isnan(real(a)) ? 0 : i64(std::clamp<double>(real(a), least, least + 0x1p32 - 1));
    });
  }
  if (name != "I2F" && name != "I2FP") return nullptr;
  opcode.take("F32");
  if (opcode.takeOneOf({"S32", "U32"}) != 1) return lanewise(in, [](u32, u32 a) { return bitsOf(i32(a)); });
  in.mode = opcode.take("RP");
  return lanewise(in, [](u32 roundsUp, u32 a) -> u32 { return bitsOf(a) + (roundsUp && double(float(a)) < a); });
}

u32 reverseBits(u32 value) {
  u32 reversed = 0;
  for (u32 bit : LanesOf{value}) reversed |= 1u << 31 >> bit;
  return reversed;
}

}  // namespace

Handler chooseArithmetic(Opcode& opcode, Instruction& in) {
  const std::string_view name = opcode.name;
  if (name == "ISETP" || name == "FSETP") return chooseComparison(opcode, in);
  if (std::ranges::any_of(in.sources, &Source::magnitude)) throw Unsupported{};
  if (name == "IADD3" || name == "IADD" || name == "VIADD") return chooseAdd(opcode, in);
  if (name == "IMAD") return chooseMultiply(opcode, in);
  if (name == "LEA") return chooseShiftAndAdd(opcode, in);
  if (name == "SHF") return chooseShift(opcode, in);
  if (name == "IMNMX" || name == "VIMNMX" || name == "VIADDMNMX") return chooseMinOrMax(opcode, in);
  if (name == "LOP3" && opcode.take("LUT")) {
    in.mode = opcode.take("PAND");
    return logic;
  }
  if (name == "PLOP3" && opcode.take("LUT") && in.predicateCount == 3) return predicateLogic;
  if (name == "P2R") return packPredicates;
  if ((name == "MOV" && in.sourceCount == 1) || name == "SEL") {
    in.bytes = opcode.take("64") ? 8 : 4;
    return select;
  }
  if (name == "PRMT") return lanewise(in, [](u32, u32 a, u32 by, u32 b) { return permuteBytes(a, by, b); });
  if (name == "IDP" && opcode.take("4A") && opcode.take("U8"))
    return lanewise(in, [](u32, u32 a, u32 b, u32 c) { return c + dotBytes(a, b); });
  if (name == "POPC") return lanewise(in, [](u32, u32 a) -> u32 { return std::popcount(a); });
  if (name == "BREV") return lanewise(in, [](u32, u32 a) { return reverseBits(a); });
  if (name == "IABS") return lanewise(in, [](u32, u32 a) { return i32(a) < 0 ? -a : a; });
  if (name == "FLO" && opcode.take("U32") && !setsPredicate(in)) {
    in.mode = opcode.take("SH");
    return lanewise(
        in, [](u32 asShift, u32 a) -> u32 { return asShift && a ? std::countl_zero(a) : 31 - std::countl_zero(a); });
  }
  if (name == "SGXT" && opcode.take("U32"))
    return lanewise(in, [](u32, u32 a, u32 bits) -> u32 { return a & ((u64{1} << std::min(bits, 32u)) - 1); });
  return chooseFloat(opcode, in);
}

}  // namespace gpusim::timed
