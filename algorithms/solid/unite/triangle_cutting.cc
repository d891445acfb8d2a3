#include "algorithms/solid/unite/triangle_cutting.h"

#include <bit>
#include <deque>

#include "core/geometry/hash.h"

namespace meshgauge {
namespace {

// Whether d certainly lies in the circle through a, b and c, if those run counter-clockwise.
bool is_clearly_in_circle(Vec2 a, Vec2 b, Vec2 c, Vec2 d, int turn) {
  const std::array<Vec2, 3> around{a - d, b - d, c - d};
  double sum = 0;
  double magnitude = 0;
  for (size_t index = 0; index < 3; ++index) {
    const Vec2 own = around[index];
    const Vec2 next = around[(index + 1) % 3];
    const Vec2 last = around[(index + 2) % 3];
    const double lift = own.x * own.x + own.y * own.y;
    sum += lift * (next.x * last.y - next.y * last.x);
    magnitude += lift * (fabs(next.x * last.y) + fabs(next.y * last.x));
  }
  return turn * sum > 0x1p-46 * magnitude + kUnderflowMargin;
}

// Half-edges are numbered as corners are.
class PlanarTriangulation {
 public:
  PlanarTriangulation(std::vector<ExactPoint>& points, std::span<const CutSegment> segments,
                      const std::function<void()>& on_crossing)
      : points_(points),
        segments_(segments),
        on_crossing_(on_crossing),
        facing_(ProjectionAxis::of({points[0].rounded(), points[1].rounded(), points[2].rounded()})),
        corner_at_(points.size()) {}

  std::vector<Triangle> run() {
    set_corners(add_face(), {0, 1, 2});
    // Coarse to fine, since points in their order along a curve could take quadratic time.
    const auto count = static_cast<uint32_t>(points_.size() - 3);
    for (uint32_t stride = std::bit_floor(count); stride > 0; stride /= 2) {
      for (uint32_t number = stride; number <= count; number += 2 * stride) insert_point(number + 2);
    }
    for (uint32_t segment = 0; segment < segments_.size(); ++segment) {
      for (uint32_t reached = segments_[segment].from; reached != segments_[segment].to;) {
        reached = insert_stretch(segment, reached);
        restore_delaunay();
      }
    }
    return std::move(faces_);
  }

 private:
  // What lies beyond a half-edge, and the segment that runs along it.
  struct Side {
    uint32_t twin = kNone;
    uint32_t segment = kNone;
  };
  using VertexPair = std::pair<uint32_t, uint32_t>;

  uint32_t from(uint32_t corner) const { return faces_[corner / 3][corner % 3]; }
  uint32_t to(uint32_t corner) const { return from(next_corner(corner)); }
  uint32_t apex(uint32_t corner) const { return from(previous_corner(corner)); }
  uint32_t twin_of(uint32_t corner) const { return sides_[corner].twin; }

  int turn(uint32_t a, uint32_t b, uint32_t c) const {
    return c == a || c == b ? 0 : facing_.turn * orient2d(facing_.axis, points_[a], points_[b], points_[c]);
  }

  // These two name a face by its first corner.
  uint32_t add_face() {
    faces_.emplace_back();
    sides_.resize(3 * faces_.size());
    return corner_of(faces_.size() - 1, 0);
  }

  void set_corners(uint32_t face, Triangle vertices) {
    faces_[face / 3] = vertices;
    for (uint32_t side = 0; side < 3; ++side) corner_at_[vertices[side]] = face + side;
  }

  void attach(uint32_t corner, Side side) {
    sides_[corner] = side;
    if (side.twin != kNone) sides_[side.twin] = {corner, side.segment};
    unchecked_.push_back(corner);
  }

  void split_face(uint32_t face, uint32_t vertex) {
    const Triangle old = faces_[face / 3];
    const std::array<Side, 3> outer{sides_[face], sides_[face + 1], sides_[face + 2]};
    const std::array<uint32_t, 3> parts{face, add_face(), add_face()};
    for (uint32_t side = 0; side < 3; ++side) {
      set_corners(parts[side], {old[side], old[(side + 1) % 3], vertex});
      attach(parts[side], outer[side]);
      attach(parts[side] + 1, {parts[(side + 1) % 3] + 2});
    }
  }

  // Returns the two halves of the half-edge.
  std::array<uint32_t, 2> split_half_edge(uint32_t corner, uint32_t vertex) {
    const Triangle old{from(corner), to(corner), apex(corner)};
    const Side after = sides_[next_corner(corner)];
    const Side before = sides_[previous_corner(corner)];
    const std::array<uint32_t, 2> halves{corner - corner % 3, add_face()};
    set_corners(halves[0], {old.a, vertex, old.c});
    set_corners(halves[1], {vertex, old.b, old.c});
    sides_[halves[0]] = {};
    attach(halves[0] + 2, before);
    attach(halves[1] + 1, after);
    attach(halves[0] + 1, {halves[1] + 2});
    return halves;
  }

  void split_edge(uint32_t corner, uint32_t vertex) {
    const Side side = sides_[corner];
    const std::array<uint32_t, 2> own = split_half_edge(corner, vertex);
    if (side.twin == kNone) return;
    const std::array<uint32_t, 2> other = split_half_edge(side.twin, vertex);
    attach(own[0], {other[1], side.segment});
    attach(own[1], {other[0], side.segment});
  }

  bool can_flip(uint32_t corner) const {
    const uint32_t across = apex(twin_of(corner));
    return turn(apex(corner), from(corner), across) > 0 && turn(across, to(corner), apex(corner)) > 0;
  }

  // Returns the new diagonal.
  uint32_t flip(uint32_t corner) {
    const uint32_t twin = twin_of(corner);
    const std::array<Triangle, 2> faces{
        {{apex(corner), from(corner), apex(twin)}, {apex(twin), to(corner), apex(corner)}}};
    const std::array<Side, 4> outer{sides_[previous_corner(corner)], sides_[next_corner(twin)],
                                    sides_[previous_corner(twin)], sides_[next_corner(corner)]};
    const std::array<uint32_t, 2> firsts{corner - corner % 3, twin - twin % 3};
    for (size_t face = 0; face < 2; ++face) {
      set_corners(firsts[face], faces[face]);
      attach(firsts[face], outer[2 * face]);
      attach(firsts[face] + 1, outer[2 * face + 1]);
    }
    attach(firsts[0] + 2, {firsts[1] + 2});
    return firsts[0] + 2;
  }

  // Lawson's flips. They only avoid slivers, so the rounded points will do for the circles.
  void restore_delaunay() {
    const auto seen = [&](uint32_t vertex) {
      return project_along_axis(facing_.axis, points_[vertex].rounded());
    };
    while (!unchecked_.empty()) {
      const uint32_t corner = unchecked_.back();
      unchecked_.pop_back();
      const auto [twin, segment] = sides_[corner];
      if (twin != kNone && segment == kNone &&
          is_clearly_in_circle(seen(from(corner)), seen(to(corner)), seen(apex(corner)), seen(apex(twin)),
                               facing_.turn) &&
          can_flip(corner)) {
        flip(corner);
      }
    }
  }

  // It walks towards the point. Trying the edges in a random order keeps it from going in circles.
  void insert_point(uint32_t vertex) {
    uint32_t face = corner_of(faces_.size() - 1, 0);
    for (uint64_t step = 0;; ++step) {
      uint32_t on_edge = kNone;
      uint32_t beyond = kNone;
      const uint64_t first = mix(step) % 3;
      for (uint64_t side = first; side < first + 3 && beyond == kNone; ++side) {
        const uint32_t corner = face + static_cast<uint32_t>(side % 3);
        const int own = turn(from(corner), to(corner), vertex);
        if (own < 0) beyond = twin_of(corner);
        if (own == 0) on_edge = corner;
      }
      if (beyond != kNone) {
        face = beyond - beyond % 3;
        continue;
      }
      if (on_edge == kNone) split_face(face, vertex);
      if (on_edge != kNone) split_edge(on_edge, vertex);
      return restore_delaunay();
    }
  }

  // The first of the half-edges that leave the vertex for which it holds, or kNone.
  template <class IsWanted>
  uint32_t find_around(uint32_t vertex, const IsWanted& is_wanted) const {
    const uint32_t start = corner_at_[vertex];
    for (uint32_t corner = start; corner != kNone; corner = twin_of(previous_corner(corner))) {
      if (is_wanted(corner)) return corner;
      if (twin_of(previous_corner(corner)) == start) return kNone;
    }
    for (uint32_t twin = twin_of(start); twin != kNone; twin = twin_of(next_corner(twin))) {
      if (is_wanted(next_corner(twin))) return next_corner(twin);
    }
    return kNone;
  }

  // In either direction, or kNone. The triangle's own corners have the largest fans, and the lowest numbers.
  uint32_t edge_between(uint32_t one, uint32_t other) const {
    const uint32_t end = lesser(one, other);
    const uint32_t corner =
        find_around(greater(one, other), [&](uint32_t own) { return to(own) == end || apex(own) == end; });
    return corner == kNone || to(corner) == end ? corner : previous_corner(corner);
  }

  int side_of(uint32_t segment, uint32_t vertex) const {
    return turn(segments_[segment].from, segments_[segment].to, vertex);
  }

  // Makes an edge of the segment from `start` to the next vertex on it, and returns that.
  uint32_t insert_stretch(uint32_t segment, uint32_t start) {
    uint32_t end = segments_[segment].to;
    if (edge_between(start, end) == kNone) {
      std::deque<VertexPair> crossed;
      end = follow(segment, start, crossed);
      flip_away(segment, crossed);
    }
    const uint32_t edge = edge_between(start, end);
    attach(edge, {twin_of(edge), segment});
    return end;
  }

  // Lists the edges on the way to the next vertex. Where another segment comes first, it makes one there.
  uint32_t follow(uint32_t segment, uint32_t start, std::deque<VertexPair>& crossed) {
    const uint32_t ahead = find_around(start, [&](uint32_t corner) {
      return side_of(segment, to(corner)) <= 0 && side_of(segment, apex(corner)) >= 0;
    });
    if (side_of(segment, to(ahead)) == 0) return to(ahead);
    if (side_of(segment, apex(ahead)) == 0) return apex(ahead);
    uint32_t edge = next_corner(ahead);
    while (sides_[edge].segment == kNone) {
      crossed.emplace_back(from(edge), to(edge));
      const uint32_t twin = twin_of(edge);
      const int side = side_of(segment, apex(twin));
      if (side == 0) return apex(twin);
      edge = side < 0 ? previous_corner(twin) : next_corner(twin);
    }
    on_crossing_();
    const auto vertex = static_cast<uint32_t>(points_.size());
    const RationalPlane other(segments_[sides_[edge].segment].plane);
    points_.push_back(other.crossing(points_[segments_[segment].from], points_[segments_[segment].to]));
    corner_at_.emplace_back();
    split_edge(edge, vertex);
    return vertex;
  }

  // As in Sloan's "A fast algorithm for generating constrained Delaunay triangulations" (1993).
  void flip_away(uint32_t segment, std::deque<VertexPair>& crossed) {
    for (; !crossed.empty(); crossed.pop_front()) {
      uint32_t edge = edge_between(crossed.front().first, crossed.front().second);
      if (can_flip(edge)) edge = flip(edge);
      if (side_of(segment, from(edge)) * side_of(segment, to(edge)) < 0)
        crossed.emplace_back(from(edge), to(edge));
    }
  }

  std::vector<ExactPoint>& points_;
  std::span<const CutSegment> segments_;
  const std::function<void()>& on_crossing_;
  ProjectionAxis facing_;

  std::vector<Triangle> faces_;
  std::vector<Side> sides_;
  std::vector<uint32_t> corner_at_;  // By vertex.
  std::vector<uint32_t> unchecked_;  // Half-edges that may not be Delaunay.
};

}  // namespace

std::vector<Triangle> cut_triangle(std::vector<ExactPoint>& points, std::span<const CutSegment> segments,
                                   const std::function<void()>& on_crossing) {
  return PlanarTriangulation(points, segments, on_crossing).run();
}

}  // namespace meshgauge
