#include "algorithms/measure/sections/fingerprint.h"

#include <fmt/format.h>

namespace meshgauge {

std::string Fingerprint::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

}  // namespace meshgauge
