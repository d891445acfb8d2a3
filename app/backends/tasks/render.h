#pragma once

#include "algorithms/render/picture.h"
#include "app/backends/backend.h"

namespace meshgauge {

struct RenderTask {
  using Result = Picture;
  const PictureRequest& request;
  SurfaceHandle* other = nullptr;  // For RenderMode::kDistance. It must be on the same back end.
};

// What a surface must be loaded with for that.
inline Needs needs_of(const PictureRequest& request) {
  if (request.show == RenderMode::kShaded) return needs::kColours;
  return request.show == RenderMode::kNormals ? 0 : needs::kShape | needs::kShells;
}

struct FindMarksTask {
  using Result = std::vector<Marks>;
  uint64_t max_places;  // Of each kind.
};

}  // namespace meshgauge
