// libFuzzer's entry point. MESHGAUGE_FUZZ_FORMAT names the parser; without it the content decides.
#include <cstdlib>

#include "tests/fuzz/target.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("MESHGAUGE_FUZZ_FORMAT");
  static const meshgauge::Format* const format = name == nullptr ? nullptr : meshgauge::format_named(name);
  meshgauge::testing::read_and_verify({reinterpret_cast<const char*>(data), size}, format);
  return 0;
}
