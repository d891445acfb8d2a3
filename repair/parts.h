#pragma once

#include "mesh/mesh.h"

namespace meshgauge {

// An object or a group that is closed by its own vertices is a part of an assembly, such as one colour of a
// print. It may touch others, and is no copy of them. This gives each vertex the number of its part, or
// kNone.
std::vector<uint32_t> number_closed_parts(const HostMesh& mesh);

}  // namespace meshgauge
