#pragma once

#include <cstddef>

namespace meshgauge {

struct ReadOptions {
  bool use_tinyobjloader = false;

  // If false, a reader may drop texture coordinates and normals, after it has counted and checked them.
  bool keep_attributes = true;

  // A chunk's text and its arrays fit a core's own cache. Tests make it tiny.
  std::size_t chunk_bytes = std::size_t{256} << 10;
};

}  // namespace meshgauge
