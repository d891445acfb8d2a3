// Options as the command line and the library both spell them. A bad text gives nothing, or false.
#pragma once

#include "engine/engine.h"

namespace meshgauge {

std::optional<uint64_t> read_whole_number(std::string_view text);
std::optional<double> read_non_negative(std::string_view text);

// Such as 0.5 or 0.1%.
std::optional<Length> read_length(std::string_view text);

// auto, cpu, gpu or gpu:N.
bool read_device(std::string_view text, DeviceOptions& device);

// Turns on the sections of a list such as "area,volume", or "all".
bool read_sections(const std::string& text, Sections& sections);

}  // namespace meshgauge
