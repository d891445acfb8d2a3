#include "algorithms/repair/hole_triangulation.h"

#include <unordered_map>

#include "mesh/ear_clipping.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {
namespace {

// Lawson's flips. An edge of the polygon has a triangle on one side only, and so stays.
void flip_to_delaunay(std::vector<Triangle>& triangles, Vec3 normal, const HoleContext& context) {
  std::unordered_map<uint64_t, size_t> owners;
  std::vector<uint64_t> doubtful;
  const auto enter = [&](size_t index) {
    for (uint32_t side = 0; side < 3; ++side) {
      doubtful.push_back(key_of_edge(triangles[index][side], triangles[index][(side + 1) % 3]));
      owners[doubtful.back()] = index;
    }
  };
  for (size_t index = 0; index < triangles.size(); ++index) enter(index);
  // The angle at `apex`, as its cosine and sine, each times the lengths of its sides.
  const auto angle_at = [&](uint32_t apex, uint32_t from, uint32_t to) {
    const Vec3 one = context.positions[from] - context.positions[apex];
    const Vec3 other = context.positions[to] - context.positions[apex];
    return Vec2{dot(one, other) - dot(one, normal) * dot(other, normal), dot(cross(one, other), normal)};
  };
  for (size_t flips_left = 64 * triangles.size(); flips_left > 0 && !doubtful.empty();) {
    const auto from = static_cast<uint32_t>(doubtful.back() >> 32);
    const auto to = static_cast<uint32_t>(doubtful.back());
    doubtful.pop_back();
    if (!owners.contains(key_of_edge(from, to)) || !owners.contains(key_of_edge(to, from))) continue;
    const size_t one = owners[key_of_edge(from, to)];
    const size_t other = owners[key_of_edge(to, from)];
    const auto apex_of = [&](Triangle own) { return own.a ^ own.b ^ own.c ^ from ^ to; };
    const uint32_t left = apex_of(triangles[one]);
    const uint32_t right = apex_of(triangles[other]);
    if (triangles[one].collapsed() || triangles[other].collapsed() || left == right ||
        owners.contains(key_of_edge(left, right)) || context.has_edge(left, right)) {
      continue;
    }
    const Vec2 first = angle_at(left, from, to);
    const Vec2 second = angle_at(right, to, from);
    const double sine_of_sum = first.x * second.y + first.y * second.x;
    if (sine_of_sum >= -1e-9 * std::hypot(first.x, first.y) * std::hypot(second.x, second.y)) continue;
    owners.erase(key_of_edge(from, to));
    owners.erase(key_of_edge(to, from));
    triangles[one] = {from, right, left};
    triangles[other] = {to, left, right};
    enter(one);
    enter(other);
    --flips_left;
  }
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
      const double cost = before.cost + after.cost + area + 0.01 * longest +
                          (is_flat ? 1e-3 * last_resort_ : 0) +
                          cost_of_bend(normal, before.normal, facet.b - facet.a, middle == first + 1) +
                          cost_of_bend(normal, after.normal, facet.c - facet.b, last == middle + 1) +
                          cost_of_bend(normal, beyond, facet.a - facet.c, true);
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
      if (ratio >= least || ratio == 0 || context.has_edge(polygon[start], polygon[end])) continue;
      least = ratio;
      best = std::minmax(start, end);
    }
  }
  return best;
}

void add_min_area_fill(const Loop& polygon, const HoleContext& context, std::vector<Triangle>& triangles) {
  constexpr size_t kMaxAtOnce = 128;  // The time is cubic.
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
  std::vector<Vec3> corners;
  for (const uint32_t vertex : polygon) corners.push_back(context.positions[vertex]);
  std::vector<Triangle> triangles(polygon.size() - 2);
  clip_ears(corners, normal, triangles);
  for (Triangle& triangle : triangles)
    triangle = {polygon[triangle.a], polygon[triangle.b], polygon[triangle.c]};
  flip_to_delaunay(triangles, normal, context);
  return triangles;
}

std::vector<Triangle> fill_min_area(const Loop& polygon, const HoleContext& context) {
  std::vector<Triangle> triangles;
  add_min_area_fill(polygon, context, triangles);
  return triangles;
}

}  // namespace meshgauge
