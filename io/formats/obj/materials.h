#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/input.h"

namespace meshgauge::obj {

struct LibraryLine {
  std::string_view names;  // What follows mtllib.
  Line line;
};

// Adds what they say of the materials that own a face, or warnings. The labels must be complete.
void read_material_libraries(std::span<const LibraryLine> lines, const Input& input,
                             const ReadOptions& options, MeshInfo& info);

}  // namespace meshgauge::obj
