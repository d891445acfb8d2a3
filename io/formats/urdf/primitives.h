#pragma once

#include "io/scene/geometry.h"

namespace meshgauge::urdf {

// Each is centred on the origin, and lies along z.
scene::Geometry unit_box();
scene::Geometry unit_cylinder();         // With a radius and a length of 1.
scene::Geometry capsule(double length);  // With a radius of 1. A length of 0 gives a sphere.

}  // namespace meshgauge::urdf
