// A mesh as the writers see it: as faces, whose corners each have their attributes.
#pragma once

#include <span>

#include "io/write/content.h"
#include "mesh/view.h"

namespace meshgauge {

enum class Faces : uint8_t { kPolygons, kTriangles };

// Each is a number into the names of its Labels, or kNone.
struct Naming {
  uint32_t object, group, material;

  auto operator<=>(const Naming&) const = default;
};

// Consecutive triangles with the same names.
struct NamedRun {
  Naming naming;
  size_t first, end;
};

// A corner is numbered as in core/geometry/triangle.h. The mesh must have been loaded with
// needs::kAllThatIsWritten.
class OutgoingMesh {
 public:
  OutgoingMesh(const HostMesh& source, Faces faces);

  const HostMesh& mesh;
  const MeshInfo& info;

  // All that it has.
  Contents contents() const;

  bool has_polygons() const { return !face_starts_.empty(); }
  size_t face_count() const { return has_polygons() ? face_starts_.size() - 1 : mesh.triangles.size(); }
  size_t first_triangle(size_t face) const { return has_polygons() ? face_starts_[face] : face; }
  size_t corner_count(size_t face) const { return first_triangle(face + 1) - first_triangle(face) + 2; }
  uint32_t corner(size_t face, size_t number) const {
    return has_polygons() ? outlines_[face_starts_[face] + 2 * face + number] : corner_of(face, number);
  }

  uint32_t vertex_at(uint32_t corner) const { return entry(mesh.triangles, corner); }

  // Each is kNone if the corner has none.
  uint32_t texcoord_at(uint32_t corner) const { return entry(mesh.texcoords.indices, corner); }
  uint32_t normal_at(uint32_t corner) const { return entry(mesh.normals.indices, corner); }

  // Whether every corner of the face has one of those two.
  bool face_has(uint32_t (OutgoingMesh::*index_at)(uint32_t) const, size_t face) const {
    for (size_t number = 0; number < corner_count(face); ++number) {
      if ((this->*index_at)(corner(face, number)) == kNone) return false;
    }
    return true;
  }

  // Colours that only repeat those of the materials don't count.
  bool has_vertex_colours() const { return has_own_colours_ && !mesh.colours.empty(); }
  bool has_face_colours() const { return has_own_colours_ && !triangle_colours_.empty(); }

  // Its vertex's, or else its face's, or else white.
  Rgba colour_at(uint32_t corner) const;

  // Its face's, or else its corners' if they are alike, or else its material's. Nothing if its corners
  // differ.
  std::optional<Rgba> flat_colour(size_t triangle) const;

  // Whether it shows another colour than its material would give it.
  bool is_painted(size_t triangle) const;

  const std::vector<NamedRun>& runs() const { return runs_; }
  const NamedRun& run_of(size_t triangle) const;
  const Material& material(uint32_t number) const;

 private:
  static uint32_t entry(std::span<const Triangle> layer, uint32_t corner) {
    return layer.empty() ? kNone : reinterpret_cast<const uint32_t*>(layer.data())[corner];
  }

  void list_runs();
  void trace_outlines();

  std::vector<uint32_t> face_starts_;  // And the end. Empty if all faces are triangles.
  std::vector<uint32_t> outlines_;
  std::vector<NamedRun> runs_;
  std::vector<Material> materials_;
  std::vector<Rgba> triangle_colours_;
  bool has_own_colours_ = true;
};

// Empty for kNone.
std::string_view name_in(const Labels& labels, uint32_t number);

}  // namespace meshgauge
