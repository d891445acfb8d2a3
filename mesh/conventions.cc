#include "mesh/conventions.h"

#include <cfloat>

#include "mesh/units.h"

namespace meshgauge {
namespace {

// Right, up and toward the viewer.
Axes view_axes(UpAxis up) {
  const Vec3 upward = direction_of(up);
  const Vec3 right = upward.x == 0 ? Vec3{1, 0, 0} : Vec3{0, -upward.x, 0};
  return {right, upward, cross(right, upward)};
}

}  // namespace

std::optional<UpAxisTurn> UpAxisTurn::between(std::optional<UpAxis> from, std::optional<UpAxis> to) {
  if (!from || !to || from == to) return std::nullopt;
  return UpAxisTurn{*from, *to};
}

Axes UpAxisTurn::rotation() const {
  const Axes source = view_axes(from);
  const Axes target = view_axes(to);
  const auto row = [&](int axis) {
    return source.combined({target.x[axis], target.y[axis], target.z[axis]});
  };
  return {row(0), row(1), row(2)};
}

void UpAxisTurn::apply(HostMesh& mesh) const {
  const Axes rows = rotation();
  for (HostBuffer<Vec3>* vectors : {&mesh.positions, &mesh.normals.values}) {
    // Adding zero turns -0 into 0.
    for (Vec3& vector : *vectors) vector = rows(vector) + Vec3{};
  }
  mesh.info.move_negative_volumes(rows);
  mesh.info.up = to;
}

double unit_factor(const MeshInfo& mesh, const MeshInfo& target) {
  if (!mesh.unit || !target.unit) return 1;
  const auto micrometres = [](double metres) {
    const std::optional<Unit> named = unit_of(metres);
    return named ? kMicrometresInUnit.at(static_cast<size_t>(*named)) : metres * 1e6;
  };
  return micrometres(*mesh.unit) / micrometres(*target.unit);
}

void multiply_positions(HostMesh& mesh, double factor) {
  const auto scaled = [factor](double coordinate) {
    const double product = coordinate * factor;
    if (!is_in_range(product)) throw scaled_out_of_range();
    const double nearest = static_cast<float>(clamped<double>(product, -FLT_MAX, FLT_MAX));
    return fabs(product - nearest) <= 4 * DBL_EPSILON * fabs(product) ? nearest : product;
  };
  for (Vec3& position : mesh.positions)
    position = {scaled(position.x), scaled(position.y), scaled(position.z)};
  mesh.info.move_negative_volumes([factor](Vec3 point) { return point * factor; });
}

void move_mesh(HostMesh& mesh, const Transform& move) {
  for (Vec3& position : mesh.positions) {
    position = move.point(position);
    if (!is_in_range(max_component(abs_components(position)))) throw scaled_out_of_range();
  }
  for (Vec3& normal : mesh.normals.values) normal = move.normal(normal);
  mesh.info.move_negative_volumes([&](Vec3 point) { return move.point(point); });
  if (!move.mirrors()) return;
  const auto turn_over = [](HostBuffer<Triangle>& triangles) {
    for (Triangle& triangle : triangles) triangle = triangle.reversed();
  };
  turn_over(mesh.triangles);
  for_each_channel([&](std::string_view /*name*/, auto& channel) { turn_over(channel.indices); }, mesh);
}

}  // namespace meshgauge
