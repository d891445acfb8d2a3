#include "algorithms/collision/stand_out.h"

#include <numbers>

namespace meshgauge {

using std::numbers::sqrt3;

// A cell on a flat face is settled once its radius is under half the floor, so one level has just that.
DistanceOctree::DistanceOctree(const DistanceField& field, const Box& box, double usual_floor)
    : field_(field), centre_(box.center()), half_side_(0.49 * usual_floor / sqrt3) {
  while (half_side_ < box.diagonal()) half_side_ *= 2;
}

// `half_side` is the children's. Those that are known to be under the threshold aren't tested.
std::vector<DistanceOctree::Cell> DistanceOctree::children_of(std::span<const Cell> cells, double half_side,
                                                              const Box& box,
                                                              std::span<const HalfSpace> spaces,
                                                              double threshold) {
  std::vector<Cell> children;
  std::vector<HalfSpace> near;
  const Box reach = box.grown(half_side);
  for (const Cell& cell : cells) {
    if (nodes_[cell.node].first_child == 0) {
      nodes_[cell.node].first_child = static_cast<uint32_t>(nodes_.size());
      nodes_.resize(nodes_.size() + 8);
    }
    near.clear();
    std::ranges::copy_if(spaces, std::back_inserter(near), [&](const HalfSpace& space) {
      return space.height_of(cell.centre) > -sqrt3 * half_side;
    });
    for (uint32_t corner = 0; corner < 8; ++corner) {
      const Vec3 way{(corner & 1) * 2.0 - 1, (corner >> 1 & 1) * 2.0 - 1, (corner >> 2) * 2.0 - 1};
      Cell child{cell.centre + way * half_side, nodes_[cell.node].first_child + corner, true};
      if (!reach.overlaps({child.centre, child.centre})) continue;
      const bool is_settled = nodes_[child.node].distance * half_side_ + sqrt3 * half_side <= threshold;
      const auto excludes = [&](const HalfSpace& space) {
        const double height = space.height_of(child.centre);
        child.is_within = child.is_within && height <= 0;
        return height > half_side * manhattan_length(space.normal);
      };
      if (!is_settled && std::ranges::none_of(near, excludes)) children.push_back(child);
    }
  }
  return children;
}

void DistanceOctree::evaluate(std::span<const Cell> cells) {
  std::vector<Vec3> centres;
  for (const Cell& cell : cells) {
    if (std::isnan(nodes_[cell.node].distance)) centres.push_back(cell.centre);
  }
  if (centres.empty()) return;
  const std::vector<double> distances = field_(centres);
  size_t next = 0;
  for (const Cell& cell : cells) {
    float& stored = nodes_[cell.node].distance;
    if (std::isnan(stored))
      stored = std::nextafter(static_cast<float>(distances[next++] / half_side_), INFINITY);
  }
}

StandOut DistanceOctree::measure(const ConvexHull& shape, double floor, double ceiling) {
  constexpr double kSlack = 1.1;
  constexpr double kFinestShare = 0.04;
  const std::vector<HalfSpace> spaces = half_spaces_of(shape);
  const Box box = box_around(shape.points);
  StandOut result{.where = box.center()};
  double threshold = floor;
  double farthest_unsettled = 0;
  std::vector<Cell> cells{{centre_, 0}};
  for (double half_side = half_side_ / 2; !cells.empty(); half_side /= 2) {
    cells = children_of(cells, half_side, box, spaces, threshold);
    evaluate(cells);
    const auto distance_at = [&](const Cell& cell) { return nodes_[cell.node].distance * half_side_; };
    for (const Cell& cell : cells) {
      if (cell.is_within && distance_at(cell) > result.at_least) result = {distance_at(cell), 0, cell.centre};
    }
    if (result.at_least > ceiling) return {result.at_least, kInfinity, result.where};
    if (result.at_least > floor) threshold = kSlack * result.at_least;
    const double radius = sqrt3 * half_side;
    std::erase_if(cells, [&](const Cell& cell) { return distance_at(cell) + radius <= threshold; });
    if (radius > kFinestShare * threshold) continue;
    for (const Cell& cell : cells)
      farthest_unsettled = greater(farthest_unsettled, distance_at(cell) + radius);
    break;
  }
  result.at_most = greater(threshold, farthest_unsettled);
  return result;
}

}  // namespace meshgauge
