#include "algorithms/repair/split_nonmanifold.h"

#include <algorithm>
#include <cfloat>
#include <map>
#include <unordered_set>

#include "core/geometry/hash.h"
#include "mesh/shape_options.h"
#include "mesh/surface/surface.h"

namespace meshgauge {
namespace {

using CornerFan = std::vector<uint32_t>;  // The corners at one vertex that twins join.

// Those of the vertices that have several.
std::map<uint32_t, std::vector<CornerFan>> find_shared_vertices(const HalfedgeMesh& mesh) {
  std::vector<uint32_t> first_corners(mesh.positions.size(), kNone);
  std::vector<bool> is_seen(mesh.corner_count());
  std::map<uint32_t, std::vector<CornerFan>> by_vertex;
  for (uint32_t corner = 0; corner < mesh.corner_count(); ++corner) {
    if (is_seen[corner] || mesh.is_dropped(corner / 3)) continue;
    mesh.for_each_in_fan(corner, [&](uint32_t each) { is_seen[each] = true; });
    uint32_t& first = first_corners[mesh.from(corner)];
    if (first == kNone) {
      first = corner;
      continue;
    }
    std::vector<CornerFan>& fans = by_vertex[mesh.from(corner)];
    if (fans.empty()) fans.push_back(mesh.fan_of(first));
    fans.push_back(mesh.fan_of(corner));
  }
  return by_vertex;
}

// Where a fan lies from its vertex: the mean direction over its angles. It is short for a flat fan, and near
// 1 for a sharp one.
Vec3 mean_direction_of(const HalfedgeMesh& mesh, const CornerFan& fan) {
  Vec3 sum{};
  double degrees = 0;
  for (const uint32_t corner : fan) {
    const double own = mesh.facet(corner / 3).corner_degrees(corner % 3);
    sum += (normalized(mesh.along(corner)) - normalized(mesh.along(previous_corner(corner)))) * (own / 2);
    degrees += own;
  }
  return degrees > 0 ? sum / degrees : sum;
}

class VertexSeparator {
 public:
  VertexSeparator(HalfedgeMesh& mesh, const Parting& parting) : mesh_(mesh), parting_(parting) {}

  // A place near the fan's vertex that no other has.
  Vec3 place_for(const CornerFan& fan) {
    if (originals_.empty()) survey();
    const Vec3 start = mesh_.positions[mesh_.from(fan[0])];
    Vec3 direction = mean_direction_of(mesh_, fan);
    if (length(direction) < 0.1) {
      direction = {};
      for (const uint32_t corner : fan) direction += mesh_.facet(corner / 3).scaled_normal() * -1;
    }
    direction = is_zero(direction) ? Vec3{0, 0, 1} : normalized(direction);
    const double rounding =
        (mesh_.keeps_to_floats ? FLT_EPSILON : DBL_EPSILON) * max_component(abs_components(start));
    const double distance = greater(min_distance_, 4 * rounding);
    // Very many fans at one vertex can't each have a direction of their own, so later tries scatter.
    for (uint64_t tries = parting_.attempt % 6;; ++tries) {
      const uint64_t bits = mix((taken_.size() + (parting_.attempt << 32)) * kGoldenRatioBits + tries);
      const auto share = [&](int shift) { return static_cast<double>(bits >> shift & 0xFFFF) / 0x8000 - 1; };
      const Vec3 scatter = Vec3{share(0), share(16), share(32)} * (0.25 * static_cast<double>(tries));
      const Vec3 place = mesh_.rounded(start + (direction + scatter) * distance);
      const uint64_t hash = hash_position(place);
      if (std::ranges::binary_search(originals_, hash) || !taken_.insert(hash).second) continue;
      mesh_.max_displacement = greater(mesh_.max_displacement, length(place - start));
      return place;
    }
  }

 private:
  void survey() {
    Box box;
    for (uint32_t corner = 0; corner < mesh_.corner_count(); ++corner)
      box.add(mesh_.positions[mesh_.from(corner)]);
    min_distance_ = parting_.distance.value_or(4 * kRoundingShare * box.diagonal());
    for (const Vec3 position : mesh_.positions) originals_.push_back(hash_position(position));
    std::ranges::sort(originals_);
  }

  HalfedgeMesh& mesh_;
  Parting parting_;
  double min_distance_ = 0;
  std::vector<uint64_t> originals_;  // These two are hashes of positions.
  std::unordered_set<uint64_t> taken_;
};

// The bluntest fan stays, since a sharp one has room behind its tip.
void split_nonmanifold_vertices(HalfedgeMesh& mesh, VertexSeparator& separator) {
  for (const auto& [vertex, fans] : find_shared_vertices(mesh)) {
    std::vector<double> sharpness;
    for (const CornerFan& fan : fans) sharpness.push_back(length(mean_direction_of(mesh, fan)));
    const CornerFan& bluntest = fans[std::ranges::min_element(sharpness) - sharpness.begin()];
    for (const CornerFan& fan : fans) {
      if (&fan == &bluntest) continue;
      const uint32_t own = mesh.add_vertex(separator.place_for(fan));
      for (const uint32_t corner : fan) mesh.set_vertex(corner, own);
    }
  }
}

void bend_edge(HalfedgeMesh& mesh, uint32_t corner, VertexSeparator& separator) {
  const uint32_t twin = mesh.twins[corner];
  const uint32_t middle = mesh.add_vertex(mesh.positions[mesh.from(corner)] + mesh.along(corner) / 2);
  const uint32_t rest = mesh.split_edge(corner, middle);
  CornerFan fan{next_corner(corner), rest};
  if (twin != kNone) fan.insert(fan.end(), {next_corner(twin), mesh.twins[corner]});
  mesh.positions[middle] = separator.place_for(fan);
}

// Where a surface touches itself along an edge, both ends may have a single fan. All but one of the edges
// between them then get a vertex in the middle.
void split_nonmanifold_edges(HalfedgeMesh& mesh, cpu::Executor& executor, VertexSeparator& separator) {
  std::map<uint64_t, size_t> surplus;
  {
    Surface<cpu::Executor> surface(executor, mesh.view());
    const HalfEdgeList list = surface.edges().list();
    for (size_t entry = 0; entry < list.size; entry += list.edge_at(entry).triangles) {
      const HalfEdgeList::Edge edge = list.edge_at(entry);
      const auto edges = std::ranges::count_if(std::span(list.corners + entry, edge.triangles),
                                               [&](uint32_t corner) { return corner < mesh.twins[corner]; });
      if (edges > 1) surplus[key_of_edge(edge.low, edge.high)] = edges - 1;
    }
  }
  // A split moves one other edge into a new triangle, which comes up later.
  for (uint32_t corner = 0; corner < mesh.corner_count() && !surplus.empty(); ++corner) {
    const auto entry = surplus.find(key_of_either_way(mesh.from(corner), mesh.to(corner)));
    if (entry == surplus.end() || mesh.is_dropped(corner / 3)) continue;
    bend_edge(mesh, corner, separator);
    if (--entry->second == 0) surplus.erase(entry);
  }
}

}  // namespace

uint64_t split_nonmanifold(HalfedgeMesh& mesh, cpu::Executor& executor, const Parting& parting) {
  const size_t before = mesh.positions.size();
  VertexSeparator separator(mesh, parting);
  split_nonmanifold_vertices(mesh, separator);
  split_nonmanifold_edges(mesh, executor, separator);
  return mesh.positions.size() - before;
}

}  // namespace meshgauge
