// Points that are uniform along the sharp edges of a surface.
#pragma once

#include "mesh/surface/sampling.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

// The half-edges of two triangles that meet at a sharp edge.
struct Crease {
  uint32_t one = kNone;
  uint32_t other = kNone;  // kNone if the edge isn't sharp.
};

// The unit vector that leads from a half-edge straight into its triangle. Zero if that has no area.
MG_HD Vec3 direction_into_triangle(const PackedView& mesh, uint32_t corner) {
  const Facet facet = facet_of(mesh, triangle_from(mesh, corner));
  return cross(facet.normal(), normalized(facet.b - facet.a));
}

// An item is a listed half-edge. Winding plays no part, so a flipped or doubled face makes no edge sharp.
struct FindCreases {
  using Total = Series;
  static constexpr const char* kName = "find_creases";

  // Rounding must not decide about the sides of a 12-sided prism, which bend by just the default angle.
  static constexpr double kSlackDegrees = 0.01;

  PackedView mesh;
  HalfEdgeList list;
  double sharp_degrees;
  Crease* creases;

  MG_HD Crease crease_at(size_t entry) const {
    Crease crease;
    Vec3 straight_on{};
    bool is_continued = false;
    uint32_t folded_back = kNone;
    for (size_t at = entry, end = entry + list.edge_at(entry).triangles; at < end; ++at) {
      const Vec3 direction = direction_into_triangle(mesh, list.corners[at]);
      if (is_zero(direction)) continue;
      if (crease.one == kNone) {
        crease.one = list.corners[at];
        straight_on = direction * -1;
        continue;
      }
      const double bend = AngleBetween(straight_on, direction).degrees();
      if (bend <= sharp_degrees + kSlackDegrees) {
        is_continued = true;
      } else if (bend >= 180 - kSlackDegrees) {
        folded_back = list.corners[at];
      } else {
        return {crease.one, list.corners[at]};
      }
    }
    return {crease.one, is_continued ? kNone : folded_back};
  }

  // Once the creases are found.
  MG_HD double weight(size_t entry) const {
    if (creases[entry].other == kNone) return 0;
    const Facet facet = facet_of(mesh, triangle_from(mesh, creases[entry].one));
    return length(facet.b - facet.a);
  }

  MG_HD void operator()(size_t entry, Series& lengths) const {
    creases[entry] = list.starts_edge(entry) ? crease_at(entry) : Crease();
    lengths.add(weight(entry));
  }
};

struct DrawEdgeSamples {
  static constexpr const char* kName = "sample_edges";
  PackedView mesh;
  const Crease* creases;
  ShareTable table;
  double total_length;
  uint64_t seed;
  uint64_t first;
  Sample* samples;

  MG_HD void operator()(size_t index) const {
    const uint64_t draw = 2 * (first + index);
    const auto [one, other] = creases[table.item_for(random_bits(seed, draw))];
    const Facet facet = facet_of(mesh, triangle_from(mesh, one));
    const Vec3 bisector =
        normalized(direction_into_triangle(mesh, one) + direction_into_triangle(mesh, other));
    const bool is_concave = dot(bisector, facet.normal()) > 1e-9;
    const uint32_t triangle = one / 3;
    samples[index] = {facet.at({random_fraction(seed, draw + 1), 0}),
                      bisector * (is_concave ? 1 : -1) + Vec3{}, 1.0 * triangle, 1 / total_length};
  }
};

template <class Executor>
class EdgeSampler {
 public:
  // The surface must be welded. Throws if no edge is that sharp.
  EdgeSampler(Surface<Executor>& welded, double sharp_degrees)
      : executor_(welded.executor()), mesh_(welded.view()) {
    const int bits = bits_for(mesh_.vertex_count);
    const auto all_vertices = executor_.template filled<uint8_t>(mesh_.vertex_count, 1);
    const auto scan =
        executor_.scan(mesh_.triangle_count, ListHalfEdges<PackedView>{mesh_, all_vertices.data(), bits});
    auto keys = executor_.template allocate<uint64_t>(scan.total.value);
    auto corners = executor_.template allocate<uint32_t>(keys.size());
    executor_.emit(scan,
                   ListHalfEdges<PackedView>{mesh_, all_vertices.data(), bits, keys.data(), corners.data()});
    executor_.sort(keys, corners, 2 * bits + 1);

    creases_ = executor_.template allocate<Crease>(keys.size());
    const FindCreases find{
        mesh_, {keys.data(), corners.data(), keys.size(), bits}, sharp_degrees, creases_.data()};
    total_length_ = executor_.reduce(keys.size(), find).sum;
    if (total_length_ == 0)
      throw Error(ErrorCode::kEmpty, "the mesh has no edge that is sharper than --angle");
    table_.emplace(executor_, keys.size(), find, total_length_);
  }

  // Samples `first` to `first + count` of the seed's endless sequence.
  void draw(uint64_t seed, uint64_t first, size_t count, Sample* samples) {
    executor_.for_each(count, DrawEdgeSamples{mesh_, creases_.data(), table_.value().view(), total_length_,
                                              seed, first, samples});
  }

 private:
  Executor& executor_;
  PackedView mesh_;
  BufferOf<Executor, Crease> creases_;
  double total_length_ = 0;
  std::optional<BuiltShareTable<Executor>> table_;
};

}  // namespace meshgauge
