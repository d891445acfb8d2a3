#pragma once

#include "io/formats/three_mf/slicer_notes.h"
#include "io/scene/geometry.h"

namespace meshgauge::three_mf {

// Takes the object's arrays, and leaves out the volumes that are modifiers. The colours of materials go into
// `info`.
scene::Geometry make_geometry(Object& object, std::span<const Volume> volumes, const Model& model,
                              bool keep_colours, MeshInfo& info);

// Of the negative ones among the volumes. Call it first.
scene::Geometry negative_geometry(const Object& object, std::span<const Volume> volumes);

}  // namespace meshgauge::three_mf
