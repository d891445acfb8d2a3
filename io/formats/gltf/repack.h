// Turns a glTF into a GLB without taking it apart, so its nodes, skins, morphs, animations and extensions
// stay.
#pragma once

#include "io/bytes/piece_writer.h"
#include "io/formats/gltf/primitive_edits.h"
#include "io/input.h"

namespace meshgauge {

// Buffers and images are embedded. An image that can't be read keeps its address. Returns whether there was
// one.
bool repack_as_glb(const Input& input, const PrimitiveEdits& edits, PieceWriter& out);

}  // namespace meshgauge
