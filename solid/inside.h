// Follows rays into and out of a solid, in the coordinates of its frame.
#pragma once

#include "solid/solid.h"

namespace meshgauge {

struct SolidRays {
  RayCaster caster;
  CapWinding caps;
  double gap;  // Faces that are closer than this touch, so nothing lies between them.

  template <class Executor>
  static SolidRays of(const Solid<Executor>& solid) {
    Surface<Executor>& surface = solid.mended().capped();
    return {{solid.capped(), surface.index(solid.frame()).bvh},
            solid.cap_winding(),
            kRoundingShare * surface.surface_box().diagonal() * solid.frame().scale};
  }

  // A place on a ray, and the capped surface's winding number there.
  struct Place {
    double depth;
    int winding;
  };

  // Just beyond the ray's origin.
  MG_HD Place start_of(const Ray& ray, uint64_t& steps) const {
    return {gap, caster.sum_of_signs(ray, {gap, kInfinity}, steps)};
  }

  // Just before it, as the start of the opposite ray.
  MG_HD Place start_behind(const Ray& ray, Place start, uint64_t& steps) const {
    return {gap, start.winding + caster.sum_of_signs(ray, {-gap, gap}, steps)};
  }

  MG_HD bool is_solid(const Ray& ray, Place place, uint64_t& steps) const {
    return caps.magnitude_at(ray.at(place.depth), place.winding, steps) >= 0.5;
  }

  // From a place in the solid. Infinite if it fades out and doesn't end at a face.
  MG_HD double depth_of_exit(const Ray& ray, Place place, uint64_t& steps) const {
    while (true) {
      const double depth = caster.first_depth_after(ray, place.depth, steps);
      if (depth == kInfinity) return depth;
      const Range crossed{greater(place.depth, depth - gap), depth + gap};
      place = {crossed.max, place.winding - caster.sum_of_signs(ray, crossed, steps)};
      if (!is_solid(ray, place, steps)) return depth;
    }
  }

  struct Sides {
    int solid_sides;
    Ray inward;  // These two lead into the solid, if it lies on one side.
    Place start;
  };

  // Of a point on the surface.
  MG_HD Sides sides_of(Vec3 point, Vec3 normal, uint64_t& steps) const {
    const Ray forward = Ray::along(point, normal);
    const Ray backward = Ray::along(point, normal * -1);
    const Place in_front = start_of(forward, steps);
    const Place behind = start_behind(forward, in_front, steps);
    const bool lies_in_front = is_solid(forward, in_front, steps);
    return {(lies_in_front ? 1 : 0) + (is_solid(backward, behind, steps) ? 1 : 0),
            lies_in_front ? forward : backward, lies_in_front ? in_front : behind};
  }

  // From a point on the surface along its normal, to whichever side is solid. NaN unless exactly one is.
  MG_HD_CALLED double thickness_at(Vec3 point, Vec3 normal, uint64_t& steps) const {
    if (is_zero(normal)) return quiet_nan();
    const Sides sides = sides_of(point, normal, steps);
    return sides.solid_sides == 1 ? depth_of_exit(sides.inward, sides.start, steps) : quiet_nan();
  }
};

// Map coordinates round a point off its facet. This puts it back, with both in a frame's coordinates.
MG_HD Vec3 onto_plane_of(const Facet& facet, Vec3 point) {
  const Vec3 normal = normalized(facet.scaled_normal());
  return point + normal * dot(facet.a - point, normal);
}

}  // namespace meshgauge
