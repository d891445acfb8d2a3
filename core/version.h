#pragma once

namespace meshgauge {

inline constexpr const char* kVersion = "0.1.0";

}  // namespace meshgauge
