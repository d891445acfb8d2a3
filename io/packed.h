// Binary STL, PLY and glTF whose records all have one size. Every record is decoded on its own, so all cores,
// or the GPU, share the work.
#pragma once

#include <optional>
#include <string>

#include "core/exec/executor.h"
#include "core/geometry/summary.h"
#include "core/limits.h"
#include "core/workers.h"
#include "io/faults.h"
#include "io/formats/gltf/packed.h"
#include "io/input.h"
#include "io/read_options.h"
#include "io/scalar.h"
#include "mesh/mesh.h"

namespace meshgauge {

// Nothing for a file whose records aren't all alike.
inline std::optional<PackedLayout> packed_layout(const Input& input, const ReadOptions& options) {
  const std::optional<Format::Packed>& packed = input.format->packed;
  return packed ? packed->layout_of(input, options) : std::nullopt;
}

// What the layout's offsets count in.
inline const Source& packed_bytes(const PackedLayout& layout, const Input& input) {
  const auto* gltf = std::get_if<GltfLayout>(&layout);
  return gltf != nullptr ? gltf->bytes : input.source;
}

// A decoder stores one record, and returns whether it was sound. Arrays that aren't kept are null.
struct DecodeStlFacet {
  static constexpr const char* kName = "decode_stl";
  Vec3* positions;
  Triangle* triangles;
  Vec3* normals;
  Triangle* triangle_normals;

  static MG_HD Vec3 vector_at(const char* record, size_t number) {
    const char* at = record + 12 * number;
    return {load_scalar(at, Scalar::kFloat32), load_scalar(at + 4, Scalar::kFloat32),
            load_scalar(at + 8, Scalar::kFloat32)};
  }

  MG_HD bool operator()(const char* record, size_t index) const {
    const Facet facet{vector_at(record, 1), vector_at(record, 2), vector_at(record, 3)};
    const uint32_t first = corner_of(index, 0);
    positions[first] = facet.a;
    positions[first + 1] = facet.b;
    positions[first + 2] = facet.c;
    triangles[index] = {first, first + 1, first + 2};
    if (normals != nullptr) {
      const auto own = static_cast<uint32_t>(index);
      normals[index] = vector_at(record, 0);
      triangle_normals[index] = {own, own, own};
    }
    return is_in_range(facet.a) && is_in_range(facet.b) && is_in_range(facet.c);
  }
};

struct DecodePlyVertex {
  static constexpr const char* kName = "decode_ply_vertices";
  PlyVertexFields fields;
  Vec3* positions;
  Vec3* normals;
  Vec2* texcoords;

  MG_HD bool operator()(const char* record, size_t index) const {
    const Vec3 position{fields.x.load(record), fields.y.load(record), fields.z.load(record)};
    positions[index] = position;
    if (normals != nullptr) {
      normals[index] = {fields.nx.load(record), fields.ny.load(record), fields.nz.load(record)};
    }
    if (texcoords != nullptr) texcoords[index] = {fields.u.load(record), fields.v.load(record)};
    return is_in_range(position);
  }
};

struct DecodePlyFace {
  static constexpr const char* kName = "decode_ply_faces";
  PlyFaceFields fields;
  uint64_t vertex_count;
  Triangle* triangles;
  Triangle* triangle_texcoords;
  Triangle* triangle_normals;
  uint8_t* continues_face;

  MG_HD uint32_t corner(const char* record, size_t number) const {
    return fields.indices.load_index(record, number, vertex_count);
  }

  MG_HD bool operator()(const char* record, size_t index) const {
    bool sound = fields.count.load(record) == fields.corners;
    Triangle triangle{corner(record, 0), 0, corner(record, 1)};
    for (size_t step = 0; step + 2 < fields.corners; ++step) {
      triangle = {triangle.a, triangle.c, corner(record, step + 2)};
      sound = sound && triangle.complete();
      const size_t place = index * (fields.corners - 2) + step;
      triangles[place] = triangle;
      if (triangle_texcoords != nullptr) triangle_texcoords[place] = triangle;
      if (triangle_normals != nullptr) triangle_normals[place] = triangle;
      if (continues_face != nullptr) continues_face[place] = step > 0 ? 1 : 0;
    }
    return sound;
  }
};

template <class Decoder>
struct DecodeRecords {
  using Total = FirstFault;
  static constexpr const char* kName = Decoder::kName;
  Decoder decoder;
  const char* bytes;
  size_t stride;

  MG_HD void operator()(size_t index, FirstFault& fault) const {
    if (!decoder(bytes + index * stride, index)) fault.merge({index});
  }
};

// Decodes a file that lies, padded, in an executor's memory.
template <class Executor>
struct ResidentRecords {
  Executor& executor;
  const char* file;

  template <class Decoder>
  FirstFault decode(const RecordRun& records, const Decoder& decoder) const {
    return executor.reduce(records.count,
                           DecodeRecords<Decoder>{decoder, file + records.offset, records.stride});
  }
};

// Decodes on the host, through buffers that stay in each core's cache.
struct StreamedRecords {
  Workers& workers;
  const Source& source;
  size_t chunk_bytes;

  template <class Decoder>
  FirstFault decode(const RecordRun& records, const Decoder& decoder) const {
    if (records.count == 0) return {};
    const size_t per_chunk = divide_up(chunk_bytes, records.stride);
    std::vector<HostBuffer<char>> buffers(workers.size());
    std::vector<FirstFault> faults(divide_up(records.count, per_chunk));
    workers.run(faults.size(), [&](size_t chunk, unsigned worker) {
      const size_t first = chunk * per_chunk;
      const size_t count = lesser<size_t>(per_chunk, records.count - first);
      HostBuffer<char>& bytes = buffers[worker];
      const uint64_t offset = records.offset + first * records.stride;
      // Of the last of interleaved records, only its own fields need be there.
      const size_t size = lesser<uint64_t>(count * records.stride, source.size() - offset);
      bytes.resize(size + kTextPadding);
      source.read(offset, std::span(bytes).first(size));
      const Decoder local = decoder;
      for (size_t index = 0; index < count; ++index) {
        if (!local(bytes.data() + index * records.stride, first + index)) {
          faults[chunk].merge({first + index});
        }
      }
    });
    FirstFault first;
    for (const FirstFault& fault : faults) first.merge(fault);
    return first;
  }
};

template <class Executor, class Reader>
std::optional<MeshOf<Executor>> read_packed(Executor& executor, const Reader& reader, const StlLayout& layout,
                                            const ReadOptions& options) {
  const size_t count = layout.facets.count;
  auto mesh = allocate_mesh(executor, {3 * count, count, count, 0, options.keep_attributes ? count : 0});
  const FirstFault fault =
      reader.decode(layout.facets, DecodeStlFacet{mesh.positions.data(), mesh.triangles.data(),
                                                  mesh.normals.values.data(), mesh.normals.indices.data()});
  if (fault.found()) {
    for (const Vec3 position : executor.download(mesh.positions.data() + 3 * fault.record, 3)) {
      if (!is_in_range(position)) {
        throw position_out_of_range("triangle " + std::to_string(fault.record), position);
      }
    }
  }
  mesh.info.faces = count;
  mesh.info.normals = count;
  mesh.info.warnings = layout.warnings;
  mesh.info.end_labels(count);
  return mesh;
}

// Gives nothing if a record is unsound or a face has another size. The general reader then takes over.
template <class Executor, class Reader>
std::optional<MeshOf<Executor>> read_packed(Executor& executor, const Reader& reader, const PlyLayout& layout,
                                            const ReadOptions& options) {
  const size_t vertices = layout.vertices.count;
  const size_t triangles = layout.faces.count * (layout.face_fields.corners - 2);
  MeshInfo info{layout.faces.count, layout.vertex_fields.u.exists() ? vertices : 0,
                layout.vertex_fields.nx.exists() ? vertices : 0};
  info.end_labels(triangles);
  const size_t texcoords = options.keep_attributes ? info.texcoords : 0;
  const size_t normals = options.keep_attributes ? info.normals : 0;
  auto mesh = allocate_mesh(executor, {vertices, triangles, info.faces, texcoords, normals});
  mesh.info = std::move(info);
  const DecodePlyVertex vertex{layout.vertex_fields, mesh.positions.data(), mesh.normals.values.data(),
                               mesh.texcoords.values.data()};
  const DecodePlyFace face{layout.face_fields,          vertices,
                           mesh.triangles.data(),       mesh.texcoords.indices.data(),
                           mesh.normals.indices.data(), mesh.continues_face.data()};
  if (reader.decode(layout.faces, face).found() || reader.decode(layout.vertices, vertex).found()) {
    return std::nullopt;
  }
  return mesh;
}

template <class Executor, class Reader>
auto read_packed(Executor& executor, const Reader& reader, const PackedLayout& layout,
                 const ReadOptions& options) {
  return std::visit([&](const auto& each) { return read_packed(executor, reader, each, options); }, layout);
}

}  // namespace meshgauge
