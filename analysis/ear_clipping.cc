// Ear clipping (Meisters, 1975). A k-d tree finds the corners inside a candidate ear, and only the two
// neighbours of a clipped ear are tried again, so large faces take far less than quadratic time.
#include "analysis/ear_clipping.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace meshgauge {
namespace {

using Ear = std::array<Vec2, 3>;

class PointTree {
 public:
  explicit PointTree(const std::vector<Vec2>& points)
      : points_(points), order_(points.size()), boxes_(points.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    build(0, order_.size());
  }

  // Whether `accept` holds for one of the points in or on the counter-clockwise triangle.
  template <class Accept>
  bool any_within(const Ear& ear, const Accept& accept) const {
    Box bounds;
    for (const Vec2 corner : ear) bounds.add({corner.x, corner.y, 0});
    return search(0, order_.size(), ear, bounds, accept);
  }

 private:
  static constexpr size_t kLeafPoints = 8;

  // The node of a range is stored at its middle.
  void build(size_t begin, size_t end) {
    if (end - begin <= kLeafPoints) return;
    const size_t middle = std::midpoint(begin, end);
    Box& box = boxes_[middle];
    for (size_t at = begin; at < end; ++at) box.add({points_[order_[at]].x, points_[order_[at]].y, 0});
    const auto axis = box.size().x > box.size().y ? &Vec2::x : &Vec2::y;
    std::nth_element(&order_[begin], &order_[middle], order_.data() + end,
                     [&](uint32_t a, uint32_t b) { return points_[a].*axis < points_[b].*axis; });
    build(begin, middle);
    build(middle, end);
  }

  static bool may_overlap(const Box& box, const Ear& ear, const Box& bounds) {
    if (box.min.x > bounds.max.x || box.max.x < bounds.min.x || box.min.y > bounds.max.y ||
        box.max.y < bounds.min.y) {
      return false;
    }
    for (size_t side = 0; side < 3; ++side) {
      const Vec2 from = ear[side];
      const Vec2 to = ear[(side + 1) % 3];
      const Vec2 innermost{to.y > from.y ? box.min.x : box.max.x, to.x > from.x ? box.max.y : box.min.y};
      if (orientation(from, to, innermost) < 0) return false;
    }
    return true;
  }

  template <class Accept>
  bool search(size_t begin, size_t end, const Ear& ear, const Box& bounds, const Accept& accept) const {
    if (end - begin <= kLeafPoints) {
      return std::any_of(order_.data() + begin, order_.data() + end, [&](uint32_t index) {
        const Vec2 point = points_[index];
        return orientation(ear[0], ear[1], point) >= 0 && orientation(ear[1], ear[2], point) >= 0 &&
               orientation(ear[2], ear[0], point) >= 0 && accept(index);
      });
    }
    const size_t middle = std::midpoint(begin, end);
    return may_overlap(boxes_[middle], ear, bounds) &&
           (search(begin, middle, ear, bounds, accept) || search(middle, end, ear, bounds, accept));
  }

  const std::vector<Vec2>& points_;
  std::vector<uint32_t> order_;
  std::vector<Box> boxes_;
};

// Coordinates in which the polygon runs counter-clockwise.
std::vector<Vec2> flatten(std::span<const Vec3> corners, Vec3 normal) {
  int axis = fabs(normal.x) > fabs(normal.y) ? 0 : 1;
  if (fabs(normal.z) >= fabs(normal[axis])) axis = 2;
  const int u = (axis + (normal[axis] > 0 ? 1 : 2)) % 3;
  const int v = 3 - axis - u;
  const Vec3 slope = normal / normal[axis];
  double height = 0;
  double extent = 0;
  for (const Vec3 corner : corners) {
    height = std::max(height, fabs(dot(corner - corners[0], slope)));
    extent = std::max(extent, manhattan_length(corner - corners[0]));
  }
  // A flat face can simply drop an axis. Projecting it first would bend its straight edges by rounding.
  const bool flat = height <= 1e-12 * extent;
  std::vector<Vec2> points;
  points.reserve(corners.size());
  for (const Vec3 corner : corners) {
    Vec3 point = corner - corners[0];
    if (!flat) point = point - slope * (dot(point, slope) / squared_length(slope));
    points.push_back({point[u], point[v]});
  }
  return points;
}

class Clipper {
 public:
  Clipper(std::span<const Vec3> corners, Vec3 normal, std::span<Triangle> triangles)
      : points_(flatten(corners, normal)), tree_(points_), nodes_(corners.size()), triangles_(triangles) {
    const auto count = static_cast<uint32_t>(corners.size());
    for (uint32_t corner = 0; corner < count; ++corner) {
      nodes_[corner].previous = (corner + count - 1) % count;
      nodes_[corner].next = (corner + 1) % count;
    }
    for (uint32_t corner = 0; corner < count; ++corner) reconsider(corner);
  }

  void run() {
    while (clipped_ < triangles_.size()) {
      if (clip_one_of(spikes_)) continue;
      if (tried_ < candidates_.size()) {
        const auto [corner, version] = candidates_[tried_++];
        if (version == nodes_[corner].version && is_ear(corner)) clip(corner);
      } else if (!try_all_again() && !clip_one_of(straight_)) {
        clip(survivor_);
      }
    }
  }

 private:
  struct Node {
    uint32_t previous = 0;
    uint32_t next = 0;
    uint32_t version = 0;
    bool clipped = false;
  };

  // Holds only while the corner's version is the same.
  struct Candidate {
    uint32_t corner;
    uint32_t version;
  };

  Ear ear_at(uint32_t corner) const {
    return {points_[nodes_[corner].previous], points_[corner], points_[nodes_[corner].next]};
  }

  // A changed corner goes to the back of the queue, which keeps ears small instead of growing one long fan.
  void reconsider(uint32_t corner) {
    const Candidate candidate{corner, ++nodes_[corner].version};
    const auto [before, at, after] = ear_at(corner);
    const double turn = orientation(before, at, after);
    if (turn > 0) candidates_.push_back(candidate);
    if (turn != 0) return;
    const Vec2 in = at - before;
    const Vec2 out = after - at;
    (in.x * out.x + in.y * out.y > 0 ? straight_ : spikes_).push_back(candidate);
  }

  // Whether an edge that leaves `corner` of the ear, towards `target`, passes through the ear.
  static bool enters(const Ear& ear, size_t corner, Vec2 target) {
    return orientation(ear[corner], ear[(corner + 1) % 3], target) > 0 &&
           orientation(ear[(corner + 2) % 3], ear[corner], target) > 0;
  }

  bool blocks(uint32_t other, const Ear& ear) const {
    const auto shared = static_cast<size_t>(std::ranges::find(ear, points_[other]) - ear.begin());
    if (shared == ear.size()) return true;
    // Where a bridge to a hole ends, two corners lie at one point.
    const Node& node = nodes_[other];
    return enters(ear, shared, points_[node.previous]) || enters(ear, shared, points_[node.next]);
  }

  bool is_ear(uint32_t corner) const {
    const Node& node = nodes_[corner];
    const Ear ear = ear_at(corner);
    return !tree_.any_within(ear, [&](uint32_t other) {
      return !nodes_[other].clipped && other != corner && other != node.previous && other != node.next &&
             blocks(other, ear);
    });
  }

  void clip(uint32_t corner) {
    Node& node = nodes_[corner];
    triangles_[clipped_++] = {node.previous, corner, node.next};
    node.clipped = true;
    ++node.version;
    nodes_[node.previous].next = node.next;
    nodes_[node.next].previous = node.previous;
    survivor_ = node.next;
    reconsider(node.previous);
    reconsider(node.next);
  }

  bool clip_one_of(std::vector<Candidate>& stack) {
    while (!stack.empty()) {
      const auto [corner, version] = stack.back();
      stack.pop_back();
      if (version != nodes_[corner].version) continue;
      clip(corner);
      return true;
    }
    return false;
  }

  // Clipping elsewhere can free an ear of a polygon that touches itself. One that crosses itself may have no
  // ear at all, so the number of tries is bounded.
  bool try_all_again() {
    if (clipped_ == clipped_at_last_retry_ || retries_left_ == 0) return false;
    --retries_left_;
    clipped_at_last_retry_ = clipped_;
    uint32_t corner = survivor_;
    for (size_t left = nodes_.size() - clipped_; left > 0; --left, corner = nodes_[corner].next) {
      reconsider(corner);
    }
    return true;
  }

  std::vector<Vec2> points_;
  PointTree tree_;
  std::vector<Node> nodes_;
  std::span<Triangle> triangles_;
  std::vector<Candidate> candidates_;
  // Repeated corners and spurs of no width. They cover nothing, but hide whether their neighbours are convex.
  std::vector<Candidate> spikes_;
  // Corners on a straight edge. Clipping one leaves a triangle of no area, so it is a last resort.
  std::vector<Candidate> straight_;
  size_t tried_ = 0;
  size_t clipped_ = 0;
  size_t clipped_at_last_retry_ = 0;
  int retries_left_ = 32;
  uint32_t survivor_ = 0;
};

}  // namespace

void clip_ears(std::span<const Vec3> corners, Vec3 normal, std::span<Triangle> triangles) {
  Clipper(corners, normal, triangles).run();
}

}  // namespace meshgauge
