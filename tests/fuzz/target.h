#pragma once

#include "io/input.h"

namespace meshgauge::testing {

// Reads and triangulates `bytes`. Returns whether they hold a mesh. Aborts if a kernel couldn't trust it, or
// if an OBJ that is given new normals comes back as another mesh.
bool read_and_verify(std::string_view bytes, const Format* format);

}  // namespace meshgauge::testing
