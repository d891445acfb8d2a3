#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/host_buffer.h"
#include "core/warnings.h"
#include "mesh/appearance.h"
#include "mesh/labels.h"
#include "mesh/shape_options.h"

namespace meshgauge {

// What a file says besides its arrays. It stays on the host.
struct MeshInfo {
  uint64_t faces = 0;
  uint64_t texcoords = 0;
  uint64_t normals = 0;
  uint64_t lines = 0;
  uint64_t points = 0;
  std::optional<double> unit;  // In metres, if it is known.
  std::optional<UpAxis> up;    // As the file says, or as is usual for its format.
  bool is_up_defined = false;  // By the file or its format's standard, and not merely usual.
  double scale = 1;            // What the file's coordinates were multiplied by.
  bool is_soup = false;        // Its format has indices, but no two triangles share a vertex.
  Labels objects;
  Labels groups;
  Labels materials;
  std::map<std::string, Material> materials_by_name;  // Those that say anything.
  Colours colours;
  Warnings warnings;
  std::vector<std::string> side_files;  // The paths of the other files that were read.

  // The folder on the command line that a side file was found in, if the mesh alone doesn't reach it.
  std::optional<std::string> needed_folder;

  // The names of the textures that lie where no side file may. Only if colours were asked for.
  std::set<std::string> outside_textures;

  // What the file holds but its reader leaves out, such as "animations". Only if colours were asked for.
  std::set<std::string> unread;

  // These two only with needs::kFileOrder. For each triangle, which corners of its face it has; empty without
  // polygons. And for each of the file's vertices its number after welding; empty if none changed.
  std::vector<Triangle> face_corners;
  std::vector<uint32_t> welded_numbers;

  std::optional<Vec3> emission_of(const std::string& material) const {
    const auto found = materials_by_name.find(material);
    return found == materials_by_name.end() ? std::nullopt : found->second.emission;
  }

  void end_labels(size_t triangle_count) {
    for (Labels* labels : {&objects, &groups, &materials}) labels->end(triangle_count);
  }
};

// Indexed triangles, in the memory of one back end. Every index and every position is in range.
template <template <class> class Buffer>
struct Mesh {
  Buffer<Vec3> positions;
  Buffer<Triangle> triangles;

  // Readers write a polygon as a fan, and mark each of its triangles but the first with 1.
  // It may be empty if all faces are triangles.
  Buffer<uint8_t> continues_face;

  // These four may be empty. Their indices may be kNone, and their values need not be finite.
  Buffer<Vec2> texcoords;
  Buffer<Triangle> triangle_texcoords;
  Buffer<Vec3> normals;
  Buffer<Triangle> triangle_normals;

  MeshInfo info;
};

using HostMesh = Mesh<HostBuffer>;

// Executor::Buffer is an alias, and not all compilers take an alias for the template behind it.
template <template <class> class Buffer>
Mesh<Buffer> mesh_with_buffers_like(const Buffer<char>&);
template <class Executor>
using MeshOf = decltype(mesh_with_buffers_like(typename Executor::template Buffer<char>()));

inline constexpr Triangle kNoIndices{kNone, kNone, kNone};

struct MeshSize {
  size_t positions;
  size_t triangles;
  size_t faces;
  size_t texcoords;
  size_t normals;
};

// The arrays that such a mesh has no use for stay empty, with a null data().
template <class Executor>
MeshOf<Executor> allocate_mesh(Executor& executor, const MeshSize& size) {
  return {executor.template allocate<Vec3>(size.positions),
          executor.template allocate<Triangle>(size.triangles),
          executor.template allocate<uint8_t>(size.faces < size.triangles ? size.triangles : 0),
          executor.template allocate<Vec2>(size.texcoords),
          executor.template allocate<Triangle>(size.texcoords > 0 ? size.triangles : 0),
          executor.template allocate<Vec3>(size.normals),
          executor.template allocate<Triangle>(size.normals > 0 ? size.triangles : 0)};
}

// A copy of the positions and the triangles on the host.
template <class Executor>
HostMesh download_triangles(Executor& executor, const MeshOf<Executor>& mesh) {
  return {executor.download(mesh.positions.data(), mesh.positions.size()),
          executor.download(mesh.triangles.data(), mesh.triangles.size())};
}

// The same with all the attributes that it has.
template <class Executor>
HostMesh download_mesh(Executor& executor, const MeshOf<Executor>& mesh) {
  const auto copy = [&](const auto& buffer) { return executor.download(buffer.data(), buffer.size()); };
  return {
      copy(mesh.positions),          copy(mesh.triangles), copy(mesh.continues_face),   copy(mesh.texcoords),
      copy(mesh.triangle_texcoords), copy(mesh.normals),   copy(mesh.triangle_normals), mesh.info};
}

template <class Executor>
MeshOf<Executor> upload_mesh(Executor& executor, const HostMesh& mesh) {
  const auto copy = [&]<class T>(const HostBuffer<T>& values) { return executor.template upload<T>(values); };
  return {
      copy(mesh.positions),          copy(mesh.triangles), copy(mesh.continues_face),   copy(mesh.texcoords),
      copy(mesh.triangle_texcoords), copy(mesh.normals),   copy(mesh.triangle_normals), mesh.info};
}

// Moves a mesh that was read on the host into an executor's memory.
template <class Executor>
MeshOf<Executor> adopt_mesh(Executor& executor, HostMesh mesh) {
  return {executor.adopt(std::move(mesh.positions)),          executor.adopt(std::move(mesh.triangles)),
          executor.adopt(std::move(mesh.continues_face)),     executor.adopt(std::move(mesh.texcoords)),
          executor.adopt(std::move(mesh.triangle_texcoords)), executor.adopt(std::move(mesh.normals)),
          executor.adopt(std::move(mesh.triangle_normals)),   std::move(mesh.info)};
}

}  // namespace meshgauge
