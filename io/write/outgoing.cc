#include "io/write/outgoing.h"

#include <algorithm>
#include <ranges>

#include "mesh/used_vertices.h"

namespace meshgauge {

OutgoingMesh::OutgoingMesh(const HostMesh& source, Faces faces) : mesh(source), info(source.info) {
  list_runs();
  for (const std::string& name : info.materials.names()) materials_.push_back(info.material_named(name));
  if (faces == Faces::kPolygons && !mesh.continues_face.empty()) trace_outlines();
  triangle_colours_ =
      spread_over_triangles<Rgba>(mesh.face_colours.values, mesh.triangles.size(), mesh.continues_face);
  if ((has_vertex_colours() || has_face_colours()) &&
      std::ranges::any_of(materials_, [](const Material& each) { return each.colour.has_value(); })) {
    has_own_colours_ = std::ranges::any_of(std::views::iota(size_t{0}, mesh.triangles.size()),
                                           [this](size_t triangle) { return is_painted(triangle); });
  }
}

void OutgoingMesh::list_runs() {
  std::vector<size_t> starts{0, mesh.triangles.size()};
  for (const Labels* labels : {&info.objects, &info.groups, &info.materials}) {
    for (const Labels::Run& run : labels->runs()) starts.push_back(run.first_triangle);
  }
  std::ranges::sort(starts);
  for (size_t next = 1; next < starts.size(); ++next) {
    const size_t first = starts[next - 1];
    if (first == starts[next]) continue;
    runs_.push_back({{info.objects.name_of(first), info.groups.name_of(first), info.materials.name_of(first)},
                     first,
                     starts[next]});
  }
}

void OutgoingMesh::trace_outlines() {
  const size_t count = mesh.triangles.size();
  MG_ASSERT(info.face_corners.size() == count);
  for (uint32_t triangle = 0; triangle < count; ++triangle) {
    if (mesh.continues_face[triangle] == 0) face_starts_.push_back(triangle);
  }
  face_starts_.push_back(static_cast<uint32_t>(count));
  outlines_.resize(count + 2 * face_count());
  for (size_t face = 0; face < face_count(); ++face) {
    for (uint32_t own = 3 * face_starts_[face]; own < 3 * face_starts_[face + 1]; ++own) {
      outlines_[face_starts_[face] + 2 * face + entry(info.face_corners, own)] = own;
    }
  }
}

Contents OutgoingMesh::contents() const {
  Contents all = 0;
  const auto add_if = [&](bool has, Contents bits) { all |= has ? bits : 0; };
  add_if(std::ranges::count(mesh.continues_face, 1) > 0, content::kPolygons);
  add_if(!mesh.texcoords.empty(), content::kUvs);
  add_if(!mesh.normals.empty(), content::kNormals);
  add_if(has_vertex_colours() || has_face_colours(), content::kColours);
  add_if(!info.objects.names().empty(), content::kObjectNames);
  add_if(!info.groups.names().empty(), content::kGroupNames);
  add_if(!info.materials.names().empty(), content::kMaterialNames);
  for (const Material& each : materials_) {
    add_if(each.colour.has_value(), content::kMaterialColours);
    add_if(each.emission.has_value(), content::kEmission);
    add_if(!each.maps.empty(), content::kTextures);
    add_if(each.metallic.value_or(0) != 0 || each.roughness.value_or(1) != 1, content::kPbrFactors);
    add_if(each.is_double_sided, content::kSidedness);
  }
  add_if(info.unit.has_value(), content::kUnit);
  add_if(std::ranges::count(mark_used(mesh.triangles, mesh.positions.size()), 0) > 0,
         content::kUnusedVertices);
  return all;
}

Rgba OutgoingMesh::colour_at(uint32_t corner) const {
  if (!has_vertex_colours()) return has_face_colours() ? triangle_colours_[corner / 3] : Rgba();
  const uint32_t own = entry(mesh.colours.indices, corner);
  return mesh.colours.values[own == kNone ? vertex_at(corner) : own];
}

std::optional<Rgba> OutgoingMesh::flat_colour(size_t triangle) const {
  if (has_face_colours()) return triangle_colours_[triangle];
  const Rgba first = colour_at(corner_of(triangle, 0));
  if (colour_at(corner_of(triangle, 1)) != first || colour_at(corner_of(triangle, 2)) != first) {
    return std::nullopt;
  }
  return first != Rgba() ? first : material(run_of(triangle).naming.material).colour.value_or(Rgba());
}

bool OutgoingMesh::is_painted(size_t triangle) const {
  if (!has_vertex_colours() && !has_face_colours()) return false;
  const Rgba plain = material(run_of(triangle).naming.material).colour.value_or(Rgba());
  return std::ranges::any_of(std::array{0U, 1U, 2U}, [&](uint32_t side) {
    const Rgba own = colour_at(corner_of(triangle, side));
    return own != Rgba() && own.levels() != plain.levels();
  });
}

const NamedRun& OutgoingMesh::run_of(size_t triangle) const {
  return *std::ranges::upper_bound(runs_, triangle, {}, &NamedRun::end);
}

const Material& OutgoingMesh::material(uint32_t number) const {
  static const Material none;
  return number == kNone ? none : materials_[number];
}

std::string_view name_in(const Labels& labels, uint32_t number) {
  return number == kNone ? std::string_view() : labels.names()[number];
}

}  // namespace meshgauge
