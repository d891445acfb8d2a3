#include "algorithms/align/side.h"

#include <numeric>

#include "algorithms/measure/field_sink.h"
#include "core/geometry/random.h"

namespace meshgauge {
namespace {

constexpr size_t kProbesOfEachKind = 160;
constexpr double kSimilarMoments = 0.85;

// The library's own shuffle may differ from one version to the next.
std::vector<SurfacePoint> shuffled(std::vector<SurfacePoint> points) {
  for (size_t count = points.size(); count > 1; --count)
    std::swap(points[count - 1], points[multiply_high(random_bits(1, count), count)]);
  return points;
}

// Of the plane that fits the nearest few.
Vec3 estimate_normal(Vec3 at, std::span<const SurfacePoint> points) {
  constexpr size_t kNeighbours = 10;
  std::vector<std::pair<double, Vec3>> nearest;
  for (const SurfacePoint& point : points) {
    const double square = squared_length(point.position - at);
    if (nearest.size() == kNeighbours && square >= nearest.back().first) continue;
    nearest.emplace(std::ranges::upper_bound(nearest, square, {}, &std::pair<double, Vec3>::first), square,
                    point.position - at);
    nearest.resize(lesser(nearest.size(), kNeighbours));
  }
  Matrix covariance{};
  for (const auto& [square, offset] : nearest) {
    for (int axis = 0; axis < 3; ++axis) covariance.at(axis) += offset * offset[axis];
  }
  return PrincipalAxes::of(covariance).axes.x;
}

}  // namespace

Side::Side(ProbedSurface& surface)
    : surface_(surface),
      moments_(surface.moments()),
      radius_(is_point() ? 1 : moments_.radius()),
      principal_(PrincipalAxes::of(moments_.covariance())),
      triangle_centres_(made_local(surface.sample_triangles(kProbesOfEachKind))),
      probes_(made_local(surface.sample_area(kProbesOfEachKind))) {
  probes_.insert(probes_.end(), triangle_centres_.begin(), triangle_centres_.end());
  probes_ = shuffled(std::move(probes_));
}

bool Side::is_isotropic() const { return principal_.values.x >= kSimilarMoments * principal_.values.z; }

std::optional<Vec3> Side::axis_of_spin() const {
  const auto [least, middle, most] = principal_.values;
  if (is_point()) return std::nullopt;
  if (least >= 0.999 * most) return normalized(moments_.farthest());
  if (least * most >= middle * middle) return only_if(least >= kSimilarMoments * middle, principal_.axes.z);
  return only_if(middle >= kSimilarMoments * most, principal_.axes.x);
}

Transform Side::placement() const {
  return {{radius_, 0, 0}, {0, radius_, 0}, {0, 0, radius_}, moments_.centroid()};
}

std::vector<SurfacePoint> Side::made_local(std::vector<SurfacePoint> points) const {
  for (SurfacePoint& point : points) point.position = (point.position - moments_.centroid()) / radius_;
  return points;
}

void Side::add_witness(Vec3 point) { probes_.push_back(made_local({{point, {}}}).front()); }

std::vector<SurfacePoint> Side::dense_samples() const {
  constexpr size_t kCount = 3000;
  std::vector<SurfacePoint> samples = shuffled(made_local(surface_.sample_area(kCount)));
  for (SurfacePoint& sample : samples) {
    if (is_zero(sample.normal)) sample.normal = estimate_normal(sample.position, samples);
  }
  return samples;
}

FindNearest Side::nearest_finder() const {
  return [this](std::span<const Vec3> points) {
    std::vector<Vec3> placed(points.begin(), points.end());
    for (Vec3& point : placed) point = point * radius_ + moments_.centroid();
    return made_local(surface_.nearest_to(placed));
  };
}

}  // namespace meshgauge
