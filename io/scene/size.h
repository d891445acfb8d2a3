// How large a scene is once every instance is counted.
#pragma once

#include "io/scene/scene.h"

namespace meshgauge::scene {

// They are reals, since a few nodes can place more than an integer holds.
struct Size {
  double nodes = 0;
  double positions = 0;
  double triangles = 0;
  double texcoords = 0;
  double normals = 0;
};

// Visits each node once, however often it is placed. Refuses a cycle.
Size size_of_scene(const Scene& scene);

// Refuses what is over the limits, or can't fit in memory.
void check_size(const Size& size);

}  // namespace meshgauge::scene
