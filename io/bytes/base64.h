#pragma once

#include <optional>
#include <string_view>

#include "core/host_buffer.h"

namespace meshgauge {

// Blanks are passed over. Nothing if it is not base64.
std::optional<HostBuffer<char>> decode_base64(std::string_view text);

}  // namespace meshgauge
