#pragma once

#include <optional>

#include "core/warnings.h"
#include "io/source.h"

namespace meshgauge {

// The content of a gzip or zstd file, or nothing if `source` is neither.
std::optional<Source> decompressed(const Source& source, std::string_view head, Warnings& warnings);

}  // namespace meshgauge
