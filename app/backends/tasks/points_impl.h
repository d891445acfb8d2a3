#pragma once

#include "algorithms/points/evaluate.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/points.h"

namespace meshgauge {

template <class Executor>
PointResult run_on(ResidentSurface<Executor>& mesh, const PointsTask& task, Timeline& timeline) {
  if (mesh.triangle_count() == 0)
    throw Error(ErrorCode::kEmpty, "the mesh has no triangles, so it has no surface");
  PointResult result = PointEvaluation<Executor>(mesh.locator(), task.request).run(task.sink, timeline);
  Executor& executor = mesh.surface().executor();
  if constexpr (requires { executor.wait(); }) executor.wait();  // For the request's destinations.
  return result;
}

}  // namespace meshgauge
