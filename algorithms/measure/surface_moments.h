// The moments of a surface's area about its centroid, up to the fourth order. They are exact integrals, so
// another tessellation of the same surface has the same ones.
#pragma once

#include "core/geometry/moments.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

// The integrals of x^i y^j z^k, for i + j + k up to kOrder.
struct MonomialSums {
  static constexpr int kOrder = 4;
  static constexpr int kCount = 35;

  double sums[kCount] = {};
  Vec3 farthest{};  // From the origin.

  // Calls visit(number, i, j, k) for each. The recursion unrolls it, so that the powers are constants.
  template <int kNumber = 0, int kX = 0, int kY = 0, int kZ = 0, class Visit>
  static MG_HD void for_each_monomial(const Visit& visit) {
    visit(kNumber, kX, kY, kZ);
    if constexpr (kX + kY + kZ < kOrder) {
      for_each_monomial<kNumber + 1, kX, kY, kZ + 1>(visit);
    } else if constexpr (kX + kY < kOrder) {
      for_each_monomial<kNumber + 1, kX, kY + 1, 0>(visit);
    } else if constexpr (kX < kOrder) {
      for_each_monomial<kNumber + 1, kX + 1, 0, 0>(visit);
    }
  }

  __attribute__((flatten)) MG_HD void add(Vec3 point, double weight) {
    const Vec3 square{point.x * point.x, point.y * point.y, point.z * point.z};
    const auto power = [&](int axis, int order) {
      const double even = order < 2 ? 1 : square[axis];
      return even * (order == 4 ? square[axis] : 1) * (order % 2 == 1 ? point[axis] : 1);
    };
    for_each_monomial([&](int number, int i, int j, int k) {
      sums[number] += weight * power(0, i) * power(1, j) * power(2, k);
    });
  }

  MG_HD void reach(Vec3 point) {
    if (squared_length(point) > squared_length(farthest)) farthest = point;
  }

  MG_HD void merge(const MonomialSums& other) {
    for (int number = 0; number < kCount; ++number) sums[number] += other.sums[number];
    reach(other.farthest);
  }
};

struct SumMonomials {
  using Total = MonomialSums;
  static constexpr const char* kName = "surface_moments";
  PackedView mesh;
  UnitFrame frame;
  bool weighs_by_area;  // Otherwise all triangles count alike, as the points of a cloud do.

  MG_HD void operator()(size_t triangle, MonomialSums& total) const {
    const Facet facet = frame.local(facet_of(mesh, triangle));
    const double weight = weighs_by_area ? facet.area() : 1;
    if (weight == 0) return;
    // Dunavant's rule of six points, which is exact up to the fourth order.
    const auto add_three = [&](double near, double share) {
      total.add(facet.at({near, near}), share * weight);
      total.add(facet.at({near, 1 - 2 * near}), share * weight);
      total.add(facet.at({1 - 2 * near, near}), share * weight);
    };
    add_three(0.44594849091596489, 0.22338158967801147);
    add_three(0.09157621350977074, 0.10995174365532187);
    for (uint32_t side = 0; side < 3; ++side) total.reach(facet.corner(side));
  }
};

// Lengths other than `centroid` and `radius` are in radii.
class SurfaceMoments {
 public:
  // The sums must be about the centroid, which is the frame's origin.
  SurfaceMoments(const MonomialSums& total, const UnitFrame& frame);

  // It must have a triangle.
  template <class Executor>
  static SurfaceMoments of(Surface<Executor>& surface) {
    const std::optional<Vec3> centroid = surface.areas().centroid();
    UnitFrame frame = UnitFrame::around(surface.surface_box());
    const auto sum = [&] {
      return surface.executor().reduce(surface.view().triangle_count,
                                       SumMonomials{surface.view(), frame, centroid.has_value()});
    };
    frame.origin = centroid ? *centroid : SurfaceMoments(sum(), frame).mean_position();
    return {sum(), frame};
  }

  Vec3 centroid() const { return centroid_; }
  double radius() const { return radius_; }  // The root mean square of the distance from the centroid.
  Vec3 farthest() const { return farthest_; }

  // The mean of a product of coordinates, such as {0, 0, 2} for x x z.
  double mean_of(std::initializer_list<int> axes) const;

  Matrix covariance() const;

 private:
  static constexpr size_t kPowers = MonomialSums::kOrder + 1;

  Vec3 mean_position() const { return centroid_ + Vec3{mean_of({0}), mean_of({1}), mean_of({2})} * radius_; }

  Vec3 centroid_;
  double radius_ = 0;
  Vec3 farthest_{};
  std::array<double, kPowers * kPowers * kPowers> means_{};  // By the powers of x, y and z.
};

}  // namespace meshgauge
