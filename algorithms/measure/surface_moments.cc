#include "algorithms/measure/surface_moments.h"

namespace meshgauge {

SurfaceMoments::SurfaceMoments(const MonomialSums& total, const UnitFrame& frame) : centroid_(frame.origin) {
  const auto store_in = [&](double unit) {
    MonomialSums::for_each_monomial([&](int number, size_t i, size_t j, size_t k) {
      double mean = total.sums[number] / total.sums[0];
      for (size_t order = 0; order < i + j + k; ++order) mean /= unit;
      means_.at((i * kPowers + j) * kPowers + k) = mean;
    });
  };
  if (total.sums[0] == 0) return;
  store_in(1);
  const double radius = sqrt(mean_of({0, 0}) + mean_of({1, 1}) + mean_of({2, 2}));
  if (radius == 0) return;
  store_in(radius);
  radius_ = radius / frame.scale;
  farthest_ = total.farthest / radius;
}

double SurfaceMoments::mean_of(std::initializer_list<int> axes) const {
  static constexpr std::array<size_t, 3> kStrides{kPowers * kPowers, kPowers, 1};
  size_t place = 0;
  for (const int axis : axes) place += kStrides.at(axis);
  return means_.at(place);
}

Matrix SurfaceMoments::covariance() const {
  const auto row = [&](int axis) { return Vec3{mean_of({axis, 0}), mean_of({axis, 1}), mean_of({axis, 2})}; };
  return {row(0), row(1), row(2)};
}

}  // namespace meshgauge
