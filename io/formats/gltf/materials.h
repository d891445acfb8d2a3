// What a glTF's materials and colours mean to a mesh.
#pragma once

#include <vector>

#include "io/formats/gltf/primitive.h"
#include "io/formats/gltf/values.h"
#include "mesh/mesh.h"

namespace meshgauge::gltf {

// Materials are told apart by name, so each gets one of its own. Adds those that emit to `info`.
std::vector<std::string> name_materials(const Document& document, MeshInfo& info);

// Adds all but its emission to what `info` has under that name. `primitive` is one that shows it.
void describe_material(Document& document, const Json& primitive, const std::string& name, MeshInfo& info);

// Empty if it has none.
HostBuffer<Rgba> vertex_colours(const Document& document, Primitive& primitive);

// KHR_mesh_quantization keeps the range of integer texture coordinates in the transforms of the material's
// textures.
TexcoordRange texcoord_range(const Document& document, const Json& primitive, Warnings& warnings);

}  // namespace meshgauge::gltf
