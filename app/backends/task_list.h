// The work that can be done on a surface where it lies. A task has two headers in tasks/:
//
//   NAME.h       a struct of its arguments, with its `Result`, and `kRunsAlone` if its kernels aren't
//                compiled for groups of meshes. Callers include this one, and call SurfaceHandle::run().
//   NAME_impl.h  run_on(mesh, task, timeline), written once for every executor
#pragma once

#include "app/backends/task_headers.inc"

namespace meshgauge {

template <class... Task>
struct TaskList {};

// clang-format off
using AllTasks = TaskList<
    AlignTask,
    CheckSimplifiedTask,
    CollisionTask,
    CompareTask,
    FindMarksTask,
    MeasureTask,
    MendOtherTask,
    MendTask,
    PointsTask,
    RemeshTask,
    RenderTask,
    SampleDistancesTask,
    SimplifyTask,
    SolidDistancesTask,
    TabulateTask,
    UniteTask,
    ViewsTask
>;
// clang-format on

}  // namespace meshgauge
