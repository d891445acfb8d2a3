// Binary numbers of any type, byte order and alignment, on the host and the device.
#pragma once

#include "core/geometry/triangle.h"
#include "io/scan.h"

namespace meshgauge {

enum class Scalar : uint8_t {
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kFloat16,
  kInt32,
  kUint32,
  kFloat32,
  kInt64,
  kUint64,
  kFloat64
};

MG_HD unsigned size_of(Scalar type) {
  if (type <= Scalar::kFloat16) return type <= Scalar::kUint8 ? 1 : 2;
  return type <= Scalar::kFloat32 ? 4 : 8;
}

// IEEE 754 binary16: a sign, five bits of exponent and ten of fraction.
MG_HD double from_half(uint64_t bits) {
  const uint64_t exponent = bits >> 10 & 31;
  const uint64_t fraction = bits & 1023;
  double magnitude =
      static_cast<double>(exponent == 0 ? fraction : (1024 + fraction) << (exponent - 1)) * 0x1p-24;
  if (exponent == 31) magnitude = fraction == 0 ? kInfinity : quiet_nan();
  return (bits >> 15 & 1) != 0 ? -magnitude : magnitude;
}

// Reads a whole word, so the buffer must be padded.
MG_HD double load_scalar(const char* at, Scalar type, bool big_endian = false) {
  uint64_t bits = load_word(at);
  if (big_endian) {
    bits = (bits & 0x00FF00FF00FF00FF) << 8 | (bits >> 8 & 0x00FF00FF00FF00FF);
    bits = (bits & 0x0000FFFF0000FFFF) << 16 | (bits >> 16 & 0x0000FFFF0000FFFF);
    bits = (bits << 32 | bits >> 32) >> (64 - 8 * size_of(type));
  }
  // The common types come first, as branches that predict well.
  if (type == Scalar::kFloat32) return bits_as<float>(static_cast<uint32_t>(bits));
  if (type == Scalar::kInt32) return static_cast<int32_t>(bits);
  if (type == Scalar::kUint8) return static_cast<uint8_t>(bits);
  switch (type) {
    case Scalar::kInt8:
      return static_cast<std::int8_t>(bits);
    case Scalar::kInt16:
      return static_cast<std::int16_t>(bits);
    case Scalar::kUint16:
      return static_cast<std::uint16_t>(bits);
    case Scalar::kFloat16:
      return from_half(bits);
    case Scalar::kUint32:
      return static_cast<uint32_t>(bits);
    case Scalar::kInt64:
      return static_cast<double>(static_cast<int64_t>(bits));
    case Scalar::kUint64:
      return static_cast<double>(bits);
    default:
      return bits_as<double>(bits);
  }
}

// `value` as an index below `count`, or kNone.
MG_HD uint32_t as_index(double value, uint64_t count) {
  if (value >= 0 && value < static_cast<double>(static_cast<int64_t>(count))) {
    const auto index = static_cast<uint32_t>(value);
    if (index == value) return index;
  }
  return kNone;
}

}  // namespace meshgauge
