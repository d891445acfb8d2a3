#pragma once

namespace meshgauge {

inline constexpr const char* kVersion = "0.2.0";

}  // namespace meshgauge
