// Options as the command line and the library both spell them. Each reader returns false for a bad text.
#pragma once

#include "api/engine.h"

namespace meshgauge {

std::optional<uint64_t> read_whole_number(std::string_view text);

// auto, cpu, gpu or gpu:N.
bool read_device(std::string_view text, DeviceOptions& device);

// Turns on the sections of a list such as "area,volume".
bool read_sections(const std::string& text, Sections& sections);

}  // namespace meshgauge
