// The colours, textures and normals of a mesh, as the script of its page takes them.
#pragma once

#include "report/json.h"

namespace meshgauge::cli {

// Null if it has none of them. `axes` turn the normals into the page's coordinates.
Json looks_json(const HostMesh& mesh, const Axes& axes);

}  // namespace meshgauge::cli
