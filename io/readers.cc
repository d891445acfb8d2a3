#include "io/readers.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "core/limits.h"
#include "io/faults.h"
#include "io/lines/read.h"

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
  if (!mesh.texcoords.empty() && mesh.triangle_texcoords.empty()) {
    mesh.triangle_texcoords.append(mesh.triangles);
  }
  if (!mesh.normals.empty()) mesh.triangle_normals.append(mesh.triangles);
}

void drop_missing_points(HostMesh& mesh) {
  const auto found = [](Vec3 position) { return is_finite(position); };
  const size_t total = mesh.positions.size();
  const size_t kept = std::ranges::count_if(mesh.positions, found);
  if (kept == total || kept == 0) return;
  const auto compact = [&](auto& values) {
    if (values.size() != total) return;
    for (size_t from = 0, to = 0; from < total; ++from) {
      if (found(mesh.positions[from])) values[to++] = values[from];
    }
    values.resize(kept);
  };
  compact(mesh.info.colours.of_file_vertices);
  compact(mesh.normals);
  compact(mesh.texcoords);
  compact(mesh.positions);
  mesh.info.warnings.add({"missing_points", "points of the cloud that are NaN or infinite were left out",
                          std::nullopt, total - kept});
}

void finish_mesh(HostMesh& mesh) {
  if (mesh.positions.empty()) throw no_vertices();
  check_limit(mesh.positions.size(), limits::kVertices, "vertices");
  check_limit(mesh.texcoords.size(), kNone - 1, "texture coordinates");
  check_limit(mesh.triangles.size(), limits::kTriangles, "triangles");
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    if (!is_in_range(mesh.positions[vertex])) {
      throw position_out_of_range(fmt::format("vertex {}", vertex), mesh.positions[vertex]);
    }
  }
  if (!mesh.continues_face.empty()) mesh.continues_face.resize(mesh.triangles.size(), 0);
  if (std::vector<Rgba>& colours = mesh.info.colours.of_faces; !colours.empty()) {
    colours.resize(mesh.info.faces);
  }
  mesh.info.texcoords = mesh.texcoords.size();
  mesh.info.normals = mesh.normals.size();
  mesh.info.end_labels(mesh.triangles.size());
}

void finish_pieced_mesh(HostMesh& mesh) {
  if (!mesh.texcoords.empty()) mesh.triangle_texcoords.resize(mesh.triangles.size(), kNoIndices);
  if (!mesh.normals.empty()) mesh.triangle_normals.resize(mesh.triangles.size(), kNoIndices);
  std::vector<Rgba>& colours = mesh.info.colours.of_file_vertices;
  if (!colours.empty()) colours.resize(mesh.positions.size());
  finish_mesh(mesh);
}

}  // namespace meshgauge
