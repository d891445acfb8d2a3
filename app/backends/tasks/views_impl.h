#pragma once

#include "algorithms/render/view_renderer.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/views.h"

namespace meshgauge {

template <class Executor>
ViewsResult run_on(ResidentSurface<Executor>& mesh, const ViewsTask& task, Timeline& timeline) {
  if (!mesh.surface().has_area())
    throw Error(ErrorCode::kEmpty, "no triangle of the mesh has any area, so its views would be empty");
  return ViewRenderer<Executor>(mesh.locator(), task.request).run(task.sink, timeline);
}

}  // namespace meshgauge
