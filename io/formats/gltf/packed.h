// Decodes a GltfLayout, in the manner of io/packed.h.
#pragma once

#include "core/limits.h"
#include "io/packed_layout.h"
#include "io/read_options.h"

namespace meshgauge {
namespace gltf {

struct DecodePosition {
  static constexpr const char* kName = "decode_gltf_positions";
  GltfValues values;
  Transform placement;
  Vec3* positions;

  MG_HD bool operator()(const char* record, size_t index) const {
    const Vec3 position = placement.point(values.vector(record));
    positions[index] = position;
    return is_in_range(position);
  }
};

struct DecodeNormal {
  static constexpr const char* kName = "decode_gltf_normals";
  GltfValues values;
  Transform placement;
  Vec3* normals;

  MG_HD bool operator()(const char* record, size_t index) const {
    normals[index] = placed_normal(placement, values.vector(record), values.field.type != Scalar::kFloat32);
    return true;
  }
};

struct DecodeTexcoord {
  static constexpr const char* kName = "decode_gltf_texcoords";
  GltfValues values;
  TexcoordRange range;
  Vec2* texcoords;

  MG_HD bool operator()(const char* record, size_t index) const {
    texcoords[index] = range(values.load(record, 0), values.load(record, 1));
    return true;
  }
};

struct DecodeTriangle {
  static constexpr const char* kName = "decode_gltf_triangles";

  struct Layer {
    Triangle* triangles;     // Null if the mesh has no such layer.
    uint32_t first_element;  // kNone if the piece has none.

    MG_HD void store(size_t index, Triangle stored, bool mirrored) const {
      if (triangles == nullptr) return;
      triangles[index] = first_element == kNone ? Triangle{kNone, kNone, kNone}
                                                : placed_triangle(stored, first_element, mirrored);
    }
  };

  RecordField indices;
  uint64_t vertex_count;
  bool mirrored;
  Layer positions, texcoords, normals;

  MG_HD uint32_t corner(const char* record, size_t index, uint32_t side) const {
    return indices.exists() ? indices.load_index(record, side, vertex_count) : corner_of(index, side);
  }

  MG_HD bool operator()(const char* record, size_t index) const {
    const Triangle stored{corner(record, index, 0), corner(record, index, 1), corner(record, index, 2)};
    positions.store(index, stored, mirrored);
    texcoords.store(index, stored, mirrored);
    normals.store(index, stored, mirrored);
    return stored.complete();
  }
};

template <class Reader, class Mesh>
bool decode_piece(const Reader& reader, const GltfPiece& piece, Mesh& mesh) {
  const MeshSize& before = piece.before;
  const auto layer = [&](auto& triangles, const GltfAccessor& elements, size_t first) {
    return DecodeTriangle::Layer{triangles.size() == 0 ? nullptr : triangles.data() + before.triangles,
                                 elements.run.count == 0 ? kNone : static_cast<uint32_t>(first)};
  };
  if (mesh.normals.values.size() > 0 && piece.normals.run.count > 0) {
    reader.decode(piece.normals.run, DecodeNormal{piece.normals.values, piece.placement,
                                                  mesh.normals.values.data() + before.normals});
  }
  if (mesh.texcoords.values.size() > 0 && piece.texcoords.run.count > 0) {
    reader.decode(piece.texcoords.run, DecodeTexcoord{piece.texcoords.values, piece.texcoord_range,
                                                      mesh.texcoords.values.data() + before.texcoords});
  }
  const DecodePosition position{piece.positions.values, piece.placement,
                                mesh.positions.data() + before.positions};
  const DecodeTriangle triangle{piece.indices.values.field,
                                piece.positions.run.count,
                                piece.placement.mirrors(),
                                layer(mesh.triangles, piece.positions, before.positions),
                                layer(mesh.texcoords.indices, piece.texcoords, before.texcoords),
                                layer(mesh.normals.indices, piece.normals, before.normals)};
  const RecordRun& corners = piece.corners();
  return !reader.decode(piece.positions.run, position).found() &&
         !reader.decode({corners.offset, corners.count / 3, 3 * corners.stride}, triangle).found();
}

}  // namespace gltf

// Gives nothing if an index or a position is out of range. The general reader then takes over.
template <class Executor, class Reader>
std::optional<MeshOf<Executor>> read_packed(Executor& executor, const Reader& reader,
                                            const GltfLayout& layout, const ReadOptions& options) {
  MeshSize size = layout.size;
  if (!options.keep_attributes) size.texcoords = size.normals = 0;
  auto mesh = allocate_mesh(executor, size);
  mesh.info = layout.info;
  for (const GltfPiece& piece : layout.pieces) {
    if (!gltf::decode_piece(reader, piece, mesh)) return std::nullopt;
  }
  return mesh;
}

}  // namespace meshgauge
