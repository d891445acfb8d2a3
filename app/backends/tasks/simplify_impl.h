#pragma once

#include "algorithms/simplify/simplify.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/simplify.h"

namespace meshgauge {

template <class Executor>
Simplified run_on(ResidentSurface<Executor>& mesh, const SimplifyTask& task, Timeline& timeline) {
  if (!mesh.surface().has_area()) {
    throw Error(ErrorCode::kEmpty,
                mesh.triangle_count() == 0
                    ? "the mesh has no triangles, so there is no surface to simplify"
                    : "no triangle of the mesh has any area, so there is no surface to simplify");
  }
  if (task.other == nullptr) return Simplifier<Executor>(mesh.surface(), task.problem, timeline).run();
  Executor& executor = mesh.surface().executor();
  const auto positions = executor.template upload<Vec3>(task.other->positions);
  const auto triangles = executor.template upload<Triangle>(task.other->triangles);
  Surface<Executor> other(executor, {positions.data(), triangles.data(), positions.size(), triangles.size()});
  return Simplifier<Executor>(other, task.problem, timeline).run();
}

template <class Executor>
CheckSimplifiedTask::Result run_on(ResidentSurface<Executor>& mesh, const CheckSimplifiedTask& task,
                                   Timeline& /*timeline*/) {
  Surface<Executor>& fine = mesh.surface();
  Executor& executor = fine.executor();
  const auto positions = executor.template upload<Vec3>(task.coarse.positions);
  const auto triangles = executor.template upload<Triangle>(task.coarse.triangles);
  Surface<Executor> coarse(executor,
                           {positions.data(), triangles.data(), positions.size(), triangles.size()});
  const std::optional<PairTotal>& before = Shape<Executor>::of(fine).intersections().total;
  const Intersections<Executor>& after = Shape<Executor>::of(coarse).intersections();
  if (before && after.total &&
      (after.total->pairs > before->pairs || after.total->crossing > before->crossing)) {
    return {0, download_vector(executor, select_items(executor, triangles.size(),
                                                      IsMarked{after.is_intersecting.data()}))};
  }
  return {bound_distance(executor, fine.view(), coarse.view(),
                         {fine.bulk_box(), fine.frame(), fine.surface_box().diagonal()}, task.estimate,
                         task.limit)};
}

}  // namespace meshgauge
