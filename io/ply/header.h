#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "io/scalar.h"
#include "io/source.h"

namespace meshgauge::ply {

enum class Encoding : uint8_t { kText, kLittleEndian, kBigEndian };

// What a property means to a mesh. The first eight belong to vertices.
enum class Role : uint8_t { kX, kY, kZ, kNx, kNy, kNz, kU, kV, kIndices, kCornerTexcoords, kOther };
inline constexpr size_t kVertexRoles = 8;

struct Property {
  Role role;
  Scalar type;
  std::optional<Scalar> count_type;  // For a list.
};

enum class ElementKind : uint8_t { kVertex, kFace, kStrips, kEdge, kOther };

struct Element {
  std::string name;
  ElementKind kind;
  uint64_t count;
  std::vector<Property> properties;

  bool has(Role role) const;
  Error cut_short(Line line) const;
  bool has_normals() const { return has(Role::kNx) && has(Role::kNy) && has(Role::kNz); }
  bool has_texcoords() const { return has(Role::kU) && has(Role::kV); }
};

struct Header {
  Encoding encoding = Encoding::kText;
  std::vector<Element> elements;
  uint64_t vertices = 0;
  size_t bytes = 0;
  uint64_t lines = 0;
};

// Also refuses a header that counts more than the file can hold.
Header read_header(const Source& source);

}  // namespace meshgauge::ply
