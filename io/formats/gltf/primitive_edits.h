// Gives primitives of a glTF other triangles over their own vertices, so that all else of the file can stay.
#pragma once

#include <map>
#include <vector>

#include "core/geometry/triangle.h"
#include "io/input.h"

namespace meshgauge {

// A corner is numbered within its primitive.
struct EditedTriangle {
  Triangle corners;
  Triangle normal_corners;  // For normals and tangents.
};

// By the number that a PrimitivePlacement has.
using PrimitiveEdits = std::map<uint32_t, std::vector<EditedTriangle>>;

// For each primitive with morph targets, by corner: a mixture of its offsets, which varies about as much
// as they do. It is in units of the square root of the primitive's area.
std::map<uint32_t, std::vector<Vec3>> read_morph_offsets(const Input& input);

}  // namespace meshgauge
