#include "core/instructions.h"

#include <cstdlib>

namespace meshgauge {

Instructions best_instructions() {
  static const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
                               secure_getenv("MESHGAUGE_NO_AVX2") == nullptr;
  return has_avx2 ? Instructions::kAvx2 : Instructions::kBaseline;
}

}  // namespace meshgauge
