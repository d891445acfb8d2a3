// Writes materials, with their textures, into a GLB.
#pragma once

#include "io/formats/gltf/glb_builder.h"
#include "io/formats/gltf/glb_primitive.h"

namespace meshgauge {

// Each gets the number that it has in the mesh. Returns what they lose.
Contents write_glb_materials(const OutgoingMesh& mesh, const PrimitiveMaker& maker, GlbBuilder& glb);

}  // namespace meshgauge
