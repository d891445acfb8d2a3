// One of the two surfaces of an alignment, in coordinates in which its centroid is 0 and its radius 1.
#pragma once

#include <functional>

#include "algorithms/align/probed_surface.h"
#include "core/geometry/principal_axes.h"

namespace meshgauge {

using FindNearest = std::function<std::vector<SurfacePoint>(std::span<const Vec3> points)>;

class Side {
 public:
  explicit Side(ProbedSurface& surface);

  ProbedSurface& surface() const { return surface_; }
  double radius() const { return radius_; }
  bool is_point() const { return moments_.radius() == 0; }
  const Axes& principal_axes() const { return principal_.axes; }

  // If two or three of its principal moments are about equal, they don't tell how it is turned. This is then
  // the axis that it may be spun about.
  std::optional<Vec3> axis_of_spin() const;
  bool is_isotropic() const;

  // To the surface's own coordinates.
  Transform placement() const;

  // What a pose is judged by. Any first few are a fair sample too.
  const std::vector<SurfacePoint>& probes() const { return probes_; }
  const std::vector<SurfacePoint>& triangle_centres() const { return triangle_centres_; }

  // Adds a point of the surface, in its own coordinates, that has told one pose from another.
  void add_witness(Vec3 point);

  // Many more than the probes. Those of a cloud get their normals from their neighbours.
  std::vector<SurfacePoint> dense_samples() const;

  FindNearest nearest_finder() const;

 private:
  std::vector<SurfacePoint> made_local(std::vector<SurfacePoint> points) const;

  ProbedSurface& surface_;
  SurfaceMoments moments_;
  double radius_;
  PrincipalAxes principal_;
  std::vector<SurfacePoint> triangle_centres_;
  std::vector<SurfacePoint> probes_;
};

}  // namespace meshgauge
