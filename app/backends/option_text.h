// Options as the command line and the library both spell them. A bad text gives nothing, or false.
#pragma once

#include "app/backends/engine.h"
#include "mesh/table.h"

namespace meshgauge {

std::optional<uint64_t> read_whole_number(std::string_view text);
std::optional<double> read_non_negative(std::string_view text);
std::optional<double> read_positive(std::string_view text);

// Such as 0.5 or 0.1%.
std::optional<Length> read_length(std::string_view text);

// Such as 0.001 or 0.1%, above 0 and below 1.
std::optional<double> read_share(std::string_view text);

// Bytes, such as 256M or 1.5GiB. All prefixes are powers of 1,024.
std::optional<uint64_t> read_bytes(std::string_view text);

// auto, cpu, gpu or gpu:N.
bool read_device(std::string_view text, DeviceOptions& device);

// area, emission, angle or uniform.
bool read_weight(std::string_view text, TableRequest& request);

// --only may also name the other members of a report, to no effect. --with may say "all".
enum class SectionsOption : uint8_t { kOnly, kWith };

// A list such as "area,volume".
std::optional<Sections> read_sections(const std::string& text, SectionsOption option);

}  // namespace meshgauge
