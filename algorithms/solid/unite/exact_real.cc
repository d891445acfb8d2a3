#include "algorithms/solid/unite/exact_real.h"

#include <algorithm>

#include "core/geometry/host_device.h"

namespace meshgauge {

ExactReal::ExactReal(double value) : sign_(sign_of(value)) {
  const auto bits = bits_as<uint64_t>(fabs(value));
  const int biased = greater(static_cast<int>(bits >> 52) - 1, 0);
  const int place = biased - 1074;
  const __uint128_t shifted = static_cast<__uint128_t>(bits - (static_cast<uint64_t>(biased) << 52))
                              << (place & 63);
  exponent_ = place >> 6;
  Limb* own = make_room(2);
  own[0] = static_cast<Limb>(shifted);
  own[1] = static_cast<Limb>(shifted >> 64);
  trim(own);
}

// Only for a new number, whose limbs are still zero.
ExactReal::Limb* ExactReal::make_room(int size) {
  size_ = size;
  if (size <= kInlineLimbs) return inline_.data();
  spilled_.resize(size);
  return spilled_.data();
}

void ExactReal::trim(Limb* limbs) {
  while (size_ > 0 && limbs[size_ - 1] == 0) --size_;
  int zeros = 0;
  while (zeros < size_ && limbs[zeros] == 0) ++zeros;
  if (zeros > 0) std::copy(limbs + zeros, limbs + size_, limbs);
  size_ -= zeros;
  exponent_ += zeros;
  if (size_ == 0) sign_ = exponent_ = 0;
}

bool ExactReal::has_less_magnitude_than(const ExactReal& other) const {
  if (end() != other.end()) return end() < other.end();
  for (int place = end() - 1; place >= lesser(exponent_, other.exponent_); --place) {
    if (limb_at(place) != other.limb_at(place)) return limb_at(place) < other.limb_at(place);
  }
  return false;
}

ExactReal ExactReal::plus(const ExactReal& other, int other_sign) const {
  ExactReal sum;
  if (sign_ == 0 || other_sign == 0) {
    sum = sign_ == 0 ? other : *this;
    sum.sign_ = sign_ + other_sign;
    return sum;
  }
  const bool subtracts = sign_ != other_sign;
  const bool swaps = subtracts && has_less_magnitude_than(other);
  const ExactReal& first = swaps ? other : *this;
  const ExactReal& second = swaps ? *this : other;
  sum.sign_ = swaps ? other_sign : sign_;
  sum.exponent_ = lesser(exponent_, other.exponent_);
  Limb* own = sum.make_room(greater(end(), other.end()) - sum.exponent_ + (subtracts ? 0 : 1));
  __int128_t carry = 0;
  for (int index = 0; index < sum.size_; ++index, carry >>= 64) {
    const __int128_t term = second.limb_at(sum.exponent_ + index);
    carry += first.limb_at(sum.exponent_ + index) + (subtracts ? -term : term);
    own[index] = static_cast<Limb>(carry);
  }
  sum.trim(own);
  return sum;
}

ExactReal ExactReal::operator*(const ExactReal& other) const {
  ExactReal product;
  product.sign_ = sign_ * other.sign_;
  if (product.sign_ == 0) return product;
  product.exponent_ = exponent_ + other.exponent_;
  Limb* own = product.make_room(size_ + other.size_);
  Limb* row = own;
  for (const Limb factor : limbs()) {
    __uint128_t carry = 0;
    Limb* cell = row++;
    for (const Limb limb : other.limbs()) {
      carry += static_cast<__uint128_t>(factor) * limb + *cell;
      *cell++ = static_cast<Limb>(carry);
      carry >>= 64;
    }
    *cell = static_cast<Limb>(carry);
  }
  product.trim(own);
  return product;
}

bool ExactReal::operator==(const ExactReal& other) const {
  return sign_ == other.sign_ && exponent_ == other.exponent_ && std::ranges::equal(limbs(), other.limbs());
}

long double ExactReal::leading_limbs() const {
  return sign_ * (static_cast<long double>(limb_at(end() - 1)) + limb_at(end() - 2) * 0x1p-64L);
}

ExactReal::Quotient ExactReal::divided_by(const ExactReal& divisor) const {
  if (sign_ == 0) return {0, true};
  // Eleven more bits than a double has nearly always decide the rounding.
  const long double estimate =
      std::ldexp(leading_limbs() / divisor.leading_limbs(), 64 * (end() - divisor.end()));
  const long double error = std::fabs(estimate) * 0x1p-60L;
  const auto below = static_cast<double>(estimate - error);
  const auto above = static_cast<double>(estimate + error);
  if (below == above)
    return {below, std::fabs(estimate - below) <= error && ExactReal(below) * divisor == *this};
  const ExactReal past_middle = *this + *this - (ExactReal(below) + ExactReal(above)) * divisor;
  return {past_middle.sign() > 0 ? above : below, false};
}

}  // namespace meshgauge
