#pragma once

#include "app/backends/backend.h"

namespace meshgauge {

struct MeasureTask {
  using Result = Report;
  const Request& request;
};

}  // namespace meshgauge
