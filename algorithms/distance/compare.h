// Both directions of `diff`, and its verdict.
#pragma once

#include "algorithms/distance/surface_distance.h"
#include "algorithms/measure/sections/topology.h"
#include "algorithms/measure/sections/volume.h"
#include "mesh/surface/surface_or_cloud.h"

namespace meshgauge {

// Adds the distances to a Comparison whose two reports are filled in. Both surfaces must lie in the same
// memory. Each direction runs on the executor of the surface that it searches.
template <class Executor>
class SurfaceComparer {
 public:
  SurfaceComparer(const ComparisonRequest& request, Comparison& result)
      : request_(request), result_(result) {}

  void run(Surface<Executor>& first, Surface<Executor>& second, Timeline& timeline) {
    Side a(first);
    Side b(second);
    const double diagonal = a->surface_box().diagonal();
    result_.accuracy = request_.accuracy.given(diagonal);
    if (const std::optional<Length> limit = request_.limit()) result_.max_distance = limit->given(diagonal);
    result_.identical = fingerprint_of(a, result_.a) == fingerprint_of(b, result_.b);
    result_.is_one_way = request_.is_one_way;
    auto distances = b->executor().template filled<double>(request_.heatmap ? a->view().vertex_count : 0, 0);
    const bool has_same_triangles = result_.identical || differ_only_in_facing(a, b);
    result_.has_same_triangles = has_same_triangles;
    if (has_same_triangles) {
      result_.a_to_b = result_.b_to_a = no_distance(a);
    } else {
      set_goal(a->triangle_box(), b->triangle_box(), a->view().triangle_count + b->view().triangle_count);
      result_.a_to_b = one_way(a, b.without_repeated_points(), distances.data(), timeline);
      if (!request_.is_one_way) add_way_back(a, b, timeline);
    }
    result_.vertex_distances = b->executor().download(distances.data(), distances.size());
    if (request_.heatmap) result_.heatmap = download_triangles(first.executor(), first.mesh());
    judge(has_same_triangles);
  }

 private:
  using Side = SurfaceOrCloud<Executor>;

  // A report's is of its triangles, and so the same for all clouds.
  static Fingerprint fingerprint_of(Side& side, const Report& report) {
    return side.is_cloud() ? FingerprintSection::measure(*side, {}).value
                           : report.find<FingerprintSection>()->value;
  }

  static bool differ_only_in_facing(Side& a, Side& b) {
    const auto hash_of = [](Side& side) {
      return side->executor().reduce(side->view().triangle_count, SumUnorientedHashes{side->view()});
    };
    return a->view().triangle_count == b->view().triangle_count && hash_of(a) == hash_of(b);
  }

  static std::optional<double> area_of(Side& side) { return only_if(!side.is_cloud(), side->areas().area()); }

  static OneWayDistance no_distance(Side& surface) {
    const uint32_t vertex = download_one(surface->executor(), surface->view().triangles).a;
    const std::optional<double> mean = only_if(area_of(surface) != 0.0, 0.0);
    return {0, 0, download_one(surface->executor(), surface->view().positions + vertex), mean, mean};
  }

  void set_goal(Box both, const Box& other, size_t triangles) {
    both.merge(other);
    frame_ = UnitFrame::around(both);
    goal_ = DistanceGoal::for_triangles(triangles, request_.effort);
    goal_.accuracy = result_.accuracy * frame_.scale;
    if (result_.max_distance) goal_.limit = *result_.max_distance * frame_.scale;
  }

  OneWayDistance one_way(Side& from, Surface<Executor>& to, double* vertex_distances, Timeline& timeline) {
    DistanceSearch<Executor> search(to.executor(), from->view(), frame_, to.mesh_bvh(frame_).bvh);
    timeline.lap("bvh");
    const OneWayDistance distance = search.run(area_of(from), goal_, vertex_distances);
    MG_ASSERT(distance.lower <= distance.upper);
    to.expect(0);
    timeline.lap("distances");
    if (search.mean_is_inexact()) {
      warnings_.add({"inexact_mean",
                     "from some points thousands of triangles are about equally near, so mean and rms may be "
                     "too high"});
    }
    return distance;
  }

  // Where one side of a two-sided sheet has moved, only one direction shows how far. Facing is judged by
  // both.
  void add_way_back(Side& a, Side& b, Timeline& timeline) {
    goal_.other_way = result_.a_to_b.lower * frame_.scale;
    result_.b_to_a = one_way(b, a.without_repeated_points(), nullptr, timeline);
    if (!result_.a_to_b.is_opposed || result_.b_to_a.lower <= result_.a_to_b.lower) return;
    goal_.other_way = result_.b_to_a.lower * frame_.scale;
    result_.a_to_b.is_opposed = one_way(a, b.without_repeated_points(), nullptr, timeline).is_opposed;
  }

  // Walls that are thinner than the distance hide a flip from the samples, but not from the volume.
  bool one_is_inside_out() const {
    const auto& a = *result_.a.find<VolumeSection>();
    const auto& b = *result_.b.find<VolumeSection>();
    const auto is_closed = [](const Report& report) {
      const EdgeTotal& edges = report.find<TopologySection>()->edges;
      return edges.watertight() && edges.oriented();
    };
    return is_closed(result_.a) && is_closed(result_.b) &&
           sign_of(a.signed_volume) * sign_of(b.signed_volume) < 0;
  }

  void note_if(bool differs, DifferenceKind kind) {
    if (differs && std::ranges::count(request_.ignored, kind) == 0) result_.differences.push_back(kind);
  }

  void judge(bool has_same_triangles) {
    const std::optional<double> limit = result_.max_distance;
    const bool has_same_shape = result_.has_same_surface();
    note_if(!has_same_shape, DifferenceKind::kShape);
    note_if(has_same_triangles
                ? !result_.identical
                : result_.a_to_b.is_opposed || result_.b_to_a.is_opposed || one_is_inside_out(),
            DifferenceKind::kOrientation);
    const bool is_decided = limit && (has_same_shape || result_.lower() > *limit);
    if (limit && !is_decided) {
      warnings_.add(
          {"undecided",
           "the maximum distance lies between the bounds, so the meshes could not be shown to pass"});
    }
    for (const OneWayDistance* way : {&result_.a_to_b, &result_.b_to_a}) {
      if (way->upper - way->lower > result_.accuracy && !is_decided) {
        warnings_.add({"accuracy_not_reached",
                       "the cap on work, or rounding, left the bounds wider than the accuracy asked for"});
      }
    }
    result_.warnings = warnings_.sorted();
  }

  const ComparisonRequest& request_;
  Comparison& result_;
  UnitFrame frame_{};
  DistanceGoal goal_{};
  Warnings warnings_;
};

}  // namespace meshgauge
