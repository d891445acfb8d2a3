// Sums and products of doubles, with no rounding, overflow or underflow.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace meshgauge {

class ExactReal {
 public:
  ExactReal() = default;
  explicit ExactReal(double value);

  int sign() const { return sign_; }

  ExactReal operator+(const ExactReal& other) const { return plus(other, other.sign_); }
  ExactReal operator-(const ExactReal& other) const { return plus(other, -other.sign_); }
  ExactReal operator*(const ExactReal& other) const;
  bool operator==(const ExactReal& other) const;

  struct Quotient {
    double nearest;
    bool is_exact;
  };

  // The divisor must be positive. Equal quotients round alike, whatever their terms.
  Quotient divided_by(const ExactReal& divisor) const;

 private:
  using Limb = uint64_t;
  static constexpr int kInlineLimbs = 8;

  std::span<const Limb> limbs() const {
    return {spilled_.empty() ? inline_.data() : spilled_.data(), static_cast<size_t>(size_)};
  }
  int end() const { return exponent_ + size_; }
  Limb limb_at(int place) const {
    return place >= exponent_ && place < end() ? limbs()[place - exponent_] : 0;
  }

  Limb* make_room(int size);
  void trim(Limb* limbs);
  ExactReal plus(const ExactReal& other, int other_sign) const;
  bool has_less_magnitude_than(const ExactReal& other) const;
  long double leading_limbs() const;

  // Limb i is worth 2^(64 (exponent_ + i)). Neither the first nor the last is zero.
  std::array<Limb, kInlineLimbs> inline_{};
  std::vector<Limb> spilled_;
  int size_ = 0;
  int exponent_ = 0;
  int sign_ = 0;
};

}  // namespace meshgauge
