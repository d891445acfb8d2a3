#include "algorithms/collision/distance_grid.h"

#include <algorithm>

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
bool DistanceGrid::strays(Vec3 from, Vec3 to, double depth) const {
  const auto limit = static_cast<float>(depth / spacing_);
  const auto reach = static_cast<float>((length(to - from) / 2 - depth) / spacing_);
  if (reach <= 0) return false;
  const Vec3 middle = ((from + to) / 2 - origin_) / spacing_;
  const Vec3 way = normalized(to - from);
  const auto room_at = [&](float step) {
    const Vec3 place = middle + way * step;
    return limit -
           at({static_cast<float>(place.x), static_cast<float>(place.y), static_cast<float>(place.z)});
  };
  constexpr float kShortestStep = 0.7F;
  const float first = room_at(0);
  if (first < 0) return true;
  for (const float sign : {-1.0F, 1.0F}) {
    for (float step = std::max(first, kShortestStep); step < reach;) {
      const float room = room_at(sign * step);
      if (room < 0) return true;
      step += std::max(room, kShortestStep);
    }
  }
  return false;
}

}  // namespace meshgauge
