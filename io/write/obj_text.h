#pragma once

#include <span>

#include "geometry/vector.h"
#include "io/read_options.h"
#include "io/source.h"
#include "io/write/piece_writer.h"

namespace meshgauge {

// Copies a sound OBJ byte for byte, but for its vn lines and normal indices. There must be a normal for each
// of its vertices, or else for each of its faces.
void rewrite_obj_normals(const Source& original, std::span<const Vec3> normals, bool per_vertex,
                         PieceWriter& out, size_t chunk_bytes = kChunkBytes);

}  // namespace meshgauge
