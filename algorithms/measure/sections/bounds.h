#pragma once

#include "algorithms/measure/request.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

template <class View>
struct SquaredDistancesFrom {
  using Total = Range;
  static constexpr const char* kName = "radius";
  View mesh;
  Vec3 center;

  MG_HD void operator()(size_t vertex, Range& range) const {
    range.add(squared_length(mesh.position(vertex) - center));
  }
};

struct BoundsSection {
  static constexpr Field kField{"bounds", "Where the vertices are.", Dimension::kOverallLength};
  static constexpr Needs kNeeds = 0;

  Box box;
  double radius = 0;
  Box surface_box;  // Empty without triangles.

  static void describe(const Box& any, FieldSink& out) {
    out.add({"min", "The lowest corner of the axis-aligned box."}, any.min);
    out.add({"max", "Its highest corner."}, any.max);
    out.add({"size", "Its length along each axis."}, any.size());
    out.add({"diagonal", "The distance between those corners."}, any.diagonal());
  }

  // For a cloud, that of its points.
  const Box& of_surface() const { return surface_box.empty() ? box : surface_box; }

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      describe(box, out);
      out.group({"sphere", "A sphere that holds every vertex."}, [&] {
        out.add({"center", "The centre of the box."}, box.center());
        out.add({"radius", "From there to the farthest vertex."}, radius);
      });
      out.group_or_null(
          !surface_box.empty(),
          {"surface", "The box of the triangles that have area.", Dimension::kLength, /*order_added=*/1},
          [&] { describe(surface_box, out); });
    });
  }

  template <class Executor, class View>
  static BoundsSection measure(Surface<Executor, View>& surface, const Request& /*request*/) {
    const Box& all = surface.box();
    const Range squares = surface.executor().reduce(surface.view().vertex_count,
                                                    SquaredDistancesFrom<View>{surface.view(), all.center()});
    return {all, all.empty() ? 0 : sqrt(squares.max), surface.surface_box()};
  }
};

}  // namespace meshgauge
