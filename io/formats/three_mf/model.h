// One .model part of a 3MF, as it is written.
#pragma once

#include <array>
#include <map>

#include "core/geometry/transform.h"
#include "io/formats/three_mf/paint.h"
#include "mesh/mesh.h"

namespace meshgauge::three_mf {

// In the order of Unit.
inline constexpr auto kUnitWords =
    std::to_array<std::string_view>({"micron", "millimeter", "centimeter", "meter", "inch", "foot"});

// A component, or an item of the build.
struct Reference {
  uint32_t object;
  std::string path;  // Empty for the same part.
  Transform transform;
  bool is_printable = true;
};

// What an object's own mesh or components are. All but the first only stand in for the part.
enum class Resolution : uint8_t { kFull, kLow, kObfuscated, kLowForSlices };

// Which entries of which group a triangle's corners have. kNone for what isn't said.
struct Properties {
  uint32_t group = kNone;
  std::array<uint32_t, 3> entries{kNone, kNone, kNone};
  Paint paint;

  bool operator==(const Properties&) const = default;
};

struct Object {
  std::string name;
  bool is_support = false;
  bool is_modifier = false;  // By Cura's marks.
  bool has_beams = false;
  bool is_painted = false;  // By a slicer, with several filaments.
  uint8_t filament = 0;     // Where it isn't painted, by the slicer's notes. 0 if they don't say.
  Resolution resolution = Resolution::kFull;
  Properties properties;
  HostBuffer<Vec3> positions;
  HostBuffer<Triangle> triangles;
  HostBuffer<Properties> triangle_properties;  // Up to the last triangle that has any.
  std::vector<Reference> components;
  std::vector<Reference> alternatives;  // Those of full resolution, the preferred one first.
};

struct Property {
  std::string material;
  std::optional<Rgba> colour;
  std::optional<Vec2> texcoord;
  std::vector<uint32_t> layers;  // Its entry in each of the group's layers.
};

struct PropertyGroup {
  std::string name;  // For a triangle whose corners have no one material.
  bool is_base = false;
  std::vector<uint32_t> layers;  // The groups that it combines, if it does.
  std::vector<Property> entries;
  uint32_t texture = kNone;      // That its coordinates lie in.
  std::vector<bool> multiplies;  // For each layer but the first. Otherwise it is mixed in by its alpha.
};

struct Texture {
  std::string part;
  TextureMap map;  // Without its image.
};

struct Model {
  std::optional<double> unit;
  std::map<uint32_t, Object> objects;
  std::map<uint32_t, PropertyGroup> groups;
  std::map<uint32_t, Texture> textures;
  std::vector<Reference> items;
};

Model read_model(const Package& package, std::string_view part, Warnings& warnings);

// An id or an index. kNone if it is no whole number.
uint32_t whole_number(std::string_view text);

}  // namespace meshgauge::three_mf
