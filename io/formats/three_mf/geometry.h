#pragma once

#include "io/formats/three_mf/slicer_notes.h"
#include "io/scene/geometry.h"

namespace meshgauge::three_mf {

// What is read of an object's looks.
struct Painting {
  bool keeps_colours = false;
  std::vector<Rgba> filaments;  // Empty unless a slicer's project uses several, and colours are kept.

  // By the name of a part. Null unless materials are to be described.
  std::function<std::shared_ptr<const Image>(const std::string&)> find_image;
};

// Takes the object's arrays, and leaves out the volumes that are modifiers. The colours of materials go into
// `info`.
scene::Geometry make_geometry(Object& object, std::span<const Volume> volumes, const Model& model,
                              const Painting& painting, MeshInfo& info);

// Of the negative ones among the volumes. Call it first.
scene::Geometry negative_geometry(const Object& object, std::span<const Volume> volumes);

}  // namespace meshgauge::three_mf
