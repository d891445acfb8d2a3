#pragma once

#include "algorithms/solid/mend/mending.h"
#include "app/backends/backend.h"

namespace meshgauge {

// The mending that the surface's solid has, with that gap.
struct MendTask {
  using Result = Mending;
  std::optional<Length> gap;
};

// That of another mesh, on the surface's executor. Equal positions must have equal numbers in it.
struct MendOtherTask {
  using Result = Mending;
  const HostMesh& mesh;
  MendOptions options;
};

}  // namespace meshgauge
