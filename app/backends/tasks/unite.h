#pragma once

#include "algorithms/repair/unite.h"
#include "app/backends/backend.h"

namespace meshgauge {

// Of another mesh, on the surface's back end.
struct UniteTask {
  using Result = United;
  HostMesh& mesh;  // It is used up.
  UnionOptions options;
};

}  // namespace meshgauge
