// Integer atomics for kernels. They order nothing: results are read only after the kernel ends.
#pragma once

#include "core/geometry/host_device.h"

namespace meshgauge {

// Each of these three returns the value that it found.
MG_HD uint32_t atomic_add(uint32_t* place, uint32_t amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(place, amount);
#else
  return __atomic_fetch_add(place, amount, __ATOMIC_RELAXED);
#endif
}

MG_HD uint32_t atomic_exchange(uint32_t* place, uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicExch(place, value);
#else
  return __atomic_exchange_n(place, value, __ATOMIC_RELAXED);
#endif
}

MG_HD uint32_t atomic_compare_exchange(uint32_t* place, uint32_t expected, uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(place, expected, value);
#else
  __atomic_compare_exchange_n(place, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
#endif
}

MG_HD void atomic_or(uint32_t* place, uint32_t bits) {
#ifdef __CUDA_ARCH__
  atomicOr(place, bits);
#else
  __atomic_fetch_or(place, bits, __ATOMIC_RELAXED);
#endif
}

// Any value that `place` has held. On the GPU it comes from the nearest cache, so a hot word is no
// bottleneck.
MG_HD uint32_t stale_load(const uint32_t* place) {
#ifdef __CUDA_ARCH__
  return __ldca(place);
#else
  return __atomic_load_n(place, __ATOMIC_RELAXED);
#endif
}

// Unlike stale_load(), it soon sees what another item has stored.
MG_HD uint32_t shared_load(const uint32_t* place) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile uint32_t*>(place);
#else
  return __atomic_load_n(place, __ATOMIC_RELAXED);
#endif
}

// For a word that other items read or write too.
MG_HD void shared_store(uint32_t* place, uint32_t value) {
#ifdef __CUDA_ARCH__
  __stwb(place, value);
#else
  __atomic_store_n(place, value, __ATOMIC_RELAXED);
#endif
}

MG_HD void atomic_min(uint32_t* place, uint32_t value) {
#ifdef __CUDA_ARCH__
  if (value < stale_load(place)) atomicMin(place, value);
#else
  for (uint32_t seen = stale_load(place); value < seen;) {
    const uint32_t found = atomic_compare_exchange(place, seen, value);
    seen = found == seen ? value : found;
  }
#endif
}

}  // namespace meshgauge
