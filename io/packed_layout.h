// Where the values lie in a binary file whose records all have one size. io/packed.h decodes them.
#pragma once

#include <variant>

#include "core/geometry/triangle.h"
#include "core/warnings.h"
#include "io/bytes/source.h"
#include "io/formats/gltf/values.h"
#include "io/scalar.h"
#include "mesh/mesh.h"

namespace meshgauge {

// Where a run of records lies in the file.
struct RecordRun {
  uint64_t offset = 0;
  uint64_t count = 0;
  size_t stride = 0;
};

struct RecordField {
  uint32_t offset = kNone;  // Within a record.
  Scalar type = Scalar::kFloat32;
  bool big_endian = false;

  MG_HD bool exists() const { return offset != kNone; }
  MG_HD double load(const char* record, size_t item = 0) const {
    return load_scalar(record + offset + item * size_of(type), type, big_endian);
  }

  // kNone unless it is an index below `count`.
  MG_HD uint32_t load_index(const char* record, size_t item, uint64_t count) const {
    if (big_endian || (type != Scalar::kInt32 && type != Scalar::kUint32)) {
      return as_index(load(record, item), count);
    }
    // The usual type needs no detour through double. A negative one is above any count.
    const auto index = static_cast<uint32_t>(load_word(record + offset + item * sizeof(uint32_t)));
    return index < count ? index : kNone;
  }
};

struct StlLayout {
  RecordRun facets;
  Warnings warnings;
};

struct PlyVertexFields {
  RecordField x, y, z, nx, ny, nz, u, v;
};

struct PlyFaceFields {
  RecordField count;
  RecordField indices;
  uint32_t corners = 3;  // As in the first face.
};

struct PlyLayout {
  RecordRun vertices;
  PlyVertexFields vertex_fields;
  RecordRun faces;
  PlyFaceFields face_fields;
};

struct GltfValues {
  RecordField field;
  gltf::Normalization normalization;

  MG_HD double load(const char* record, size_t item) const { return normalization(field.load(record, item)); }
  MG_HD Vec3 vector(const char* record) const { return {load(record, 0), load(record, 1), load(record, 2)}; }
};

struct GltfAccessor {
  RecordRun run;
  GltfValues values;
};

// One instance of a primitive.
struct GltfPiece {
  GltfAccessor positions, normals, texcoords, indices;
  gltf::TexcoordRange texcoord_range;
  Transform placement;
  MeshSize before{};

  const RecordRun& corners() const { return indices.run.count > 0 ? indices.run : positions.run; }
};

struct GltfLayout {
  Source bytes{HostBuffer<char>()};  // Of the buffer, which may be a file of its own.
  std::vector<GltfPiece> pieces;
  MeshSize size{};
  MeshInfo info;
};

using PackedLayout = std::variant<StlLayout, PlyLayout, GltfLayout>;

}  // namespace meshgauge
