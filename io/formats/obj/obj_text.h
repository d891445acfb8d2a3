#pragma once

#include <span>

#include "core/geometry/vector.h"
#include "io/bytes/piece_writer.h"
#include "io/bytes/source.h"
#include "io/read_options.h"

namespace meshgauge {

// Copies a sound OBJ byte for byte, but for its vn lines and normal indices. There must be a normal for each
// of its vertices, or else for each of its faces.
void rewrite_obj_normals(const Source& original, std::span<const Vec3> normals, bool per_vertex,
                         PieceWriter& out, size_t chunk_bytes = kChunkBytes);

}  // namespace meshgauge
