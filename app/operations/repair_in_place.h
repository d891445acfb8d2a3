// Whether the result of `repair` may replace its own input.
#pragma once

#include "app/backends/backend.h"
#include "io/write/mesh_file.h"

namespace meshgauge {

bool is_closed_manifold(const Report& report);

// Reads both files, so that it judges what any reader would find. Throws a usage error unless the result is a
// closed, oriented manifold that has all the names of the input, and all that could be seen of it.
void confirm_repair_in_place(const Input& input, const LoadOptions& load, const MeshFile& result,
                             unsigned threads);

}  // namespace meshgauge
