#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/host_buffer.h"
#include "core/warnings.h"
#include "mesh/asset.h"
#include "mesh/channel.h"
#include "mesh/labels.h"
#include "mesh/shape_options.h"

namespace meshgauge {

// What a slicer cuts away from one object of its project, before it prints that.
struct NegativeVolume {
  size_t first_triangle = 0;  // Of the object.
  size_t end_triangle = 0;
  std::vector<Facet> facets;
};

// Triangles from here to the next one's start came from one placement of a scene's geometry.
struct InstanceStart {
  uint32_t first_triangle;
  uint32_t geometry;
};

// The same for one placement of a glTF's primitive.
struct PrimitivePlacement {
  uint32_t first_triangle;
  uint32_t primitive;  // Counted through all meshes.
  bool is_mirrored;    // The last two corners of each triangle have changed places.
};

inline constexpr const char* kLostInstances = "instances, which became copies";

// What a file says besides its arrays. It stays on the host.
struct MeshInfo {
  uint64_t faces = 0;
  uint64_t texcoords = 0;
  uint64_t normals = 0;
  uint64_t lines = 0;
  uint64_t points = 0;
  std::optional<double> unit;    // In metres, if it is known.
  std::optional<UpAxis> up;      // As the file says, or as is usual for its format.
  bool is_up_defined = false;    // By the file or its format's standard, and not merely usual.
  double scale = 1;              // What the file's coordinates were multiplied by.
  bool blends_linearly = false;  // Its vertices' colours do, as in glTF, and not in sRGB.
  bool is_soup = false;          // Its format has indices, but no two triangles share a vertex.
  Labels objects;
  Labels groups;
  Labels materials;
  std::map<std::string, Material>
      materials_by_name;            // Those that say anything. "" is for triangles that have none.
  std::optional<AssetFacts> asset;  // If it was asked for, and the file has more than triangles.
  std::vector<NegativeVolume> negative_volumes;
  std::vector<PrimitivePlacement> placements;  // Only with needs::kAllChannels, and only as it was read.
  std::vector<InstanceStart>
      instances;  // Empty unless some geometry is placed twice, and the asset was asked for.
  Warnings warnings;
  std::vector<std::string> side_files;  // The paths of the other files that were read, apart from images.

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

  // A blank one if the file says nothing of it.
  const Material& material_named(const std::string& name) const {
    static const Material blank;
    const auto found = materials_by_name.find(name);
    return found == materials_by_name.end() ? blank : found->second;
  }

  // By the numbers of `materials`, and last that of the triangles without one.
  std::vector<const Material*> shown_materials() const {
    std::vector<const Material*> shown;
    for (const std::string& name : materials.names()) shown.push_back(&material_named(name));
    shown.push_back(&material_named(""));
    return shown;
  }

  // Whether every triangle has a material that is drawn from both sides.
  bool is_double_sided() const {
    const auto is_so = [this](const std::string& name) { return material_named(name).is_double_sided; };
    return !materials.names().empty() && std::ranges::all_of(materials.names(), is_so) &&
           std::ranges::count(materials.runs(), kNone, &Labels::Run::name) == 0;
  }

  std::optional<Vec3> emission_of(const std::string& material) const {
    return material_named(material).emission;
  }

  // Call when the mesh's positions are mapped so.
  template <class Map>
  void move_negative_volumes(const Map& map) {
    for (NegativeVolume& volume : negative_volumes) {
      for (Facet& facet : volume.facets) facet = {map(facet.a), map(facet.b), map(facet.c)};
    }
  }

  void end_labels(size_t triangle_count) {
    for (Labels* labels : {&objects, &groups, &materials}) labels->end(triangle_count);
  }
};

inline constexpr size_t kUvSets = 4;

// Indexed triangles, in the memory of one back end. Every index and every position is in range.
template <template <class> class Buffer>
struct Mesh {
  Buffer<Vec3> positions;
  Buffer<Triangle> triangles;

  // Readers write a polygon as a fan, and mark each of its triangles but the first with 1.
  // It may be empty if all faces are triangles.
  Buffer<uint8_t> continues_face;

  // The channels. Objects, groups and materials are on faces too, but `info` holds them as runs.
  Channel<Buffer, Vec2, Domain::kCorner> texcoords;
  Channel<Buffer, Vec3, Domain::kCorner> normals;
  Channel<Buffer, Rgba, Domain::kVertex> colours;
  Channel<Buffer, Rgba, Domain::kFace> face_colours;
  std::array<Channel<Buffer, Vec2, Domain::kCorner>, kUvSets - 1> more_texcoords;
  Channel<Buffer, SkinWeights, Domain::kVertex> skin;

  MeshInfo info;
};

// Calls visit(name, channel of each mesh...) for every channel, even an empty one. All code that copies,
// joins or renumbers meshes goes through this, so a new channel needs only its member and a line here.
template <class Visit, class... Meshes>
void for_each_channel(const Visit& visit, Meshes&... meshes) {
  visit("texture coordinates", meshes.texcoords...);
  visit("normals", meshes.normals...);
  visit("vertex colours", meshes.colours...);
  visit("face colours", meshes.face_colours...);
  for (size_t set = 1; set < kUvSets; ++set)
    visit("further texture coordinates", meshes.more_texcoords[set - 1]...);
  visit("skin weights", meshes.skin...);
}

// How many of those can have indices.
inline constexpr size_t kIndexedChannels = kUvSets + 3;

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
          {executor.template allocate<Vec2>(size.texcoords),
           executor.template allocate<Triangle>(size.texcoords > 0 ? size.triangles : 0)},
          {executor.template allocate<Vec3>(size.normals),
           executor.template allocate<Triangle>(size.normals > 0 ? size.triangles : 0)}};
}

// A copy of the positions and the triangles on the host.
template <class Executor>
HostMesh download_triangles(Executor& executor, const MeshOf<Executor>& mesh) {
  return {executor.download(mesh.positions.data(), mesh.positions.size()),
          executor.download(mesh.triangles.data(), mesh.triangles.size())};
}

// A mesh whose arrays are transfer(array) of another's. Its `info` is left to the caller.
template <class To, class From, class Transfer>
To transfer_arrays(From& mesh, const Transfer& transfer) {
  To result{transfer(mesh.positions), transfer(mesh.triangles), transfer(mesh.continues_face)};
  const auto transfer_channel = [&](std::string_view /*name*/, auto& from, auto& to) {
    if (!from.empty()) to = {transfer(from.values), transfer(from.indices)};
  };
  for_each_channel(transfer_channel, mesh, result);
  return result;
}

inline HostMesh copy_of(const HostMesh& mesh) {
  auto copy = transfer_arrays<HostMesh>(
      mesh, []<class T>(const HostBuffer<T>& values) { return HostBuffer<T>(std::span<const T>(values)); });
  copy.info = mesh.info;
  return copy;
}

// A copy of all of it on the host.
template <class Executor>
HostMesh download_mesh(Executor& executor, const MeshOf<Executor>& mesh) {
  auto copy = transfer_arrays<HostMesh>(
      mesh, [&](const auto& buffer) { return executor.download(buffer.data(), buffer.size()); });
  copy.info = mesh.info;
  return copy;
}

template <class Executor>
MeshOf<Executor> upload_mesh(Executor& executor, const HostMesh& mesh) {
  auto copy = transfer_arrays<MeshOf<Executor>>(
      mesh, [&]<class T>(const HostBuffer<T>& values) { return executor.template upload<T>(values); });
  copy.info = mesh.info;
  return copy;
}

// Moves a mesh that was read on the host into an executor's memory.
template <class Executor>
MeshOf<Executor> adopt_mesh(Executor& executor, HostMesh mesh) {
  auto moved = transfer_arrays<MeshOf<Executor>>(
      mesh, [&](auto& values) { return executor.adopt(std::move(values)); });
  moved.info = std::move(mesh.info);
  return moved;
}

// The values of a channel on faces, for each triangle. `continues_face` is the mesh's.
template <class T>
std::vector<T> spread_over_triangles(std::span<const T> of_faces, size_t triangles,
                                     std::span<const uint8_t> continues_face) {
  std::vector<T> spread;
  for (size_t triangle = 0, faces = 0; !of_faces.empty() && triangle < triangles; ++triangle) {
    if (continues_face.empty() || continues_face[triangle] == 0) ++faces;
    spread.push_back(faces <= of_faces.size() ? of_faces[faces - 1] : T());
  }
  return spread;
}

}  // namespace meshgauge
