#include "io/readers.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "core/limits.h"
#include "io/faults.h"
#include "io/lines/read.h"
#include "mesh/remap.h"

namespace meshgauge {

HostMesh read_on_host(const Input& input, const ReadOptions& options, Workers& workers) {
  if (input.streamed_mesh) return std::move(*input.streamed_mesh);
  if (const std::optional<lines::Layout> layout = lines::layout_of(input, options)) {
    if (auto mesh = lines::read_chunks(*layout, {&input.source}, input, options, workers)) {
      return std::move(*mesh);
    }
  }
  return input.format->read(input, options, workers);
}

std::string_view host_reader_name(const Input& input, const ReadOptions& options) {
  return input.format == &kObjFormat && options.use_tinyobjloader ? "tinyobjloader" : "host";
}

void add_face(HostMesh& mesh, std::span<const uint32_t> corners, Line line) {
  if (corners.size() < 3) {
    if (!corners.empty()) ++(corners.size() == 1 ? mesh.info.points : mesh.info.lines);
    return;
  }
  ++mesh.info.faces;
  if (corners.size() > 3) {
    check_limit(corners.size(), limits::kFaceCorners, "corners in a face", line);
    mesh.continues_face.resize(mesh.triangles.size() + 1, 0);
    mesh.continues_face.resize(mesh.triangles.size() + corners.size() - 2, 1);
  }
  for (size_t last = 2; last < corners.size(); ++last) {
    mesh.triangles.push_back({corners[0], corners[last - 1], corners[last]});
  }
}

void index_attributes_by_vertex(HostMesh& mesh) {
  for_each_channel(
      [&]<class Own>(std::string_view /*name*/, Own& channel) {
        if (Own::kDomain == Domain::kCorner && !channel.empty() && channel.indices.empty())
          channel.indices.append(mesh.triangles);
      },
      mesh);
}

void drop_missing_points(HostMesh& mesh) {
  std::vector<bool> is_found;
  for (const Vec3 position : mesh.positions) is_found.push_back(is_finite(position));
  const size_t total = is_found.size();
  const size_t kept = std::ranges::count(is_found, true);
  if (kept == total || kept == 0) return;
  drop_vertices(mesh, is_found);
  mesh.info.warnings.add({"missing_points", "points of the cloud that are NaN or infinite were left out",
                          std::nullopt, total - kept});
}

void finish_mesh(HostMesh& mesh) {
  if (mesh.positions.empty()) throw no_vertices();
  check_limit(mesh.positions.size(), limits::kVertices, "vertices");
  for_each_channel(
      [](const char* name, const auto& channel) { check_limit(channel.values.size(), kNone - 1, name); },
      mesh);
  check_limit(mesh.triangles.size(), limits::kTriangles, "triangles");
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    if (!is_in_range(mesh.positions[vertex])) {
      throw position_out_of_range(fmt::format("vertex {}", vertex), mesh.positions[vertex]);
    }
  }
  if (!mesh.continues_face.empty()) mesh.continues_face.resize(mesh.triangles.size(), 0);
  if (!mesh.face_colours.empty()) mesh.face_colours.values.resize(mesh.info.faces, {});
  mesh.info.texcoords = mesh.texcoords.values.size();
  mesh.info.normals = mesh.normals.values.size();
  mesh.info.end_labels(mesh.triangles.size());
}

void pad_channels(HostMesh& mesh) {
  for_each_channel(
      [&]<class Own>(std::string_view /*name*/, Own& channel) {
        if (channel.empty()) return;
        if (Own::kDomain == Domain::kCorner) channel.indices.resize(mesh.triangles.size(), kNoIndices);
        if (Own::kDomain == Domain::kVertex) channel.values.resize(mesh.positions.size(), {});
      },
      mesh);
}

void finish_pieced_mesh(HostMesh& mesh) {
  pad_channels(mesh);
  finish_mesh(mesh);
}

}  // namespace meshgauge
