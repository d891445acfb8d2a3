#pragma once

#include <cstddef>

#include "core/geometry/length.h"
#include "core/instructions.h"
#include "io/formats/urdf/options.h"

namespace meshgauge {

// A chunk's text and its arrays fit a core's own cache.
inline constexpr std::size_t kChunkBytes = std::size_t{256} << 10;

inline constexpr Length kDefaultTessellation{0.02, true};

struct ReadOptions {
  bool use_tinyobjloader = false;

  // If false, a reader may drop texture coordinates and normals, after it has counted and checked them.
  bool keep_attributes = true;

  // Whether to read the colours of vertices and faces, and to keep the bytes of images.
  bool keep_colours = false;

  // Whether to count what a scene holds, and to read all of its materials, with their images' headers.
  bool describe_asset = false;

  // Whether to read further sets of texture coordinates, and skin weights. Only glTF's reader has them.
  bool keep_all_channels = false;

  // The most that a triangle may stray from a face of a STEP or IGES file.
  Length tessellation = kDefaultTessellation;

  urdf::Options robot;

  unsigned threads = 1;  // For the reader of a scene, which gets no Workers.

  std::size_t chunk_bytes = kChunkBytes;  // Tests make it tiny.

  Instructions instructions = best_instructions();

  bool reads_asset() const { return describe_asset || keep_colours; }
};

}  // namespace meshgauge
