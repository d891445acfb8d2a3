#include "algorithms/solid/mend/sight.h"

#include <algorithm>
#include <array>

#include "core/geometry/ray.h"

namespace meshgauge {
namespace {

// Each part gets its share of so many rays by area, and some in any case.
size_t rays_for(double area, double total_area, double rays_in_all) {
  return static_cast<size_t>(clamped(rays_in_all * area / total_area, 4.0, 96.0));
}

// From a random point of the facet, in a direction to its front that is drawn by Lambert's cosine law. Lines
// are then uniform, as they are for viewers from all round.
SightRay random_line_through(const Facet& facet, uint64_t number) {
  const uint64_t seed = random_bits(0, number);
  for (uint64_t draw = 2;; draw += 2) {
    const double x = 2 * random_fraction(seed, draw) - 1;
    const double y = 2 * random_fraction(seed, draw + 1) - 1;
    if (x * x + y * y >= 1) continue;
    const Vec3 normal = facet.has_area() ? facet.normal() : Vec3{0, 0, 1};
    return {facet.at(random_in_triangle(seed, 0)),
            Axes::with_z(normal).combined({x, y, sqrt(1 - x * x - y * y)})};
  }
}

}  // namespace

std::vector<FillSight> look_through_holes(const HalfedgeMesh& mesh, std::span<const FilledHole* const> holes,
                                          std::span<const int> outward, double total_area, double diagonal,
                                          const SurfaceSearches& searches) {
  // Rays that start on a fill miss a face that is flush with it, so a third one starts this far before it.
  constexpr double kHeadStart = 1e-5;
  std::vector<SightRay> rays;
  std::vector<size_t> owners;
  std::vector<double> weights(holes.size());
  for (size_t number = 0; number < holes.size(); ++number) {
    const FilledHole& hole = *holes[number];
    if (hole.area == 0) continue;
    const double step = weights[number] =
        hole.area / static_cast<double>(rays_for(hole.area, total_area, 4096));
    double next = step / 2;
    for (const Triangle triangle : hole.triangles) {
      const Facet facet = facet_of(mesh.view(), triangle);
      next -= facet.area();
      while (next < 0) {
        next += step;
        const auto [origin, direction] = random_line_through(facet, owners.size());
        const Vec3 out = direction * outward[number];
        rays.insert(rays.end(), {{origin, out}, {origin, out * -1}, {origin + out * kHeadStart, out * -1}});
        owners.push_back(number);
      }
    }
  }
  const std::vector<SightHit> hits = searches.cast(rays, {});
  // A fill that lies this near to a front face and faces as that does changes little of what is seen.
  const double near = 0.002 * diagonal;
  std::vector<FillSight> sights(holes.size());
  for (size_t sample = 0; sample < owners.size(); ++sample) {
    FillSight& sight = sights[owners[sample]];
    const double weight = weights[owners[sample]];
    const SightHit& outside = hits[3 * sample];
    const SightHit& inside = hits[3 * sample + 1];
    const SightHit& seen = hits[3 * sample + 2];
    if (outside.is_back()) sight.buried += weight;
    if (outside.escapes() && inside.is_back() && seen.is_back()) sight.hides_backs += weight;
    if (outside.escapes() && inside.is_front && inside.depth > near) sight.hides_fronts += weight;
    // A fill that passes through its own shell shows its inner side.
    if (inside.escapes() && outside.is_front) sight.hides_fronts += weight;
  }
  return sights;
}

std::vector<SightRay> rays_into(const Box& box) {
  constexpr double kRays = 2048;
  // A face may be flush with the box, and a ray that starts on it would miss it.
  const Box around = box.grown(1e-3 * box.diagonal());
  const Vec3 size = around.size();
  const std::array edges{Vec3{size.x, 0, 0}, Vec3{0, size.y, 0}, Vec3{0, 0, size.z}};
  const double area = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
  std::vector<SightRay> rays;
  for (size_t axis = 0; axis < 3; ++axis) {
    const Vec3 u = edges.at((axis + 1) % 3);
    const Vec3 v = edges.at((axis + 2) % 3);
    const Vec3 low = around.min;
    const Vec3 high = around.max;
    // The two sides across this axis, facing inward.
    for (const Facet& half : {Facet{low, low + u, low + v}, Facet{low + u + v, low + v, low + u},
                              Facet{high, high - v, high - u}, Facet{high - u - v, high - u, high - v}}) {
      for (int ray = 0; ray + 0.5 < kRays * half.area() / area; ++ray)
        rays.push_back(random_line_through(half, rays.size()));
    }
  }
  return rays;
}

double share_of_backs(std::span<const SightHit> hits) {
  const auto backs = static_cast<double>(std::ranges::count_if(hits, &SightHit::is_back));
  const auto fronts = static_cast<double>(std::ranges::count_if(hits, &SightHit::is_front));
  return backs + fronts == 0 ? 1 : backs / (backs + fronts);
}

std::vector<BackSight> look_behind(std::span<const Shell* const> shells, std::span<const uint8_t> is_opaque,
                                   const SurfaceSearches& searches) {
  std::vector<uint32_t> triangles;
  double total_area = 0;
  for (const Shell* shell : shells) {
    total_area += shell->area;
    for (const Shell::Draw& draw : shell->draws) triangles.push_back(draw.triangle);
  }
  const std::vector<Facet> facets = searches.facets(triangles);
  std::vector<SightRay> rays;
  std::vector<BackSight> sights;
  for (size_t place = 0; place < facets.size(); ++place) {
    const Shell& shell = *shells[place / Shell::kDraws];
    const double area = shell.draws[place % Shell::kDraws].area;
    const size_t count = area == 0 ? 0 : rays_for(shell.area, total_area, 256) / Shell::kDraws;
    for (size_t ray = 0; ray < count; ++ray) {
      const auto [origin, direction] = random_line_through(facets[place], rays.size());
      rays.push_back({origin, direction * -1});
      sights.push_back({place / Shell::kDraws, area / shell.area / static_cast<double>(count)});
    }
  }
  const std::vector<SightHit> hits = searches.cast(rays, is_opaque);
  for (size_t ray = 0; ray < hits.size(); ++ray) sights[ray].hit = hits[ray];
  return sights;
}

}  // namespace meshgauge
