// The texts that all cores or the GPU read, line by line. Apart from OBJ's, these readers take only files
// whose every line is plain. The format's general reader takes the rest, and finds the words for any fault.
#pragma once

#include <variant>

#include "core/geometry/triangle.h"

namespace meshgauge::lines {

struct ObjLayout {};

// ASCII STL, with the seven lines of each facet.
struct FacetLayout {};

// Which number of a vertex's line is which. One that is missing is kNone.
struct VertexColumns {
  uint32_t count = 3;
  uint32_t x = 0, y = 1, z = 2;
  uint32_t nx = kNone, ny = kNone, nz = kNone;
  uint32_t u = kNone, v = kNone;
};

// ASCII PLY and OFF: a line for each vertex, and then one for each face.
struct RecordLayout {
  static constexpr uint32_t kAnyNumber = kNone;

  uint64_t header_bytes = 0;  // Up to the first vertex.
  uint64_t vertices = 0;
  uint64_t faces = 0;
  VertexColumns columns;
  uint32_t numbers_before_corners = 0;
  uint32_t numbers_after_corners = 0;
};

using Layout = std::variant<ObjLayout, FacetLayout, RecordLayout>;

}  // namespace meshgauge::lines
