// What code needs in order to compile for both the CPU and the GPU.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/geometry/assertion.h"

#ifdef __CUDACC__
#define MG_HD __host__ __device__ __forceinline__
#define MG_HD_CALLED __host__ __device__ inline __noinline__
#elif defined(MESHGAUGE_SANITIZED)
// A sanitizer takes minutes to instrument kernels that are inlined throughout.
#define MG_HD inline
#define MG_HD_CALLED inline
#else
#define MG_HD inline __attribute__((always_inline))
// For what is large or rare, and shouldn't be copied into each caller.
#define MG_HD_CALLED inline __attribute__((noinline, flatten))
#endif

#ifdef MESHGAUGE_SANITIZED
#define MG_FLATTEN
#else
#define MG_FLATTEN __attribute__((flatten))
#endif

namespace meshgauge {

using std::int32_t;
using std::int64_t;
using std::size_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

inline constexpr double kInfinity = HUGE_VAL;
inline constexpr double kPi = 3.141592653589793;  // NOLINT(modernize-use-std-numbers): for the device too.

// The standard library's versions of these are not callable on the device.
template <class T>
MG_HD T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
MG_HD T greater(T a, T b) {
  return a < b ? b : a;
}

template <class T>
MG_HD T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

template <class To, class From>
MG_HD To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

MG_HD size_t divide_up(size_t count, size_t per_group) { return (count + per_group - 1) / per_group; }

// One NaN for every back end, whose own differ in sign.
MG_HD double quiet_nan() { return bits_as<double>(uint64_t{0x7FF8} << 48); }

MG_HD int sign_of(double value) { return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0); }

MG_HD bool is_finite(double value) { return fabs(value) < kInfinity; }

// Turns -0 into 0 and leaves every other value alone.
MG_HD double without_negative_zero(double value) { return value + 0.0; }

MG_HD int trailing_zeros(uint64_t bits) {
  MG_ASSERT(bits != 0);
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return __builtin_ctzll(bits);
#endif
}

MG_HD int leading_zeros(uint64_t bits) {
  MG_ASSERT(bits != 0);
#ifdef __CUDA_ARCH__
  return __clzll(static_cast<long long>(bits));
#else
  return __builtin_clzll(bits);
#endif
}

MG_HD int count_ones(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

// A GPU has other threads to run while one waits.
MG_HD void prefetch([[maybe_unused]] const void* place) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(place);
#endif
}

// The upper half of the 128-bit product.
MG_HD uint64_t multiply_high(uint64_t a, uint64_t b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  return static_cast<uint64_t>((static_cast<__uint128_t>(a) * b) >> 64);
#endif
}

}  // namespace meshgauge
