#pragma once

namespace meshgauge {

inline constexpr const char* kVersion = "0.3.0";

}  // namespace meshgauge
