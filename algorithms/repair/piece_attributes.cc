#include "algorithms/repair/piece_attributes.h"

#include <unordered_map>

#include "core/geometry/distance.h"
#include "mesh/remap.h"

namespace meshgauge {
namespace {

class CornerInterpolation {
 public:
  CornerInterpolation(const PackedView& original, HalfedgeMesh& pieces)
      : original_(original), pieces_(pieces) {}

  // A corner of the triangle, or a blend of them.
  uint32_t corner_for(uint32_t triangle, uint32_t vertex) {
    const Facet facet = facet_of(original_, size_t{triangle});
    const Vec3 position = pieces_.positions[vertex];
    for (uint32_t side = 0; side < 3; ++side) {
      if (facet.corner(side) == position) return corner_of(triangle, side);
    }
    const auto [entry, is_new] = blends_.try_emplace(key_of_edge(triangle, vertex));
    if (is_new) {
      entry->second =
          blend_at(triangle, barycentrics_of(facet, PreparedTriangle(facet).nearest_to(position)), position);
    }
    return entry->second;
  }

 private:
  uint32_t blend_at(uint32_t triangle, Vec3 weights, Vec3 position) {
    constexpr double kOnEdge = 1e-5;
    for (uint32_t side = 0; side < 3; ++side) {
      if (weights[static_cast<int>(side)] < kOnEdge)
        return blend_on_edge(next_corner(corner_of(triangle, side)), position);
    }
    const uint32_t first = corner_of(triangle, 0);
    const uint32_t on_edge = pieces_.add_blend({first, first + 1, weights.y / (weights.x + weights.y)});
    return pieces_.add_blend({on_edge, first + 2, weights.z});
  }

  // The triangles on both sides must get the very same values, or there would be a seam.
  uint32_t blend_on_edge(uint32_t from, Vec3 position) {
    uint32_t to = next_corner(from);
    if (original_.vertex_at(from) > original_.vertex_at(to)) std::swap(from, to);
    const Vec3 start = original_.position(original_.vertex_at(from));
    const Vec3 along = original_.position(original_.vertex_at(to)) - start;
    const double share = dot(position - start, along) / squared_length(along);
    return pieces_.add_blend({from, to, share > 0 ? lesser(share, 1.0) : 0});
  }

  PackedView original_;
  HalfedgeMesh& pieces_;
  std::unordered_map<uint64_t, uint32_t> blends_;  // By triangle and vertex.
};

}  // namespace

HostMesh with_attributes_of_pieces(HostBuffer<Vec3> positions, HostBuffer<Triangle> pieces,
                                   std::span<const PieceOrigin> origins, HostMesh original) {
  HalfedgeMesh edited{.positions = std::move(positions),
                      .triangles = std::move(pieces),
                      .first_blend = corner_of(original.triangles.size(), 0)};
  edited.provenances.reserve(origins.size());
  CornerInterpolation interpolation(view_of(original), edited);
  for (size_t piece = 0; piece < origins.size(); ++piece) {
    const PieceOrigin origin = origins[piece];
    const auto corner_for = [&](uint32_t side) {
      return origin.is_new ? corner_of(origin.triangle, 0)
                           : interpolation.corner_for(origin.triangle, edited.triangles[piece][side]);
    };
    edited.provenances.push_back(
        {origin.triangle, {corner_for(0), corner_for(1), corner_for(2)}, origin.is_reversed, origin.is_new});
  }
  HostMesh result = with_attributes(std::move(edited), std::move(original));
  drop_unused_vertices(result);
  return result;
}

}  // namespace meshgauge
