// Follows rays into and out of a solid, in the coordinates of its frame.
#pragma once

#include "algorithms/solid/solid.h"

namespace meshgauge {

struct SolidRays {
  RayCaster caster;
  CapWinding caps;
  double gap;  // Faces that are closer than this touch, so nothing lies between them.

  template <class Executor>
  static SolidRays of(const Solid<Executor>& solid, BvhDetail detail = BvhDetail::kFull) {
    Surface<Executor>& surface = solid.surface();
    return {{solid.capped(), surface.mesh_bvh(solid.frame(), detail).bvh},
            solid.cap_winding(),
            kRoundingShare * surface.surface_box().diagonal() * solid.frame().scale};
  }

  // A place on a ray, and the capped surface's winding number there.
  struct Place {
    double depth;
    int winding;
  };

  struct Starts {
    Place in_front;  // Just beyond a ray's origin.
    Place behind;    // Just before it, as the start of the opposite ray.
  };

  // On its way it calls visit(triangle, crossing) for those between the two.
  template <class Visit>
  MG_HD Starts starts_of(const Ray& ray, const Visit& visit, uint64_t& steps) const {
    Starts starts{{gap, 0}, {gap, 0}};
    const auto count = [&](uint32_t triangle, RayCrossing crossing) {
      starts.behind.winding += crossing.sign;
      if (crossing.depth > gap) {
        starts.in_front.winding += crossing.sign;
      } else {
        visit(triangle, crossing);
      }
    };
    caster.for_each_crossing(ray, {-gap, kInfinity}, count, steps);
    return starts;
  }

  MG_HD bool is_solid(const Ray& ray, Place place, uint64_t& steps) const {
    return caps.magnitude_at(ray.at(place.depth), place.winding, steps) >= 0.5;
  }

  // From a place in the solid. Infinite if it fades out and doesn't end at a face.
  MG_HD double depth_of_exit(const Ray& ray, Place place, uint64_t& steps) const {
    while (true) {
      const RayCaster::FirstCrossing first = caster.first_after(ray, place.depth, gap, steps);
      if (first.depth == kInfinity) return kInfinity;
      const Range crossed{greater(place.depth, first.depth - gap), first.depth + gap};
      place = {crossed.max,
               place.winding - (first.is_alone ? first.sign : caster.sum_of_signs(ray, crossed, steps))};
      if (!is_solid(ray, place, steps)) return first.depth;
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
    const auto [in_front, behind] = starts_of(forward, [](uint32_t, RayCrossing) {}, steps);
    const bool lies_in_front = is_solid(forward, in_front, steps);
    return {(lies_in_front ? 1 : 0) + (is_solid(backward, behind, steps) ? 1 : 0),
            lies_in_front ? forward : backward, lies_in_front ? in_front : behind};
  }

  // From a point on the surface along its normal, to whichever side is solid. NaN if both are.
  MG_HD_CALLED double thickness_at(Vec3 point, Vec3 normal, double if_neither, uint64_t& steps) const {
    if (is_zero(normal)) return quiet_nan();
    const Sides sides = sides_of(point, normal, steps);
    if (sides.solid_sides == 0) return if_neither;
    return sides.solid_sides == 1 ? depth_of_exit(sides.inward, sides.start, steps) : quiet_nan();
  }
};

// Sets the kernel's `rays`, and returns whether its items then stay within `budget` steps. It tries AABBs
// first, since oriented boxes are worth their cost only where AABBs overlap a lot.
template <class Executor, class Kernel>
bool prepare_rays(const Solid<Executor>& solid, size_t items, Kernel& kernel, double budget) {
  Executor& executor = solid.surface().executor();
  const double oriented_cost =
      1e6 + static_cast<double>(30 * solid.capped().mesh.triangle_count + 200 * items);
  kernel.rays = SolidRays::of(solid, BvhDetail::kAabbsOnly);
  if (!would_exceed(executor, items, kernel, oriented_cost)) return true;
  kernel.rays = SolidRays::of(solid);
  return !would_exceed(executor, items, kernel, budget);
}

// Map coordinates round a point off its facet. This puts it back, with both in a frame's coordinates.
MG_HD Vec3 onto_plane_of(const Facet& facet, Vec3 point) {
  const Vec3 normal = normalized(facet.scaled_normal());
  return point + normal * dot(facet.a - point, normal);
}

}  // namespace meshgauge
