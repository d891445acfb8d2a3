#include "io/scene/scene.h"

#include "core/limits.h"
#include "io/text.h"

namespace meshgauge::scene {

std::string as_label(std::string_view name) {
  constexpr size_t kLongest = 1024;
  std::string label = as_utf8(name);
  size_t size = lesser(label.size(), kLongest);
  while (size < label.size() && (label[size] & 0xC0) == 0x80) --size;
  label.resize(size);
  return label;
}

Transform rotation_about(Vec3 axis, double degrees) {
  if (is_zero(axis)) return {};
  int quarters = 0;
  const double rest = std::remquo(degrees, 90.0, &quarters) * (kPi / 180);
  double cosine = std::cos(rest);
  double sine = std::sin(rest);
  for (int turn = 0; turn < (quarters & 3); ++turn) cosine = -std::exchange(sine, cosine);
  const Vec3 unit = normalized(axis);
  const auto rotate = [&](Vec3 v) {
    const Vec3 along = unit * dot(unit, v);
    return along + (v - along) * cosine + cross(unit, v) * sine;
  };
  return {rotate({1, 0, 0}), rotate({0, 1, 0}), rotate({0, 0, 1})};
}

std::optional<Transform> inverse_of(const Transform& transform) {
  const auto [x, y, z, origin] = transform;
  const double determinant = dot(x, cross(y, z));
  if (!std::isnormal(determinant)) return std::nullopt;
  const Vec3 a = cross(y, z) / determinant;
  const Vec3 b = cross(z, x) / determinant;
  const Vec3 c = cross(x, y) / determinant;
  Transform inverse{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
  inverse.origin = inverse.direction(origin) * -1;
  return inverse;
}

void set_emission(const std::string& material, Vec3 emission, MeshInfo& info) {
  if (emission != Vec3{} && is_in_range(emission) && std::min({emission.x, emission.y, emission.z}) >= 0) {
    info.materials_by_name[material].emission = emission;
  }
}

}  // namespace meshgauge::scene
