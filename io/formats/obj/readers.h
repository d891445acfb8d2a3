// The readers of OBJ on the host. io/lines/slice_reader.h is the GPU's.
#pragma once

#include "io/lines/chunks.h"
#include "io/readers.h"

namespace meshgauge::obj {

HostMesh read_natively(const lines::Text& text, const Input& input, const ReadOptions& options,
                       Workers& workers);
HostMesh read_with_tinyobjloader(const Input& input, const ReadOptions& options);

}  // namespace meshgauge::obj
