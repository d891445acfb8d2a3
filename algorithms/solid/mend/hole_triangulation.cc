#include "algorithms/solid/mend/hole_triangulation.h"

#include <algorithm>

#include "core/geometry/ray.h"
#include "core/geometry/triangle_intersection.h"
#include "mesh/ear_clipping.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {
namespace {

// Lawson's flips, on triangles of corner numbers. An edge of the polygon has no twin, and so stays.
void flip_to_delaunay(HalfedgeMesh& mesh, const Loop& polygon, Vec3 normal, const HoleContext& context) {
  std::vector<std::pair<uint64_t, uint32_t>> edges;
  edges.reserve(mesh.corner_count());
  for (uint32_t corner = 0; corner < mesh.corner_count(); ++corner)
    edges.emplace_back(key_of_either_way(mesh.from(corner), mesh.to(corner)), corner);
  std::ranges::sort(edges);
  std::vector<uint32_t> doubtful;
  for (size_t place = 1; place < edges.size(); ++place) {
    if (edges[place].first != edges[place - 1].first) continue;
    mesh.join(edges[place].second, edges[place - 1].second);
    doubtful.push_back(edges[place].second);
  }
  // The angle across from a half-edge, as its cosine and sine, each times the lengths of its sides.
  const auto angle_across = [&](uint32_t corner) {
    const Vec3 one = mesh.along(previous_corner(corner));
    const Vec3 other = mesh.along(next_corner(corner)) * -1;
    return Vec2{dot(one, other) - dot(one, normal) * dot(other, normal), dot(cross(one, other), normal)};
  };
  for (size_t flips_left = 64 * mesh.triangles.size(); flips_left > 0 && !doubtful.empty();) {
    const uint32_t corner = doubtful.back();
    const uint32_t twin = mesh.twins[corner];
    doubtful.pop_back();
    if (twin == kNone) continue;
    const Vec2 first = angle_across(corner);
    const Vec2 second = angle_across(twin);
    const double sine_of_sum = first.x * second.y + first.y * second.x;
    const double rounding = 1e-9 * (fabs(first.x) + fabs(first.y)) * (fabs(second.x) + fabs(second.y));
    const uint32_t left = polygon[mesh.apex(corner)];
    const uint32_t right = polygon[mesh.apex(twin)];
    if (sine_of_sum >= -rounding || left == right || context.has_edge(left, right)) continue;
    mesh.flip(corner);
    doubtful.insert(doubtful.end(), {corner, twin, previous_corner(corner), previous_corner(twin)});
    --flips_left;
  }
}

bool crosses_an_obstacle(const Facet& facet, const HoleContext& context) {
  constexpr double kDepth = 5e-7;
  const Box box = facet.bounds();
  return std::ranges::any_of(context.obstacles, [&](const Facet& obstacle) {
    return box.overlaps(obstacle.bounds()) && pass_through_each_other(facet, obstacle, kDepth);
  });
}

bool pierces_an_obstacle(Vec3 from, Vec3 to, const HoleContext& context) {
  const Ray ray = Ray::along(from, normalized(to - from));
  return std::ranges::any_of(context.obstacles, [&](const Facet& obstacle) {
    const RayCrossing crossing = ray.crossing_of(obstacle);
    return crossing.sign != 0 && fabs(crossing.depth / length(to - from) - 0.5) < 0.499;
  });
}

// For each stretch of the polygon, the cheapest triangulation of the part that a chord cuts off.
class MinAreaFill {
 public:
  MinAreaFill(const Loop& polygon, const HoleContext& context)
      : polygon_(polygon), context_(context), stretches_(polygon.size() * polygon.size()) {
    Box box;
    for (const uint32_t vertex : polygon) box.add(context.positions[vertex]);
    last_resort_ = 100 * squared_length(box.size());
    for (size_t first = 0; first + 1 < polygon.size(); ++first) {
      stretch(first, first + 1) = {0, context.normal_beyond(polygon[first], polygon[first + 1])};
    }
    for (size_t edges = 2; edges < polygon.size(); ++edges) {
      for (size_t first = 0; first + edges < polygon.size(); ++first) solve(first, first + edges);
    }
  }

  void list(size_t first, size_t last, std::vector<Triangle>& triangles) {
    if (last - first < 2) return;
    const size_t middle = stretch(first, last).middle;
    triangles.push_back({polygon_[first], polygon_[middle], polygon_[last]});
    list(first, middle, triangles);
    list(middle, last, triangles);
  }

 private:
  struct Stretch {
    double cost = kInfinity;
    Vec3 normal{};  // Of the triangle on its chord.
    size_t middle = 0;
  };

  Stretch& stretch(size_t first, size_t last) { return stretches_[first * polygon_.size() + last]; }
  Vec3 position(size_t place) const { return context_.positions[polygon_[place]]; }

  // A hole may meet the surface at any angle short of a fold, but should itself be smooth.
  double cost_of_bend(Vec3 normal, Vec3 beyond, Vec3 edge, bool is_on_boundary) const {
    constexpr double kFoldCosine = -0.9;
    const double cosine = dot(normal, beyond);
    const double fold = greater(0.0, kFoldCosine - cosine);
    return last_resort_ * fold * fold + (is_on_boundary ? 0 : 0.05 * squared_length(edge) * (1 - cosine));
  }

  void solve(size_t first, size_t last) {
    const bool is_whole = last - first + 1 == polygon_.size();
    const Vec3 beyond = is_whole ? context_.normal_beyond(polygon_[last], polygon_[first]) : Vec3{};
    Stretch best{.middle = first + 1};
    for (size_t middle = first + 1; middle < last; ++middle) {
      const Stretch& before = stretch(first, middle);
      const Stretch& after = stretch(middle, last);
      if (before.cost + after.cost >= best.cost) continue;
      const Facet facet{position(first), position(middle), position(last)};
      const double area = facet.area();
      const double longest = facet.squared_longest_edge();
      const bool is_flat = area <= 1e-6 * longest;
      const Vec3 normal = is_flat ? Vec3{} : facet.scaled_normal() / (2 * area);
      // Among fills of equal area, the one with the shortest edges wins.
      double cost = before.cost + after.cost + area + 0.01 * longest + (is_flat ? 1e-3 * last_resort_ : 0) +
                    cost_of_bend(normal, before.normal, facet.b - facet.a, middle == first + 1) +
                    cost_of_bend(normal, after.normal, facet.c - facet.b, last == middle + 1) +
                    cost_of_bend(normal, beyond, facet.a - facet.c, true);
      if (cost < best.cost && crosses_an_obstacle(facet, context_)) cost += last_resort_ / 4;
      if (cost < best.cost) best = {cost, normal, middle};
    }
    if (!is_whole && polygon_[first] == polygon_[last]) best.cost = kInfinity;
    if (!is_whole && context_.has_edge(polygon_[first], polygon_[last])) best.cost += last_resort_;
    stretch(first, last) = best;
  }

  const Loop& polygon_;
  const HoleContext& context_;
  std::vector<Stretch> stretches_;
  double last_resort_ = 0;
};

// The chord that is shortest relative to the number of edges that it cuts off. Each side keeps about a
// quarter of the edges at least.
std::pair<size_t, size_t> narrowest_chord(const Loop& polygon, const HoleContext& context) {
  constexpr size_t kStarts = 32;
  const size_t count = polygon.size();
  std::pair<size_t, size_t> best{0, count / 2};
  double least = kInfinity;
  for (size_t start = 0; start < count; start += count / kStarts) {
    for (size_t steps = count / 4; steps <= count - count / 4; ++steps) {
      const size_t end = (start + steps) % count;
      const double ratio = length(context.positions[polygon[end]] - context.positions[polygon[start]]) /
                           static_cast<double>(lesser(steps, count - steps));
      if (ratio >= least || ratio == 0 || context.has_edge(polygon[start], polygon[end]) ||
          pierces_an_obstacle(context.positions[polygon[start]], context.positions[polygon[end]], context))
        continue;
      least = ratio;
      best = std::minmax(start, end);
    }
  }
  return best;
}

void add_min_area_fill(const Loop& polygon, const HoleContext& context, std::vector<Triangle>& triangles) {
  constexpr size_t kMaxAtOnce = 40;  // The time is cubic.
  if (polygon.size() <= kMaxAtOnce)
    return MinAreaFill(polygon, context).list(0, polygon.size() - 1, triangles);
  const auto [start, end] = narrowest_chord(polygon, context);
  const auto at = [&](size_t place) { return polygon.begin() + static_cast<ptrdiff_t>(place); };
  add_min_area_fill({at(start), at(end + 1)}, context, triangles);
  Loop rest(at(0), at(start + 1));
  rest.insert(rest.end(), at(end), polygon.end());
  add_min_area_fill(rest, context, triangles);
}

}  // namespace

std::vector<Triangle> fill_projected(const Loop& polygon, Vec3 normal, const HoleContext& context) {
  HostMesh flat;
  for (const uint32_t vertex : polygon) flat.positions.push_back(context.positions[vertex]);
  flat.triangles.resize(polygon.size() - 2);
  clip_ears(flat.positions, normal, flat.triangles);
  HalfedgeMesh mesh = HalfedgeMesh::take_from(flat);
  flip_to_delaunay(mesh, polygon, normal, context);
  std::vector<Triangle> triangles;
  for (const auto [a, b, c] : mesh.triangles) triangles.push_back({polygon[a], polygon[b], polygon[c]});
  return triangles;
}

std::vector<Triangle> fill_band(const Loop& one, const Loop& other, std::span<const Vec3> positions) {
  const auto distance = [&](uint32_t from, uint32_t to) {
    return squared_length(positions[from] - positions[to]);
  };
  const size_t start =
      std::ranges::min_element(other, {}, [&](uint32_t own) { return distance(own, one[0]); }) -
      other.begin();
  // The two run opposite ways around the band.
  const auto on_one = [&](size_t steps) { return one[steps % one.size()]; };
  const auto on_other = [&](size_t steps) {
    return other[(start + 2 * other.size() - steps) % other.size()];
  };
  std::vector<Triangle> triangles;
  for (size_t along_one = 0, along_other = 0; along_one + along_other < one.size() + other.size();) {
    const uint32_t here = on_one(along_one);
    const uint32_t there = on_other(along_other);
    if (along_other == other.size() ||
        (along_one < one.size() &&
         distance(on_one(along_one + 1), there) < distance(here, on_other(along_other + 1)))) {
      triangles.push_back({here, on_one(++along_one), there});
    } else {
      triangles.push_back({here, on_other(++along_other), there});
    }
  }
  return triangles;
}

std::vector<Triangle> fill_min_area(const Loop& polygon, const HoleContext& context) {
  std::vector<Triangle> triangles;
  add_min_area_fill(polygon, context, triangles);
  return triangles;
}

}  // namespace meshgauge
