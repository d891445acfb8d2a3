// NumPy's file of one array, in version 1.0.
#pragma once

#include "mesh/table.h"

namespace meshgauge {

struct NpyArray {
  NumberType type;
  std::vector<uint64_t> shape;

  // The values follow it, with the last index running fastest.
  std::string header() const;
  uint64_t value_bytes() const;
};

}  // namespace meshgauge
