#include "io/scene/geometry.h"

#include "core/limits.h"
#include "io/readers.h"
#include "mesh/remap.h"

namespace meshgauge::scene {

void Geometry::add_face(std::span<const Corner> corners, Line line) {
  if (corners.size() < 3) {
    for (const Corner& corner : corners) mark_used(corner.position);
    if (!corners.empty()) ++(corners.size() == 1 ? mesh.info.points : mesh.info.lines);
    return;
  }
  if (corners.size() > limits::kFaceCorners) {
    check_limit(corners.size(), limits::kFaceCorners, "corners in a face", line);
  }
  if (corners[0].colour) colour_face(mesh.info.faces, corners);
  ++mesh.info.faces;
  const size_t first = mesh.triangles.size();
  const auto add_fan = [&](HostBuffer<Triangle>& layer, uint32_t Corner::* index) {
    if (layer.size() != first) layer.resize(first, kNoIndices);
    for (size_t last = 2; last < corners.size(); ++last) {
      layer.push_back({corners[0].*index, corners[last - 1].*index, corners[last].*index});
    }
  };
  add_fan(mesh.triangles, &Corner::position);
  if (!mesh.texcoords.empty()) add_fan(mesh.texcoords.indices, &Corner::texcoord);
  if (!mesh.normals.empty()) add_fan(mesh.normals.indices, &Corner::normal);
  if (corners.size() == 3) return;
  mesh.continues_face.resize(first + 1, 0);
  mesh.continues_face.resize(mesh.triangles.size(), 1);
}

void Geometry::colour_face(size_t face, std::span<const Corner> corners) {
  mesh.colours.values.resize(mesh.positions.size(), {});
  has_colour_.resize(mesh.positions.size());
  Vec3 sum{};
  double opacity = 0;
  for (const Corner& corner : corners) {
    const Rgba colour = corner.colour.value_or(Rgba());
    Rgba& of_vertex = mesh.colours.values[corner.position];
    colours_meet_ = colours_meet_ || (has_colour_[corner.position] && of_vertex != colour);
    has_colour_[corner.position] = true;
    of_vertex = colour;
    sum += Vec3{colour.red, colour.green, colour.blue};
    opacity += colour.alpha;
  }
  colours_meet_ = colours_meet_ || mesh.face_colours.values.size() < face;
  mesh.face_colours.values.resize(face, {});
  mesh.face_colours.values.push_back(Rgba::from_levels(sum, opacity, static_cast<double>(corners.size())));
}

void Geometry::mark_used(uint32_t position) {
  is_used_.resize(mesh.positions.size());
  is_used_[position] = true;
}

void Geometry::finish() {
  const size_t triangles = mesh.triangles.size();
  if (!mesh.continues_face.empty()) mesh.continues_face.resize(triangles, 0);
  pad_channels(mesh);
  mesh.info.end_labels(triangles);
  HostBuffer<Rgba>& of_faces = mesh.face_colours.values;
  if (of_faces.empty()) return;
  if (colours_meet_ || of_faces.size() < mesh.info.faces) {
    of_faces.resize(mesh.info.faces, {});
    mesh.colours = {};
  } else {
    mesh.face_colours = {};
  }
}

void Geometry::drop_unused_vertices() {
  is_used_.resize(mesh.positions.size());
  for (const auto [a, b, c] : mesh.triangles) is_used_[a] = is_used_[b] = is_used_[c] = true;
  drop_vertices(mesh, is_used_);
  is_used_.clear();
}

}  // namespace meshgauge::scene
