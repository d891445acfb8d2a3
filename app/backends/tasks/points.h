#pragma once

#include "algorithms/points/request.h"
#include "app/backends/backend.h"

namespace meshgauge {

struct PointsTask {
  using Result = PointResult;
  const PointRequest& request;
  PointSink& sink;
};

// What a surface must be loaded with for that.
inline Needs needs_of(const PointRequest& request) {
  return (request.needs_solid() || request.source == PointSource::kEdges ? needs::kShape : 0) |
         (request.has(PointField::kColor) ? needs::kColours : 0);
}

}  // namespace meshgauge
