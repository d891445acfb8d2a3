#include "io/formats/fbx/dual_quaternion.h"

#include <algorithm>

namespace meshgauge::fbx {
namespace {

struct Quaternion {
  Vec3 axis{};
  double w = 0;

  void add(const Quaternion& other, double share) {
    axis += other.axis * share;
    w += other.w * share;
  }
};

double inner_product(const Quaternion& a, const Quaternion& b) { return dot(a.axis, b.axis) + a.w * b.w; }

// Each candidate is the quaternion times one of its own components. The longest has lost the fewest digits.
Quaternion rotation_of(Vec3 x, Vec3 y, Vec3 z) {
  const std::array<Quaternion, 4> candidates{{{{y.z - z.y, z.x - x.z, x.y - y.x}, 1 + x.x + y.y + z.z},
                                              {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x}, y.z - z.y},
                                              {{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}, z.x - x.z},
                                              {{x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z}, x.y - y.x}}};
  const Quaternion best =
      std::ranges::max(candidates, {}, [](const Quaternion& each) { return inner_product(each, each); });
  const double norm = sqrt(inner_product(best, best));
  return {best.axis / norm, best.w / norm};
}

// A scale, and then a rigid motion as a dual quaternion.
struct Motion {
  Vec3 scale{};
  Quaternion real;
  Quaternion dual;

  static Motion of(const Transform& joint) {
    const double sign = joint.mirrors() ? -1 : 1;
    const Quaternion real = rotation_of(normalized(joint.x) * sign, normalized(joint.y), normalized(joint.z));
    const Vec3 half = joint.origin / 2;
    return {{length(joint.x) * sign, length(joint.y), length(joint.z)},
            real,
            {half * real.w + cross(half, real.axis), -dot(half, real.axis)}};
  }

  Transform transform() const {
    const Vec3 half = dual.axis * real.w - real.axis * dual.w + cross(real.axis, dual.axis);
    return Transform::from(half * (2 / inner_product(real, real)), real.axis, real.w, scale);
  }
};

struct Blend {
  scene::Influence strongest{};
  Motion sum;
  double weight = 0;
};

}  // namespace

void mix_in_dual_quaternions(std::span<const scene::Influence> influences, std::span<const Transform> joints,
                             std::span<const double> shares, std::span<Transform> blends) {
  std::vector<Motion> motions;
  std::ranges::transform(joints, std::back_inserter(motions), Motion::of);
  std::vector<Blend> by_vertex(blends.size());
  for (const scene::Influence& influence : influences) {
    scene::Influence& strongest = by_vertex[influence.vertex].strongest;
    if (influence.weight > strongest.weight) strongest = influence;
  }
  for (const auto [vertex, joint, weight] : influences) {
    Blend& blend = by_vertex[vertex];
    const Motion& motion = motions[joint];
    // A quaternion and its opposite are one rotation. The one nearer the strongest takes the short way.
    const double share =
        inner_product(motion.real, motions[blend.strongest.joint].real) < 0 ? -weight : weight;
    blend.sum.real.add(motion.real, share);
    blend.sum.dual.add(motion.dual, share);
    blend.sum.scale += motion.scale * weight;
    blend.weight += weight;
  }
  for (size_t vertex = 0; vertex < blends.size(); ++vertex) {
    Blend& blend = by_vertex[vertex];
    if (blend.weight <= 0 || shares[vertex] <= 0) continue;
    blend.sum.scale = blend.sum.scale / blend.weight;
    const double share = std::min(shares[vertex], 1.0);
    const Transform linear = std::exchange(blends[vertex], scene::kZeroTransform);
    scene::add_share(blends[vertex], linear, 1 - share);
    scene::add_share(blends[vertex], blend.sum.transform(), share);
  }
}

}  // namespace meshgauge::fbx
