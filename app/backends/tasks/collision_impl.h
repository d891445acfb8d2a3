#pragma once

#include "algorithms/collision/decompose.h"
#include "algorithms/collision/solid_field.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/collision.h"

namespace meshgauge {

template <class Executor>
CollisionShapes run_on(ResidentSurface<Executor>& mesh, const CollisionTask& task, Timeline& timeline) {
  const SolidField<Executor> field(mesh.locator(), task.gap);
  std::vector<Facet> facets = field.facets();
  if (facets.empty())
    throw Error(ErrorCode::kEmpty, "the mesh has no surface, so there is nothing to enclose");
  timeline.lap("mend");
  CollisionShapes shapes =
      decompose(std::move(facets), field, task.goal, mesh.surface().executor().workers());
  timeline.lap("collision");
  return shapes;
}

template <class Executor>
std::vector<double> run_on(ResidentSurface<Executor>& mesh, const SolidDistancesTask& task,
                           Timeline& /*timeline*/) {
  return SolidField<Executor>(mesh.locator(), std::nullopt)(task.points);
}

}  // namespace meshgauge
