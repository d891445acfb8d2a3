#pragma once

#include "algorithms/measure/request.h"
#include "algorithms/solid/shape.h"

namespace meshgauge {

struct IntersectionsSection {
  static constexpr Field kField{.name = "intersections",
                                .meaning = "Where the surface meets itself, by exact tests.",
                                .order_added = 4};
  static constexpr Needs kNeeds = needs::kShape;
  static constexpr bool kIsOptional = true;

  std::optional<uint64_t> pairs;
  std::optional<uint64_t> crossing_pairs;
  std::optional<uint64_t> triangles;
  std::optional<double> area;
  std::optional<Vec3> at;
  std::optional<Warning> warning;

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"pairs", "Pairs of triangles that meet other than at the vertices and edges that they share."},
              pairs);
      out.add({"triangles", "The triangles that are in some pair."}, triangles);
      out.add({"area", "Their area.", Dimension::kArea}, area);
      out.add({"at", "A point where the first pair meets.", Dimension::kLength}, at);
      out.add({"crossing_pairs", "The pairs that pass through each other, and don't merely touch."},
              crossing_pairs);
    });
  }

  template <class Executor>
  static Facet download_facet(Executor& executor, const PackedView& mesh, size_t triangle) {
    const auto [a, b, c] = download_one(executor, mesh.triangles + triangle);
    return {download_one(executor, mesh.positions + a), download_one(executor, mesh.positions + b),
            download_one(executor, mesh.positions + c)};
  }

  template <class Executor>
  static IntersectionsSection measure(Surface<Executor>& surface, const Request& /*request*/) {
    const Intersections<Executor>& found = Shape<Executor>::of(surface).intersections();
    if (!found.total) return {.warning = too_crowded("intersections")};
    if (found.total->pairs == 0) return {0, 0, 0, 0.0};
    Executor& executor = surface.executor();
    const PackedView& mesh = surface.view();
    const Series areas =
        executor.reduce(mesh.triangle_count, SumIntersectingAreas{mesh, found.is_intersecting.data()});
    return {found.total->pairs, found.total->crossing, areas.count, areas.sum,
            intersection_point(download_facet(executor, mesh, found.total->first >> 32),
                               download_facet(executor, mesh, found.total->first & kNone))};
  }
};

}  // namespace meshgauge
