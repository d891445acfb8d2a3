// Where the values lie in a binary STL or PLY whose records all have one size. io/packed.h decodes them.
#pragma once

#include <variant>

#include "core/warnings.h"
#include "geometry/triangle.h"
#include "io/scalar.h"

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

using PackedLayout = std::variant<StlLayout, PlyLayout>;

}  // namespace meshgauge
