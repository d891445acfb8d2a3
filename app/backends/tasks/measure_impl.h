#pragma once

#include "algorithms/measure/measure.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/measure.h"

namespace meshgauge {

template <class Executor>
Report run_on(ResidentSurface<Executor>& mesh, const MeasureTask& task, Timeline& timeline) {
  Report report = measure(mesh.surface(), task.request, timeline);
  report.file = mesh.file();
  return report;
}

}  // namespace meshgauge
