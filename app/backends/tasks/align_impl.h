#pragma once

#include "algorithms/align/align.h"
#include "algorithms/align/executor_probe.h"
#include "app/backends/resident_surface.h"
#include "app/backends/tasks/align.h"

namespace meshgauge {

template <class Executor>
Alignment run_on(ResidentSurface<Executor>& mesh, const AlignTask& task, Timeline& timeline) {
  ExecutorProbe<Executor> first(mesh.surface());
  ExecutorProbe<Executor> second(mesh.beside(task.other).surface());
  const Alignment alignment = align(first, second, task.request);
  timeline.lap("align");
  return alignment;
}

template <class Executor>
std::vector<double> run_on(ResidentSurface<Executor>& mesh, const SampleDistancesTask& task,
                           Timeline& /*timeline*/) {
  std::vector<Vec3> points;
  for (const SurfacePoint& sample : ExecutorProbe<Executor>(mesh.surface()).sample_area(task.count))
    points.push_back(sample.position);
  std::vector<double> distances;
  for (const SurfacePoint& nearest :
       ExecutorProbe<Executor>(mesh.beside(task.other).surface()).nearest_to(points))
    distances.push_back(length(nearest.position - points[distances.size()]));
  return distances;
}

}  // namespace meshgauge
