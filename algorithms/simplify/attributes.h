// Between a mesh with its channels and the simplifier, on the host.
#pragma once

#include <span>

#include "algorithms/simplify/request.h"

namespace meshgauge {

// Adds the seams and layers of its channels, names and materials. Normals make no seams, or nothing of a
// flat-shaded mesh could move.
void add_attributes(const HostMesh& mesh, SimplifyProblem& problem);

// With all attributes of the original, as triangles, and without unused vertices.
HostMesh simplified_mesh(const HostMesh& original, std::span<const KeptFace> faces);

}  // namespace meshgauge
