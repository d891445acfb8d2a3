#pragma once

#include "algorithms/render/renderer.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/render.h"

namespace meshgauge {

template <class Executor>
Picture run_on(ResidentSurface<Executor>& mesh, const RenderTask& task, Timeline& timeline) {
  Locator<Executor>* of_other = task.other == nullptr ? nullptr : &mesh.beside(*task.other).locator();
  return Renderer<Executor>(mesh.surface(), mesh.locator(), of_other, task.request, timeline).run();
}

template <class Executor>
std::vector<Marks> run_on(ResidentSurface<Executor>& mesh, const FindMarksTask& task,
                          Timeline& /*timeline*/) {
  if (mesh.triangle_count() == 0) return {};
  return find_defects(mesh.surface(), task.max_places).marks;
}

}  // namespace meshgauge
