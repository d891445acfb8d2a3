#pragma once

#include <cstddef>

#include "core/instructions.h"

namespace meshgauge {

// A chunk's text and its arrays fit a core's own cache.
inline constexpr std::size_t kChunkBytes = std::size_t{256} << 10;

struct ReadOptions {
  bool use_tinyobjloader = false;

  // If false, a reader may drop texture coordinates and normals, after it has counted and checked them.
  bool keep_attributes = true;

  // Whether to read the colours of vertices, faces and materials.
  bool keep_colours = false;

  // Whether to read further sets of texture coordinates, and skin weights. Only glTF's reader has them.
  bool keep_all_channels = false;

  std::size_t chunk_bytes = kChunkBytes;  // Tests make it tiny.

  Instructions instructions = best_instructions();
};

}  // namespace meshgauge
