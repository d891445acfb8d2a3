#include "algorithms/repair/boundary_loops.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace meshgauge {
namespace {

BoundaryLoop loop_along(const HalfedgeMesh& mesh, std::span<const uint32_t> half_edges) {
  BoundaryLoop loop{.half_edges = {half_edges.rbegin(), half_edges.rend()}};
  const Vec3 origin = mesh.positions[mesh.from(half_edges[0])];
  Vec3 moment{};
  for (const uint32_t corner : loop.half_edges) {
    const Vec3 position = mesh.positions[mesh.to(corner)];
    const Vec3 along = mesh.along(corner);
    loop.vertices.push_back(mesh.to(corner));
    loop.box.add(position);
    loop.length += length(along);
    moment += (position - origin - along / 2) * length(along);
  }
  loop.center = loop.length > 0 ? origin + moment / loop.length : origin;
  const Vec3 scaled_normal = scaled_normal_of(loop.vertices, mesh.positions);
  loop.area = length(scaled_normal) / 2;
  loop.normal = is_zero(scaled_normal) ? Vec3{0, 0, 1} : normalized(scaled_normal);
  for (const uint32_t vertex : loop.vertices) {
    loop.height = greater(loop.height, fabs(dot(mesh.positions[vertex] - loop.center, loop.normal)));
  }
  return loop;
}

class BoundaryLoopTracer {
 public:
  explicit BoundaryLoopTracer(const HalfedgeMesh& mesh) : mesh_(mesh) {
    for (uint32_t corner = 0; corner < mesh.corner_count(); ++corner) {
      if (mesh.twins[corner] == kNone && !mesh.is_dropped(corner / 3))
        leaving_.emplace(mesh.from(corner), corner);
    }
  }

  std::vector<BoundaryLoop> trace() {
    while (!leaving_.empty()) follow(leaving_.extract(leaving_.begin()).mapped());
    return std::move(loops_);
  }

 private:
  // Each time the path returns to one of its vertices, that cycle is a loop. Where neighbouring triangles are
  // wound inconsistently, the path may end without closing.
  void follow(uint32_t first) {
    std::vector<uint32_t> way;
    std::unordered_map<uint32_t, size_t> places;
    for (uint32_t corner = first; corner != kNone; corner = way.empty() ? kNone : take_next(way.back())) {
      places[mesh_.from(corner)] = way.size();
      way.push_back(corner);
      const auto earlier = places.find(mesh_.to(corner));
      if (earlier == places.end()) continue;
      const size_t start = earlier->second;
      loops_.push_back(loop_along(mesh_, std::span(way).subspan(start)));
      for (; way.size() > start; way.pop_back()) places.erase(mesh_.from(way.back()));
    }
  }

  // Where holes touch at a vertex, this stays on the same hole: the next edge counter-clockwise from the one
  // that it arrived by.
  uint32_t take_next(uint32_t arriving) {
    constexpr int kMaxChoices = 16;
    constexpr double kRoundingDegrees = 0.01;
    const uint32_t vertex = mesh_.to(arriving);
    const auto first = leaving_.lower_bound(vertex);
    auto end = first;
    Vec3 normal = normal_at(arriving);
    for (int choices = 0; choices < kMaxChoices && end != leaving_.end() && end->first == vertex;
         ++choices, ++end) {
      normal += normal_at(end->second);
    }
    if (first == end) return kNone;
    const Axes axes = Axes::with_z(normalized(normal));
    const double back = degrees_about(axes, mesh_.along(arriving) * -1) - kRoundingDegrees;
    const auto turn_to = [&](const auto& entry) {
      return fmod(degrees_about(axes, mesh_.along(entry.second)) - back + 360, 360);
    };
    return leaving_.extract(std::ranges::min_element(first, end, {}, turn_to)).mapped();
  }

  Vec3 normal_at(uint32_t corner) const { return normalized(mesh_.facet(corner / 3).scaled_normal()); }

  const HalfedgeMesh& mesh_;
  std::multimap<uint32_t, uint32_t> leaving_;  // The boundary half-edges that are in no loop yet.
  std::vector<BoundaryLoop> loops_;
};

}  // namespace

std::vector<BoundaryLoop> trace_boundary_loops(const HalfedgeMesh& mesh) {
  return BoundaryLoopTracer(mesh).trace();
}

}  // namespace meshgauge
