// Which of the processor's instructions to use. The choice changes the speed, and never a result.
#pragma once

#include <cstdint>

// Only for functions that are called under Instructions::kAvx2, so that the program runs on any x86-64.
#define MG_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

namespace meshgauge {

enum class Instructions : std::uint8_t { kBaseline, kAvx2 };

// The best that this processor has, or the baseline if MESHGAUGE_NO_AVX2 is set.
Instructions best_instructions();

}  // namespace meshgauge
