// The readers of OBJ on the host. io/obj/slice_reader.h is the GPU's.
#pragma once

#include "io/readers.h"

namespace meshgauge::obj {

HostMesh read_natively(const Input& input, const ReadOptions& options, Workers& workers);
HostMesh read_with_tinyobjloader(const Input& input, const ReadOptions& options);

}  // namespace meshgauge::obj
