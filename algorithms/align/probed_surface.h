// All that alignment asks of a surface, so that its search is compiled once for every executor.
#pragma once

#include <span>
#include <vector>

#include "algorithms/measure/surface_moments.h"
#include "core/geometry/transform.h"

namespace meshgauge {

struct SurfacePoint {
  Vec3 position;
  Vec3 normal;  // A unit vector, or zero for a point of a cloud.
};

struct DistanceQuestion {
  double known;     // The distance is at least this.
  double accuracy;  // How far above it a bound may be.
  std::optional<double> limit;
};

struct DistanceAnswer {
  double upper;
  std::optional<Vec3> farthest;  // Before it was moved. Only if it is farther than was known.
};

// Everything is in the surface's own coordinates.
class ProbedSurface {
 public:
  virtual ~ProbedSurface() = default;

  virtual SurfaceMoments moments() = 0;
  virtual double diagonal() = 0;
  virtual size_t triangle_count() = 0;

  // Spread evenly over the area, or over a cloud's points. Always the same ones.
  virtual std::vector<SurfacePoint> sample_area(size_t count) = 0;

  // The centres of up to `count` triangles. Small features have more than their share of triangles.
  virtual std::vector<SurfacePoint> sample_triangles(size_t count) = 0;

  virtual std::vector<Facet> facets() = 0;

  virtual std::vector<SurfacePoint> nearest_to(std::span<const Vec3> points) = 0;

  // Bounds how far `other` strays from this one, once it has been moved. It must be on the same back end.
  virtual DistanceAnswer distance_from(ProbedSurface& other, const Transform& move,
                                       const DistanceQuestion& question) = 0;
};

}  // namespace meshgauge
