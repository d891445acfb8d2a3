#pragma once

#include "algorithms/solid/shape.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/mend.h"

namespace meshgauge {

template <class Executor>
Mending run_on(ResidentSurface<Executor>& mesh, const MendTask& task, Timeline& /*timeline*/) {
  return Shape<Executor>::of(mesh.surface()).boundary(task.gap).mended.download();
}

template <class Executor>
Mending run_on(ResidentSurface<Executor>& mesh, const MendOtherTask& task, Timeline& /*timeline*/) {
  Executor& executor = mesh.surface().executor();
  const MeshOf<Executor> uploaded = upload_mesh(executor, task.mesh);
  return mend_once(executor, view_of(uploaded), task.options);
}

}  // namespace meshgauge
