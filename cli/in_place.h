// Whether the output of `normals` or `export` may replace its own input.
#pragma once

#include "app/backends/backend.h"
#include "io/write/array_file.h"

namespace meshgauge::cli {

// Throws a usage error that names what would be lost. Otherwise returns the lines that a PLY's header must
// keep.
std::vector<std::string> check_in_place(const Input& input, const LoadOptions& options,
                                        const TableRequest& request, ArrayFormat output, unsigned threads);

}  // namespace meshgauge::cli
