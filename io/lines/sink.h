// A grammar checks the form of a text's lines, on the host or the device. A Sink gives them meaning:
//
//   kReadsValues                   if false, positions, texture coordinates and normals are only counted
//   position(value, begin, end)    texcoord(value)    normal(value)
//   Corner resolve(indices, at)    triangle(a, b, c, continues_face)    element(corner, kind)
//   name(kind, begin, end)         note(what, at)
#pragma once

#include "core/limits.h"

namespace meshgauge::lines {

// Anything that keeps a line from being plain. `at` points to the field in question. Only OBJ tells the
// kinds apart.
enum class Note : uint8_t {
  kContinuation,
  kPadding,
  kDecimalComma,
  kGroupingComma,
  kBadTexcoord,
  kBadNormal,
  kCurve,
  kSurface,
  kUnknownStatement,
  kShortFace,
  // The rest are always errors.
  kNoStatement,
  kNotANumber,
  kCoordinateOutOfRange,
  kShortVertex,
  kBadCorner,
  kLongFace,
};

enum class NameKind : uint8_t { kObject, kGroup, kMaterial, kLibrary };
enum class ElementKind : uint8_t { kPoint, kLineStart, kLineRest };

// An index as OBJ writes it: from 1, or back from the latest if negative. It is clamped to just beyond any
// valid one.
using Index = int32_t;
inline constexpr Index kAbsent = INT32_MIN;
static_assert(limits::kVertices < INT32_MAX);

struct Indices {
  Index position;
  Index texcoord;
  Index normal;
};

// Zero-based, with kNone for none.
struct Corner {
  uint32_t position;
  uint32_t texcoord;
  uint32_t normal;
};

}  // namespace meshgauge::lines
