#pragma once

#include "io/input.h"

namespace meshgauge::testing {

// Reads and triangulates `bytes`. Returns whether they hold a mesh, and aborts if a kernel couldn't trust it.
bool read_and_verify(std::string_view bytes, std::optional<Format> format);

}  // namespace meshgauge::testing
