// Where an FBX node is, before any animation.
#pragma once

#include "core/geometry/transform.h"
#include "io/formats/fbx/properties.h"

namespace meshgauge::fbx {

// A node may take its parent's scale along its own axes, or not at all. So the scale is kept apart.
struct Pose {
  Transform unscaled;
  Vec3 scale{1, 1, 1};
  Vec3 scale_from_above{1, 1, 1};  // The part of `scale` that isn't the node's own.

  Transform world() const;
  Pose of_child(const Properties& child) const;
};

// It moves a node's mesh, but not its children.
Transform geometric_transform(const Properties& node);

}  // namespace meshgauge::fbx
