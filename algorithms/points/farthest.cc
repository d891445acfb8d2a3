#include "algorithms/points/farthest.h"

#include <algorithm>

#include "core/interruption.h"
#include "mesh/spatial/bvh_boxes.h"

namespace meshgauge {
namespace {

// A k-d tree in which each node knows its farthest point. A new choice visits only the nodes that it can be
// nearer to than that, so the whole order takes about n log n steps.
class FarthestTree {
 public:
  explicit FarthestTree(std::span<const Vec3> points) : nodes_(4 * divide_up(points.size(), kLeafPoints)) {
    points_.reserve(points.size());
    for (const Vec3 point : points)
      points_.push_back({point, {kInfinity, static_cast<uint32_t>(points_.size())}});
    build(1, points_);
  }

  uint32_t farthest() const { return nodes_[1].farthest.number; }
  void choose(Vec3 position, uint32_t number) { lower(1, points_, {position, {0, number}}); }

 private:
  static constexpr size_t kLeafPoints = 24;
  static constexpr double kChosen = -1;  // So that none is chosen twice, even among equal points.

  struct Remoteness {
    double squared_distance = kChosen;
    uint32_t number = 0;

    bool operator<(const Remoteness& other) const {
      return squared_distance < other.squared_distance ||
             (squared_distance == other.squared_distance && number > other.number);
    }
  };

  struct Point {
    Vec3 position;
    Remoteness remoteness;
  };

  struct Node {
    Box box;
    Remoteness farthest{kInfinity, 0};
  };

  void build(size_t node, std::span<Point> points) {
    InterruptionScope::stop_if_asked();
    Box& box = nodes_[node].box;
    for (const Point& point : points) box.add(point.position);
    if (points.size() <= kLeafPoints) return;
    int axis = 0;
    while (box.size()[axis] < max_component(box.size())) ++axis;
    const size_t half = points.size() / 2;
    std::ranges::nth_element(points, points.subspan(half).begin(), {},
                             [axis](const Point& point) { return point.position[axis]; });
    build(2 * node, points.first(half));
    build(2 * node + 1, points.subspan(half));
  }

  void lower(size_t node, std::span<Point> points, const Point& chosen) {
    auto& [box, farthest] = nodes_[node];
    const Vec3 place = chosen.position;
    const Vec3 gap{gap_to(place.x, box.min.x, box.max.x), gap_to(place.y, box.min.y, box.max.y),
                   gap_to(place.z, box.min.z, box.max.z)};
    if (squared_length(gap) >= farthest.squared_distance && farthest.number != chosen.remoteness.number)
      return;
    if (points.size() > kLeafPoints) {
      const size_t half = points.size() / 2;
      lower(2 * node, points.first(half), chosen);
      lower(2 * node + 1, points.subspan(half), chosen);
      farthest = std::max(nodes_[2 * node].farthest, nodes_[2 * node + 1].farthest);
      return;
    }
    farthest = {};
    for (auto& [position, own] : points) {
      own.squared_distance = own.number == chosen.remoteness.number
                                 ? kChosen
                                 : lesser(own.squared_distance, squared_length(position - place));
      farthest = std::max(farthest, own);
    }
  }

  std::vector<Point> points_;
  std::vector<Node> nodes_;  // Node n has the children 2n and 2n + 1.
};

}  // namespace

std::vector<uint32_t> farthest_point_order(std::span<const Vec3> points, size_t count) {
  MG_ASSERT(count <= points.size() && !points.empty());
  FarthestTree tree(points);
  std::vector<uint32_t> order(count);
  for (uint32_t& next : order) {
    InterruptionScope::stop_if_asked();
    next = tree.farthest();
    tree.choose(points[next], next);
  }
  return order;
}

}  // namespace meshgauge
