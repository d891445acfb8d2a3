// Turns what an OBJ reader counted into a MeshInfo.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/input.h"
#include "io/obj/counts.h"

namespace meshgauge::obj {

void check_limits(const Counts& counts);

// Also reads the material libraries.
void describe(const Counts& counts, std::span<const NameRecord> records, std::string_view names,
              const Input& input, const ReadOptions& options, MeshInfo& info);

struct LibraryLine {
  std::string_view names;  // What follows mtllib.
  Line line;
};

// Adds what they say of the materials that own a face, or warnings. The labels must be complete.
void read_material_libraries(std::span<const LibraryLine> lines, const Input& input,
                             const ReadOptions& options, MeshInfo& info);

}  // namespace meshgauge::obj
