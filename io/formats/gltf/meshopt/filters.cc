#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <numbers>

#include "core/geometry/vector.h"
#include "io/formats/gltf/meshopt/meshopt.h"

namespace meshgauge::meshopt {
namespace {

template <class T>
using Four = std::array<T, 4>;

template <class Element, class Result>
void replace_each(std::span<char> bytes, Result (*unfilter)(Element)) {
  static_assert(sizeof(Element) == sizeof(Result));
  for (size_t at = 0; at < bytes.size(); at += sizeof(Element)) {
    Element element;
    std::memcpy(&element, &bytes[at], sizeof element);
    const Result result = unfilter(element);
    std::memcpy(&bytes[at], &result, sizeof result);
  }
}

// The type's largest value stands for 1. What invalid data gives is left open, but must be some value.
template <class T>
T quantised(double value) {
  constexpr double kLowest = std::numeric_limits<T>::is_signed ? -1 : 0;
  return std::isnan(value)
             ? 0
             : static_cast<T>(std::lround(std::clamp(value, kLowest, 1.0) * std::numeric_limits<T>::max()));
}

template <class T>
Four<T> from_octahedron(Four<T> stored) {
  const double one = stored[2];
  const double x = stored[0] / one;
  const double y = stored[1] / one;
  const double z = 1 - fabs(x) - fabs(y);
  const double fold = std::min(z, 0.0);
  const Vec3 unit = normalized({x - std::copysign(fold, x), y - std::copysign(fold, y), z});
  return {quantised<T>(unit.x), quantised<T>(unit.y), quantised<T>(unit.z), stored[3]};
}

// The largest component is left out. The last number says which it is, and what stands for 1.
Four<int16_t> from_three_components(Four<int16_t> stored) {
  const double step = 1 / (std::numbers::sqrt2 * (stored[3] | 3));
  const Vec3 small{stored[0] * step, stored[1] * step, stored[2] * step};
  const Four<double> components{sqrt(std::max(0.0, 1 - squared_length(small))), small.x, small.y, small.z};
  Four<int16_t> quaternion{};
  for (size_t number = 0; number < 4; ++number) {
    quaternion[((stored[3] & 3) + number) % 4] = quantised<int16_t>(components[number]);
  }
  return quaternion;
}

float from_exponent_and_mantissa(int32_t stored) {
  return std::ldexp(static_cast<float>(stored << 8 >> 8), stored >> 24);
}

// The highest bit of the alpha says what stands for 1.
template <class T>
Four<T> from_luma_and_chroma(Four<T> stored) {
  const int all_set = (1 << std::bit_width(stored[3])) - 1;
  const double one = all_set;
  const double luma = stored[0];
  const double orange = static_cast<std::make_signed_t<T>>(stored[1]);
  const double green = static_cast<std::make_signed_t<T>>(stored[2]);
  const int alpha = (stored[3] << 1 | (stored[3] & 1)) & all_set;
  return {quantised<T>((luma + orange - green) / one), quantised<T>((luma + green) / one),
          quantised<T>((luma - orange - green) / one), quantised<T>(alpha / one)};
}

}  // namespace

void unfilter_octahedral(size_t stride, std::span<char> out) {
  if (stride == 4) return replace_each(out, from_octahedron<int8_t>);
  replace_each(out, from_octahedron<int16_t>);
}

void unfilter_colours(size_t stride, std::span<char> out) {
  if (stride == 4) return replace_each(out, from_luma_and_chroma<uint8_t>);
  replace_each(out, from_luma_and_chroma<uint16_t>);
}

void unfilter_quaternions(size_t /*stride*/, std::span<char> out) {
  replace_each(out, from_three_components);
}

void unfilter_exponential(size_t /*stride*/, std::span<char> out) {
  replace_each(out, from_exponent_and_mantissa);
}

}  // namespace meshgauge::meshopt
