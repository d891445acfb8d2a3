// The generalised winding number of the caps (Jacobson, Kavan and Sorkine-Hornung, 2013). That of the open
// surface is the capped one's, which is whole, less this. Far caps count as dipoles (Barill and others, "Fast
// winding numbers for soups and clouds", 2018), here with a bound on the error.
#pragma once

#include "mesh/spatial/bvh_build.h"
#include "mesh/spatial/framed_mesh.h"

namespace meshgauge {

// The solid angle under which the point sees the facet's back, as a share of the sphere.
MG_HD double triangle_winding_number(const Facet& facet, Vec3 point) {
  const Vec3 a = facet.a - point;
  const Vec3 b = facet.b - point;
  const Vec3 c = facet.c - point;
  const Vec3 lengths{length(a), length(b), length(c)};
  const double sine = facet.scaled_volume(point);
  const double cosine = lengths.x * lengths.y * lengths.z + dot({dot(b, c), dot(c, a), dot(a, b)}, lengths);
  return sine == 0 ? 0 : copysign(atan2_degrees(fabs(sine), cosine), sine) / 360;
}

// Of a run of caps. Its areas are over 4 pi.
struct Dipole {
  Box box;
  Vec3 normal;
  double area;
  double radius;  // About the box's centre.

  MG_HD void merge(const Dipole& other) {
    if (other.area == 0) return;
    if (area == 0) box = {};
    box.merge(other.box);
    normal += other.normal;
    area += other.area;
    radius = box.diagonal() / 2;
  }

  MG_HD double squared_gap_to(Vec3 point) const {
    return squared_length({gap_to(point.x, box.min.x, box.max.x), gap_to(point.y, box.min.y, box.max.y),
                           gap_to(point.z, box.min.z, box.max.z)});
  }
};

struct PlaceDipoles {
  static constexpr const char* kName = "place_dipoles";
  FramedMesh caps;
  const uint32_t* order;
  Facet* facets;
  Dipole* leaves;

  MG_HD void operator()(size_t index) const {
    const Facet facet = facets[index] = caps.facet(order[index]);
    leaves[index] = {facet.bounds(), facet.scaled_normal() / (8 * kPi), facet.area() / (4 * kPi),
                     facet.bounds().diagonal() / 2};
  }
};

// In the coordinates of the frame.
struct CapWinding {
  const Facet* facets = nullptr;
  const Dipole* runs = nullptr;  // As merge_runs() lays them out.
  uint32_t size = 0;
  Box box;                // Of the surface. No solid lies outside it.
  bool is_cut = false;    // By negative volumes, so that a negative winding number is outside too.
  bool is_rough = false;  // Then a point whose winding number is near 1/2 may fall on either side.

  struct Bounded {
    double value = 0;
    double error = 0;
    double clearance = kInfinity;  // No cap is nearer.

    MG_HD int rounded() const { return static_cast<int>(floor(value + 0.5)); }

    // How far it is from rounding to another number.
    MG_HD double margin() const { return 0.5 - fabs(value - rounded()); }
  };

  static constexpr double kFineTolerance = 1.0 / 8192;
  static constexpr double kRoughTolerance = 1.0 / 32;

  // Each dipole errs by `tolerance` at most.
  MG_HD_CALLED Bounded at(Vec3 point, double tolerance, uint64_t& steps) const {
    constexpr uint64_t kStepsPerFacet = 4;
    Bounded sum;

    for (uint64_t run = 1; size > 0; ++steps) {
      const Dipole& dipole = runs[run];
      const double squared_gap = dipole.squared_gap_to(point);
      // Within the box, the field of a unit of area changes by at most 2 / gap^3 per length, and 2 / gap^2 in
      // all.
      const double gap = sqrt(squared_gap);
      const double scaled_error = 2 * dipole.area * lesser(dipole.radius, gap);
      if (scaled_error < tolerance * squared_gap * gap) {
        const Vec3 away = dipole.box.center() - point;
        sum.value += dot(dipole.normal, away) / (squared_length(away) * length(away));
        sum.error += scaled_error / (squared_gap * gap);
      } else if (dipole.area > 0 && run < size) {
        run *= 2;
        continue;
      } else if (dipole.area > 0) {
        sum.value += triangle_winding_number(facets[run - size], point);
        steps += kStepsPerFacet;
      }
      if (dipole.area > 0) sum.clearance = lesser(sum.clearance, gap);
      run = (run + 1) >> trailing_zeros(run + 1);  // The next to the right, at this level or above.
      if (run == 1) break;
    }
    return sum;
  }

  // Finer and finer, until margin_of(result) is beyond its error.
  template <class MarginOf>
  MG_HD Bounded refined_at(Vec3 point, const MarginOf& margin_of, uint64_t& steps) const {
    constexpr double kCloseEnough = 1.0 / 64;  // The errors of very many dipoles can add up.
    for (double tolerance = 512 * kFineTolerance;; tolerance /= 8) {
      const Bounded caps = at(point, tolerance, steps);
      if (margin_of(caps) >= caps.error || (tolerance <= kFineTolerance && caps.error < kCloseEnough))
        return caps;
    }
  }

  MG_HD double magnitude_of(double winding) const { return is_cut ? greater(winding, 0.0) : fabs(winding); }

  // The magnitude of the open surface's winding number, as closely as telling it from 1/2 takes.
  MG_HD double magnitude_at(Vec3 point, int capped_winding, uint64_t& steps) const {
    if (size == 0) return magnitude_of(capped_winding);
    if (!box.overlaps({point, point})) return 0;
    const auto margin_of = [&](const Bounded& caps) {
      return fabs(magnitude_of(capped_winding - caps.value) - 0.5);
    };
    return magnitude_of(capped_winding - refined_at(point, margin_of, steps).value);
  }

  // As closely as rounding it takes.
  MG_HD Bounded settled_at(Vec3 point) const {
    uint64_t steps = 0;
    if (is_rough) return at(point, kRoughTolerance, steps);
    return refined_at(point, [](const Bounded& caps) { return caps.margin(); }, steps);
  }
};

template <class Executor>
class BuiltCapWinding {
 public:
  BuiltCapWinding(Executor& executor, const FramedMesh& caps, const Box& box, bool is_cut = false)
      : box_{caps.frame.local(box.min), caps.frame.local(box.max)},
        is_cut_(is_cut),
        facets_(executor.template allocate<Facet>(caps.mesh.triangle_count)),
        runs_(executor.template allocate<Dipole>(2 * facets_.size())) {
    if (facets_.empty()) return;
    auto order = numbered(executor, facets_.size());
    sort_by_morton_code(executor, caps.mesh, box, order);
    executor.for_each(facets_.size(),
                      PlaceDipoles{caps, order.data(), facets_.data(), runs_.data() + facets_.size()});
    merge_runs(executor, runs_.data(), facets_.size());
    area_ = 4 * kPi * download_one(executor, runs_.data() + 1).area;
  }

  CapWinding view() const {
    return {facets_.data(), runs_.data(), static_cast<uint32_t>(facets_.size()), box_, is_cut_};
  }
  double area() const { return area_; }

 private:
  Box box_;
  bool is_cut_;
  BufferOf<Executor, Facet> facets_;
  BufferOf<Executor, Dipole> runs_;
  double area_ = 0;
};

}  // namespace meshgauge
