#pragma once

#include "io/formats/fbx/document.h"
#include "io/scene/geometry.h"

namespace meshgauge::fbx {

// Its materials are numbers in text: places among those of the node that shows it.
scene::Geometry read_geometry(const Document& document, const Record& mesh, bool keep_colours,
                              Warnings& warnings);

}  // namespace meshgauge::fbx
