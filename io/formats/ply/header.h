#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "io/input.h"

namespace meshgauge::ply {

enum class Encoding : uint8_t { kText, kLittleEndian, kBigEndian };

// What a property means to a mesh. The first eight belong to vertices, and the next six to chunks of splats.
enum class Role : uint8_t {
  kX,
  kY,
  kZ,
  kNx,
  kNy,
  kNz,
  kU,
  kV,
  kMinX,
  kMinY,
  kMinZ,
  kMaxX,
  kMaxY,
  kMaxZ,
  kPackedPosition,
  kRed,
  kGreen,
  kBlue,
  kAlpha,
  kIndices,
  kCornerTexcoords,
  kOther
};
inline constexpr size_t kVertexRoles = 8;
inline constexpr size_t kScalarRoles = static_cast<size_t>(Role::kIndices);

// Compressed Gaussian splats come in chunks, each with a box that its positions are fractions of.
inline constexpr size_t kSplatsPerChunk = 256;

struct Property {
  Role role;
  Scalar type;
  std::optional<Scalar> count_type;  // For a list.
  std::string name;
};

enum class ElementKind : uint8_t { kVertex, kFace, kStrips, kEdge, kChunk, kOther };

struct Element {
  std::string name;
  ElementKind kind;
  uint64_t count;
  std::vector<Property> properties;

  bool has(Role role) const;
  Error cut_short(Line line) const;
  bool has_positions() const { return has(Role::kX) && has(Role::kY) && has(Role::kZ); }
  bool has_normals() const { return has(Role::kNx) && has(Role::kNy) && has(Role::kNz); }
  bool has_colours() const { return has(Role::kRed) && has(Role::kGreen) && has(Role::kBlue); }
  bool has_texcoords() const { return has(Role::kU) && has(Role::kV); }
};

struct Header {
  Encoding encoding = Encoding::kText;
  std::vector<Element> elements;
  uint64_t vertices = 0;
  size_t bytes = 0;
  uint64_t lines = 0;
  std::vector<std::string> remarks;  // Its other lines, whole.
  bool ends_lines_with_crlf = false;

  // Whether nothing refers to the vertices by their numbers.
  bool is_cloud() const;
};

// Also refuses a header that counts more than the file can hold.
Header read_header(const Source& source);

// Nothing unless it is binary, with vertices and then faces of one size.
std::optional<PackedLayout> layout_of(const Input& input, const ReadOptions& options);

// Nothing unless it is text, with vertices and then faces that have no other lists.
std::optional<lines::Layout> line_layout_of(const Input& input, const ReadOptions& options);

}  // namespace meshgauge::ply
