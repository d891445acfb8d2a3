// Angles from +, *, / and sqrt alone: the maths libraries of the CPU and the GPU round differently.
#pragma once

#include "core/geometry/vector.h"

namespace meshgauge {

inline constexpr double kDegreesPerRadian = 180 / kPi;

// atan(t) for |t| <= tan(22.5 degrees), by a Chebyshev fit of (atan(t) / t - 1) / t^2 in t^2.
MG_HD double small_arctangent(double t) {
  const double z = t * t;
  const double z2 = z * z;
  const double z4 = z2 * z2;
  const double low =
      (-0.3333333333333333 + 0.19999999999995513 * z) + (-0.1428571428466518 + 0.11111111015146714 * z) * z2;
  const double middle = (-0.0909090457366906 + 0.07692183087342026 * z) +
                        (-0.06664509989818045 + 0.058581362519061465 * z) * z2;
  const double high = (-0.05085383488842831 + 0.03922974453661223 * z) - 0.019174543572021332 * z2;
  return t + t * z * (low + (middle + high * z4) * z4);
}

// atan2(y, x) in degrees, for y >= 0 and (x, y) not both zero. Multiples of 45 are exact.
MG_HD double atan2_degrees(double y, double x) {
  const double small = lesser(y, fabs(x));
  const double large = greater(y, fabs(x));
  const bool is_near_diagonal = small > 0.41421356237309503 * large;
  const double tangent =
      (is_near_diagonal ? small - large : small) / (is_near_diagonal ? small + large : large);
  double angle = (is_near_diagonal ? 45.0 : 0.0) + kDegreesPerRadian * small_arctangent(tangent);
  if (y > fabs(x)) angle = 90 - angle;
  return x < 0 ? 180 - angle : angle;
}

MG_HD double degrees_from_cotangent(double cotangent) { return atan2_degrees(1, cotangent); }

// The angle between two non-zero vectors, kept as a sine and cosine of any common scale.
// Unlike acos of a dot product, it stays accurate near 0 and 180 degrees.
class AngleBetween {
 public:
  MG_HD AngleBetween(Vec3 u, Vec3 v)
      : squared_sine_(squared_length(cross(near_unit(u), near_unit(v)))),
        cosine_(dot(near_unit(u), near_unit(v))) {}

  MG_HD double degrees() const { return atan2_degrees(sqrt(squared_sine_), cosine_); }

  // The cotangent times its magnitude. It falls as the angle grows, and is cheaper than the angle.
  MG_HD double narrowness() const { return cosine_ * fabs(cosine_) / squared_sine_; }

  static MG_HD double degrees_from_narrowness(double narrowness) {
    return degrees_from_cotangent(copysign(sqrt(fabs(narrowness)), narrowness));
  }

 private:
  // Scaled by a power of two, which is exact, so that fourth powers neither overflow nor underflow.
  static MG_HD Vec3 near_unit(Vec3 v) {
    constexpr uint64_t kExponentBits = uint64_t{0x7FF} << 52;
    return v * bits_as<double>(~bits_as<uint64_t>(manhattan_length(v)) & kExponentBits);
  }

  double squared_sine_;
  double cosine_;
};

}  // namespace meshgauge
