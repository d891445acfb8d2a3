#pragma once

#include "exec/atomics.h"
#include "mesh/view.h"

namespace meshgauge {

// An item is a corner.
struct MarkUsedVertices {
  static constexpr const char* kName = "mark_used_vertices";
  PackedView mesh;
  uint32_t* is_used;

  MG_HD void operator()(size_t corner) const {
    shared_store(is_used + mesh.vertex_at(static_cast<uint32_t>(corner)), 1);
  }
};

}  // namespace meshgauge
