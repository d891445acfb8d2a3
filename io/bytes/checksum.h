#pragma once

#include <cstdint>
#include <string_view>

namespace meshgauge {

// CRC-64. Stored reports depend on it.
std::uint64_t checksum_of(std::string_view bytes, std::uint64_t so_far = 0);

}  // namespace meshgauge
