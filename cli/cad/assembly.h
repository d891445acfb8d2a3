#pragma once

#include "cli/cad/document.h"
#include "io/formats/cad/protocol.h"

namespace meshgauge::cad {

// Meshes each part once, and lists where the assembly places it.
Reply tessellate(const Document& document, const Request& request);

}  // namespace meshgauge::cad
