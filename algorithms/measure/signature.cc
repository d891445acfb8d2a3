#include "algorithms/measure/signature.h"

#include "core/geometry/principal_axes.h"

namespace meshgauge {
namespace {

template <class Term>
double sum_over_axes(const Term& term) {
  return term(0) + term(1) + term(2);
}

template <class Term>
double sum_over_pairs_of_axes(const Term& term) {
  return sum_over_axes([&](int i) { return sum_over_axes([&](int j) { return term(i, j); }); });
}

template <class Component>
auto for_each_axis(const Component& component) {
  return std::array{component(0), component(1), component(2)};
}

// The roots of a matrix's eigenvalues, as shares of its trace. Descending.
Vec3 spread_of(const Matrix& matrix) {
  const Vec3 values = PrincipalAxes::of(matrix).values;
  const auto root = [&](double value) { return sqrt(greater(0.0, value) / manhattan_length(values)); };
  return {root(values.z), root(values.y), root(values.x)};
}

}  // namespace

// Each is a contraction of the moments' tensors, and so needs no axes, which symmetry would leave undefined.
Signature Signature::of(const SurfaceMoments& moments) {
  const auto vector_of = [](const auto& component) { return vector_from(for_each_axis(component).data()); };
  const auto squared = [](double value) { return value * value; };
  const Matrix outer_covariance = for_each_axis([&](int i) {
    return vector_of(
        [&](int j) { return sum_over_axes([&](int k) { return moments.mean_of({i, j, k, k}); }); });
  });
  const Vec3 skew =
      vector_of([&](int i) { return sum_over_axes([&](int k) { return moments.mean_of({i, k, k}); }); });
  const Vec3 lengthwise_skew = vector_of([&](int i) {
    return sum_over_pairs_of_axes(
        [&](int j, int k) { return moments.mean_of({i, j, k}) * moments.mean_of({j, k}); });
  });
  const double third = sqrt(sum_over_pairs_of_axes([&](int i, int j) {
    return sum_over_axes([&](int k) { return squared(moments.mean_of({i, j, k})); });
  }));
  const double fourth = sqrt(sum_over_pairs_of_axes([&](int i, int j) {
    return sum_over_pairs_of_axes([&](int k, int l) { return squared(moments.mean_of({i, j, k, l})); });
  }));

  // The mean of r^4 bounds the higher moments, however far out a small part lies.
  const double kurtosis = outer_covariance[0].x + outer_covariance[1].y + outer_covariance[2].z;
  const double outer_radius = sqrt(sqrt(kurtosis));
  const double cubed = kurtosis / outer_radius;
  const Vec3 spread = spread_of(moments.covariance());
  const Vec3 outer_spread = spread_of(outer_covariance);
  return {{spread.x, spread.y, spread.z, outer_spread.x, outer_spread.y, outer_spread.z, 1 / outer_radius,
           1 / length(moments.farthest()), length(skew) / cubed, length(lengthwise_skew) / cubed,
           third / cubed, fourth / kurtosis},
          moments.radius(),
          moments.centroid()};
}

double Signature::distance_to(const Signature& other) const {
  double square = 0;
  for (size_t place = 0; place < kSize; ++place)
    square += (shape.at(place) - other.shape.at(place)) * (shape.at(place) - other.shape.at(place));
  return sqrt(square);
}

}  // namespace meshgauge
