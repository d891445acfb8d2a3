#pragma once

#include "mesh/mesh.h"

namespace meshgauge {

// An object or a group that is closed by its own vertices is a part of an assembly, such as one colour of a
// print, and may touch others. This gives each vertex the number of its part, or kNone. Copies in one place
// are one part.
std::vector<uint32_t> number_closed_parts(const HostMesh& mesh);

}  // namespace meshgauge
