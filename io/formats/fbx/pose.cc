#include "io/formats/fbx/pose.h"

#include "io/scene/scene.h"

namespace meshgauge::fbx {
namespace {

// The values of InheritType.
constexpr double kScaleAlongOwnAxes = 0;
constexpr double kWithoutParentsScale = 2;

Vec3 times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

// The order's first axis is turned about first.
Transform euler_rotation(Vec3 degrees, double order_number = 0) {
  static constexpr auto kOrders = std::to_array<std::string_view>({"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"});
  const bool is_known = order_number >= 0 && order_number < kOrders.size();
  Transform rotation;
  for (const char name : kOrders[is_known ? static_cast<size_t>(order_number) : 0]) {
    const Vec3 axis{name == 'x' ? 1.0 : 0.0, name == 'y' ? 1.0 : 0.0, name == 'z' ? 1.0 : 0.0};
    rotation = scene::rotation_about(axis, dot(degrees, axis)) * rotation;
  }
  return rotation;
}

Transform undone(const Transform& rotation) {
  const auto [x, y, z, origin] = rotation;
  return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
}

Transform rotation_of(const Properties& node) {
  const Vec3 degrees = node.vector("Lcl Rotation");
  if (node.number("RotationActive", 1) == 0 || node.number("RotationSpaceForLimitOnly", 0) != 0) {
    return euler_rotation(degrees);
  }
  return euler_rotation(node.vector("PreRotation")) *
         euler_rotation(degrees, node.number("RotationOrder", 0)) *
         undone(euler_rotation(node.vector("PostRotation")));
}

// All of the local transform but its scale. A node scales about one pivot and turns about another, and is
// then moved by an offset for each.
Transform rigid_part(const Properties& node, Vec3 scale) {
  Transform rigid = rotation_of(node);
  const Vec3 scaling_pivot = node.vector("ScalingPivot");
  const Vec3 rotation_pivot = node.vector("RotationPivot");
  const Vec3 scaled_origin = scaling_pivot - times(scaling_pivot, scale) + node.vector("ScalingOffset");
  rigid.origin = rigid.direction(scaled_origin - rotation_pivot) + rotation_pivot +
                 node.vector("RotationOffset") + node.vector("Lcl Translation");
  return rigid;
}

}  // namespace

Transform Pose::world() const { return unscaled * scene::scaling(scale); }

Pose Pose::of_child(const Properties& child) const {
  const Vec3 own_scale = child.vector("Lcl Scaling", {1, 1, 1});
  Transform rigid = rigid_part(child, own_scale);
  const double inheritance = child.number("InheritType", 1);
  if (inheritance != kScaleAlongOwnAxes && inheritance != kWithoutParentsScale) {
    return {world() * rigid, own_scale};
  }
  const Vec3 inherited = inheritance == kScaleAlongOwnAxes ? scale : scale_from_above;
  rigid.origin = times(rigid.origin, scale);
  return {unscaled * rigid, times(own_scale, inherited), inherited};
}

Transform geometric_transform(const Properties& node) {
  return Transform{.origin = node.vector("GeometricTranslation")} *
         euler_rotation(node.vector("GeometricRotation")) *
         scene::scaling(node.vector("GeometricScaling", {1, 1, 1}));
}

}  // namespace meshgauge::fbx
