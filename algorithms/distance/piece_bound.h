// An upper bound on the Hausdorff distance from one triangular piece of a surface to another surface.
//
// The distance to one triangle is convex, so over a polygon it is greatest at a corner. A piece that lies
// over several triangles is cut along their edges, and each part is measured against the triangle under it.
// Any way of cutting gives a true bound; this one makes it tight even where the surfaces coincide.
//
// A flat region counts as one triangle would: the piece is cut only along its outline, and measured against
// its slab.
#pragma once

#include "algorithms/distance/flats.h"
#include "algorithms/distance/piece_parts.h"

namespace meshgauge {

// The farthest point found so far, and the work that it took.
struct FarthestPoint {
  double squared_distance = -1;
  Vec3 point{};
  uint64_t steps = 0;

  MG_HD void merge(const FarthestPoint& other) {
    steps += other.steps;
    if (other.squared_distance <= squared_distance) return;
    squared_distance = other.squared_distance;
    point = other.point;
  }

  MG_HD NearestFacet probe(const Bvh& surface, const NearestQuery& query) {
    const NearestFacet nearest = surface.nearest(query, steps);
    merge({nearest.squared_floor, query.point, 0});
    return nearest;
  }
};

// The surface that a piece's distance is measured to.
struct OtherSurface {
  Bvh surface;
  FlatRegionsView flats;
  double threshold;
  bool stops_at_slivers;  // So that flat regions can be found first.
};

// Seen along a flat region's normal, the convex hull of a part and one more point. Within the region's slab.
class Footprint {
 public:
  MG_HD Footprint(const Slab& region, const PieceParts& parts, Vec3 point) {
    slabs_[count_++] = {region.axis, {region.range.min - kRounding, region.range.max + kRounding}};
    Vec3 longest{};
    for (int corner = 0; corner < parts.size(); ++corner) {
      const Vec3 side = parts.corner((corner + 1) % parts.size()) - parts.corner(corner);
      const Vec3 across = cross(region.axis, side);
      add(across, parts, point);
      if (squared_length(across) > squared_length(longest)) longest = across;
    }
    add(cross(region.axis, longest), parts, point);
  }

  MG_HD bool may_meet(const Bvh& bvh, uint32_t node, int child) const {
    for (int number = 0; number < count_; ++number) {
      if (bvh.child_misses(node, child, slabs_[number])) return false;
    }
    return true;
  }

  MG_HD bool may_meet(Vec3 from, Vec3 to) const {
    for (int number = 0; number < count_; ++number) {
      const Slab& slab = slabs_[number];
      if (slab.misses(dot(from + to, slab.axis) / 2, fabs(dot(to - from, slab.axis)) / 2)) return false;
    }
    return true;
  }

 private:
  static constexpr double kRounding = 0x1p-48;

  // The range is measured, so even the noisy direction of a tiny side does no harm.
  MG_HD void add(Vec3 direction, const PieceParts& parts, Vec3 point) {
    const Vec3 axis = normalized(direction);
    Range range;
    range.add(dot(point, axis));
    for (int corner = 0; corner < parts.size(); ++corner) range.add(dot(parts.corner(corner), axis));
    slabs_[count_++] = {axis, {range.min - kRounding, range.max + kRounding}};
  }

  Slab slabs_[PieceParts::kMaxCorners + 2];
  int count_ = 0;
};

class PieceBound {
 public:
  MG_HD PieceBound(const OtherSurface& other, const Facet& piece, FarthestPoint& farthest_point)
      : other_(other),
        squared_threshold_(other.threshold * other.threshold),
        farthest_point_(farthest_point),
        parts_(piece) {}

  // The square of a distance that no point of the piece exceeds. It tries to get that within the threshold.
  MG_HD double squared_bound() {
    NearestFacet nearest = near_center();
    if (nearest.squared_distance >= squared_threshold_) nearest = probe_center();
    const double whole =
        parts_.farthest_from(PreparedTriangle(other_.surface.facets[nearest.facet]), kInfinity);
    if (whole <= squared_threshold_ || nearest.squared_distance >= squared_threshold_) return whole;

    for (int settled = 0; settled < kMaxParts && settle_part(nearest); ++settled) {
      if (parts_.waiting() == 0) return settled_bound_;
      parts_.take_next();
      nearest = near_center();
    }
    // What stood in the way may well be the farthest point yet.
    if (!stopped_at_slivers()) probe_center();
    return whole;
  }

  MG_HD bool stopped_at_slivers() const { return other_.stops_at_slivers && slivers_met_ > kFewSlivers; }

 private:
  static constexpr int kMaxParts = 64;
  static constexpr int kFewSlivers = 4;
  static constexpr uint64_t kFewSteps = 96;
  static constexpr double kNearEnough = 0.1;     // Of the squared threshold.
  static constexpr double kClearance = 0x1p-44;  // Rounding can't put a point this far on the wrong side.

  enum class Trim : uint8_t { kInside, kElsewhere, kNoRoom };

  // A region needs the facet that is right under the centre. Otherwise any near one will do.
  MG_HD NearestFacet near_center() {
    const double good_enough = other_.flats.region_of_facet == nullptr ? kNearEnough * squared_threshold_ : 0;
    // Near the hub of a fan the searches are long, which is as good a reason to stop.
    const bool may_stop = other_.stops_at_slivers && slivers_met_ > 0;
    const NearestFacet nearest = other_.surface.nearest(
        {parts_.center(), good_enough, squared_threshold_, may_stop ? kFewSteps : NearestQuery::kUsualSteps},
        farthest_point_.steps);
    if (may_stop && !nearest.is_exact() && nearest.squared_distance >= squared_threshold_) {
      slivers_met_ += kFewSlivers;
    }
    return nearest;
  }
  MG_HD NearestFacet probe_center() { return farthest_point_.probe(other_.surface, {parts_.center()}); }

  MG_HD bool accept(double squared_bound) {
    if (squared_bound > squared_threshold_) return false;
    settled_bound_ = greater(settled_bound_, squared_bound);
    return true;
  }

  // Settles what lies over the nearest facet or its region, and leaves the rest of the part waiting.
  MG_HD bool settle_part(const NearestFacet& nearest) {
    if (nearest.squared_distance >= squared_threshold_) return false;
    const Facet& facet = other_.surface.facets[nearest.facet];
    const PreparedTriangle target(facet);
    if (accept(parts_.farthest_from(target, squared_threshold_))) return true;
    if (!target.has_plane()) return false;
    if (const uint32_t region = other_.flats.region_of(nearest.facet); region != kNone) {
      const Trim trim = trim_to_region(region, point_within(facet, target));
      if (trim == Trim::kNoRoom) return false;
      if (trim == Trim::kInside) {
        const Slab& slab = other_.flats.slabs[region];
        const double farthest = farthest_from(slab);
        const double beside = overshoot_ + other_.flats.widest_crack;
        if (accept(farthest * farthest + beside * beside)) return true;
        // Only if the slab's thickness is to blame can its facets do better.
        if (farthest - (slab.range.max - slab.range.min) > other_.threshold) return false;
      }
    }
    slivers_met_ += facet.is_sliver() ? 1 : 0;
    return !stopped_at_slivers() && trim_to_facet(facet.longest_edge_first(), nearest.squared_distance) &&
           accept(parts_.farthest_from(target, squared_threshold_));
  }

  // Cutting a little outside the edges leaves no crumbs, and passes over the thinnest slivers altogether.
  MG_HD bool trim_to_facet(const Facet& facet, double squared_distance) {
    const Vec3 normal = normalized(facet.scaled_normal());
    const double height = dot(parts_.center() - facet.a, normal);
    const double beside = sqrt(greater(0.0, squared_distance - height * height));
    const double margin = beside + 0.4 * sqrt(squared_threshold_ - squared_distance);
    const auto cut = [&](Vec3 on_edge, Vec3 inward) { return parts_.cut(on_edge - inward * margin, inward); };
    for (uint32_t side = 0; side < 3; ++side) {
      const Vec3 from = facet.corner(side);
      if (!cut(from, cross(normal, normalized(facet.corner((side + 1) % 3) - from)))) return false;
    }
    // The margins would meet far beyond a sharp corner, and only these two can be sharp.
    const Vec3 lengthwise = normalized(facet.b - facet.a);
    return cut(facet.a, lengthwise) && cut(facet.b, lengthwise * -1);
  }

  // Near the part's centre, and clear of the facet's edges.
  MG_HD Vec3 point_within(const Facet& facet, const PreparedTriangle& target) const {
    constexpr double kMinWeight = 0x1p-16;
    const Vec3 w = target.weights(parts_.center());
    const Vec3 kept{greater(w.x, kMinWeight), greater(w.y, kMinWeight), greater(w.z, kMinWeight)};
    const double sum = kept.x + kept.y + kept.z;
    return facet.at({kept.y / sum, kept.z / sum});
  }

  // Cuts until no edge of the outline comes between the part and `inside`, a point of the region. All that is
  // left then lies over the region, or within `overshoot_` of it.
  MG_HD Trim trim_to_region(uint32_t region, Vec3 inside) {
    constexpr uint64_t kMaxSteps = 1024;  // A piece along a long outline is better split among many threads.
    const uint64_t last_step = farthest_point_.steps + kMaxSteps;
    const Bvh& outlines = other_.flats.outlines;
    const Slab& slab = other_.flats.slabs[region];
    const Vec3 center = parts_.center();
    Footprint footprint(slab, parts_, inside);
    Trim trim = Trim::kInside;
    overshoot_ = 0;
    const auto visit = [&](uint32_t number) {
      const Facet& edge = outlines.facets[number];
      if (other_.flats.region_of_edge[outlines.triangles[number]] != region ||
          !footprint.may_meet(edge.a, edge.b)) {
        return true;
      }
      Vec3 inward = normalized(cross(slab.axis, edge.b - edge.a));
      if (dot(inside - edge.a, inward) < 0) inward = inward * -1;
      // A cut that lost the centre might make no headway.
      if (dot(inside - edge.a, inward) < kClearance || dot(center - edge.a, inward) <= 0) {
        trim = Trim::kElsewhere;
      } else if (!only_grazes(edge.a, inward, inside)) {
        trim = cut_along(edge, inward) ? Trim::kInside : Trim::kNoRoom;
        footprint = Footprint(slab, parts_, inside);
      }
      if (farthest_point_.steps > last_step) trim = Trim::kNoRoom;
      return trim == Trim::kInside;
    };
    outlines.search([&](uint32_t node, int child) { return footprint.may_meet(outlines, node, child); },
                    visit, farthest_point_.steps);
    return trim;
  }

  // Where two outlines coincide, rounding alone puts corners beyond the line. Of the way from `inside` to any
  // point of the part, only a tiny share can then lie beyond it.
  MG_HD bool only_grazes(Vec3 on_line, Vec3 inward, Vec3 inside) {
    double beyond = 0;
    double farthest = 0;
    for (int number = 0; number < parts_.size(); ++number) {
      beyond = greater(beyond, dot(on_line - parts_.corner(number), inward));
      farthest = greater(farthest, squared_length(parts_.corner(number) - inside));
    }
    const double overshoot = sqrt(farthest) * beyond / dot(inside - on_line, inward);
    if (overshoot > other_.threshold / 1024) return false;
    overshoot_ = greater(overshoot_, overshoot);
    return true;
  }

  MG_HD bool cut_along(const Facet& edge, Vec3 inward) {
    const int waiting = parts_.waiting();
    if (!parts_.cut(edge.a, inward)) return false;
    // Often a crumb is all that sticks out.
    if (parts_.waiting() > waiting &&
        accept(parts_.farthest_of_offcut_from(PreparedTriangle(edge), squared_threshold_))) {
      parts_.drop_offcut();
    }
    return true;
  }

  // To the slab's far side, since the surface may lie anywhere within it.
  MG_HD double farthest_from(const Slab& slab) const {
    double farthest = 0;
    for (int corner = 0; corner < parts_.size(); ++corner) {
      const double level = dot(parts_.corner(corner), slab.axis);
      farthest = greater(farthest, greater(level - slab.range.min, slab.range.max - level));
    }
    return farthest;
  }

  const OtherSurface& other_;
  double squared_threshold_;
  FarthestPoint& farthest_point_;
  PieceParts parts_;
  double settled_bound_ = 0;
  double overshoot_ = 0;
  int slivers_met_ = 0;
};

}  // namespace meshgauge
