#pragma once

#include "algorithms/render/views.h"
#include "app/backends/backend.h"

namespace meshgauge {

struct ViewsTask {
  using Result = ViewsResult;
  static constexpr bool kRunsAlone = true;
  const ViewsRequest& request;
  const ViewSink& sink;
};

}  // namespace meshgauge
