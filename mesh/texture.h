// Images, and how a material lays them on a surface.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/geometry/vector.h"

namespace meshgauge {

struct Texel {
  uint8_t red, green, blue, alpha;
};

struct Image {
  std::string name;  // As the model gives it.
  std::string path;  // Empty unless it is a file of its own on the disk.
  bool is_embedded = false;
  bool is_missing = false;
  std::string_view format;  // Its usual extension, by its content. Empty if it is no image that is known.
  uint32_t width = 0;
  uint32_t height = 0;
  uint64_t size = 0;  // In bytes.
  uint64_t checksum = 0;

  // These two only if colours were asked for. decode() fills in its rows from the top, or throws. It is null
  // for a format that isn't decoded.
  std::string bytes;
  void (*decode)(const Image& image, std::span<Texel> texels) = nullptr;

  uint64_t pixels() const { return uint64_t{width} * height; }
};

enum class MapKind : uint8_t {
  kBaseColour,
  kOpacity,
  kEmission,
  kNormal,
  kBump,
  kOcclusion,
  kMetallicRoughness,  // Both in one image, as in glTF.
  kMetallic,
  kRoughness,
  kSpecular,
  kOther
};

enum class Wrap : uint8_t { kRepeat, kClamp, kMirror };

// As KHR_texture_transform has it, so with v running down the image. A mesh's own v runs up.
struct UvTransform {
  Vec2 offset{0, 0};
  Vec2 scale{1, 1};
  double rotation = 0;  // In radians.

  // Turns a scale and offset for a v that runs up into this, and back.
  UvTransform with_v_flipped() const { return {{offset.x, 1 - scale.y - offset.y}, scale, rotation}; }

  bool operator==(const UvTransform&) const = default;
};

struct TextureMap {
  MapKind kind = MapKind::kOther;
  std::shared_ptr<const Image> image;  // Never null.
  uint32_t uv_set = 0;
  UvTransform transform;
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  bool is_pixelated = false;  // It is magnified without filtering.
  double strength = 1;        // Of a normal, bump or occlusion map.
  std::string mtl_keyword;    // Such as map_Ka, which tells the maps of another kind apart.

  bool operator==(const TextureMap&) const = default;
};

}  // namespace meshgauge
