#pragma once

#include "algorithms/solid/unite/executor_searches.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/unite.h"

namespace meshgauge {

template <class Executor>
United run_on(ResidentSurface<Executor>& mesh, const UniteTask& task, Timeline& /*timeline*/) {
  ExecutorSearches<Executor> searches(mesh.surface().executor());
  return unite(std::move(task.mesh), task.options, searches);
}

}  // namespace meshgauge
