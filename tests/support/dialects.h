// One random polygon mesh, written as OBJ in the many ways that programs write it.
#pragma once

#include "tests/support/meshes.h"

namespace meshgauge::testing {

enum class Dialect : uint8_t {
  kClean,
  kCommon,  // What exporters write. The GPU must parse all of it itself.
  kRare,
};

// The mesh depends on `seed` alone, and its spelling on `style`.
std::string random_obj(uint64_t seed, Dialect dialect, Random& style);

}  // namespace meshgauge::testing
