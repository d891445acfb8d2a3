// OpenGL's numbers for how a texture is sampled, as glTF stores them.
#pragma once

namespace meshgauge::gltf {

inline constexpr int kNearest = 9728;
inline constexpr int kRepeat = 10497;
inline constexpr int kClampToEdge = 33071;
inline constexpr int kMirroredRepeat = 33648;

}  // namespace meshgauge::gltf
