#include "nqueens/count.hpp"

#include <fmt/format.h>

#include <ostream>

namespace nqueens {
namespace {

using Wide = unsigned __int128;

Wide widen(Count count) { return Wide{count.high_word()} << 64 | count.low_word(); }

Count narrow(Wide value) {
  return Count::from_words(static_cast<std::uint64_t>(value >> 64), static_cast<std::uint64_t>(value));
}

}  // namespace

Count Count::parse(std::string_view digits) {
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    throw InputError(fmt::format("'{}' is not a count: only decimal digits are allowed", digits));
  }
  Wide value = 0;
  for (const char digit : digits) {
    if (__builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, digit - '0', &value)) {
      throw InputError(fmt::format("{} is too large: a count is below 2^128", digits));
    }
  }
  return narrow(value);
}

std::string Count::to_string() const { return fmt::to_string(widen(*this)); }

std::uint64_t Count::to_uint64() const {
  if (high_ != 0) throw OverflowError(fmt::format("{} does not fit in 64 bits", to_string()));
  return low_;
}

double Count::to_double() const { return static_cast<double>(widen(*this)); }

Count& Count::operator+=(Count other) {
  Wide sum = 0;
  if (__builtin_add_overflow(widen(*this), widen(other), &sum)) throw OverflowError("a sum passed 128 bits");
  return *this = narrow(sum);
}

Count& Count::operator*=(Count other) {
  Wide product = 0;
  if (__builtin_mul_overflow(widen(*this), widen(other), &product)) throw OverflowError("a product passed 128 bits");
  return *this = narrow(product);
}

Count& Count::operator/=(Count other) {
  if (other == 0) throw InputError("a count cannot be divided by 0");
  return *this = narrow(widen(*this) / widen(other));
}

std::ostream& operator<<(std::ostream& stream, Count count) { return stream << count.to_string(); }

}  // namespace nqueens
