// What one half-edge collapse makes of its faces, and how far they then stray from the input.
#pragma once

#include "algorithms/simplify/neighbourhood.h"
#include "core/geometry/distance.h"

namespace meshgauge {

// The point of the first segment that is nearest to the second.
MG_HD Vec3 nearest_on_segment(Vec3 from, Vec3 to, Vec3 other_from, Vec3 other_to) {
  const Vec3 own = to - from;
  const Vec3 other = other_to - other_from;
  const Vec3 normal = cross(own, other);
  const double size = squared_length(normal);
  const double along_other = size > 0 ? dot(cross(other_from - from, own), normal) / size : 0;
  const Vec3 aim = other_from + other * clamped(along_other, 0.0, 1.0);
  return aim - offset_from_segment(aim, from, to);
}

class Collapse {
 public:
  MG_HD Collapse(const Neighbourhood& old, const Fan& fan) : old_(old), ring_(old.ring), fan_(fan) {
    for (uint32_t number = 0; number < fan.size; ++number)
      facets_[number] = PreparedTriangle(old.facet_of(fan, number));
    center_ = locate(old.center, 0);
  }

  // Hands the old faces' segments to the new ones, and cuts them where they cross a diagonal. It calls
  // take(number, segment, error) for each piece. Returns the greatest error, and may stop once that is above
  // `limit`.
  template <class Take>
  MG_HD double hand_over_segments(double limit, const Take& take) const {
    double worst = 0;
    const auto note = [&](uint32_t number, const Segment& piece, double error) {
      worst = greater(worst, error);
      take(number, piece, error);
    };
    for (uint32_t spoke = 0; spoke < ring_.spokes() && worst <= limit; ++spoke) {
      const double slack =
          greater(own_slack(spoke < ring_.size ? spoke : kNone), own_slack(face_before(spoke)));
      if (slack >= 0) cut({old_.center, old_.around[spoke], slack}, center_, {face_at(spoke), 0}, note);
    }
    for (uint32_t face = 0; face < ring_.size && worst <= limit; ++face) {
      const FaceState& state = old_.state_of(face);
      if (state.segment_count == 0)
        note(heir_of(face), {old_.around[face], old_.around[face + 1], state.error}, state.error);
      for (uint32_t index = 0; index < state.segment_count && worst <= limit; ++index) {
        const Segment& segment = old_.working.segments[state.first_segment + index];
        const double enough = greater(worst - segment.slack, 0.0);
        cut(segment, locate(segment.from, enough), locate(segment.to, enough), note);
      }
    }
    return worst;
  }

  // Of the border or seam that the vertex moves along.
  MG_HD double drift() const {
    const uint32_t onward = old_.other_seam(fan_.spoke);
    if (onward == kNone) return 0;
    const auto drift_at = [&](uint32_t spoke) { return old_.state_of(lesser(spoke, ring_.size - 1)).drift; };
    return greater(drift_at(fan_.spoke), drift_at(onward)) +
           length(offset_from_segment(old_.center, apex(), old_.around[onward]));
  }

  // By how much the attributes change, as a length. That is most where the vertex was, or where an old edge
  // crosses a new one.
  MG_HD double attribute_error() const {
    if (old_.working.layer_count == 0) return 0;
    double area = 0;
    for (uint32_t number = 0; number < fan_.size; ++number) area += facets_[number].facet().area();
    double own = 0;
    for (uint32_t number = 0; number < fan_.size; ++number) {
      if (number == center_.face || touches_seam(number)) {
        own = greater(
            own, attribute_error_at(old_.center, ring_.wrapped(fan_.first + number), number, sqrt(area)));
      }
    }
    double earlier = 0;
    for (uint32_t spoke = 0; spoke < ring_.size; ++spoke) {
      cut({old_.center, old_.around[spoke], 0}, center_, {face_at(spoke), 0},
          [&](uint32_t number, const Segment& piece, double /*error*/) {
            if (number != center_.face)
              own = greater(own, attribute_error_at(piece.from, spoke, number, sqrt(area)));
          });
      earlier = greater(earlier, old_.state_of(spoke).attribute_error);
    }
    // Such changes seldom peak in the same place.
    return greater(earlier, sqrt(own * own + earlier * earlier / 2));
  }

  // Without its errors and segments.
  MG_HD FaceState state_of(uint32_t number, double seam_drift) const {
    const uint32_t face = ring_.wrapped(fan_.first + number);
    FaceState state{old_.state_of(face).kept, 1};
    const uint32_t side = ring_.corners[face] % 3;
    state.kept.corners = state.kept.corners.with(side, source_at_apex(face));
    state.kept.normal_corners = state.kept.normal_corners.with(side, normal_source_at_apex(face));
    state.drift = greater(old_.state_of(face).drift, touches_seam(number) ? seam_drift : 0);
    for (const uint32_t dropped : {fan_.dropped_before, fan_.dropped_after}) {
      if (dropped != kNone && heir_of(dropped) == number)
        state.drift = greater(state.drift, old_.state_of(dropped).drift);
    }
    return state;
  }

 private:
  struct Place {
    uint32_t face;
    double distance;
  };

  MG_HD Vec3 apex() const { return old_.around[fan_.spoke]; }

  MG_HD uint32_t face_before(uint32_t spoke) const {
    if (spoke > 0) return spoke - 1;
    return ring_.is_open ? kNone : ring_.size - 1;
  }

  // Negative unless that face stands for itself.
  MG_HD double own_slack(uint32_t face) const {
    return face == kNone || old_.state_of(face).segment_count > 0 ? -1 : old_.state_of(face).error;
  }

  // Of a ring's face or spoke, counted from the fan's first.
  MG_HD uint32_t number_of(uint32_t face) const {
    return face >= fan_.first ? face - fan_.first : face + ring_.size - fan_.first;
  }

  // The new face that gets an old one's outer edge.
  MG_HD uint32_t heir_of(uint32_t face) const {
    return face == fan_.dropped_before ? 0 : lesser(number_of(face), fan_.size - 1);
  }

  // Of the new faces at a spoke's end, the one on the side of the vertex.
  MG_HD uint32_t face_at(uint32_t spoke) const {
    if (spoke == fan_.spoke) return center_.face;
    const uint32_t after = number_of(spoke);
    return after <= center_.face ? after : after - 1;
  }

  MG_HD bool touches_seam(uint32_t number) const {
    const uint32_t onward = old_.other_seam(fan_.spoke);
    return onward != kNone && (number == number_of(onward) || number + 1 == number_of(onward));
  }

  // The nearest new face, or one that the point lies over within `enough`.
  MG_HD Place locate(Vec3 point, double enough) const {
    Place best{0, kInfinity};
    for (uint32_t number = 0; number < fan_.size && enough > 0; ++number) {
      const Vec3 weights = facets_[number].weights(point);
      if (min_component(weights) < 0) continue;
      const double square = squared_length(point - facets_[number].facet().at({weights.y, weights.z}));
      if (square < best.distance) best = {number, square};
    }
    for (uint32_t number = best.distance <= enough * enough ? fan_.size : 0; number < fan_.size; ++number) {
      const double square = facets_[number].squared_distance(point);
      if (square < best.distance) best = {number, square};
    }
    return {best.face, sqrt(best.distance)};
  }

  template <class Note>
  MG_HD void cut(Segment rest, Place from, Place to, const Note& note) const {
    while (from.face != to.face) {
      const bool goes_up = from.face < to.face;
      const Vec3 end = goes_up ? facets_[from.face].facet().c : facets_[from.face].facet().b;
      const Vec3 crossing = nearest_on_segment(rest.from, rest.to, apex(), end);
      const double distance = length(offset_from_segment(crossing, apex(), end));
      note(from.face, {rest.from, crossing, rest.slack}, rest.slack + greater(from.distance, distance));
      rest.from = crossing;
      from = {goes_up ? from.face + 1 : from.face - 1, distance};
    }
    note(from.face, rest, rest.slack + greater(from.distance, to.distance));
  }

  // The target's corner in a face that vanishes, for which is_alike(that face's corner at the vertex) holds.
  template <class IsAlike>
  MG_HD uint32_t corner_at_apex(const IsAlike& is_alike) const {
    if (fan_.dropped_before != kNone && is_alike(ring_.corners[fan_.dropped_before]))
      return next_corner(ring_.corners[fan_.dropped_before]);
    if (fan_.dropped_after != kNone && is_alike(ring_.corners[fan_.dropped_after]))
      return previous_corner(ring_.corners[fan_.dropped_after]);
    return kNone;
  }

  MG_HD uint32_t source_at_apex(uint32_t face) const {
    const WorkingMesh& working = old_.working;
    const uint64_t wedge = working.wedge_of(ring_.corners[face]);
    return working.source_of(
        corner_at_apex([&](uint32_t corner) { return working.wedge_of(corner) == wedge; }));
  }

  MG_HD uint32_t normal_source_at_apex(uint32_t face) const {
    const WorkingMesh& working = old_.working;
    const uint32_t own = working.normal_source_of(ring_.corners[face]);
    const LayerView& normals = working.layers[0];
    if (working.layer_count == 0 || normals.kind != AttributeLayer::Kind::kNormal) return own;
    const uint32_t corner = corner_at_apex([&](uint32_t other) {
      return working.wedge_of(other) == working.wedge_of(ring_.corners[face]) &&
             squared_length(normals.at(working.normal_source_of(other)) - normals.at(own)) < 1e-6;
    });
    return corner == kNone ? own : working.normal_source_of(corner);
  }

  // Between a point on a spoke, in the old face after that, and the nearest point of a new face.
  MG_HD_CALLED double attribute_error_at(Vec3 point, uint32_t spoke, uint32_t number,
                                         double patch_size) const {
    using enum AttributeLayer::Kind;
    const WorkingMesh& working = old_.working;
    const uint32_t face = ring_.wrapped(fan_.first + number);
    const uint32_t corner = ring_.corners[face];
    const uint32_t old_corner = ring_.corners[spoke];
    if (working.wedge_of(corner) != working.wedge_of(old_corner)) return 0;
    const Facet& facet = facets_[number].facet();
    const Vec3 weights = barycentrics_of(facet, facets_[number].nearest_to(point));
    const double share = length(point - old_.center) / length(old_.around[spoke] - old_.center);
    double worst = 0;
    for (uint32_t index = 0; index < working.layer_count; ++index) {
      const LayerView& layer = working.layers[index];
      const bool is_normal = layer.kind == kNormal;
      const auto at = [&](uint32_t own) {
        return layer.at(is_normal ? working.normal_source_of(own) : working.source_of(own));
      };
      const Axes values{layer.at(is_normal ? normal_source_at_apex(face) : source_at_apex(face)),
                        at(next_corner(corner)), at(previous_corner(corner))};
      const Vec3 mixed = values.combined(weights);
      const Vec3 before = at(old_corner) * (1 - share) + at(next_corner(old_corner)) * share;
      const double change = length(is_normal ? normalized(mixed) - normalized(before) : mixed - before);
      double factor = layer.kind == kOffset ? 1 : patch_size * (is_normal ? 0.05 : 0.3);
      if (layer.kind == kUvs) {
        const double in_texture =
            change + length(values.y - values.x) + length(values.z - values.y) + length(values.x - values.z);
        factor = in_texture > 0
                     ? (length(facet.b - facet.a) + length(facet.c - facet.b) + length(facet.a - facet.c)) /
                           in_texture
                     : 0;
      }
      worst = greater(worst, change * factor);
    }
    return worst;
  }

  const Neighbourhood& old_;
  const Ring& ring_;
  Fan fan_;
  PreparedTriangle facets_[Ring::kCapacity - 1];
  Place center_;
};

}  // namespace meshgauge
