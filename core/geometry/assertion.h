// MG_ASSERT states an invariant: something that no input can break, only a fault in the code. It costs
// nothing unless MESHGAUGE_CHECKED is defined, as it is in the sanitizers' builds.
#pragma once

#ifndef MESHGAUGE_CHECKED
#define MG_ASSERT(...) static_cast<void>(false && (__VA_ARGS__))
#elif defined(__CUDA_ARCH__)
#define MG_ASSERT(...) ((__VA_ARGS__) ? static_cast<void>(0) : __trap())
#else
#include <cstdio>
#include <cstdlib>

namespace meshgauge {

[[noreturn]] inline void fail_assertion(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: the invariant %s does not hold\n", file, line, condition);
  std::abort();
}

}  // namespace meshgauge

#define MG_ASSERT(...) \
  ((__VA_ARGS__) ? static_cast<void>(0) : ::meshgauge::fail_assertion(#__VA_ARGS__, __FILE__, __LINE__))
#endif
