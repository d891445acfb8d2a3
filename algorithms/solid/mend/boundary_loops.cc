#include "algorithms/solid/mend/boundary_loops.h"

#include <algorithm>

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
  BoundaryLoopTracer(const HalfedgeMesh& mesh, std::span<const uint32_t> corners,
                     std::span<const uint32_t> shells)
      : mesh_(mesh), shells_(shells), places_(mesh.positions.size(), kNone) {
    for (const uint32_t corner : corners) leaving_.emplace_back(key_of(corner, mesh.from(corner)), corner);
    std::ranges::sort(leaving_);
  }

  std::vector<BoundaryLoop> trace() {
    for (auto& [key, corner] : leaving_) {
      if (corner != kNone) follow(std::exchange(corner, kNone));
    }
    return std::move(loops_);
  }

 private:
  using Entry = std::pair<uint64_t, uint32_t>;

  uint64_t key_of(uint32_t corner, uint32_t vertex) const {
    return uint64_t{shells_[corner / 3]} << 32 | vertex;
  }

  // Each time the path returns to one of its vertices, that cycle is a loop. As many open half-edges of a
  // shell arrive at a vertex as leave it, so the path always goes on.
  void follow(uint32_t first) {
    std::vector<uint32_t> way;
    for (uint32_t corner = first; corner != kNone; corner = way.empty() ? kNone : take_next(way.back())) {
      places_[mesh_.from(corner)] = static_cast<uint32_t>(way.size());
      way.push_back(corner);
      const uint32_t start = places_[mesh_.to(corner)];
      if (start == kNone) continue;
      loops_.push_back(loop_along(mesh_, std::span(way).subspan(start)));
      loops_.back().shell = shells_[corner / 3];
      for (; way.size() > start; way.pop_back()) places_[mesh_.from(way.back())] = kNone;
    }
  }

  // Where holes touch at a vertex, this stays on the same hole: the next edge counter-clockwise from the one
  // that it arrived by.
  uint32_t take_next(uint32_t arriving) {
    constexpr ptrdiff_t kMaxChoices = 16;
    constexpr double kRoundingDegrees = 0.01;
    auto at_vertex =
        std::ranges::equal_range(leaving_, key_of(arriving, mesh_.to(arriving)), {}, &Entry::first);
    // Those that are taken stay at the front.
    const auto first =
        std::ranges::partition_point(at_vertex, [](const Entry& entry) { return entry.second == kNone; });
    const std::span choices(first, lesser(at_vertex.end() - first, kMaxChoices));
    MG_ASSERT(!choices.empty());
    if (choices.size() > 1) {
      Vec3 normal = mesh_.facet(arriving / 3).normal();
      for (const Entry& entry : choices) normal += mesh_.facet(entry.second / 3).normal();
      const Axes axes = Axes::with_z(normalized(normal));
      const double back = degrees_about(axes, mesh_.along(arriving) * -1) - kRoundingDegrees;
      const auto turn_to = [&](const Entry& entry) {
        return fmod(degrees_about(axes, mesh_.along(entry.second)) - back + 360, 360);
      };
      std::swap(choices[0], *std::ranges::min_element(choices, {}, turn_to));
    }
    return std::exchange(choices[0].second, kNone);
  }

  const HalfedgeMesh& mesh_;
  std::span<const uint32_t> shells_;
  std::vector<Entry> leaving_;    // The open half-edges, by shell and start. kNone for those in a path.
  std::vector<uint32_t> places_;  // By vertex, in the present path.
  std::vector<BoundaryLoop> loops_;
};

}  // namespace

std::vector<BoundaryLoop> trace_boundary_loops(const HalfedgeMesh& mesh,
                                               std::span<const uint32_t> open_corners,
                                               std::span<const uint32_t> shells) {
  return BoundaryLoopTracer(mesh, open_corners, shells).trace();
}

}  // namespace meshgauge
