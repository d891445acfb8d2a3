// Turns what an OBJ reader counted into a MeshInfo.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/mesh.h"
#include "io/obj/counts.h"

namespace meshgauge::obj {

void check_limits(const Counts& counts);

// Also reads the material libraries, from `folder`.
void describe(const Counts& counts, std::span<const NameRecord> records, std::string_view names,
              const std::string& folder, MeshInfo& info);

// Adds the emitters of the files that an mtllib line names, or a warning.
void read_material_libraries(std::string_view names, const std::string& folder, Line line, MeshInfo& info);

}  // namespace meshgauge::obj
