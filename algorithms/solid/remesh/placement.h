// Where on its edge each vertex of the contour lies: where the solid begins, coming from outside.
#pragma once

#include "algorithms/solid/remesh/contour.h"
#include "algorithms/solid/remesh/occupancy.h"

namespace meshgauge {

struct PlaceContourVertices {
  static constexpr const char* kName = "place_contour_vertices";
  static constexpr bool kIsSlow = true;
  SolidRays rays;
  size_t first_cap;
  size_t end_of_caps;
  OffsetSurface offsets[2];
  MarkedLattice marks;
  double margin;  // A share of the edge that is kept from either end, so that no two vertices meet.
  const LatticeEdge* edges;
  Vec3* positions;

  // These three give a share of the way in. The first two are infinite where they don't apply.
  MG_HD double share_to_offset(const OffsetSurface& near, const Ray& ray, double to_triangle) const {
    const double offset = near.offset;
    constexpr int kSteps = 2;
    const double cell = marks.lattice.cell;
    const auto beyond = [&](double share) {
      return distance_within(near.bvh, ray.at(share * cell), offset + 2 * cell) - offset;
    };
    // Past a triangle the distance would grow again.
    Range shares{0, lesser(to_triangle, 1.0)};
    double outer = beyond(0);
    double inner = beyond(shares.max);
    if (inner > 0 || outer <= 0) return kInfinity;
    // The rule of false position. Over a flat surface, its first step is exact.
    for (int step = 1;; ++step) {
      const double share = shares.min + (shares.max - shares.min) * outer / (outer - inner);
      const double miss = step < kSteps ? beyond(share) : 0;
      if (fabs(miss) < 1e-3 * cell) return share;
      (miss > 0 ? shares.min : shares.max) = share;
      (miss > 0 ? outer : inner) = miss;
    }
  }

  MG_HD double share_to_triangle(const Ray& ray) const {
    double first = kInfinity;
    uint64_t steps = 0;
    const auto note = [&](uint32_t triangle, RayCrossing crossing) {
      if (triangle < first_cap || triangle >= end_of_caps) first = lesser(first, crossing.depth);
    };
    rays.caster.for_each_crossing(ray, {-RayCaster::kRounding, marks.lattice.cell + RayCaster::kRounding},
                                  note, steps);
    return first / marks.lattice.cell;
  }

  // Across a hole, the solid ends where the winding number passes 1/2.
  MG_HD double share_to_span(const Ray& ray) const {
    uint64_t steps = 0;
    const double outer = rays.caps.at(ray.origin, CapWinding::kFineTolerance, steps).margin();
    const double inner = rays.caps.at(ray.at(marks.lattice.cell), CapWinding::kFineTolerance, steps).margin();
    return outer + inner > 0 ? outer / (outer + inner) : 0.5;
  }

  MG_HD void operator()(size_t vertex) const {
    const Lattice& lattice = marks.lattice;
    const auto [from, axis] = edges[vertex];
    const bool leads_out = marks.is_marked(from);
    const Ray inward = Ray::along(lattice.position(leads_out ? from.next_along(axis) : from),
                                  unit_along(axis) * (leads_out ? -1 : 1));
    double share = share_to_triangle(inward);
    for (const OffsetSurface& near : offsets) {
      if (near.offset > 0) share = lesser(share, share_to_offset(near, inward, share));
    }
    if (share == kInfinity) share = share_to_span(inward);
    share = clamped(share, margin, 1 - margin);
    // The other two coordinates must be just those of the lattice.
    const Vec3 along = unit_along(axis) * ((leads_out ? 1 - share : share) * lattice.cell);
    positions[vertex] = rays.caster.surface.frame.original(lattice.position(from) + along);
  }
};

}  // namespace meshgauge
