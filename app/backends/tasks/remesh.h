#pragma once

#include "app/backends/backend.h"
#include "mesh/remeshing.h"

namespace meshgauge {

struct RemeshTask {
  using Result = Remeshed;
  static constexpr bool kRunsAlone = true;
  const RemeshOptions& options;
};

}  // namespace meshgauge
