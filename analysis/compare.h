// Both directions of `diff`, and its verdict.
#pragma once

#include "analysis/surface_distance.h"

namespace meshgauge {

// Adds the distances to a Comparison whose two reports are filled in. Both meshes must have triangles.
template <class Executor>
class SurfaceComparer {
 public:
  SurfaceComparer(Executor& executor, const ComparisonRequest& request, Comparison& result)
      : executor_(executor), request_(request), result_(result) {}

  void run(const PackedView& a, const PackedView& b, Timeline& timeline) {
    const double diagonal = result_.a.bounds.surface.diagonal();
    result_.accuracy = request_.accuracy.given(diagonal);
    if (request_.max_distance) result_.max_distance = request_.max_distance->given(diagonal);
    result_.identical = result_.a.fingerprint == result_.b.fingerprint;
    auto distances = executor_.template filled<double>(request_.heatmap ? a.vertex_count : 0, 0);
    if (result_.identical) {
      result_.a_to_b = result_.b_to_a = {
          0, 0, download_one(executor_, a.positions + download_one(executor_, a.triangles).a)};
      if (result_.a.area.total > 0) {
        result_.a_to_b.mean = result_.a_to_b.rms = result_.b_to_a.mean = result_.b_to_a.rms = 0;
      }
    } else {
      const Box a_box = result_.a.bounds.surface;
      const Box b_box = result_.b.bounds.surface;
      set_goal(a_box, b_box, a.triangle_count + b.triangle_count);
      result_.a_to_b = one_way(a, result_.a.area.total, b, b_box, distances.data(), timeline);
      result_.b_to_a = one_way(b, result_.b.area.total, a, a_box, nullptr, timeline);
    }
    result_.vertex_distances = executor_.download(distances.data(), distances.size());
    judge();
  }

 private:
  void set_goal(Box both, const Box& other, size_t triangles) {
    both.merge(other);
    frame_ = {both.center(), both.diagonal() > 0 ? std::ldexp(1.0, -std::ilogb(both.diagonal())) : 1};
    const auto cap = [&](double base, double per_triangle) {
      return static_cast<uint64_t>(request_.effort * (base + per_triangle * static_cast<double>(triangles)));
    };
    // Coordinates are below 1 here, so this is over a hundred roundings.
    goal_ = {result_.accuracy * frame_.scale, std::nullopt, 0x1p-46, cap(2e8, 2000), cap(2e6, 2)};
    if (result_.max_distance) goal_.limit = *result_.max_distance * frame_.scale;
  }

  OneWayDistance one_way(const PackedView& from, double area, const PackedView& to, const Box& to_box,
                         double* vertex_distances, Timeline& timeline) {
    const BuiltBvh<Executor> bvh(executor_, to, to_box, frame_);
    timeline.lap("bvh");
    DistanceSearch<Executor> search(executor_, from, frame_, bvh.view());
    const OneWayDistance distance = search.run(area, goal_, vertex_distances);
    timeline.lap("distances");
    if (search.mean_is_inexact()) {
      warnings_.add({"inexact_mean",
                     "from some points thousands of triangles are about equally near, so mean and rms may be "
                     "too high"});
    }
    return distance;
  }

  void judge() {
    const std::optional<double> limit = result_.max_distance;
    result_.passed = limit ? result_.upper() <= *limit : result_.identical;
    const bool is_decided = limit && (result_.passed || result_.lower() > *limit);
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

  Executor& executor_;
  const ComparisonRequest& request_;
  Comparison& result_;
  Frame frame_{};
  DistanceGoal goal_{};
  Warnings warnings_;
};

}  // namespace meshgauge
