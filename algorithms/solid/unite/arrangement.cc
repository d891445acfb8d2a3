#include "algorithms/solid/unite/arrangement.h"

#include <fmt/format.h>

#include <algorithm>

#include "algorithms/solid/unite/triangle_cutting.h"
#include "core/error.h"
#include "core/geometry/triangle_intersection.h"
#include "core/limits.h"
#include "core/memory_budget.h"

namespace meshgauge {
namespace {

// The plane through an edge that stands upright on the projection along an axis.
Facet plane_along_axis(int axis, Vec3 from, Vec3 to) {
  const double other_level = from[axis] == 0 ? 1 : 2 * from[axis];
  const auto changed = [&](int own) { return own == axis ? other_level : from[own]; };
  return {from, to, {changed(0), changed(1), changed(2)}};
}

bool covers(const ProjectedTriangle& triangle, Vec3 point) {
  const Vec2 seen = triangle.seen(point);
  return triangle.side_of(0, seen) >= 0 && triangle.side_of(1, seen) >= 0 && triangle.side_of(2, seen) >= 0;
}

// Gathers the points and segments in which one triangle meets others.
class TriangleCuts {
 public:
  explicit TriangleCuts(const Facet& facet) : facet_(facet) {
    for (uint32_t side = 0; side < 3; ++side) points_.add(ExactPoint(facet.corner(side)));
  }

  void add(const Facet& other) {
    const CornerSides sides(ExactPlane(facet_), other);
    if (sides.a == 0 && sides.are_alike()) return add_coplanar(other);
    add_edges_through(other, sides, facet_, own_plane_);
    std::optional<RationalPlane> other_plane;
    add_edges_through(facet_, CornerSides(ExactPlane(other), facet_), other, other_plane);
    end_segment(other);
  }

  std::vector<ExactPoint> take_points() { return points_.take_points(); }
  std::span<const CutSegment> segments() const { return segments_; }

 private:
  // Each is an end of a convex intersection, so there are at most two.
  void add_end(const ExactPoint& point) {
    const uint32_t number = points_.add(point);
    if (number != ends_[0]) ends_[ends_[0] == kNone ? 0 : 1] = number;
  }

  void end_segment(const Facet& plane) {
    if (ends_[1] != kNone) segments_.push_back({ends_[0], ends_[1], plane});
    ends_ = {kNone, kNone};
  }

  void add_edges_through(const Facet& edges, CornerSides of_corners, const Facet& facet,
                         std::optional<RationalPlane>& plane) {
    const std::array sides{of_corners.a, of_corners.b, of_corners.c};
    for (uint32_t side = 0; side < 3; ++side) {
      const uint32_t next = (side + 1) % 3;
      const Vec3 from = edges.corner(side);
      const Vec3 to = edges.corner(next);
      if (sides[side] == 0 && covers(ProjectedTriangle(facet), from)) add_end(ExactPoint(from));
      if (sides[side] * sides[next] >= 0 || !segment_intersects(facet, from, to, sides[side], sides[next]))
        continue;
      if (!plane) plane.emplace(facet);
      add_end(plane->crossing(ExactPoint(from), ExactPoint(to)));
    }
  }

  // What lies in this triangle of each of the other's edges is a segment.
  void add_coplanar(const Facet& other) {
    const ProjectedTriangle own(facet_);
    const ProjectedTriangle theirs(other);
    for (int edge = 0; edge < 3; ++edge) {
      const Vec3 from = other.corner(edge);
      const Vec3 to = other.corner((edge + 1) % 3);
      const Facet plane = plane_along_axis(ProjectionAxis::of(facet_).axis, from, to);
      for (const Vec3 end : {from, to}) {
        if (covers(own, end)) add_end(ExactPoint(end));
      }
      for (int side = 0; side < 3; ++side) {
        const Vec3 start = facet_.corner(side);
        const Vec3 end = facet_.corner((side + 1) % 3);
        const int of_start = theirs.side_of(edge, theirs.seen(start));
        if (of_start == 0 && covers(theirs, start)) add_end(ExactPoint(start));
        if (of_start * theirs.side_of(edge, theirs.seen(end)) < 0 &&
            own.side_of(side, own.seen(from)) * own.side_of(side, own.seen(to)) < 0)
          add_end(RationalPlane(plane).crossing(ExactPoint(start), ExactPoint(end)));
      }
      end_segment(plane);
    }
  }

  Facet facet_;
  std::optional<RationalPlane> own_plane_;
  PointSet points_;
  std::vector<CutSegment> segments_;
  std::array<uint32_t, 2> ends_{kNone, kNone};
};

struct CutTriangle {
  uint32_t source;
  std::span<const uint64_t> pairs;  // Each has the other triangle in its lower half.
  std::vector<ExactPoint> points;
  std::vector<Triangle> pieces;
};

// Gives equal points of different triangles one number.
class PieceJoiner {
 public:
  PieceJoiner(const PackedView& mesh, Arrangement& result) : mesh_(mesh), result_(result) {}

  // A cut may end at a vertex of any triangle that it meets, so all of those come first.
  void add_corners(const CutTriangle& cut) {
    for (uint32_t side = 0; side < 3; ++side) {
      if (points_.add(cut.points[side]) == vertices_.size())
        vertices_.push_back(mesh_.triangle(cut.source)[side]);
    }
  }

  void add_pieces(const CutTriangle& cut) {
    add_uncut_before(cut.source);
    numbers_.clear();
    for (const ExactPoint& point : cut.points) {
      const uint32_t number = points_.add(point);
      if (number == vertices_.size()) {
        vertices_.push_back(static_cast<uint32_t>(mesh_.vertex_count + result_.new_points.size()));
        result_.new_points.push_back(point);
      }
      numbers_.push_back(vertices_[number]);
    }
    for (const auto [a, b, c] : cut.pieces) {
      result_.pieces.push_back({numbers_[a], numbers_[b], numbers_[c]});
      result_.sources.push_back(cut.source);
    }
    ++next_source_;
  }

  void add_uncut_before(size_t end) {
    result_.pieces.append({mesh_.triangles + next_source_, mesh_.triangles + end});
    for (; next_source_ < end; ++next_source_) result_.sources.push_back(next_source_);
  }

 private:
  PackedView mesh_;
  Arrangement& result_;
  PointSet points_;
  std::vector<uint32_t> vertices_;  // By point.
  std::vector<uint32_t> numbers_;   // The vertices of one triangle's points.
  uint32_t next_source_ = 0;
};

}  // namespace

void check_cutting_limit(uint64_t cuts, size_t triangles) {
  if (cuts <= limits::cuts(triangles)) return;
  throw Error(ErrorCode::kLimit,
              fmt::format("its triangles intersect in over {} places, which is the limit for "
                          "cutting them; repair --remesh 256 has no such limit",
                          limits::cuts(triangles)));
}

Arrangement arrange(const PackedView& mesh, std::span<const uint64_t> pairs, Workers& workers) {
  std::vector<uint64_t> both_ways(pairs.begin(), pairs.end());
  for (const uint64_t pair : pairs) both_ways.push_back(std::rotl(pair, 32));
  std::ranges::sort(both_ways);
  std::vector<CutTriangle> cuts;
  for (auto first = both_ways.begin(), end = first; first != both_ways.end(); first = end) {
    end = std::find_if(first, both_ways.end(), [&](uint64_t pair) { return pair >> 32 != *first >> 32; });
    cuts.push_back({static_cast<uint32_t>(*first >> 32), {first, end}});
  }

  std::atomic<uint64_t> places = pairs.size();
  const std::function<void()> on_crossing = [&] { check_cutting_limit(++places, mesh.triangle_count); };
  MemoryClaim claim;
  workers.run_ranges(cuts.size(), 16, [&](size_t begin, size_t end) {
    for (CutTriangle& cut : std::span(cuts).subspan(begin, end - begin)) {
      TriangleCuts found(facet_of(mesh, size_t{cut.source}));
      for (const uint64_t pair : cut.pairs) found.add(facet_of(mesh, size_t{pair & UINT32_MAX}));
      cut.points = found.take_points();
      cut.pieces = cut_triangle(cut.points, found.segments(), on_crossing);
      claim.add(cut.points.size() * (sizeof(ExactPoint) + sizeof(Homogeneous)));
    }
  });

  Arrangement result;
  PieceJoiner joiner(mesh, result);
  for (const CutTriangle& cut : cuts) joiner.add_corners(cut);
  for (CutTriangle& cut : cuts) joiner.add_pieces(std::exchange(cut, {}));
  joiner.add_uncut_before(mesh.triangle_count);
  check_limit(result.pieces.size(), limits::kTriangles, "triangles, once they are cut,");
  return result;
}

}  // namespace meshgauge
