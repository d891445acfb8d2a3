#include "algorithms/solid/mend/holes.h"

#include <algorithm>

namespace meshgauge {
namespace {

// The half-edges around a hole, by their vertices.
class HoleRim {
 public:
  HoleRim(const HalfedgeMesh& mesh, const Hole& hole) : mesh_(mesh) {
    for (const BoundaryLoop& loop : hole) {
      for (const uint32_t corner : loop.half_edges)
        half_edges_.emplace_back(key_of_edge(mesh.from(corner), mesh.to(corner)), corner);
    }
    std::ranges::sort(half_edges_);
  }

  // Of the triangle beyond an edge of a fill. Zero if there is none.
  Vec3 normal_beyond(uint32_t from, uint32_t to) const {
    const auto found = std::ranges::lower_bound(half_edges_, std::pair(key_of_edge(to, from), 0U));
    const bool exists = found != half_edges_.end() && found->first == key_of_edge(to, from);
    return exists ? mesh_.facet(found->second / 3).normal() : Vec3{};
  }

  // Whether each half-edge of the fill would have just one twin.
  bool is_closed_by(std::span<const Triangle> fill) const {
    std::vector<uint64_t> keys;
    keys.reserve(half_edges_.size() + 3 * fill.size());
    for (const auto& [key, corner] : half_edges_) keys.push_back(key);
    for (const auto [a, b, c] : fill)
      keys.insert(keys.end(), {key_of_edge(a, b), key_of_edge(b, c), key_of_edge(c, a)});
    std::ranges::sort(keys);
    return std::ranges::none_of(fill, &Triangle::collapsed) && std::ranges::adjacent_find(keys) == keys.end();
  }

  // Whether a triangle faces against the others, or lies back on the surface.
  bool is_folded(std::span<const Triangle> fill, Vec3 normal) const {
    return std::ranges::any_of(fill, [&](Triangle own) {
      const Facet facet = facet_of(mesh_.view(), own);
      if (facet.area() < 1e-6 * facet.squared_longest_edge()) return false;
      const Vec3 facing = facet.normal();
      return dot(facing, normal) < 0 ||
             std::min({dot(facing, normal_beyond(own.a, own.b)), dot(facing, normal_beyond(own.b, own.c)),
                       dot(facing, normal_beyond(own.c, own.a))}) < -0.98;
    });
  }

 private:
  const HalfedgeMesh& mesh_;
  std::vector<std::pair<uint64_t, uint32_t>> half_edges_;
};

// How far its loops stray from the plane of the first, as a share of that one's size.
double unevenness_of(const Hole& hole) {
  double height = 0;
  for (const BoundaryLoop& loop : hole)
    height = greater(height, loop.height + fabs(dot(loop.center - hole[0].center, hole[0].normal)));
  return height / hole[0].box.diagonal();
}

std::vector<FillWay> ways_to_fill(const FilledHole& hole) {
  using enum FillWay;
  const Hole& loops = hole.loops;
  if (loops.size() == 2 && !hole.is_planar() && 2 * loops[1].area > loops[0].area)
    return {kBand, kMinArea, kProjected};
  if (hole.is_planar()) return {kProjected, kMinArea};
  return unevenness_of(loops) < 0.05 ? std::vector{kProjected, kMinArea} : std::vector{kMinArea, kProjected};
}

std::vector<Triangle> triangulate(const Hole& loops, FillWay way, const HalfedgeMesh& mesh,
                                  const HoleContext& context) {
  if (way == FillWay::kBand) return fill_band(loops[0].vertices, loops[1].vertices, mesh.positions);
  const Loop outline = outline_of(mesh, loops);
  if (outline.size() < 3) return {};
  if (outline.size() == 3) return {{outline[0], outline[1], outline[2]}};
  return way == FillWay::kProjected ? fill_projected(outline, loops[0].normal, context)
                                    : fill_min_area(outline, context);
}

}  // namespace

bool FilledHole::is_planar() const { return unevenness_of(loops) <= 1e-3; }

HoleFiller::HoleFiller(const HalfedgeMesh& mesh) : mesh_(mesh) {
  edges_.reserve(mesh.corner_count());
  for (uint32_t corner = 0; corner < mesh.corner_count(); ++corner)
    edges_.push_back(key_of_either_way(mesh.from(corner), mesh.to(corner)));
  std::ranges::sort(edges_);
}

std::vector<FilledHole> HoleFiller::fill(Hole hole) const {
  std::vector<FilledHole> filled(1, {std::move(hole)});
  if (refill(filled[0])) return filled;
  const Hole loops = std::move(filled[0].loops);
  filled.clear();
  for (const BoundaryLoop& loop : loops) refill(filled.emplace_back(Hole{loop}));
  return filled;
}

bool HoleFiller::refill(FilledHole& hole) const {
  const std::vector<FillWay> ways = ways_to_fill(hole);
  while (hole.ways_tried < std::ssize(ways)) {
    const FillWay way = ways[hole.ways_tried++];
    if (fill_in(way, hole.ways_tried == std::ssize(ways), {}, hole)) return true;
  }
  return false;
}

bool HoleFiller::refill_around(FilledHole& hole, std::span<const Facet> obstacles) const {
  return fill_in(FillWay::kMinArea, true, obstacles, hole);
}

bool HoleFiller::fill_in(FillWay way, bool may_fold, std::span<const Facet> obstacles,
                         FilledHole& hole) const {
  const Hole& loops = hole.loops;
  const HoleRim rim(mesh_, loops);
  const HoleContext context{mesh_.positions,
                            [this](uint32_t one, uint32_t other) {
                              return std::ranges::binary_search(edges_, key_of_either_way(one, other));
                            },
                            [&](uint32_t from, uint32_t to) { return rim.normal_beyond(from, to); },
                            obstacles};
  std::vector<Triangle> triangles = triangulate(loops, way, mesh_, context);
  if (way == FillWay::kProjected && !may_fold && !hole.is_planar() &&
      rim.is_folded(triangles, loops[0].normal))
    return false;
  // A single loop passes no vertex twice, so any triangulation closes it.
  if (loops.size() > 1 && !rim.is_closed_by(triangles)) return false;
  hole.triangles = std::move(triangles);
  hole.area = hole.volume = 0;
  for (const Triangle triangle : hole.triangles) {
    hole.area += facet_of(mesh_.view(), triangle).area();
    hole.volume += facet_of(mesh_.view(), triangle).scaled_volume({}) / 6;
  }
  return true;
}

}  // namespace meshgauge
