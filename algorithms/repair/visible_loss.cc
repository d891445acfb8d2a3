#include "algorithms/repair/visible_loss.h"

#include "core/cpu/executor.h"
#include "core/geometry/random.h"
#include "mesh/spatial/framed_mesh.h"
#include "mesh/surface/surface.h"

namespace meshgauge {
namespace {

constexpr size_t kViewSamples = 16384;

// Of the diagonal. Closing a crack moves the surface by less.
constexpr double kLargestShift = 0.002;

// From a random point of the facet toward a viewer, who is up to 45 degrees off its normal.
Ray ray_to_viewer(const Facet& facet, uint64_t sample) {
  const Axes axes = Axes::with_z(normalized(facet.scaled_normal()));
  const Vec2 tilt = random_in_triangle(1, 2 * sample);
  const double side = sample % 2 == 0 ? 1 : -1;
  const Vec3 direction = axes.combined({tilt.x - tilt.y, side * (1 - tilt.x - tilt.y), 1});
  return Ray::along(facet.at(random_in_triangle(0, 2 * sample)), normalized(direction));
}

bool meets_anything(const RayCaster& caster, const Ray& ray, double beyond) {
  uint64_t steps = 0;
  return caster.first_after(ray, beyond, 0, steps).sign != 0;
}

bool shows_a_front(const RayCaster& caster, const Ray& ray, double shift) {
  bool has_front = false;
  uint64_t steps = 0;
  const auto note = [&](uint32_t /*triangle*/, RayCrossing crossing) {
    has_front = has_front || crossing.sign > 0;
  };
  caster.for_each_crossing(ray, {-shift, shift}, note, steps);
  return has_front && !meets_anything(caster, ray, shift);
}

}  // namespace

LostSight find_lost_sight(const HostMesh& before, const HostMesh& after, unsigned threads, uint64_t draw) {
  Workers workers(threads);
  cpu::Executor executor(workers);
  Surface<cpu::Executor> original(executor, view_of(before));
  Surface<cpu::Executor> result(executor, view_of(after));
  if (!original.has_area()) return {};
  if (!result.has_area()) return {.share = 1, .share_of_visible = 1};
  Box both = original.triangle_box();
  both.merge(result.triangle_box());
  const UnitFrame frame = UnitFrame::around(both);
  const RayCaster earlier{{original.view(), frame}, original.mesh_bvh(frame).bvh};
  const RayCaster later{{result.view(), frame}, result.mesh_bvh(frame).bvh};
  const double diagonal = original.surface_box().diagonal() * frame.scale;

  // The samples lie at even steps of the running sum of areas.
  const double step = original.areas().area() / kViewSamples;
  double area = 0;
  uint64_t sample = 0;
  double seen = 0;
  LostSight lost;
  for (size_t triangle = 0; triangle < before.triangles.size(); ++triangle) {
    area += facet_of(original.view(), triangle).area();
    for (; (static_cast<double>(sample) + 0.5) * step < area; ++sample) {
      const Ray ray = ray_to_viewer(earlier.surface.facet(triangle), draw * kViewSamples + sample);
      const bool was_seen = !meets_anything(earlier, ray, kRoundingShare * diagonal);
      seen += was_seen ? 1 : 0;
      if (was_seen && !shows_a_front(later, ray, kLargestShift * diagonal))
        lost.lines.push_back({frame.original(ray.origin), ray.axes.z});
    }
  }
  lost.share = static_cast<double>(lost.lines.size()) / kViewSamples;
  lost.share_of_visible = static_cast<double>(lost.lines.size()) / greater(seen, 1.0);
  return lost;
}

}  // namespace meshgauge
