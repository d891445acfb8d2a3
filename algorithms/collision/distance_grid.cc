#include "algorithms/collision/distance_grid.h"

#include <algorithm>

#include "core/geometry/floats.h"

namespace meshgauge {

double DistanceGrid::spacing_for(const Box& box, double depth) {
  constexpr double kMostPoints = 40'000;
  double spacing = 0.7 * depth;
  const auto points_along = [&](int axis) { return box.size()[axis] / spacing + 2; };
  while (points_along(0) * points_along(1) * points_along(2) > kMostPoints) spacing *= 1.05;
  return spacing;
}

DistanceGrid::DistanceGrid(const DistanceField& field, const Box& box, double spacing) : spacing_(spacing) {
  for (int axis = 0; axis < 3; ++axis) counts_.at(axis) = static_cast<int>(box.size()[axis] / spacing) + 2;
  origin_ = box.center() - Vec3{counts_[0] - 1.0, counts_[1] - 1.0, counts_[2] - 1.0} * (spacing / 2);
  std::vector<Vec3> points;
  for (int z = 0; z < counts_[2]; ++z) {
    for (int y = 0; y < counts_[1]; ++y) {
      for (int x = 0; x < counts_[0]; ++x)
        points.push_back(origin_ + Vec3{1.0 * x, 1.0 * y, 1.0 * z} * spacing);
    }
  }
  for (const double distance : field(points)) distances_.push_back(static_cast<float>(distance / spacing));
}

float DistanceGrid::at(std::array<float, 3> place) const {
  int first = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const int cell = std::clamp(static_cast<int>(place[axis]), 0, counts_[axis] - 2);
    place[axis] -= static_cast<float>(cell);
    first = first * counts_[axis] + cell;
  }
  const auto mix = [](float from, float to, float share) { return from + (to - from) * share; };
  const auto along_x = [&](int start) { return mix(distances_[start], distances_[start + 1], place[0]); };
  const auto along_y = [&](int start) { return mix(along_x(start), along_x(start + counts_[0]), place[1]); };
  return mix(along_y(first), along_y(first + counts_[0] * counts_[1]), place[2]);
}

// It steps as far as the distance can't have grown to the depth, and starts in the middle, where most stray.
[[gnu::flatten]] bool DistanceGrid::strays(Vec3 from, Vec3 to, double depth) const {
  const auto limit = static_cast<float>(depth / spacing_);
  const auto reach = static_cast<float>((length(to - from) / 2 - depth) / spacing_);
  if (reach <= 0) return false;
  const std::array<float, 3> middle = as_floats(((from + to) / 2 - origin_) / spacing_);
  const std::array<float, 3> way = as_floats(normalized(to - from));
  const auto room_at = [&](float step) {
    return limit - at({middle[0] + way[0] * step, middle[1] + way[1] * step, middle[2] + way[2] * step});
  };
  constexpr float kShortestStep = 0.7F;
  const float first = room_at(0);
  if (first < 0) return true;
  // Both ways at once, so that the processor overlaps their lookups.
  float ahead = std::max(first, kShortestStep);
  for (float behind = ahead; std::min(ahead, behind) < reach;) {
    const float room_ahead = room_at(std::min(ahead, reach));
    const float room_behind = room_at(-std::min(behind, reach));
    if (std::min(room_ahead, room_behind) < 0) return true;
    ahead += std::max(room_ahead, kShortestStep);
    behind += std::max(room_behind, kShortestStep);
  }
  return false;
}

}  // namespace meshgauge
