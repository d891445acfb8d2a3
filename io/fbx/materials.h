#pragma once

#include "io/fbx/objects.h"
#include "mesh/mesh.h"

namespace meshgauge::fbx {

// Adds their emission to `info`, and their colours if those are wanted.
void describe_materials(const Document& document, const std::deque<Object>& objects, bool keep_colours,
                        MeshInfo& info);

}  // namespace meshgauge::fbx
