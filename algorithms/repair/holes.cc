// Each hole is triangulated in a few ways, until one passes the exact test for intersections.
#include "algorithms/repair/holes.h"

#include <unordered_map>
#include <unordered_set>

#include "algorithms/repair/hole_triangulation.h"
#include "algorithms/repair/islands.h"
#include "algorithms/solid/intersections.h"

namespace meshgauge {
namespace {

using Fill = std::vector<Triangle>;

class HoleFiller {
 public:
  HoleFiller(HalfedgeMesh& mesh, cpu::Executor& executor, std::span<const BoundaryLoop> loops)
      : mesh_(mesh), executor_(executor) {
    constexpr size_t kMaxNeighbours = 32;
    std::vector<bool> is_on_boundary(mesh.positions.size());
    for (const BoundaryLoop& loop : loops) {
      for (const uint32_t vertex : loop.vertices) is_on_boundary[vertex] = true;
    }
    for (uint32_t corner = 0; corner < mesh.corner_count(); ++corner) {
      const uint32_t vertex = mesh.from(corner);
      if (!is_on_boundary[vertex]) continue;
      if (neighbours_[vertex].size() < kMaxNeighbours) neighbours_[vertex].push_back(corner / 3);
      if (is_on_boundary[mesh.to(corner)]) edges_.insert(key_of_either_way(vertex, mesh.to(corner)));
    }
  }

  void fill(const Hole& hole) {
    half_edges_ = decltype(half_edges_)();  // Clearing would keep the buckets of the largest hole.
    for (const BoundaryLoop& loop : hole) {
      for (const uint32_t corner : loop.half_edges)
        half_edges_[key_of_edge(mesh_.from(corner), mesh_.to(corner))] = corner;
    }
    if (const std::optional<Fill> best = best_fill(hole)) return add(*best, hole);
    for (const BoundaryLoop& loop : hole) fill({loop});
  }

  const std::vector<uint32_t>& first_triangles() const { return firsts_; }

 private:
  // A hole with a single loop always has one.
  std::optional<Fill> best_fill(const Hole& hole) {
    const Loop outline = outline_of(mesh_, hole);
    if (outline.size() <= 3) return outline.size() == 3 ? Fill{{outline[0], outline[1], outline[2]}} : Fill();
    const BoundaryLoop& outer = hole[0];
    const bool is_flat = std::ranges::all_of(outline, [&](uint32_t vertex) {
      return fabs(dot(mesh_.positions[vertex] - outer.center, outer.normal)) <= 1e-3 * outer.box.diagonal();
    });
    std::optional<Fill> best;
    size_t least = SIZE_MAX;
    const auto is_faultless = [&](Fill candidate) {
      const size_t faults = closes(candidate) ? count_faults(candidate, outline) : SIZE_MAX;
      if (faults < least) best = std::move(candidate);
      least = lesser(least, faults);
      return faults == 0;
    };
    for (const bool is_projected : {is_flat, !is_flat}) {
      if (is_faultless(is_projected ? fill_projected(outline, outer.normal, context())
                                    : fill_min_area(outline, context()))) {
        return best;
      }
    }
    if (hole.size() > 1) return best;
    const size_t least_without_hub = least;
    is_faultless(fan_about(mesh_.add_vertex(outer.center), outline));
    if (least == least_without_hub) mesh_.positions.resize(mesh_.positions.size() - 1);
    return best;
  }

  static Fill fan_about(uint32_t hub, const Loop& outline) {
    Fill fan;
    for (size_t place = 0; place < outline.size(); ++place) {
      fan.push_back({outline[place], outline[(place + 1) % outline.size()], hub});
    }
    return fan;
  }

  HoleContext context() const {
    return {mesh_.positions,
            [this](uint32_t one, uint32_t other) { return edges_.contains(key_of_either_way(one, other)); },
            [this](uint32_t from, uint32_t to) {
              const auto found = half_edges_.find(key_of_edge(to, from));
              return found == half_edges_.end() ? Vec3{}
                                                : normalized(mesh_.facet(found->second / 3).scaled_normal());
            }};
  }

  // Whether each of its half-edges would have just one twin.
  bool closes(const Fill& candidate) const {
    std::unordered_set<uint64_t> seen;
    for (const Triangle triangle : candidate) {
      if (triangle.collapsed()) return false;
      for (uint32_t side = 0; side < 3; ++side) {
        const uint64_t key = key_of_edge(triangle[side], triangle[(side + 1) % 3]);
        if (half_edges_.contains(key) || !seen.insert(key).second) return false;
      }
    }
    return true;
  }

  // Triangles that meet another or have no area, and edges that the surface has already.
  size_t count_faults(const Fill& candidate, const Loop& outline) {
    HostMesh patch;
    std::unordered_map<uint32_t, uint32_t> numbers;
    const auto local = [&](uint32_t vertex) {
      const auto [entry, is_new] = numbers.try_emplace(vertex, patch.positions.size());
      if (is_new) patch.positions.push_back(mesh_.positions[vertex]);
      return entry->second;
    };
    const auto include = [&](Triangle own) {
      patch.triangles.push_back({local(own.a), local(own.b), local(own.c)});
    };
    std::ranges::for_each(candidate, include);
    std::unordered_set<uint32_t> included;
    for (const uint32_t vertex : outline) {
      for (const uint32_t triangle : neighbours_[vertex]) {
        if (included.insert(triangle).second) include(mesh_.triangles[triangle]);
      }
    }
    Surface<cpu::Executor> surface(executor_, view_of(patch));
    const auto found = find_intersections(surface, surface.frame());
    size_t faults = 0;
    for (size_t index = 0; index < candidate.size(); ++index) {
      faults += found.is_intersecting[index] != 0 || is_collinear(facet_of(view_of(patch), index)) ? 1 : 0;
      for (uint32_t side = 0; side < 3; ++side) {
        const uint32_t from = candidate[index][side];
        const uint32_t to = candidate[index][(side + 1) % 3];
        faults += edges_.contains(key_of_either_way(from, to)) && !half_edges_.contains(key_of_edge(to, from))
                      ? 1
                      : 0;
      }
    }
    return faults;
  }

  // A fill takes its object, group and material from one triangle on its boundary. Each corner takes its
  // attributes from a neighbouring corner.
  void add(const Fill& triangles, const Hole& hole) {
    const uint32_t first = hole[0].half_edges[0];
    if (triangles.empty()) return mesh_.join(first, hole[0].half_edges[1]);
    std::unordered_map<uint32_t, uint32_t> sources;
    for (const BoundaryLoop& loop : hole) {
      for (const uint32_t corner : loop.half_edges)
        sources.emplace(mesh_.from(corner), mesh_.source_of(corner));
    }
    const auto source_at = [&](uint32_t vertex) {
      return sources.try_emplace(vertex, mesh_.source_of(first)).first->second;
    };
    firsts_.push_back(static_cast<uint32_t>(mesh_.triangles.size()));
    for (const auto [a, b, c] : triangles) {
      const uint32_t added = mesh_.add_triangle(
          {a, b, c},
          {mesh_.provenances[first / 3].triangle, {source_at(a), source_at(b), source_at(c)}, false, true});
      for (uint32_t corner = 3 * added; corner < 3 * added + 3; ++corner) {
        const uint32_t from = mesh_.from(corner);
        const uint32_t to = mesh_.to(corner);
        half_edges_[key_of_edge(from, to)] = corner;
        edges_.insert(key_of_either_way(from, to));
        if (const auto twin = half_edges_.find(key_of_edge(to, from)); twin != half_edges_.end())
          mesh_.join(corner, twin->second);
      }
    }
  }

  HalfedgeMesh& mesh_;
  cpu::Executor& executor_;
  std::unordered_map<uint32_t, std::vector<uint32_t>> neighbours_;  // The triangles at each boundary vertex.
  std::unordered_set<uint64_t> edges_;                              // Between two such vertices.
  std::unordered_map<uint64_t, uint32_t> half_edges_;               // Of the hole that is being filled.
  std::vector<uint32_t> firsts_;
};

}  // namespace

std::vector<uint32_t> fill_holes(HalfedgeMesh& mesh, cpu::Executor& executor, uint64_t max_edges) {
  std::vector<BoundaryLoop> loops = trace_boundary_loops(mesh);
  if (loops.empty()) return {};
  HoleFiller filler(mesh, executor, loops);
  for (const Hole& hole : group_boundary_loops(mesh, std::move(loops))) {
    size_t edges = 0;
    for (const BoundaryLoop& loop : hole) edges += loop.vertices.size();
    if (edges <= max_edges) filler.fill(hole);
  }
  return filler.first_triangles();
}

}  // namespace meshgauge
