#include "algorithms/solid/mend/polygon_copies.h"

#include <numeric>
#include <unordered_map>

#include "core/exec/disjoint_sets.h"
#include "core/geometry/hash.h"

namespace meshgauge {
namespace {

// Triangles that continue each other smoothly across edges that have no third.
struct SmoothPolygon {
  std::vector<uint32_t> triangles;
  uint64_t outline = 0;  // A sum over its half-edges, which is negated if it is reversed.
  size_t outline_edges = 0;
  Vec3 scaled_normal{};
  double area = 0;
  bool has_crowded_edge = false;

  bool has_inner_vertex() const { return outline_edges != triangles.size() + 2; }

  // Two sides that stand alone and aren't flat are a sound solid, such as a wedge.
  bool may_be_a_copy() const {
    return triangles.size() > 1 && !has_inner_vertex() &&
           (has_crowded_edge || length(scaled_normal) > (1 - 1e-8) * 2 * area);
  }
};

std::vector<SmoothPolygon> find_smooth_polygons(Excerpt& excerpt) {
  constexpr double kSmoothCosine = 0.5;
  HalfedgeMesh& mesh = excerpt.mesh;
  std::vector<uint32_t> corners(mesh.corner_count());
  std::iota(corners.begin(), corners.end(), 0);
  std::vector<uint32_t> parents(corners.begin(), corners.begin() + std::ssize(mesh.triangles));
  const DisjointSets sets{parents.data()};
  std::vector<bool> is_crowded(parents.size());
  excerpt.for_each_edge(std::move(corners), [&](std::span<const uint32_t> edge) {
    for (const uint32_t corner : edge) is_crowded[corner / 3] = is_crowded[corner / 3] || edge.size() > 2;
    if (edge.size() != 2 || mesh.from(edge[0]) == mesh.from(edge[1]) ||
        dot(mesh.facet(edge[0] / 3).normal(), mesh.facet(edge[1] / 3).normal()) < kSmoothCosine) {
      return;
    }
    mesh.join(edge[0], edge[1]);
    sets.join(edge[0] / 3, edge[1] / 3);
  });
  std::vector<SmoothPolygon> polygons(parents.size());
  for (uint32_t triangle = 0; triangle < parents.size(); ++triangle) {
    SmoothPolygon& polygon = polygons[sets.find(triangle)];
    polygon.triangles.push_back(triangle);
    polygon.scaled_normal += mesh.facet(triangle).scaled_normal();
    polygon.area += mesh.facet(triangle).area();
    polygon.has_crowded_edge = polygon.has_crowded_edge || is_crowded[triangle];
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
      polygon.outline += mix(key_of_edge(mesh.from(corner), mesh.to(corner))) -
                         mix(key_of_edge(mesh.to(corner), mesh.from(corner)));
      polygon.outline_edges += mesh.twins[corner] == kNone ? 1 : 0;
    }
  }
  return polygons;
}

}  // namespace

std::vector<TriangleEdit> split_copies_alike(Excerpt excerpt) {
  std::vector<TriangleEdit> edits;
  const std::vector<SmoothPolygon> polygons = find_smooth_polygons(excerpt);
  std::unordered_map<uint64_t, const SmoothPolygon*> models;
  for (const SmoothPolygon& polygon : polygons) {
    if (!polygon.may_be_a_copy()) continue;
    const SmoothPolygon& model =
        *models.try_emplace(lesser(polygon.outline, 0 - polygon.outline), &polygon).first->second;
    if (&model == &polygon || model.triangles.size() != polygon.triangles.size()) continue;
    for (size_t place = 0; place < model.triangles.size(); ++place) {
      const Triangle corners = excerpt.whole_vertices(excerpt.mesh.triangles[model.triangles[place]]);
      edits.push_back({excerpt.triangles[polygon.triangles[place]],
                       model.outline == polygon.outline ? corners : corners.reversed()});
    }
  }
  return edits;
}

}  // namespace meshgauge
