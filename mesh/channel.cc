#include "mesh/channel.h"

#include <algorithm>
#include <map>

namespace meshgauge {

Vec2 interpolate(Vec2 from, Vec2 to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

Vec3 interpolate(Vec3 from_normal, Vec3 to_normal, double share) {
  return from_normal == to_normal ? from_normal : normalized(from_normal + (to_normal - from_normal) * share);
}

Rgba interpolate(const Rgba& from, const Rgba& to, double share) {
  const auto level = [&](float Rgba::* component) {
    return std::lerp(from.*component, to.*component, static_cast<float>(share));
  };
  return {level(&Rgba::red), level(&Rgba::green), level(&Rgba::blue), level(&Rgba::alpha)};
}

// The strongest joints of both stay, and their weights again add up to 1.
SkinWeights interpolate(const SkinWeights& from, const SkinWeights& to, double share) {
  using Influence = std::pair<uint16_t, double>;
  std::map<uint16_t, double> by_joint;
  for (size_t slot = 0; slot < SkinWeights::kJoints; ++slot) {
    by_joint[from.joints[slot]] += from.weights[slot] * (1 - share);
    by_joint[to.joints[slot]] += to.weights[slot] * share;
  }
  std::vector<Influence> strongest(by_joint.begin(), by_joint.end());
  std::ranges::stable_sort(strongest, std::greater(), &Influence::second);
  strongest.resize(SkinWeights::kJoints);
  double sum = 0;
  for (const auto& [joint, weight] : strongest) sum += weight;
  SkinWeights mixed;
  for (size_t slot = 0; slot < SkinWeights::kJoints && strongest[slot].second > 0; ++slot) {
    mixed.joints[slot] = strongest[slot].first;
    mixed.weights[slot] = static_cast<float>(strongest[slot].second / sum);
  }
  return mixed;
}

}  // namespace meshgauge
