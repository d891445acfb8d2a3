#pragma once

#include "algorithms/solid/remesh/remesh.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/remesh.h"

namespace meshgauge {

template <class Executor>
Remeshed run_on(ResidentSurface<Executor>& mesh, const RemeshTask& task, Timeline& /*timeline*/) {
  return remesh(mesh.surface(), task.options);
}

}  // namespace meshgauge
