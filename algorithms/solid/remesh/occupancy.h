// Which points of a lattice lie in the solid, or near the surface. An item is a column. All is in the
// coordinates of the solid's frame, and the outermost points are never marked.
#pragma once

#include "algorithms/solid/inside.h"
#include "algorithms/solid/remesh/lattice.h"

namespace meshgauge {

// A point is solid unless the capped surface's winding number is the whole number nearest to the caps' own.
// Away from the caps that is smooth, so most of a column is interpolated.
class CapsAlongColumn {
 public:
  MG_HD CapsAlongColumn(const CapWinding& caps, const Lattice& lattice, LatticePoint foot)
      : caps_(caps), lattice_(lattice), foot_(foot) {
    if (caps.size > 0) last_ = at(0);
  }

  // Ask in rising order.
  MG_HD int rounded_at(uint32_t z) {
    while (caps_.size > 0 && last_z_ < z) advance();
    return last_.rounded();
  }

 private:
  MG_HD CapWinding::Bounded at(uint32_t z) const {
    return caps_.settled_at(lattice_.position({foot_.x, foot_.y, z}));
  }

  MG_HD void advance() {
    auto stride = static_cast<uint32_t>(clamped(last_.clearance / lattice_.cell, 1.0, 64.0));
    CapWinding::Bounded next = at(last_z_ + stride);
    while (stride > 1 && (next.rounded() != last_.rounded() ||
                          2 * lesser(next.margin(), last_.margin()) < fabs(next.value - last_.value))) {
      stride /= 2;
      next = at(last_z_ + stride);
    }
    last_z_ += stride;
    last_ = next;
  }

  CapWinding caps_;
  Lattice lattice_;
  LatticePoint foot_;
  CapWinding::Bounded last_;
  uint32_t last_z_ = 0;
};

struct MarkSolid {
  static constexpr const char* kName = "mark_solid";
  static constexpr bool kIsSlow = true;
  SolidRays rays;
  Lattice lattice;
  uint64_t* words;  // All 0 before.

  MG_HD void operator()(size_t column) const {
    constexpr uint32_t kBits = Lattice::kWordBits;
    constexpr double kBeyondTheFrame = 8;
    const LatticePoint foot = lattice.foot_of(column);
    if (lattice.is_outermost_column(foot)) return;
    const Ray ray = Ray::along(lattice.position(foot), {0, 0, 1});
    CapsAlongColumn caps(rays.caps, lattice, foot);
    int winding = 0;
    uint64_t steps = 0;
    for (uint32_t first = 0; first < lattice.size.z; first += kBits) {
      int signs[kBits]{};  // Of the crossings between each point and the one before it.
      const auto note = [&](uint32_t /*triangle*/, RayCrossing crossing) {
        const double place = ceil(crossing.depth / lattice.cell) - first;
        signs[static_cast<int>(clamped(place, 0.0, kBits - 1.0))] += crossing.sign;
      };
      // The lattice may start within the solid.
      const Range depths{first == 0 ? -kBeyondTheFrame : (first - 1.0) * lattice.cell,
                         (first + kBits - 1.0) * lattice.cell};
      rays.caster.for_each_crossing(ray, depths, note, steps);
      uint64_t word = 0;
      for (uint32_t z = first; z < lesser(first + kBits, lattice.size.z - 1); ++z) {
        winding -= signs[z - first];
        const Vec3 point = lattice.position({foot.x, foot.y, z});
        if (z > 0 && rays.caps.magnitude_of(winding - caps.rounded_at(z)) > 0 &&
            rays.caps.box.overlaps({point, point}))
          word |= bit_of(z);
      }
      words[lattice.word_of({foot.x, foot.y, first})] = word;
    }
  }
};

// Or `reach`, if that is less. Below `near_enough`, it may be more than the truth.
MG_HD_CALLED double distance_within(const Bvh& bvh, Vec3 point, double reach, double near_enough = 0) {
  uint64_t steps = 0;
  return sqrt(
      bvh.nearest({point, near_enough * near_enough, reach * reach, UINT32_MAX}, steps).squared_distance);
}

// All that lies within a distance of some triangles.
struct OffsetSurface {
  Bvh bvh;
  double offset = 0;  // 0 for nothing.
};

struct MarkNearSurface {
  static constexpr const char* kName = "mark_near_surface";
  static constexpr bool kIsSlow = true;
  // A search that finds nothing is quick, so many short ones take less than a few that reach the surface.
  static constexpr double kLongestStride = 1.01;
  OffsetSurface near;
  Lattice lattice;
  uint64_t* words;

  MG_HD void operator()(size_t column) const {
    const double offset = near.offset;
    LatticePoint point = lattice.foot_of(column);
    if (lattice.is_outermost_column(point)) return;
    const uint32_t end = lattice.size.z - 1;
    for (point.z = 1; point.z < end;) {
      if ((words[lattice.word_of(point)] & bit_of(point.z)) != 0) {
        ++point.z;
        continue;
      }
      const double beyond =
          distance_within(near.bvh, lattice.position(point), offset + kLongestStride * lattice.cell, offset) -
          offset;
      // The distance changes no faster than the point moves.
      const uint32_t alike = lesser(end, point.z + 1 + static_cast<uint32_t>(fabs(beyond) / lattice.cell));
      for (; beyond <= 0 && point.z < alike; ++point.z) words[lattice.word_of(point)] |= bit_of(point.z);
      point.z = alike;
    }
  }
};

}  // namespace meshgauge
