#pragma once

#include "algorithms/tables/tabulate.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/tabulate.h"

namespace meshgauge {

template <class Executor>
Warnings run_on(ResidentSurface<Executor>& mesh, const TabulateTask& task, Timeline& timeline) {
  return tabulate(mesh.surface(), task.request, task.sink, timeline);
}

}  // namespace meshgauge
