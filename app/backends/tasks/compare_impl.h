#pragma once

#include "algorithms/distance/compare.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/compare.h"

namespace meshgauge {

template <class Executor>
Comparison run_on(ResidentSurface<Executor>& mesh, const CompareTask& task, Timeline& timeline) {
  Comparison result = std::move(task.start);
  SurfaceComparer<Executor>(task.request, result)
      .run(mesh.surface(), mesh.beside(task.other).surface(), timeline);
  return result;
}

}  // namespace meshgauge
