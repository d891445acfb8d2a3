// Attribute channels: what a mesh holds besides its shape. mesh/mesh.h names the channels that there are.
#pragma once

#include <array>

#include "mesh/appearance.h"

namespace meshgauge {

// What a channel's values belong to.
enum class Domain : uint8_t {
  // One value for each vertex, and T() stands for none. Welding would blur them, so the loader first gives
  // such a channel indices, and from then on it is like one on corners.
  kVertex,

  // Each corner has the index of its value, or kNone.
  kCorner,

  // One value for each polygon, and T() stands for none.
  kFace
};

// One that the file lacks, or that nobody asked for, is empty and takes no memory.
template <template <class> class Buffer, class T, Domain kOwnDomain>
struct Channel {
  using Value = T;
  static constexpr Domain kDomain = kOwnDomain;

  Buffer<T> values;          // They need not be finite.
  Buffer<Triangle> indices;  // By triangle. Where it is empty, the values are numbered as the vertices are.

  bool empty() const { return values.empty(); }
};

// The joints that move a vertex, the strongest first after an interpolation.
struct SkinWeights {
  static constexpr size_t kJoints = 4;
  std::array<uint16_t, kJoints> joints{};
  std::array<float, kJoints> weights{};

  bool operator==(const SkinWeights&) const = default;
};

// The value at `share` of the way from one to the other.
Vec2 interpolate(Vec2 from, Vec2 to, double share);
Vec3 interpolate(Vec3 from_normal, Vec3 to_normal, double share);
Rgba interpolate(const Rgba& from, const Rgba& to, double share);
SkinWeights interpolate(const SkinWeights& from, const SkinWeights& to, double share);

}  // namespace meshgauge
